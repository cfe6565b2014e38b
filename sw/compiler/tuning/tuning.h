// tuning.h: every constant of the compiler that is a choice rather than a fact, with its meaning.
// None affects a result. The mapper has its own search budgets, since it is used without the rest.
#pragma once

// Trip counts and frequencies where nothing is known; only llvm/frequency.h and chains.h read them.
// A cost is the geometric mean over the four scenarios.

static const double LIKELY_TRIPS_ALONE[] = {16, 64, 256, 2048}; // of a loop that is in no other
static const double LIKELY_TRIPS_IN_NEST[] = {16, 32, 64, 256};
static const double LIKELY_TRIPS_VARYING[] = {6, 16, 48, 256}; // the mean, if each start differs
static const double LIKELY_ROWS[] = {32, 32, 32, 32};          // of a loop round such loops
static const double LIKELY_LOOK_BACK[] = {1, 2, 3, 4};         // in trips
static const double LIKELY_FILTERS[] = {2, 4, 8, 16}; // channels or sections of a recursive filter
static const double LIVE_SHARE_OF_BAND = 0.75;        // of the trips of rows that are padded
static const double LIKELY_SCAN_TRIPS = 4;            // of a loop that looks for a bit
static const double LIKELY_REPEATS =
    16; // by which a loop multiplies the frequency of what it holds

// Programs that spill to outside memory.

static const double SHARE_OF_SRAM_IN_SPILL =
    2.0 / 3; // for variables; stack, images and heap need the rest
static const double SHARE_OF_COLD_BLOCKS =
    1.0 / 128;                                    // of a run's accesses, for all of them together
static const double SHARE_OF_HOT_BLOCK = 1.0 / 8; // and for one
static const double MAX_UNSEEN_USES_OF_COLD_BLOCK = 4; // calls to the library, free() among them

enum {
  SLIGHT_EXCESS_OF_CODE = 64,  // a 64th of the instruction memory, which offloading gives up first
  MARGIN_OF_SPILLED_CODE = 16, // a 16th more moves than must, to save links
  SLIGHT_NATIVE_DATA = 32,     // a 32nd of the SRAM, which is not worth another compilation
};

// Profiles and advice.

static const double MIN_MEASURED_TRIPS = 256; // in a run; a loop with fewer keeps its guesses
static const double MIN_MEASURED_RUNS = 32;   // of a branch, for it to shape the core's code
static const double MIN_BRANCH_SHARE = 0.02;  // of its runs that the ways never taken are given
static const double MIN_PROVEN_CYCLES = 1000; // saved in the run, for a version to get room first
static const double MIN_ADVISED_GAIN = 1.25;  // less is within the cost model's error
enum { MAX_ADVISED_INLINING = 1000 };         // instructions of LLVM's

// Cycles of the core. `make fit-costs` fits those marked "fitted", here and below, against the RTL;
// tally.h lists them.

static const double CORE_ALU_CYCLES = 0.9;      // fitted
static const double CORE_ACCESS_CYCLES = 0.9;   // fitted: a load or store, with its share of stalls
static const double CORE_BRANCH_CYCLES = 1.9;   // fitted: a comparison and its branch
static const double CORE_SELECT_CYCLES = 2.4;   // fitted: or a minimum or the like, by branches
static const double CORE_STREAM_CYCLES = 0.95;  // fitted: stepping an address, which some share
static const double CORE_INDEX_CYCLES = 2.1;    // fitted: scaling an index and adding it
static const double CORE_QUOTIENT_CYCLES = 5;   // fitted: by a constant
static const double CORE_BIT_COUNT_CYCLES = 13; // fitted: or a byte swap
static const double CORE_SWITCH_CYCLES = 4;
static const double CORE_DIVISION_CYCLES = 9;        // by a variable, of a dividend of one byte
static const double CORE_WIDE_DIVISION_CYCLES = 30;  // for each word, in the library
static const double CORE_FLOAT_WAIT_CYCLES = 1;      // for a result; counting fills some of the gap
static const double CORE_FLOAT_DIVISION_CYCLES = 9;  // or a square root
static const double CORE_FLOAT_ROUNDING_CYCLES = 10; // floorf and its like
static const double CORE_WIDE_CONVERSION_CYCLES = 15; // between a float and 64 bits, in the library
static const double CORE_COUNTING_CYCLES = 2;         // what unrolling saves of a trip
static const double CORE_LOOP_ENTRY_CYCLES = 2;       // setting an inner loop up
static const double CORE_SIDE_PATH_SHARE = 0.25;      // of the trips that leave the cheapest path

// Cycles of a launch, beside the steps of its phases.

static const double LAUNCH_CYCLES = 12;           // fitted: claim, start and wait
static const double LIVE_IN_CYCLES = 1.7;         // fitted: putting a value in its register
static const double GUARD_OPERATION_CYCLES = 0.8; // fitted: each operation of a guard or an input
static const double SPILL_CYCLES = 3;             // a value that crosses through memory
static const double DIVISION_CYCLES = 24;         // by a variable, in a count or a guard
static const double RECIPROCAL_CYCLES = 180;      // of a divisor of 64 bits
static const double RESUME_CYCLES = 30;        // fitted: the limit, the back-off and the way back
static const double TABLE_CYCLES = 24;         // fitted: calling the runtime for one table
static const double TABLE_ENTRY_CYCLES = 1.2;  // fitted: copying an entry
static const double COUNTERS_COST = 3;         // clearing and merging them, against copying a table
static const double PAIRED_COUNTERS_COST = 45; // the same for those of 64 bits, on the core
static const double DETOUR_CYCLES = 2; // reaching the core's version after a guard has failed

// What a mapping is likely to be, before the mapper has run.

static const double ROUTABLE_SHARE = 15.0 / 16; // of the cells' steps; routes need the rest
static const double LENGTH_OVER_CRITICAL_PATH = 1.125;
static const double INIT_STEPS = 2;
static const double INIT_STEPS_PER_LIVE_IN = 0.5;
static const double INIT_STEPS_PER_OPERATION = 1.0 / 12; // for the constants that it may need
static const double BOUND_REACHED_ALONE = 0.5;           // by a kernel that misses it in a compound
enum { GLUE_ROUTING_STEPS = 1 };                         // beyond its critical path

// Stalls at the banks before a mapping is known. Requests that do not collide by design weigh 1.

static const double STREAM_WEIGHT_ALONE = 0.35; // streams mostly keep out of each other's way,
static const double STREAM_WEIGHT_MIXED = 0.6;  // but not out of that of random indices,
static const double COPIED_WEIGHT = 0.3;        // and look-ups in copies meet only the streams
static const double FREE_REQUESTS[] = {1, 1.8}; // in a step, without slack and with it
static const double STALL_PER_REQUEST[] = {0.22, 0.13}; // beyond those

// Packing, in cell operations; see pack/packer.h.

static const double ACCESS_PRICE = 1.25;       // only half the cells have a lane
static const double SCARCE_ACCESS_PRICE = 2.5; // where the lanes are the bound
static const double INDEXED_LANE_LOAD = 1.25;  // of an access, beside look-ups that meet in banks
static const double FIRST_USE_SHARES = 1.5;    // of a word's load, where each element has one
static const double INVARIANT_PRICE = 0.05;    // it takes registers
static const double TAIL_MASK_PRICE = 0.25;    // most are shared
static const double BYTE_GUARDS_PRICE = 2;     // of a word whose parts' guards differ
static const double LONE_ACCESS_PRICE = 1.7;   // that no word holds, as loads are dealt into words

// Decisions.

static const double SAFETY = 1.15; // the array must win by this, since a wrong offload costs more
                                   // than a missed one
static const double SEARCH_SAFETY = 1.3; // and by this in a long run, if the loop ends on its data
static const double OPERATIONS_PER_PERCENT = 25; // a larger image must be this much faster
static const double SCRATCH_PRICE = 0.05;        // likewise, for copies that take all that they may
static const double TINY_CALL_LAUNCHES = 3; // a compound cannot gain on less work than this many
static const double SHORT_ROW = 8;   // trips; the loop round it may do better as the inner one
static const double NEAR_TIE = 0.98; // a candidate that is no better than this is not mapped

enum {
  SPARSE_STEPS_PER_ACCESS = 4,  // a kernel with so few accesses needs no slack
  MAX_MAPPINGS = 4,             // candidates of one version that are mapped
  MAX_POLISH_OPERATIONS = 1500, // in a program; the loops that save the most come first
  MAX_SENSITIVE_II = 10,        // as many again go to others that miss a bound below this
  MAX_TYPICAL_ITERATIONS = 256, // beyond this, a mapping's start-up no longer counts
  MIN_RAGGED_ROW = 12,          // a triangle is worth a version only if rows this long gain by it
  MAX_IDLE_TRIPS = 64,          // in a row; beyond this, a start for each row costs less
  MAX_BREAK_EVEN = 1 << 14,     // trips; a version that needs more to pay is given up
  MAX_CREDIT_CYCLES = 256,      // of a back-off counter, so that a change of habit soon shows
  MAX_PEELED_CYCLES = 100,      // what the core runs of a search before it tries the array
  MAX_PEELED_TRIPS = 8,
  MIN_OVERLAP_INSTRUCTIONS = 12,    // less work would not repay moving a wait past it
  IMAGES_SHARE_OF_SRAM = 6,         // they take at most a sixth,
  SCRATCH_SHARE_OF_SRAM = 6,        // and so do the copies of one loop's tables;
  SHARE_OF_FREE_SRAM = 2,           // together, half of what the program's variables leave
  IMAGES_SHARE_OF_ONLY_MEMORY = 12, // a twelfth, where the heap has no outside memory to spill to
};

// Versions for some of a loop's paths.

static const double MODE_WORK_LEFT = 0.75; // unswitching is tried if a side has at most this share
static const double MODE_SPEED_UP = 1.3;   // of a long run, for a side to get its own version
static const double LIKELY_RARE_OBSTACLE = 0.5; // that few trips take a branch with a call in it,
static const double LIKELY_RARE_COSTLY = 0.25;  // or one with an inner loop or much work
static const double WRITTEN_OFF_SHARE = 1.0 / 128; // of the core's cycles, risked on trying again
static const double LIKELY_GUESS = 0.5;            // that a guess at an inner loop's trips is right
static const double MIN_SKIPPED_SHARE = 0.2; // of sample sizes, to guess that a loop is skipped

// The sides that a window of unknown size is guessed to have, without weights and with them.
enum { WINDOW_GUESSES = 2 };
static const unsigned LIKELY_WINDOWS[2][WINDOW_GUESSES] = {{2, 3}, {3, 5}};
static const unsigned LIKELY_PIXEL_BYTES[WINDOW_GUESSES] = {1, 3}; // of a picture or a spectrum
enum { CONVOLUTION_GUESSES = 3 }; // likewise, where each pixel is a sum over channels
static const unsigned LIKELY_CONVOLUTIONS[CONVOLUTION_GUESSES] = {1, 3, 5};

enum {
  MIN_WINDOW_TAPS = 4,     // streams of one object, for one guard on their hull
  GUESSED_SHORT_TRIPS = 4, // as of a pixel's channels, a vector's parts or a cubic's taps
  OPERATIONS_PER_EXIT = 4, // what removing one is worth
  MAX_MODE_TESTS = 8,      // that are compared
  MAX_MODES = 6,
  MIN_COSTLY_BRANCH = 10, // instructions; it must also be longer than the rest of the trip
  MAX_REENTERED_INSTRUCTIONS = 300, // of a loop that starts again after rare trips; it is copied
  MAX_REENTRY_BREAK_EVEN = 40,      // trips between rare ones that such a loop may need
  FIRST_DEPARTURES_ON_CREDIT = 3,   // rare trips in a row before it first backs off,
  MAX_DEPARTURES_ON_CREDIT = 16,    // and after it has won
};

// Staging; see emit/staging_choice.c.
enum {
  STAGING_SHARE_OF_SRAM = 16,      // its buffers take a sixteenth,
  LARGE_STAGING_SHARE_OF_SRAM = 4, // or a quarter if the program plainly has large data,
  STAGING_SHARE_OF_FREE_SRAM = 3,  // but at most a third of what is left
  LARGE_OUTSIDE_SHARE_OF_SRAM = 8, // variables outside that exceed an eighth count as such data
  STAGING_SHARE_OF_CODE = 32,      // of the instruction memory, or of a larger program
  STAGING_INSTRUCTIONS = 40,       // for a version, apart from its terms
  MIN_STAGING_BUFFER_BYTES = 2048,
  MIN_STAGED_INNER_BYTES = 2048, // that a loop accesses, if its pointers change in a loop round it
  MIN_STAGED_ROW_BYTES = 32,     // of stores with gaps, since each row is a transfer
  MAX_UNSTRIPPED_BYTES = 4096,   // that a loop with constant trips reaches, to be staged only whole
};

// Sharing room; see plan/room.c.

// A loop keeps one version whatever its heat, if a start saves this much for each byte of code or
// the launch is as small as MAX_MODEST_LAUNCH_BYTES. The others get at least this share beside
// those.
static const double ESSENTIAL_CYCLES_PER_BYTE = 18;
static const double MIN_SHARE_OF_INESSENTIAL = 0.33;
static const double IMAGE_BYTES_AT_LEAST = 256;
static const double IMAGE_BYTES_PER_OPERATION = 18;   // with its share of routes and of init
static const double INSTRUCTIONS_PER_OPERATION = 0.8; // of a guard or an input; some are shared
static const double CODE_BYTES_PER_INSTRUCTION = 5.4; // of LLVM's, with its share of the C library

enum {
  LAUNCH_INSTRUCTIONS = 14, // the test of the trips, claim, start, wait, and finding the image
  RESUME_INSTRUCTIONS = 24,
  TABLE_INSTRUCTIONS = 8,
  MAX_MODEST_LAUNCH_BYTES = 128,
  MAX_CHEAP_LAUNCH_BYTES = 88,   // for every inlined copy to keep one
  LAUNCHES_SHARE_OF_CODE = 5,    // launches should stay within a fifth of the program's own code,
  LAUNCHES_SHARE_OF_MEMORY = 12, // or a twelfth of the instruction memory
  MAX_TRIPS_LEFT_ROLLED = 3,     // that the core may have to make of a nest that it does not unroll
  NEAR_SHARE_OF_IMAGES = 4,      // of their room, if some are far; the rest is their cache
  SLIGHT_OVERFLOW =
      8, // by an eighth of that room, for which no cache is opened if it can be helped
  MAX_TWIN_INSTRUCTIONS = 400,  // of a nest that gets a copy without launches, for tiny sizes
  MAX_CHEAP_LIVE_INS = 7,       // more make the function save registers, even for tiny sizes
  MIN_COSTLY_GUARDS = 4,        // on overlap, for a launch to back off if they keep failing,
  MIN_DOUBTFUL_GUARDS = 2,      // or if they may well fail
  FAILURES_BEFORE_BACK_OFF = 4, // in a row
  SKIPS_PER_FAILURE = 64,
};

static const double TWIN_CYCLES = 30; // calling the nest with launches, which saves registers
static const double MIN_TWIN_REPAYMENT = 2.5; // a chain's work on the core, against its start

// Sizes, which bound the time of compiling.

enum {
  MAX_NEST_INSTRUCTIONS = 4000,  // of LLVM's
  MAX_NEST_EXPRS = 8000,         // that they become; passes recur through chains of them
  MAX_NEST_STATEMENTS = 1200,    // the dependence analysis looks at every pair
  MAX_UNROLLED_EXPRS = 1100,     // of a nest whose inner loops are unrolled fully
  MAX_GUARDED_TRIPS = 8,         // of an inner loop that is unrolled though its count is not known
  MAX_OPERATIONS = 1000,         // of a graph
  MAX_UNROLLED_OPERATIONS = 160, // of one that does several trips or rows, beside its row's ends
  MAX_PACKED_EXPRS = 2000,       // of an unrolled kernel, before it is packed
  MAX_BLOCKED_OPERATIONS = 180,  // of one whose sums are packed
  MIN_THREADED_SUMS = 4,         // fewer leave the cells too little to do while each goes round
  MAX_JAMMED_ROWS = 8,
  MAX_JAMMED_PACKED_ROWS = 12,
  MAX_JAMMED_FLOAT_ROWS = 16, // while they still wait for a recurrence
  BUNDLED_ROWS = 4,   // enough to fill a float sum's latency; each takes registers in the glue
  MAX_BLOCK_SIDE = 4, // rows that are bundled round a kernel which jams its own; half is tried too
  MAX_BLOCK_LINE = 8, // likewise, round one that cannot
  MAX_REROLLED_STEPS = 16, // in a trip of a loop that was unrolled by hand
  MAX_GUARDS = 48,
  MAX_HOISTED_LOADS = 20, // each takes a register
  MAX_FORWARDED_TRIPS = 8,
  MAX_FORWARDED_VALUES = 16,
  BYPASSED_TRIPS = 2,        // whose indexed stores pass through registers
  MAX_SPLIT_ADDRESSES = 4,   // accesses that one with a selected address becomes
  MAX_PIVOT_OPERATIONS = 40, // of the trip that the core works out beforehand
  GUARD_SAMPLES = 128,       // of the inputs; a guard that fails for all is given up
  ASSUMED_RING_BITS = 4,     // a guard asks that a ring of unknown size has 16 entries or more
  MIN_WIDE_INDEX = 65535,    // bytes; an array is unlikely to be as long as such an index reaches
  MAX_PRIVATE_COUNTERS = 4096,
  MAX_FUSED_CHAIN = 4, // products that are summed one after another, rather than in a tree
  MAX_DOT_CHAIN = 8,   // likewise, of dot products; each chain takes an addition
  MAX_LANE_DEPTH = 2,  // operations between a load and the factor that takes its place in a word
  MAX_CONSTANT_BYTES = 1024, // of a table whose entries unrolling turns into constants
  MAX_OVERLAP_BLOCKS = 64,   // that a wait moves past
};

// Hot code that has no loop. Operations are those of cells, as blocks/stretch.h estimates them.

static const double MIN_BLOCK_RUNS = 8;         // in a run of the program, to be considered
static const double GUARDED_BLOCK_SHARE = 0.75; // of its cycles in order, to be worth guards

enum {
  MIN_BLOCK_OPERATIONS = 64,       // fewer would not repay a launch
  MAX_BLOCK_OPERATIONS = 900,      // more are split
  MAX_ALL_BLOCK_OPERATIONS = 8000, // in a program, which bounds the time of compiling
  MIN_ROLLED_OPERATIONS = 600,     // fewer rounds do as well in a block
  MAX_STATIC_INPUT_USES = 3,       // of a live-in that its users read from static registers
  MIN_ROUNDS = 3,
  MAX_ROUND_PERIOD = 512,  // in LLVM's instructions, with a tree of sums as one
  MAX_CARRIED_ROUNDS = 16, // that a value waits for its use
  MAX_ROUND_OUTCOMES = 64, // values that the code after the rounds uses
};

// The core's code, with and without offloading.

#define INLINE_THRESHOLD_IN_LOOPS "1000" // LLVM counts 5 for an instruction, and stops at 225

static const double FIELD_ACCESSES_PER_COPY = 2; // for a field to be kept in a register
static const double COPY_BESIDE_A_CALL = 0.25;   // where it hardly shows, and may replace a spill

enum {
  MAX_INLINED_COPIES = 16,         // under that threshold; the instruction memory is small
  MAX_PURE_CALL_INSTRUCTIONS = 64, // of a function that the array computes though it is not inlined
  MAX_CORE_UNROLLED = 800,         // instructions of a loop whose inner loop is unrolled fully
  MAX_COPY_PIECES = 8,             // loads and stores that a short memcpy or memset becomes
  MAX_COMPARED_PIECES = 16,        // loads from each side that a short memcmp becomes,
  MAX_UNBRANCHED_PIECES = 4,       // and of one that makes them all even if the first differ
  MAX_SHORT_COPY_BYTES = 11,       // up to this, memcpy too goes byte by byte
  MAX_VERSIONED_INSTRUCTIONS = 60, // of a loop that gets a second version for such copies
  MAX_FIELDS = 24,                 // a structure with more is taken to be an array
  LONG_SIDE_INSTRUCTIONS = 24, // more than the other side of a branch; a call or a loop is as long
  SHORT_SIDE_ODDS = 4,         // that such a branch avoids it
  MAX_FIELD_REGISTERS = 10,
  MAX_NEAR_TABLE_BYTES = 256, // of one table near the global pointer,
  MAX_NEAR_BYTES = 2048,      // and of all; it reaches 4 KiB, of which small variables need some
};
