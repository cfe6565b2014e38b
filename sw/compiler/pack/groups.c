#include "compiler/pack/groups.h"
#include "compiler/pack/guards.h"
#include "compiler/pack/order.h"
#include "compiler/pack/tails.h"
#include "compiler/tuning/tuning.h"
#include <math.h>
#include <stdlib.h>

bool groups_is_narrow(const Expr *expr) {
  return expr_has(expr, IS_ACCESS) && expr->access->bytes < WORD_BYTES &&
         !expr->access->is_window && !expr->access->names_lane;
}

static bool are_of_one_run(const Expr *one, const Expr *other) {
  return one->opcode == other->opcode && one->term->variable == other->term->variable &&
         one->in[AT_INDEX] == other->in[AT_INDEX] && one->section == other->section &&
         one->access->bytes == other->access->bytes;
}

Expr *group_first(const Group *group) {
  unsigned k = 0;
  while (k < WORD_BYTES - 1 && !group->at[k]) k++;
  return group->at[k];
}

Lanes group_lanes(const Group *group) {
  Lanes lanes = {.bytes = group_first(group)->access->bytes};
  for (unsigned k = 0; k < lanes_count(&lanes); k++) {
    lanes.values[k] = group->at[(size_t)k * lanes.bytes];
    if (lanes.values[k]) lanes.tails[k] = lanes.values[k]->tail;
  }
  return lanes;
}

unsigned group_size(const Group *group) {
  unsigned bytes = 0;
  for (unsigned k = 0; k < WORD_BYTES; k++) bytes += group->at[k] != NULL;
  return bytes / group_first(group)->access->bytes;
}

void group_tails(const Group *group, unsigned tails[WORD_BYTES]) {
  for (unsigned k = 0; k < WORD_BYTES; k++)
    tails[k] = group->at[k] ? group->at[k]->tail : TAIL_NEVER;
}

// The access must be of the group's run.
static bool join(const Packer *packer, Group *group, Expr *access) {
  uint32_t byte = access->term->constant - group->address->constant, bytes = access->access->bytes;
  if (byte >= WORD_BYTES || byte % bytes || group->at[byte]) return false;
  for (unsigned k = 0; k < WORD_BYTES; k++)
    if (group->at[k] && !order_is_free(packer, group->at[k], access)) return false;
  group->at[byte] = group->at[byte + bytes - 1] = access;
  return true;
}

bool group_of_lanes(const Packer *packer, const Lanes *lanes, Group *group) {
  const Expr *first = NULL;
  EACH_LANE(k, lanes) {
    Expr *access = lanes->values[k];
    if (!groups_is_narrow(access) || access->access->bytes != lanes->bytes) return false;
    if (!first) {
      first = access;
      *group = (Group){.address = term_offset(first->term, -(int64_t)k * lanes->bytes)};
    }
    if (!are_of_one_run(first, access) ||
        access->term->constant - group->address->constant != k * lanes->bytes ||
        !join(packer, group, access))
      return false;
  }
  return first;
}

typedef struct {
  unsigned trip_bytes, before; // as in Access and Expr; the former is 0 if there is no tail
} Edge;

static unsigned tail_at(Edge edge, unsigned byte) {
  return edge.trip_bytes ? edge.before + byte / edge.trip_bytes : 0;
}

// Whether a packed access can keep to these tails by itself.
static bool find_edge(unsigned unroll, const unsigned *least, const unsigned *most, Edge *edge) {
  for (unsigned trip_bytes = 0; trip_bytes <= 2; trip_bytes++) {
    *edge = (Edge){trip_bytes, 0};
    for (unsigned k = 0; k < WORD_BYTES && trip_bytes; k++)
      if (least[k] != TAIL_NEVER && least[k] > tail_at(*edge, k))
        edge->before = least[k] - k / trip_bytes;
    bool fits = edge->before < unroll;
    for (unsigned k = 0; k < WORD_BYTES; k++)
      fits &=
          least[k] == TAIL_NEVER || (tail_at(*edge, k) >= least[k] && tail_at(*edge, k) <= most[k]);
    if (fits) return true;
  }
  *edge = (Edge){0};
  return false;
}

Expr group_access(Packer *packer, const Group *group, unsigned least[WORD_BYTES],
                  const unsigned most[WORD_BYTES]) {
  Arena *arena = packer->to->arena;
  Expr *first = group_first(group), **parts = ARENA_NEW(arena, Expr *, WORD_BYTES);
  Edge edge;
  bool has_edge = find_edge(packer->from->unroll, least, most, &edge);
  unsigned left[WORD_BYTES]; // to the guard
  for (unsigned k = 0; k < WORD_BYTES; k++) {
    bool is_settled = has_edge && (group->at[k] || tail_at(edge, k) >= packer->from->unroll);
    left[k] = is_settled ? 0 : least[k];
    if (has_edge && group->at[k]) least[k] = tail_at(edge, k);
  }
  Access *access = ARENA_NEW(arena, Access, 1);
  *access = *first->access;
  access->bytes = WORD_BYTES;
  access->is_signed = false;
  access->is_packed = true;
  access->trip_bytes = edge.trip_bytes;
  access->parts = parts;
  Lanes members = group_lanes(group);
  EACH_LANE(k, &members) {
    parts[access->part_count++] = members.values[k];
    access->cannot_fault &= members.values[k]->access->cannot_fault;
  }
  Expr *guard = guards_of_group(packer, group, tails_choose(packer, left, EVERY_BYTE, 0));
  return (Expr){first->opcode,
                .in = {[AT_INDEX] = packer_scalar(packer, first->in[AT_INDEX]), [AT_GUARD] = guard},
                .term = group->address,
                .loop = first->loop,
                .access = access,
                .section = first->section,
                .row = first->row,
                .trip = first->trip,
                .tail = edge.before};
}

static double price_of(const Packer *packer, const Group *group) {
  if (group_size(group) == 1) return LONE_ACCESS_PRICE;
  unsigned tails[WORD_BYTES];
  group_tails(group, tails);
  const Expr *guard = group_first(group)->in[AT_GUARD];
  bool has_one_guard = true;
  for (unsigned k = 0; k < WORD_BYTES; k++)
    has_one_guard &= !group->at[k] || group->at[k]->in[AT_GUARD] == guard;
  return 1 + !find_edge(packer->from->unroll, tails, tails, &(Edge){0}) * TAIL_MASK_PRICE +
         !has_one_guard * BYTE_GUARDS_PRICE;
}

// The cheapest way to cover the accesses, which rise in address, by dynamic programming.
static Run deal(const Packer *packer, Expr *const *accesses, unsigned count) {
  Arena *arena = packer->to->arena;
  double *price = ARENA_NEW(arena, double, count + 1); // from each on
  Group *best = ARENA_NEW(arena, Group, count);
  for (unsigned i = count; i--;) {
    Group group = {.address = accesses[i]->term};
    price[i] = INFINITY;
    for (unsigned j = i; j < count && join(packer, &group, accesses[j]); j++) {
      double own = price_of(packer, &group) + price[j + 1];
      if (own > price[i]) continue;
      price[i] = own;
      best[i] = group;
    }
  }
  Run run = {.groups = best};
  for (unsigned i = 0; i < count; i += group_size(&best[run.count++])) best[run.count] = best[i];
  return run;
}

static int by_address(const void *left, const void *right) {
  int32_t one = (int32_t)(*(Expr *const *)left)->term->constant,
          other = (int32_t)(*(Expr *const *)right)->term->constant;
  return (one > other) - (one < other);
}

// Of two accesses to one address, the later waits for another run.
static bool is_new_to(Expr *const *run, unsigned count, const Expr *access) {
  if (count && !are_of_one_run(run[0], access)) return false;
  EACH_EXPR_IN(member, run, count) {
    if (member->term == access->term) return false;
  }
  return true;
}

Runs groups_deal(const Packer *packer, Opcode opcode) {
  const Nest *kernel = packer->from;
  Expr **left = ARENA_NEW(kernel->arena, Expr *, kernel->statement_count),
       **run = ARENA_NEW(kernel->arena, Expr *, kernel->statement_count);
  unsigned left_count = 0;
  EACH_STATEMENT(access, kernel) {
    if (access->uses && access->opcode == opcode && groups_is_narrow(access))
      left[left_count++] = access;
  }
  Runs runs = {0};
  while (left_count) {
    unsigned count = 0, others = 0;
    for (unsigned i = 0; i < left_count; i++) {
      if (is_new_to(run, count, left[i]))
        run[count++] = left[i];
      else
        left[others++] = left[i];
    }
    left_count = others;
    qsort((void *)run, count, sizeof(Expr *), by_address);
    ARENA_PUSH(kernel->arena, runs.items, runs.count, deal(packer, run, count));
  }
  return runs;
}
