#include "mapper/banks.h"
#include "arch/address_map.h"

enum {
  WORD_BYTES = 4,
  BY_CHANCE = BANKS_CERTAIN / MAP_BANKS,
  MERGE_BONUS = 64,
  SPILL_EIGHTHS = 2,
};

static bool share_base(const GraphNode *a, const GraphNode *b) {
  if (a->group || b->group) return a->group == b->group;
  if (!operand_equal(a->in[IN_A], b->in[IN_A]) || op_is_stepping(a->op) != op_is_stepping(b->op) ||
      a->copies || b->copies) {
    return false;
  }
  if (op_is_stepping(a->op)) return operand_equal(a->in[IN_B], b->in[IN_B]);
  return a->in[IN_B].kind == OPERAND_CONST && b->in[IN_B].kind == OPERAND_CONST;
}

// A base has a stride if it is invariant, or a counter.
static bool stride_of(const Graph *graph, Operand base, uint32_t *stride) {
  if (base.kind == OPERAND_CONST || base.kind == OPERAND_LIVE_IN) return true;
  const GraphNode *node = &graph->nodes[base.value];
  *stride = node->in[IN_B].value << node->shift;
  return node->op == OP_ADD && node->in[IN_B].kind == OPERAND_CONST &&
         operand_equal(node->in[IN_A], (Operand){OPERAND_CARRIED, base.value});
}

// The row flag without which the node is skipped, or 0.
static OperandKind flag_of(const Graph *graph, const GraphNode *node) {
  Operand predicate = node->in[IN_PREDICATE];
  if (graph->repeat != REPEAT_ROWS || !node->skip_on_zero) return 0;
  if (predicate.kind >= OPERAND_ROW_FIRST) return predicate.kind;
  bool zero_if_skipped = predicate.kind == OPERAND_NODE &&
                         operand_equal(graph->nodes[predicate.value].in[IN_A], (Operand){0});
  return zero_if_skipped ? flag_of(graph, &graph->nodes[predicate.value]) : 0;
}

static BankAccess describe(const Graph *graph, unsigned index) {
  const GraphNode *node = &graph->nodes[index];
  BankAccess access = {.node = index,
                       .is_store = !op_has_result(node->op),
                       .only_at = flag_of(graph, node),
                       .lanes = node->pinned ? 1U << node->lane : 0,
                       .is_packed = op_is_packed_access(node->op),
                       .grain = op_is_packed_access(node->op) ? 1 : op_access_bytes(node->op),
                       .copies = node->copies > 1 ? node->copies : 0};
  Operand b = node->in[IN_B];
  if (op_is_stepping(node->op)) {
    access.offset = (uint32_t)node->offset;
    access.stride = b.value;
    access.has_stride = b.kind == OPERAND_CONST;
    access.is_regular = true;
    access.moves_by_row = graph->repeat == REPEAT_ROWS && node->in[IN_A].kind == OPERAND_NODE;
  } else if (b.kind == OPERAND_CONST) {
    access.offset = b.value << node->shift;
    access.has_stride = stride_of(graph, node->in[IN_A], &access.stride);
  }
  if (node->group) access.offset = (uint32_t)node->place;
  return access;
}

Banks banks_of_graph(Arena *arena, const Graph *graph) {
  unsigned row = graph->row_iterations ? graph->row_iterations : BANKS_MAX_ROW_ITERATIONS;
  Banks banks = {.slack = graph->slack};
  if (graph->repeat == REPEAT_ROWS)
    banks.row_iterations = row < BANKS_MAX_ROW_ITERATIONS ? row : BANKS_MAX_ROW_ITERATIONS;
  for (unsigned n = 0; n < graph->node_count; n++) {
    const GraphNode *node = &graph->nodes[n];
    if (!op_is_memory(node->op)) continue;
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
static int probability_at(uint32_t words, bool can_merge) {
  if (words == 0 && can_merge) return -MERGE_BONUS;
  return words % MAP_BANKS == 0 ? BANKS_CERTAIN : 0;
}

// The same, averaged over the alignments of `one`, for two accesses this many bytes apart of which
// either may straddle two words.
static int probability_of_packed(const BankAccess *one, const BankAccess *other, int32_t bytes,
                                 bool can_merge) {
  int sum = 0;
  for (int32_t first = 0; first < WORD_BYTES; first++) {
    int32_t second = (int32_t)((uint32_t)first + (uint32_t)bytes);
    uint32_t words = (uint32_t)(second >> 2);
    int probability = probability_at(words, can_merge); // at most one distance shares a bank
    if (one->is_packed && first) probability += probability_at(words - 1, can_merge);
    if (other->is_packed && second % WORD_BYTES)
      probability += probability_at(words + 1, can_merge);
    sum += probability;
  }
  return sum / WORD_BYTES;
}

// Two iterations lie in different rows now and then, and their distance is then another.
static bool straddle_rows(const Banks *banks, const BankAccess *one, const BankAccess *other,
                          int iterations) {
  return banks->row_iterations && iterations && one->stream == other->stream && one->is_regular &&
         (one->moves_by_row || one->stride % MAP_ROW_BYTES);
}

static int probability_within_row(const BankAccess *one, const BankAccess *other, int iterations,
                                  int steps) {
  // In three alignments of four, a packed access wants one more bank.
  int probability = BY_CHANCE + BY_CHANCE * (one->is_packed + other->is_packed) * 3 / 4;
  if (one->copies && one->copies == other->copies && steps == 0) {
    // Two lanes meet only if they share a copy.
    int width = MAP_BANKS / (int)one->copies;
    probability = BANKS_CERTAIN * (width - 1) / (width * (MACHINE_LANES - 1));
  } else if (one->stream == other->stream && (one->has_stride || iterations == 0)) {
    int32_t bytes = (int32_t)(other->offset - one->offset + (uint32_t)iterations * one->stride);
    uint32_t words = (uint32_t)(bytes >> 2);
    int over = bytes & (WORD_BYTES - 1); // in this many alignments of four, they lie a word further
    bool can_merge = steps == 0 && one->is_store == other->is_store;
    if (one->is_packed || other->is_packed)
      return probability_of_packed(one, other, bytes, can_merge);
    probability = ((WORD_BYTES - over) * probability_at(words, can_merge) +
                   over * probability_at(words + 1, can_merge)) /
                  WORD_BYTES;
  }
  return probability;
}

int banks_conflict_probability(const Banks *banks, const BankAccess *one, const BankAccess *other,
                               int iterations, int steps) {
  int probability = probability_within_row(one, other, iterations, steps);
  if (straddle_rows(banks, one, other, iterations))
    probability += (BY_CHANCE - probability) / (int)banks->row_iterations;
  if (one->only_at || other->only_at) probability /= (int)banks->row_iterations;
  // With slack, a request that had to wait delays those of the next step.
  return steps == 0 ? probability : banks->slack ? probability * SPILL_EIGHTHS / 8 : 0;
}

int banks_possible_conflict(const Banks *banks, const BankAccess *one, const BankAccess *other,
                            int iterations) {
  int probability = probability_within_row(one, other, iterations, 0);
  if (probability > 0) return one->only_at || other->only_at ? BANKS_CERTAIN / 2 : BANKS_CERTAIN;
  // Those that merge within a row want two words of one bank across rows.
  bool parts = probability < 0 && iterations && banks->row_iterations && one->is_regular;
  return parts || straddle_rows(banks, one, other, iterations) ? BANKS_CERTAIN / 4 : 0;
}

typedef struct {
  const BankAccess *members[MACHINE_LANES];
  unsigned count;
} Turn;

static bool can_join(const Banks *banks, const Turn *turn, const BankAccess *access) {
  for (unsigned n = 0; n < turn->count; n++) {
    const BankAccess *member = turn->members[n];
    if (member->lanes & access->lanes || banks_possible_conflict(banks, access, member, 0))
      return false;
  }
  return true;
}

unsigned banks_deal_turns(Arena *arena, const Banks *banks, unsigned lanes, unsigned *turn_of) {
  Turn *turns = ARENA_NEW(arena, Turn, banks->count + 1);
  unsigned count = 0;
  for (unsigned n = 0; n < banks->count; n++) {
    Turn *turn = turns;
    while (turn->count == lanes || !can_join(banks, turn, &banks->accesses[n])) turn++;
    count += turn->count == 0;
    turn_of[n] = (unsigned)(turn - turns);
    turn->members[turn->count++] = &banks->accesses[n];
  }
  return count;
}
