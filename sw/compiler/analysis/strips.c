#include "compiler/analysis/strips.h"
#include "arch/address_map.h"
#include "arch/staging.h"
#include "compiler/analysis/extents.h"
#include "compiler/tuning/tuning.h"
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum { MAX_OFFSET = 1 << 20, MAX_STORED_SPAN = 1 << 12, SWEEP_BITS = 24 };

// Loads or stores whose addresses differ only by constants and bounded indices.
typedef struct {
  const Expr *first;
  int64_t low, high; // from the first's address
  bool is_certain;   // some member is made in every trip, so its sweeps do not wrap
} Group;

typedef struct {
  Liveness liveness;
  const Nest *tree;
  unsigned outer;
  Strips *strips;
  Expr **accesses;
  unsigned access_count;
  bool is_divisible;
} Finder;

static Term constant(const Finder *finder, uint32_t value) {
  return term_constant(finder->tree->terms, value);
}

static Term both(Term left, Term right) { return term_apply(EXPR_AND, left, right); }

static Term in_first_trips(Term term) {
  while (term->counters)
    term =
        term_in_trip(term, (unsigned)__builtin_ctzll(term->counters), term_constant(term->pool, 0));
  return term;
}

static bool goes_through(const Expr *access, Term pointer) {
  return term_depends_on(access->term, pointer);
}

static bool is_to_memory(const Expr *expr) {
  return expr_has(expr, IS_ACCESS) && !expr->access->is_window;
}

static bool is_only_added_to_addresses(const Finder *finder, Term atom) {
  const Nest *tree = finder->tree;
  EACH_EXPR(expr, tree) {
    if (finder->liveness.is_live[expr->id] && expr->term && term_depends_on(expr->term, atom) &&
        (!is_to_memory(expr) || term_depends_on(term_sub(expr->term, atom), atom)))
      return false;
  }
  for (unsigned loop = 1; loop < tree->loop_count; loop++)
    if (loop != finder->outer && tree->loops[loop].begin &&
        term_depends_on(tree->loops[loop].trips, atom))
      return false;
  return true;
}

// Any word that is loaded may be an address, so a symbol that surely is one comes first.
static Term choose_pointer(const Finder *finder, Term address) {
  Term chosen = NULL;
  for (const TermPart *part = address->parts; part < address->parts + address->part_count; part++) {
    Term atom = part->factor;
    if (part->coefficient == 1 && atom->has_address && atom->kind != TERM_PRODUCT &&
        (!chosen || atom->kind == TERM_SYMBOL) && is_only_added_to_addresses(finder, atom))
      chosen = atom;
  }
  return chosen;
}

static unsigned pointers_in(const Strips *strips, const Expr *access) {
  unsigned count = 0;
  for (unsigned i = 0; i < strips->pointer_count; i++)
    count += goes_through(access, strips->pointers[i].pointer);
  return count;
}

static bool find_pointers(Finder *finder) {
  Strips *strips = finder->strips;
  EACH_EXPR_IN(access, finder->accesses, finder->access_count) {
    if (pointers_in(strips, access)) continue;
    Term pointer = choose_pointer(finder, access->term);
    if (!pointer || strips->pointer_count == STAGING_POINTERS) return false;
    ARENA_PUSH(finder->tree->arena, strips->pointers, strips->pointer_count,
               {pointer, nest_class_of(finder->tree, access->access),
                .stride = term_stride(access->term, finder->outer)});
  }
  EACH_EXPR_IN(access, finder->accesses, finder->access_count) {
    if (pointers_in(strips, access) != 1) return false;
  }
  return true;
}

// From its term. Returns false if there is no useful bound. No index may leave its variable.
static bool bytes_of_access(const Nest *tree, const Expr *access, Range *bytes) {
  const MemoryClass *variable = nest_class_of(tree, access->access);
  Range index = access_index_range(access);
  *bytes = (Range){index.low, index.high + access->access->bytes};
  int32_t start;
  if (variable->bytes && term_distance(variable->start, access->term, &start))
    *bytes = (Range){MAX(bytes->low, start), MIN(bytes->high, (int64_t)start + variable->bytes)};
  return bytes->low < bytes->high && range_within(*bytes, -MAX_OFFSET, MAX_OFFSET);
}

static bool join(const Nest *tree, Group **groups, unsigned *count, const Expr *access) {
  Range bytes;
  if (!bytes_of_access(tree, access, &bytes)) return false;
  int32_t offset = 0;
  unsigned n = 0;
  while (n < *count && !(term_distance(access->term, (*groups)[n].first->term, &offset) &&
                         llabs(offset) < MAX_OFFSET))
    n++;
  if (n == *count) {
    offset = 0;
    ARENA_PUSH(tree->arena, *groups, *count, {access, bytes.low, bytes.high, false});
  }
  Group *group = &(*groups)[n];
  group->low = MIN(group->low, offset + bytes.low);
  group->high = MAX(group->high, offset + bytes.high);
  group->is_certain |= access_is_unconditional(tree, access);
  return true;
}

static Extent extent_of_group(const Finder *finder, const Group *group) {
  return (Extent){term_offset(in_first_trips(group->first->term), group->low),
                  constant(finder, (uint32_t)(group->high - group->low))};
}

static Term is_short_sweep(Term stride, Term trips) {
  Term step = extent_magnitude(stride);
  Term excess = term_with(EXPR_SHR, term_mul(step, trips), SWEEP_BITS);
  return term_with(EXPR_EQ, term_apply(EXPR_OR, excess, term_apply(EXPR_MULHU, step, trips)), 0);
}

static void widen(StripSpan *span, Extent extent) {
  Term end = term_add(extent.start, extent.bytes);
  span->start = span->start ? term_apply(EXPR_MINU, span->start, extent.start) : extent.start;
  span->end = span->end ? term_apply(EXPR_MAXU, span->end, end) : end;
}

// `loops` has a bit for each that the span takes in.
static void add_loads(const Finder *finder, const Group *group, uint64_t loops, StripSpan *span,
                      Term *holds) {
  Term address = group->first->term;
  Extent extent = extent_of_group(finder, group);
  for (loops &= address->counters; loops; loops &= loops - 1) {
    unsigned loop = (unsigned)__builtin_ctzll(loops);
    Term stride = term_stride(address, loop), trips = finder->tree->loops[loop].trips;
    extent = extent_swept(extent, stride, trips);
    if (!group->is_certain) *holds = both(*holds, is_short_sweep(stride, trips));
  }
  // An extent that wraps round would pass for a short one among the others.
  if (!group->is_certain)
    *holds = both(*holds, term_with(EXPR_LTU, extent.start, MAP_OUTSIDE_BASE + MAP_REGION_BYTES));
  widen(span, extent);
}

static bool fills_its_span(const Finder *finder, const Group *group, Term pointer) {
  int64_t missing = group->high - group->low;
  if (missing > MAX_STORED_SPAN) return false;
  bool *is_stored = ARENA_NEW(finder->tree->arena, bool, (size_t)missing);
  EACH_EXPR_IN(store, finder->accesses, finder->access_count) {
    if (store->opcode != EXPR_STORE || !goes_through(store, pointer)) continue;
    if (store->in[AT_INDEX]) return false;
    if (!access_is_unconditional(finder->tree, store)) continue;
    int64_t offset = (int32_t)(store->term->constant - group->first->term->constant) - group->low;
    for (int64_t byte = offset; byte < offset + store->access->bytes; byte++) {
      missing -= !is_stored[byte];
      is_stored[byte] = true;
    }
  }
  return !missing;
}

static Term leaves_no_gap(const Group *group, Extent extent, unsigned loop) {
  Term step = extent_magnitude(term_stride(group->first->term, loop));
  return term_apply(EXPR_GEU, extent.bytes, step);
}

// Each loop must step no further than those before it have filled.
static void add_stores(const Finder *finder, const Group *group, uint64_t loops, StripSpan *span,
                       Term *holds) {
  Term address = group->first->term;
  Extent extent = extent_of_group(finder, group);
  for (loops &= address->counters; loops;) {
    unsigned next = 63 - (unsigned)__builtin_clzll(loops);
    for (unsigned loop = 1; loop < finder->tree->loop_count; loop++)
      if (loops >> loop & 1 && term_is(leaves_no_gap(group, extent, loop), 1)) next = loop;
    *holds = both(*holds, leaves_no_gap(group, extent, next));
    extent = extent_swept(extent, term_stride(address, next), finder->tree->loops[next].trips);
    loops &= ~(1ULL << next);
  }
  widen(span, extent);
}

// A misaligned access must trap with its own address, not with its copy's.
static Term is_aligned(const Finder *finder, Term pointer) {
  const Expr *widest = NULL;
  EACH_EXPR_IN(access, finder->accesses, finder->access_count) {
    if (goes_through(access, pointer) && !access->in[AT_INDEX] &&
        (!widest || access->access->bytes > widest->access->bytes))
      widest = access;
  }
  if (!widest) return constant(finder, 1);
  Term bits = in_first_trips(widest->term);
  for (unsigned loop = 1; loop < finder->tree->loop_count; loop++) {
    Term stride = term_stride(widest->term, loop);
    if (term_alignment(stride) < widest->access->bytes) bits = term_apply(EXPR_OR, bits, stride);
  }
  return term_with(EXPR_EQ, term_with(EXPR_AND, bits, widest->access->bytes - 1), 0);
}

// Returns the condition under which the spans are right, or NULL.
static Term find_spans(Finder *finder, StripPointer *pointer) {
  Group *loads = NULL, *stores = NULL;
  unsigned load_count = 0, store_count = 0;
  uint64_t loops = ~(1ULL << finder->outer);
  bool is_bounded = true;
  EACH_EXPR_IN(access, finder->accesses, finder->access_count) {
    if (!goes_through(access, pointer->pointer)) continue;
    if (term_stride(access->term, finder->outer) != pointer->stride) loops = UINT64_MAX;
    is_bounded &= access->opcode == EXPR_STORE ? join(finder->tree, &stores, &store_count, access)
                                               : join(finder->tree, &loads, &load_count, access);
  }
  if (loops == UINT64_MAX) { // no one sum takes all its accesses to a later trip
    pointer->stride = constant(finder, 0);
    finder->is_divisible = false;
  }
  if (!is_bounded || store_count > 1 ||
      (stores && !fills_its_span(finder, stores, pointer->pointer)))
    return NULL;
  Term holds = is_aligned(finder, pointer->pointer);
  for (unsigned i = 0; i < load_count; i++)
    add_loads(finder, &loads[i], loops, &pointer->loads, &holds);
  if (stores) add_stores(finder, stores, loops, &pointer->stores, &holds);
  int32_t stride, bytes;
  bool has_short_rows = stores && term_is_constant(pointer->stride, &stride) &&
                        term_distance(pointer->stores.end, pointer->stores.start, &bytes) &&
                        bytes < llabs(stride) && bytes < MIN_STAGED_ROW_BYTES;
  return has_short_rows || term_is(holds, 0) ? NULL : holds;
}

static Term lies_in_sram(const Finder *finder, Term pointer) {
  Term holds = constant(finder, 1), tested = NULL;
  EACH_EXPR_IN(access, finder->accesses, finder->access_count) {
    if (!goes_through(access, pointer) || access->term->variable == tested) continue;
    tested = access->term->variable;
    Term offset = term_offset(in_first_trips(access->term), -MAP_SRAM_BASE);
    holds = both(holds, term_with(EXPR_LTU, offset, MAP_REGION_BYTES));
  }
  return holds;
}

static bool describe_pointers(Finder *finder) {
  Strips *strips = finder->strips;
  bool can_move_any = false;
  strips->is_possible = constant(finder, 1);
  Term step = constant(finder, 0);
  for (StripPointer *pointer = strips->pointers; pointer < strips->pointers + strips->pointer_count;
       pointer++) {
    Term holds = find_spans(finder, pointer);
    if (holds)
      step = term_add(step, extent_magnitude(pointer->stride));
    else
      pointer->loads = pointer->stores = (StripSpan){0};
    can_move_any |= holds != NULL;
    strips->is_possible =
        both(strips->is_possible, holds ? holds : lies_in_sram(finder, pointer->pointer));
  }
  strips->stepped_bytes = term_mul(step, strips->trips);
  return can_move_any;
}

static double max_trips_of(const Loop *loop) {
  if (!loop->trips->part_count) return loop->trips->constant;
  return loop->max_trips ? loop->max_trips : (double)INFINITY;
}

static void measure(const Finder *finder) {
  const Nest *tree = finder->tree;
  Strips *strips = finder->strips;
  strips->accessed_bytes = constant(finder, 0);
  for (const StripPointer *pointer = strips->pointers;
       pointer < strips->pointers + strips->pointer_count; pointer++) {
    double reached = 0;
    EACH_EXPR_IN(access, finder->accesses, finder->access_count) {
      if (!strips_can_move(pointer) || !goes_through(access, pointer->pointer)) continue;
      Term bytes = constant(finder, access->access->bytes);
      double most = access->access->bytes;
      for (unsigned loop = access->loop; loop; loop = tree->loops[loop].parent) {
        bytes = term_mul(bytes, tree->loops[loop].trips);
        if (access->in[AT_INDEX] || term_varies_in(access->term, loop))
          most *= max_trips_of(&tree->loops[loop]);
      }
      strips->accessed_bytes = term_add(strips->accessed_bytes, bytes);
      reached += most;
    }
    unsigned whole = pointer->memory_class->bytes;
    strips->max_bytes += whole ? fmin(reached, whole) : reached;
  }
}

static bool is_rectangular(const Nest *tree) {
  unsigned outer;
  for (const Loop *loop = tree->loops + 1; loop < tree->loops + tree->loop_count; loop++)
    if (loop->begin &&
        (!loop->trips || loop->trips->counters || loop->ragged.stride || loop->resumes))
      return false;
  return !nest_has_exits(tree) && nest_children(tree, 0, &outer) == 1;
}

// Each strip counts its trips from 0, so only addresses may depend on that counter.
static void list_accesses(Finder *finder) {
  EACH_EXPR(expr, finder->tree) {
    if (!finder->liveness.is_live[expr->id]) continue;
    if (is_to_memory(expr))
      ARENA_PUSH(finder->tree->arena, finder->accesses, finder->access_count, expr);
    else if (expr->term && term_varies_in(expr->term, finder->outer))
      finder->is_divisible = false;
  }
}

Strips *strips_find(const Nest *tree) {
  if (!is_rectangular(tree)) return NULL;
  Strips *strips = ARENA_NEW(tree->arena, Strips, 1);
  Finder finder = {liveness_find(tree), tree, nest_outermost(tree), strips, .is_divisible = true};
  strips->trips = tree->loops[finder.outer].trips;
  list_accesses(&finder);
  if (!find_pointers(&finder) || !describe_pointers(&finder)) return NULL;
  measure(&finder);
  if (strips->max_bytes < (double)STAGING_MIN_BYTES) return NULL;
  for (unsigned i = 0; i < tree->result_count; i++)
    strips->result_count += result_is_from_array(&tree->results[i]);
  // A constant is better left in the configuration while the data fit a buffer whole.
  bool is_variable = strips->trips->part_count;
  if (finder.is_divisible && (is_variable || strips->max_bytes > (double)MAX_UNSTRIPPED_BYTES))
    strips->carries = strip_carries_find(&finder.liveness);
  Range range = strips->trips->range;
  if (is_variable || strips->carries)
    strips->told_trips =
        term_symbol(tree->terms, (Symbol){.range = {MIN(range.low, 1), range.high}});
  return strips;
}
