#include "mapper/stalls.h"
#include "arch/address_map.h"
#include <string.h>

enum {
  WORD_BYTES = 4,
  SAMPLED_ACCESSES = 12000,
  WARM_PASSES = 4, // only fill the queues
  SAMPLED_PASSES = BANKS_MAX_ROW_ITERATIONS,
  ALIGNED_SHARE = 8,
  RECENT_STEPS = 4,
};

static uint32_t scramble(uint32_t value) {
  value = (value ^ value >> 16) * 0x7feb352dU;
  value = (value ^ value >> 15) * 0x846ca68bU;
  return value ^ value >> 16;
}

// Arrays and rows whose sizes are powers of two all begin in one bank, far more often than by
// chance.
static bool is_aligned(uint32_t sample) { return sample % ALIGNED_SHARE == ALIGNED_SHARE - 1; }

static uint32_t address_of(const Banks *banks, unsigned index, unsigned lane, uint32_t sample,
                           uint32_t iteration) {
  const BankAccess *access = &banks->accesses[index];
  uint32_t seed = (sample * banks->count + access->stream) << 8;
  if (banks->row_iterations && access->is_regular && access->has_stride) {
    if (access->moves_by_row) seed += iteration / banks->row_iterations;
    iteration %= banks->row_iterations;
  }
  uint32_t base =
      access->has_stride ? scramble(seed) + iteration * access->stride : scramble(seed + iteration);
  if (is_aligned(sample) && access->is_regular) {
    base = (scramble(seed) & -(uint32_t)MAP_ROW_BYTES) +
           iteration * (access->has_stride ? access->stride : MAP_ROW_BYTES);
  }
  uint32_t address = (base & -banks->accesses[access->stream].grain) + access->offset;
  if (!access->copies) return address;
  uint32_t word = address / WORD_BYTES;
  uint32_t within_copy = (MAP_BANKS >> __builtin_ctz(access->copies)) - 1U;
  return WORD_BYTES * (word - word % MAP_BANKS + (lane & ~within_copy) + (word & within_copy));
}

// The cycle in which each bank and lane last served a request.
typedef struct {
  int banks[MAP_BANKS], lanes[MACHINE_LANES];
  uint32_t requests[MAP_BANKS]; // that each bank served last
  int issued[MAP_BANKS];        // and the cycle of its issue
} Queues;

// Returns the cycle, from this one on, in which a bank serves the request for one of its words.
static int serve_word(Queues *queues, uint32_t request, int issued, int cycle) {
  unsigned bank = request % MAP_BANKS;
  bool merges = queues->requests[bank] == request && queues->issued[bank] == issued;
  if (cycle <= queues->banks[bank]) cycle = queues->banks[bank] + !merges;
  queues->requests[bank] = request;
  queues->issued[bank] = issued;
  return queues->banks[bank] = cycle;
}

// Banks and lanes both serve in order, so a lane that has waited once stays late until it is idle.
// Returns the cycle in which the whole access has been served.
static int serve(Queues *queues, const BankAccess *access, uint32_t address, unsigned lane,
                 int issued) {
  uint32_t request = address / WORD_BYTES | (uint32_t)access->is_store << 31;
  int ready = 1 + (queues->lanes[lane] > issued ? queues->lanes[lane] : issued);
  int cycle = serve_word(queues, request, issued, ready);
  if (access->is_packed && address % WORD_BYTES) {
    int second = serve_word(queues, request + 1, issued, ready);
    if (second > cycle) cycle = second;
  }
  return queues->lanes[lane] = cycle;
}

typedef struct {
  unsigned lanes; // bit n: lane n makes accesses[n]
  unsigned accesses[MACHINE_LANES];
  int stages[MACHINE_LANES][2]; // after the first access of its stream, and after that of all
} Context;

static bool happens(const Banks *banks, const BankAccess *access, int iteration) {
  return !access->only_at ||
         (iteration + (access->only_at == OPERAND_ROW_LAST)) % (int)banks->row_iterations == 0;
}

// Cycles that the passes after the warm-up stall, at one alignment.
static int run_sample(const Banks *banks, const Context *contexts, int ii, uint32_t sample) {
  // With random bases, delaying a whole stream changes nothing, and must not seem to.
  bool is_anchored = is_aligned(sample) || banks->row_iterations;
  Queues queues = {0};
  int cycle = 0, stalls = 0;
  int served[RECENT_STEPS] = {0}; // when all of a step's requests were
  for (int pass = 0, step = RECENT_STEPS; pass < WARM_PASSES + SAMPLED_PASSES; pass++) {
    for (const Context *context = contexts; context < contexts + ii; context++, step++) {
      int late = served[((unsigned)step - 2 - banks->slack) % RECENT_STEPS] - cycle;
      if (late > 0 && pass >= WARM_PASSES) stalls += late;
      cycle += 1 + (late > 0 ? late : 0);
      int *last = &served[step % RECENT_STEPS];
      for (unsigned rest = context->lanes; rest; rest &= rest - 1) {
        unsigned lane = (unsigned)__builtin_ctz(rest), index = context->accesses[lane];
        int iteration = pass - context->stages[lane][is_anchored] + MACHINE_STAGES;
        if (!happens(banks, &banks->accesses[index], iteration)) continue;
        uint32_t address = address_of(banks, index, lane, sample, (uint32_t)iteration);
        int done = serve(&queues, &banks->accesses[index], address, lane, cycle);
        if (done > *last) *last = done;
      }
    }
  }
  return stalls;
}

static bool are_all_streams(const Banks *banks) {
  for (const BankAccess *access = banks->accesses; access < banks->accesses + banks->count;
       access++) {
    if (!access->has_stride && !access->is_regular && !access->only_at) return false;
  }
  return true;
}

double stalls_expected(const Banks *banks, const BankIssue *issues, int ii) {
  if (banks->count < 2) return 0;
  Context contexts[LOOP_MAX_PHASE_CONTEXTS];
  memset(contexts, 0, (size_t)ii * sizeof *contexts);
  for (unsigned n = 0; n < banks->count; n++) {
    Context *context = &contexts[issues[n].time % ii];
    context->lanes |= 1U << issues[n].lane;
    context->accesses[issues[n].lane] = n;
    int *stages = context->stages[issues[n].lane], stage = issues[n].time / ii;
    stages[0] = stage - issues[banks->accesses[n].stream].time / ii;
    stages[1] = stage - issues[0].time / ii;
  }
  unsigned samples =
      1 + SAMPLED_ACCESSES / ((WARM_PASSES + SAMPLED_PASSES) * (banks->count + (unsigned)ii));
  int total = 0, worst = 0;
  for (uint32_t sample = 0; sample < samples; sample++) {
    int stalls = run_sample(banks, contexts, ii, sample);
    total += stalls;
    if (stalls > worst) worst = stalls;
  }
  double mean = (double)total / samples;
  return (are_all_streams(banks) ? (mean + worst) / 2 : mean) / (double)SAMPLED_PASSES;
}
