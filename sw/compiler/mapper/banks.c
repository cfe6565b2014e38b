#include "compiler/mapper/banks.h"
#include "arch/address_map.h"
#include <string.h>

enum {
  WORD_BYTES = 4,
  BY_CHANCE = BANKS_CERTAIN / MAP_BANKS,
  MERGE_BONUS = 64,
  SPILL_EIGHTHS = 3,
  SAMPLED_ACCESSES = 6000,
  SAMPLED_PASSES = 9, // the first only fills the queues
};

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

static uint32_t word_of(const Banks *banks, unsigned index, unsigned lane, uint32_t sample,
                        uint32_t iteration) {
  const BankAccess *access = &banks->accesses[index];
  uint32_t seed = (sample * banks->count + access->stream) << 8;
  uint32_t base =
      access->has_stride ? scramble(seed) + iteration * access->stride : scramble(seed + iteration);
  uint32_t word = ((base & -banks->accesses[access->stream].grain) + access->offset) / WORD_BYTES;
  if (!access->copies) return word;
  uint32_t width = MAP_BANKS / access->copies;
  return word - word % MAP_BANKS + lane / width * width + word % width;
}

// Returns the cycles that one step stalls. `backlog` is what each bank has yet to serve.
static int serve(const uint32_t *requests, unsigned count, int slack, int *backlog) {
  int longest = 0;
  for (unsigned n = 0; n < count; n++) {
    unsigned first = 0;
    while (requests[first] != requests[n]) first++;
    int *queue = &backlog[requests[n] % MAP_BANKS];
    if (first == n && ++*queue > longest) longest = *queue;
  }
  int cycles = longest > 1 + slack ? longest - slack : 1;
  for (int bank = 0; bank < MAP_BANKS; bank++) {
    backlog[bank] = backlog[bank] > cycles ? backlog[bank] - cycles : 0;
  }
  return cycles - 1;
}

typedef struct {
  unsigned count, accesses[MACHINE_LANES];
} Context;

double banks_stalls(const Banks *banks, const BankIssue *issues, int ii) {
  if (banks->count < 2) return 0;
  Context contexts[LOOP_MAX_PHASE_CONTEXTS];
  memset(contexts, 0, (size_t)ii * sizeof *contexts);
  for (unsigned n = 0; n < banks->count; n++) {
    Context *context = &contexts[issues[n].time % ii];
    if (context->count < MACHINE_LANES) context->accesses[context->count++] = n;
  }
  unsigned samples = 1 + SAMPLED_ACCESSES / (SAMPLED_PASSES * (banks->count + (unsigned)ii));
  int stalls = 0;
  for (uint32_t sample = 0; sample < samples; sample++) {
    int backlog[MAP_BANKS] = {0};
    for (int step = 0; step < SAMPLED_PASSES * ii; step++) {
      const Context *context = &contexts[step % ii];
      uint32_t requests[MACHINE_LANES];
      for (unsigned n = 0; n < context->count; n++) {
        unsigned index = context->accesses[n];
        // Counted from the stream's first access, so that delaying a whole stream changes nothing.
        int stages = issues[index].time / ii - issues[banks->accesses[index].stream].time / ii;
        uint32_t iteration = (uint32_t)(step / ii - stages + MACHINE_STAGES);
        requests[n] = word_of(banks, index, issues[index].lane, sample, iteration) |
                      (uint32_t)banks->accesses[index].is_store << 31;
      }
      int lost = serve(requests, context->count, (int)banks->slack, backlog);
      if (step >= ii) stalls += lost;
    }
  }
  return (double)stalls / (samples * (SAMPLED_PASSES - 1));
}
