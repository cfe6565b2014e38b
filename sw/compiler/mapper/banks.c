#include "compiler/mapper/banks.h"
#include "arch/address_map.h"
#include <string.h>

enum {
  WORD_BYTES = 4,
  BY_CHANCE = BANKS_CERTAIN / MAP_BANKS,
  MERGE_BONUS = 64,
  SPILL_EIGHTHS = 2,
  SAMPLED_ACCESSES = 12000,
  WARM_PASSES = 4, // only fill the queues
  SAMPLED_PASSES = 8,
  ALIGNED_SHARE = 8,
};
enum { RECENT_STEPS = 4 };

static bool same(Operand a, Operand b) { return a.kind == b.kind && a.value == b.value; }

static bool share_base(const GraphNode *a, const GraphNode *b) {
  if (!same(a->in[IN_A], b->in[IN_A]) || op_is_stepping(a->op) != op_is_stepping(b->op) ||
      a->copies || b->copies) {
    return false;
  }
  if (op_is_stepping(a->op)) return same(a->in[IN_B], b->in[IN_B]);
  return a->in[IN_B].kind == OPERAND_CONST && b->in[IN_B].kind == OPERAND_CONST;
}

// A base has a stride if it is invariant, or a counter.
static bool stride_of(const Graph *graph, Operand base, uint32_t *stride) {
  if (base.kind == OPERAND_CONST || base.kind == OPERAND_LIVE_IN) return true;
  const GraphNode *node = &graph->nodes[base.value];
  *stride = node->in[IN_B].value << node->shift;
  return node->op == OP_ADD && node->in[IN_B].kind == OPERAND_CONST &&
         same(node->in[IN_A], (Operand){OPERAND_CARRIED, base.value});
}

static BankAccess describe(const Graph *graph, unsigned index) {
  const GraphNode *node = &graph->nodes[index];
  BankAccess access = {.node = index,
                       .is_store = !op_has_result(node->op),
                       .grain = op_access_bytes(node->op),
                       .copies = node->copies > 1 ? node->copies : 0};
  Operand b = node->in[IN_B];
  if (op_is_stepping(node->op)) {
    access.offset = (uint32_t)node->offset;
    access.stride = b.value;
    access.has_stride = b.kind == OPERAND_CONST;
    access.is_regular = true;
  } else if (b.kind == OPERAND_CONST) {
    access.offset = b.value << node->shift;
    access.has_stride = stride_of(graph, node->in[IN_A], &access.stride);
  }
  return access;
}

Banks banks_of_graph(Arena *arena, const Graph *graph) {
  Banks banks = {.slack = graph->slack};
  for (unsigned n = 0; n < graph->node_count; n++) {
    const GraphNode *node = &graph->nodes[n];
    bool once_a_row = node->in[IN_PREDICATE].kind >= OPERAND_ROW_FIRST && node->skip_on_zero;
    if (!op_is_memory(node->op) || once_a_row) continue;
    BankAccess access = describe(graph, n);
    while (access.stream < banks.count &&
           !share_base(node, &graph->nodes[banks.accesses[access.stream].node])) {
      access.stream++;
    }
    ARENA_PUSH(arena, banks.accesses, banks.count, access);
    BankAccess *first = &banks.accesses[access.stream];
    if (access.grain > first->grain) first->grain = access.grain;
  }
  return banks;
}

// For two accesses this many words apart.
static int friction_at(uint32_t words, bool can_merge) {
  if (words == 0 && can_merge) return -MERGE_BONUS;
  return words % MAP_BANKS == 0 ? BANKS_CERTAIN : 0;
}

int banks_friction(const Banks *banks, const BankAccess *one, const BankAccess *other,
                   int iterations, int steps) {
  int friction = BY_CHANCE;
  if (one->copies && one->copies == other->copies && steps == 0) {
    // Two lanes meet only if they share a copy.
    int width = MAP_BANKS / (int)one->copies;
    friction = BANKS_CERTAIN * (width - 1) / (width * (MACHINE_LANES - 1));
  } else if (one->stream == other->stream && (one->has_stride || iterations == 0)) {
    int32_t bytes = (int32_t)(other->offset - one->offset + (uint32_t)iterations * one->stride);
    uint32_t words = (uint32_t)(bytes >> 2);
    int over = bytes & (WORD_BYTES - 1); // in this many alignments of four, they lie a word further
    bool can_merge = steps == 0 && one->is_store == other->is_store;
    friction = ((WORD_BYTES - over) * friction_at(words, can_merge) +
                over * friction_at(words + 1, can_merge)) /
               WORD_BYTES;
  }
  // With slack, a request that had to wait delays those of the next step.
  return steps == 0 ? friction : banks->slack ? friction * SPILL_EIGHTHS / 8 : 0;
}

static uint32_t scramble(uint32_t value) {
  value = (value ^ value >> 16) * 0x7feb352dU;
  value = (value ^ value >> 15) * 0x846ca68bU;
  return value ^ value >> 16;
}

// Arrays and rows whose sizes are powers of two all begin in one bank, far more often than by
// chance.
static bool is_aligned(uint32_t sample) { return sample % ALIGNED_SHARE == ALIGNED_SHARE - 1; }

static uint32_t word_of(const Banks *banks, unsigned index, unsigned lane, uint32_t sample,
                        uint32_t iteration) {
  const BankAccess *access = &banks->accesses[index];
  uint32_t seed = (sample * banks->count + access->stream) << 8;
  uint32_t base =
      access->has_stride ? scramble(seed) + iteration * access->stride : scramble(seed + iteration);
  if (is_aligned(sample) && access->is_regular) {
    base = (scramble(seed) & -(uint32_t)MAP_ROW_BYTES) +
           iteration * (access->has_stride ? access->stride : MAP_ROW_BYTES);
  }
  uint32_t word = ((base & -banks->accesses[access->stream].grain) + access->offset) / WORD_BYTES;
  if (!access->copies) return word;
  uint32_t width = MAP_BANKS / access->copies;
  return word - word % MAP_BANKS + lane / width * width + word % width;
}

// The cycle in which each bank and lane last served a request.
typedef struct {
  int banks[MAP_BANKS], lanes[MACHINE_LANES];
  uint32_t requests[MAP_BANKS]; // that each bank served last
  int issued[MAP_BANKS];        // and the cycle of its issue
} Queues;

// Banks and lanes both serve in order, so a lane that has waited once stays late until it is idle.
// Returns the cycle in which the request is served.
static int serve(Queues *queues, uint32_t request, unsigned lane, int issued) {
  unsigned bank = request % MAP_BANKS;
  int cycle = 1 + (queues->lanes[lane] > issued ? queues->lanes[lane] : issued);
  bool merges = queues->requests[bank] == request && queues->issued[bank] == issued;
  if (cycle <= queues->banks[bank]) cycle = queues->banks[bank] + !merges;
  queues->requests[bank] = request;
  queues->issued[bank] = issued;
  return queues->banks[bank] = queues->lanes[lane] = cycle;
}

typedef struct {
  unsigned lanes; // bit n: lane n makes accesses[n]
  unsigned accesses[MACHINE_LANES];
} Context;

// Cycles that the passes after the warm-up stall, at one alignment.
static int run_sample(const Banks *banks, const BankIssue *issues, const Context *contexts, int ii,
                      uint32_t sample) {
  Queues queues = {0};
  int cycle = 0, stalls = 0;
  int served[RECENT_STEPS] = {0}; // when all of a step's requests were
  for (int pass = 0, step = RECENT_STEPS; pass < WARM_PASSES + SAMPLED_PASSES; pass++) {
    for (const Context *context = contexts; context < contexts + ii; context++, step++) {
      int overdue = served[(step - 2 - (int)banks->slack) % RECENT_STEPS] - cycle;
      if (overdue > 0 && pass >= WARM_PASSES) stalls += overdue;
      cycle += 1 + (overdue > 0 ? overdue : 0);
      int *last = &served[step % RECENT_STEPS];
      for (unsigned rest = context->lanes; rest; rest &= rest - 1) {
        unsigned lane = (unsigned)__builtin_ctz(rest), index = context->accesses[lane];
        // With random bases, delaying a whole stream changes nothing, and must not seem to.
        unsigned first = is_aligned(sample) ? 0 : banks->accesses[index].stream;
        int stages = issues[index].time / ii - issues[first].time / ii;
        uint32_t word =
            word_of(banks, index, lane, sample, (uint32_t)(pass - stages + MACHINE_STAGES));
        int done =
            serve(&queues, word | (uint32_t)banks->accesses[index].is_store << 31, lane, cycle);
        if (done > *last) *last = done;
      }
    }
  }
  return stalls;
}

double banks_stalls(const Banks *banks, const BankIssue *issues, int ii) {
  if (banks->count < 2) return 0;
  Context contexts[LOOP_MAX_PHASE_CONTEXTS];
  memset(contexts, 0, (size_t)ii * sizeof *contexts);
  for (unsigned n = 0; n < banks->count; n++) {
    Context *context = &contexts[issues[n].time % ii];
    context->lanes |= 1U << issues[n].lane;
    context->accesses[issues[n].lane] = n;
  }
  unsigned samples =
      1 + SAMPLED_ACCESSES / ((WARM_PASSES + SAMPLED_PASSES) * (banks->count + (unsigned)ii));
  int stalls = 0;
  for (uint32_t sample = 0; sample < samples; sample++) {
    stalls += run_sample(banks, issues, contexts, ii, sample);
  }
  return (double)stalls / (samples * SAMPLED_PASSES);
}
