#include "compiler/body/tables.h"
#include "arch/address_map.h"
#include "compiler/body/build.h"
#include "compiler/body/ranges.h"
#include <sys/param.h>

enum { FEWEST_ENTRIES = 9, MOST_COUNTERS = 4096 }; // eight entries never share a bank

static bool is_array(const Stream *stream) {
  unsigned bytes = stream->members[0]->access->bytes;
  if (!stream->is_indexed || !stream->is_bounded || stream->is_window ||
      !linear_is_invariant(stream->linear) || stream->low % bytes ||
      stream_span(stream) < FEWEST_ENTRIES * bytes)
    return false;
  for (unsigned i = 0; i < stream->member_count; i++) {
    const Expr *member = stream->members[i];
    if (member->access->bytes != bytes || member->section != SECTION_INNER ||
        (range_possible_bits(member->in[AT_INDEX]) | (uint32_t)member->access->offset) % bytes)
      return false;
  }
  return true;
}

// h[x] += y, with the count used for nothing else.
static bool is_histogram(const Stream *stream) {
  if (stream->member_count != 2) return false;
  const Expr *load = stream->members[0], *store = stream->members[1];
  if (load->kind != EXPR_LOAD || store->kind != EXPR_STORE) return false;
  const Expr *sum = store->in[AT_VALUE];
  return load->uses == 1 && load->in[AT_INDEX] == store->in[AT_INDEX] &&
         load->in[AT_GUARD] == store->in[AT_GUARD] &&
         load->access->offset == store->access->offset && sum->kind == EXPR_ADD && sum->uses == 1 &&
         (sum->in[0] == load || sum->in[1] == load) &&
         stream_span(stream) <= MOST_COUNTERS * load->access->bytes;
}

static bool is_on_recurrence(const Body *body, const Expr *access) {
  for (unsigned id = 0; id < access->id; id++) {
    const Expr *phi = body->exprs[id];
    if (phi->kind == EXPR_PHI && phi->uses && expr_needs(body, access, phi) &&
        expr_needs(body, phi->next, access))
      return true;
  }
  return false;
}

// While a trip waits for its recurrence, the accesses beside it may have a step each.
static bool only_recurrence_is_crowded(const Body *body, unsigned recurrence_steps) {
  unsigned on = 0, beside = 0;
  for (unsigned i = 0; recurrence_steps && i < body->effect_count; i++) {
    const Expr *access = body->effects[i];
    if (!access->uses || !expr_is_access(access) || access->section != SECTION_INNER) continue;
    if (access->kind == EXPR_STORE && access->in[AT_INDEX]) return false;
    ++*(is_on_recurrence(body, access) ? &on : &beside);
  }
  return on > 1 && beside < recurrence_steps;
}

// The part of the stream that the wanted accesses reach.
static Table table_in(const Body *body, const Stream *stream, bool only_recurrence) {
  Table table = {stream, .element_bytes = stream->members[0]->access->bytes,
                 .is_counters = stream->has_store};
  int64_t low = INT64_MAX, high = INT64_MIN;
  for (unsigned i = 0; i < stream->member_count; i++) {
    Expr *member = stream->members[i];
    if (only_recurrence && !is_on_recurrence(body, member)) continue;
    ARENA_PUSH(body->arena, table.members, table.member_count, member);
    Range index = member->in[AT_INDEX]->range;
    low = MIN(low, member->access->offset + index.low);
    high = MAX(high, member->access->offset + index.high + table.element_bytes);
  }
  table.low = only_recurrence ? MAX(low - low % table.element_bytes, stream->low) : stream->low;
  high = only_recurrence ? MIN(high, stream->high) : stream->high;
  if (high <= table.low) return (Table){0};
  table.source = term_offset(body->analysis, stream->linear.base, table.low);
  table.count = (uint32_t)(high - table.low) / table.element_bytes;
  return table;
}

Tables tables_find(const Body *body, const Dependences *dependences, uint32_t room,
                   unsigned forced_copies, unsigned recurrence_steps) {
  Tables tables = {0};
  int64_t bytes = 0;
  bool only_recurrence = only_recurrence_is_crowded(body, recurrence_steps);
  for (unsigned i = 0; i < dependences->streams.count; i++) {
    const Stream *stream = dependences->streams.items[i];
    if (!is_array(stream) || !dependences_isolate(dependences, stream) ||
        (stream->has_store && !is_histogram(stream)))
      continue;
    Table table = table_in(body, stream, only_recurrence);
    bytes += (int64_t)table.count * table.element_bytes;
    if (table.count) ARENA_PUSH(body->arena, tables.items, tables.count, table);
  }
  unsigned copies = MAP_BANKS;
  while (copies > 1 && bytes * copies > room) copies /= 2;
  if (copies > 1 && forced_copies) copies = forced_copies;
  for (unsigned i = 0; i < tables.count; i++) tables.items[i].copies = copies;
  return copies > 1 ? tables : (Tables){0};
}

static const Table *table_of(const Tables *tables, const Expr *expr) {
  for (unsigned i = 0; expr_is_access(expr) && i < tables->count; i++)
    for (unsigned m = 0; m < tables->items[i].member_count; m++)
      if (tables->items[i].members[m] == expr) return &tables->items[i];
  return NULL;
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  const Table *table = table_of(rewrite->pass, expr);
  if (!table) return NULL;
  Body *body = rewrite->to;
  Expr copy = rewrite_inputs(rewrite, expr);
  uint32_t widening = 4 / table->element_bytes;
  int64_t offset = (expr->access->offset - table->low) * widening;
  copy.linear.base =
      term_offset(body->analysis, term_of_word(body->analysis, table->window, 0), offset);
  copy.in[AT_INDEX] = build_with(body, EXPR_MUL, copy.in[AT_INDEX], widening);
  copy.access = ARENA_NEW(body->arena, Access, 1);
  *copy.access = *expr->access;
  copy.access->bytes = 4;
  copy.access->is_signed = false;
  copy.access->is_window = true;
  copy.access->copies = table->copies;
  copy.access->private_copies = table->is_counters ? table->copies : 0;
  Expr *element = body_add(body, copy);
  if (expr->kind == EXPR_STORE || widening == 1) return element;
  element->range = (Range){0, (1L << 8 * table->element_bytes) - 1};
  return build_extend(body, element, 8 * table->element_bytes, expr->access->is_signed);
}

Body *tables_redirect(const Body *body, Dependences *dependences, const Tables *tables) {
  for (unsigned i = 0; i < tables->count; i++) {
    if (!tables->items[i].is_counters) continue;
    Expr **members = tables->items[i].stream->members;
    dependences_set(dependences, members[0]->access, members[1]->access, RELATION_SAME_LANE);
    dependences_set(dependences, members[1]->access, members[1]->access, RELATION_SAME_LANE);
  }
  Rewrite rewrite = rewrite_begin(body, body_create_like(body), change, (void *)tables);
  return rewrite_all(&rewrite);
}
