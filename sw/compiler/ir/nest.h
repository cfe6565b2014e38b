// nest.h: the compiler's own IR. A nest is a tree of loops of any depth, whose values are typed
// words and whose branches have become guards and selects.
//
// Statements (accesses, exits, and the brackets round a loop) stand in program order. All other
// expressions float: they are shared, and exist wherever their inputs do. Loop 0 is the block round
// the whole nest, which runs once. Every other loop makes at least one trip once it is entered.
//
// transform/rows.h turns a tree into a *kernel*, the flat form that the sequencer runs: rows of
// trips, with what stood ahead of the inner loop in a row's first trip and the rest in its last.
#pragma once
#include "compiler/ir/term.h"
#include "compiler/tuning/tally.h"
#include "support/src_loc.h"

typedef struct Expr Expr;
typedef struct Stream Stream;           // see analysis/streams.h
typedef struct Dependences Dependences; // see analysis/dependences.h

// Why a loop stays on the core, in the user's terms.
typedef struct {
  const char *reason;
} Refusal;

// Memory.

// What the front end knows of the accesses through one pointer with one type.
typedef struct {
  unsigned object; // classes that point into the same one share this; 0 if it is not known
  const char *name;
  Term start;              // of the object, if it is a variable; and then
  unsigned bytes;          // its size
  bool is_array;           // rather than a structure, in which a table may have neighbours
  bool is_private;         // nothing outside the nest reads it
  bool is_window;          // a table of <trefoil.h>
  const uint8_t *contents; // of a constant, or NULL
  const void *handle;      // the object, for the front end
} MemoryClass;

typedef enum {
  ALIAS_MAY,
  ALIAS_BY_TYPE,  // a load never reads what such a store wrote, but either may be overwritten
  ALIAS_RESTRICT, // never, if the program keeps its promise
  ALIAS_NEVER,
} Alias;

typedef struct {
  MemoryClass *classes;
  unsigned class_count;
  unsigned char *aliases; // an Alias for each pair
} Memory;

// What all copies of a load or store share.
typedef struct {
  unsigned memory_class;
  unsigned bytes;
  bool is_signed;
  bool cannot_fault;    // wherever it is made: in any trip, and past any exit
  bool follows_trip;    // the core has made it in the trip before the first
  bool stays_in_array;  // no index in its range leaves the array that the source indexes
  Term lowest, highest; // of its addresses, if its guard keeps them within these; or NULL
  bool is_window;       // reaches a table's copies
  bool names_lane;      // it must act as
  unsigned lane;
  unsigned copies;      // of its table, if known
  bool is_private;      // each trip of an iteration has a copy of its own
  Term first_row_shift; // or NULL. Its index is this in the first row, and 0 in the others
  // A packed access is to up to four bytes at any address. Its guard is a row's flag, or a word in
  // which bit 0 of each byte decides for that byte. Bytes that it leaves out load as 0.
  bool is_packed;
  unsigned trip_bytes; // if not 0, byte k is left out like a trip of `tail` + k / trip_bytes
  Expr *const *parts;  // the accesses that it stands for, in the kernel as it was
  unsigned part_count;
  // Set by the dependence analysis.
  unsigned number; // in program order
  const Stream *stream;
  int32_t offset; // from its stream's address
} Access;

enum { EVERY_BYTE = 0x01010101 }; // as a packed access's guard

// Copies of a table, which the core makes ahead of the nest.
typedef struct {
  Term window, source; // the first is a symbol for the copies' address
  unsigned count, element_bytes, copies;
  bool is_counters; // the copies begin at zero, and are added to the source afterwards
  unsigned memory_class;
  bool has_pairs; // each counter takes two elements
} Table;

// A guard that the core tests last: all elements of an array lie in a range.
typedef struct {
  Term start, count;
  unsigned bytes;
  bool is_signed;
  Range within;
} ArrayGuard;

// Values and statements.

enum { CHECK_FAILS, CHECK_REACHED }; // its inputs

typedef enum { SECTION_INNER, SECTION_BEFORE, SECTION_AFTER } Section; // of a kernel's row

struct Expr {
  Opcode opcode;
  Type type;
  Expr *in[EXPR_INPUTS];
  Term term;      // of a phi: NULL, or a symbol for its value where the core hands the loop over
  unsigned loop;  // that a phi or statement belongs to, or that `last` leaves
  unsigned scope; // the innermost loop in which the value may change
  Range range;
  Access *access;
  Expr *next;       // of a phi
  bool is_rough;    // a phi's sum of products >> 16 may shift two at once, less 1; see wide_sums.h
  bool never_wraps; // an exit's counter reaches its bound without wrapping
  bool is_at_latch; // an exit ends the outermost loop's trip, and leads to where its results are
                    // used

  Section section; // of a phi or a statement in a kernel
  bool runs_on;    // the phi takes in[0] only in the first row
  unsigned row;    // which of the rows that run side by side made this access
  unsigned trip;   // which trip of an unrolled iteration did
  unsigned tail;   // an access is skipped like the second input of EXPR_TAIL

  SrcLoc loc;
  unsigned id;   // rises with creation, so inputs have lower ones
  unsigned uses; // after nest_count_uses()
  Expr *same_hash;
};

// Loops.

enum { SCENARIOS = 4 }; // runs of the program, from short to long, over which costs are averaged

// Rows that differ. Trip t takes place if t * stride < in[LOOP_ROOM], signed; the first always
// does.
typedef struct {
  Term stride; // NULL if all rows are equal
  Term first_trips, last_trips;
  bool is_exact; // the rows' ends lie on a line, and are not rounded
} Ragged;

typedef struct {
  unsigned parent;
  Expr *begin, *end; // its brackets; NULL if the loop is gone, and in a kernel
  // NULL until it is counted, and exits end it. Of a ragged loop, the most. 0 stands for 2^32.
  Term trips;
  Ragged ragged;
  bool has_side_exits; // so the array can only run whole trips, and
  bool resumes;        // the core goes on from the trip that leaves; `trips` is a limit, or NULL
  unsigned peeled;     // trips that the core makes first
  bool keeps_rolled;   // the user wants it so

  Term bundled_rows; // if each trip makes several of the program's, how many those are in all

  // NULL, or what the array is told in place of `trips`, so that a launch can run part of the loop.
  // Each part but the last has a multiple of the trips that run together; see analysis/strips.h.
  Term strip_trips;

  unsigned max_trips; // 0 if unknown
  double likely_trips[SCENARIOS];
  bool is_measured;       // by a profile, which also gives
  double skipped_share;   // of its parent's trips, that do not enter it
  double core_cycles;     // for a trip, without the loops inside it
  const Tally *core_cost; // what those were made of when it was lifted; only for the remarks
  const void *handle;     // for the front end
} Loop;

static inline Term loop_told_trips(const Loop *loop) {
  return loop->strip_trips ? loop->strip_trips : loop->trips;
}

// Has each trip of the loop stand for `factor` of those that it had.
void loop_group_trips(Loop *loop, unsigned factor);

// What the core tests before it starts the array. If any fails, it runs the original loop.
typedef enum {
  GUARD_ENTRY,      // an inner loop is entered; it may have to hold for later ones to be computed
  GUARD_VALUE,      // a value that is loaded again is the one at hand, or an address is in reach
  GUARD_COUNT,      // a count is right
  GUARD_DEPENDENCE, // accesses are apart
  GUARD_KINDS
} GuardKind;

typedef struct {
  GuardKind kind;
  Term holds;
} Guard;

typedef enum {
  RESULT_AT_EXIT,   // a value that the code after the nest uses
  RESULT_TO_RESUME, // a value with which the core goes on in the outermost loop
  RESULT_TRIPS,     // that the array completed, if an exit ended them
  RESULT_ROLES
} ResultRole;

// The core computes one that is affine, with its counter at the trips that were completed.
typedef struct {
  Expr *value;
  ResultRole role;
  const void *handle; // for the front end
} Result;

// Of the source that a nest was lifted from.
typedef enum {
  FLOATS_NONE, // it may still move them
  FLOATS_EXACT,
  FLOATS_RELAXED, // the user's options let core and array differ
} FloatUse;

enum { NEST_HASH_BUCKETS = 256 };

typedef struct {
  Arena *arena;
  TermPool *terms;
  const Memory *memory;
  Loop *loops;
  Expr **exprs, **statements;
  Result *results;
  Guard *guards;
  Table *tables;
  ArrayGuard *array_guards;
  unsigned loop_count, expr_count, statement_count, result_count, guard_count, table_count,
      array_guard_count;
  const Dependences *dependences; // NULL until they are analysed
  Term in_flight;                 // a symbol for the trips that the schedule overlaps, or NULL
  FloatUse floats;
  bool relies_on_restrict; // for the order that a pass has given its trips

  bool is_kernel;
  unsigned row_loop, trip_loop; // of a kernel; the first is 0 if there is only one row
  unsigned unroll, jam;         // trips in an iteration, and rows side by side
  // If not NULL, the rows' counter gives a group's first row: it steps by `jam`, and stops here.
  Term last_group;

  unsigned open_loop; // takes new statements
  SrcLoc loc;         // is given to new expressions
  Expr *buckets[NEST_HASH_BUCKETS];
} Nest;

Nest *nest_create(Arena *arena, TermPool *terms, const Memory *memory);
// With the same loops, guards and tables, but nothing in them.
Nest *nest_create_like(const Nest *model);
unsigned nest_add_loop(Nest *nest, Loop loop);

// Adds an expression just as it is. Equal ones are shared, except for phis and statements.
Expr *nest_add(Nest *nest, Expr expr);
void nest_add_result(Nest *nest, Result result);

// Returns false, and adds nothing, if the condition never holds.
bool nest_add_guard(Nest *nest, GuardKind kind, Term holds);

// Counts the uses by statements other than loads, by results, and by all that these need.
void nest_count_uses(Nest *nest);

// A loop encloses itself.
bool nest_encloses(const Nest *nest, unsigned outer, unsigned inner);
unsigned nest_common_loop(const Nest *nest, unsigned one, unsigned other);
unsigned nest_outermost(const Nest *nest);
// Returns how many loops stand directly in `loop`, and the last of them.
unsigned nest_children(const Nest *nest, unsigned loop, unsigned *last);
// The loop whose trips run as iterations of the array, if each loop holds at most one.
unsigned nest_innermost(const Nest *nest);
bool nest_has_exits(const Nest *nest);
bool nest_runs_once(const Nest *nest); // it is a hot block: no loop has a second trip

Alias nest_alias(const Nest *nest, const Access *one, const Access *other);

static inline const MemoryClass *nest_class_of(const Nest *nest, const Access *access) {
  return &nest->memory->classes[access->memory_class];
}

// What follows from the inputs alone.
Range expr_natural_range(const Expr *expr);
uint32_t expr_possible_bits(const Expr *expr); // that may be 1

// Whether `expr` is computed from `source` within one trip.
bool expr_needs(const Nest *nest, const Expr *expr, const Expr *source);

static inline bool expr_has(const Expr *expr, Property property) {
  return opcode_has(expr->opcode, property);
}

static inline bool expr_is_invariant(const Expr *expr) {
  return expr->opcode == EXPR_AFFINE && term_is_invariant(expr->term);
}

static inline bool expr_is_constant(const Expr *expr, int32_t *value) {
  return expr->opcode == EXPR_AFFINE && term_is_constant(expr->term, value);
}

static inline bool expr_is(const Expr *expr, int32_t value) {
  return expr->opcode == EXPR_AFFINE && term_is(expr->term, value);
}

// What it negates as a float, or NULL.
static inline Expr *expr_negated_float(const Expr *expr) {
  return expr->opcode == EXPR_XOR && expr_is(expr->in[1], INT32_MIN) ? expr->in[0] : NULL;
}

static inline bool expr_within(const Expr *expr, int64_t low, int64_t high) {
  return range_within(expr->range, low, high);
}

// Narrows the range, and with it the type.
void expr_confine(Expr *expr, Range range);

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared
#define EACH_EXPR_IN(name, items, count)                                                           \
  for (Expr *const *name##_at = (items), *const *name##_end = name##_at + (count), *name;          \
       name##_at < name##_end && (name = *name##_at); name##_at++)
#define EACH_EXPR(name, nest) EACH_EXPR_IN(name, (nest)->exprs, (nest)->expr_count)
#define EACH_STATEMENT(name, nest) EACH_EXPR_IN(name, (nest)->statements, (nest)->statement_count)
// NOLINTEND(bugprone-macro-parentheses)
