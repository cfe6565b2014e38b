#include "compiler/analysis/dependences.h"
#include "compiler/analysis/congruences.h"
#include "compiler/analysis/legs.h"
#include "compiler/analysis/meeting.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"
#include <stdlib.h>
#include <sys/param.h>

typedef struct {
  Nest *nest;
  Dependences *found;
  Assumption assumption;
} Finder;

static Dependence **slot_of(const Dependences *dependences, unsigned one, unsigned other) {
  return &dependences->pairs[MIN(one, other) * dependences->access_count + MAX(one, other)];
}

const Dependence *dependences_between(const Nest *nest, const Access *one, const Access *other) {
  return *slot_of(nest->dependences, one->number, other->number);
}

void dependences_forget(const Nest *nest, const Access *one, const Access *other) {
  *slot_of(nest->dependences, one->number, other->number) = NULL;
}

void dependences_bypass(const Nest *nest, const Access *load, const Access *store, unsigned trips) {
  (*slot_of(nest->dependences, load->number, store->number))->bypassed_trips = trips;
}

bool dependence_spares(const Dependence *dependence, const Expr *from, int64_t trips) {
  uint64_t from_first = (uint64_t)(from->access->number == dependence->first ? trips : -trips);
  return dependence->missed >> from_first % 64 & 1 || (!trips && dependence->misses_own_trip) ||
         (from->opcode == EXPR_STORE && trips >= 1 && trips <= dependence->bypassed_trips);
}

Range dependence_distance(const Nest *nest, const Dependence *dependence, const Access *from,
                          unsigned loop) {
  // A loop that a later pass has made carries nothing.
  Range distance = loop < nest->dependences->loop_count ? dependence->vector[loop] : (Range){0, 0};
  return from->number == dependence->first ? distance : (Range){-distance.high, -distance.low};
}

static Range distance_in(const Meeting *meeting, const Access *first, const Access *second,
                         unsigned loop) {
  if (meeting->kind >= MEET_STORE_FIRST || meeting->repeating_loops >> loop & 1) return RANGE_ANY;
  if (loop != meeting->finest_loop) return (Range){0, 0};
  Range distance = meeting_distance(first, second, meeting->stride);
  if (!meeting->stride_may_be_longer) return distance;
  // A longer stride brings them together in fewer trips, but never in the same one.
  Range in_bytes = meeting_distance(first, second, 1);
  return (Range){in_bytes.low > 0 ? 1 : distance.low, in_bytes.high < 0 ? -1 : distance.high};
}

// NULL if they never meet.
static const Range *vector_of(const Nest *nest, const Meeting *meeting, const Expr *first,
                              const Expr *second) {
  Range at_once = meeting_distance(first->access, second->access, 0);
  if (meeting->kind == MEET_NEVER ||
      (meeting->kind == MEET_IN_PLACE && !meeting_in_place(first->access, second->access)) ||
      (meeting->kind == MEET_BY_ADDRESS && !meeting->finest_loop && at_once.low > at_once.high))
    return NULL;
  Range *vector = ARENA_NEW(nest->arena, Range, nest->loop_count);
  bool is_carried = false;
  for (unsigned loop = nest_common_loop(nest, first->loop, second->loop); loop;
       loop = nest->loops[loop].parent) {
    Range distance = distance_in(meeting, first->access, second->access, loop);
    int64_t furthest = nest->loops[loop].max_trips ? nest->loops[loop].max_trips - 1 : INT32_MAX;
    vector[loop] = (Range){MAX(distance.low, -furthest), MIN(distance.high, furthest)};
    if (vector[loop].low > vector[loop].high) return NULL;
    is_carried |= vector[loop].low || vector[loop].high;
  }
  bool share_trip =
      first != second && (first->loop != second->loop ||
                          !conditions_exclude(first->in[AT_GUARD], second->in[AT_GUARD]));
  return share_trip || is_carried ? vector : NULL;
}

// Whether they are different fields of records, as their indices' low bits tell.
static bool are_other_fields(const Expr *one, const Expr *other) {
  if (!one->in[AT_INDEX]) return false;
  uint32_t bits = expr_possible_bits(one->in[AT_INDEX]) | expr_possible_bits(other->in[AT_INDEX]);
  uint32_t record = bits & -bits;
  uint32_t ahead = (uint32_t)(other->access->offset - one->access->offset) & (record - 1);
  return record && ahead >= one->access->bytes && record - ahead >= other->access->bytes;
}

// Whether two accesses of one stream can ever meet, as far as their indices tell.
static bool indices_can_meet(const Expr *one, const Expr *other) {
  const Stream *stream = one->access->stream;
  if (stream != other->access->stream || !term_is_invariant(stream->address)) return true;
  if (are_other_fields(one, other)) return false;
  if (!stream->is_bounded) return true;
  Range first = access_index_range(one), second = access_index_range(other);
  int64_t distance = (int64_t)other->access->offset - one->access->offset;
  return distance + second.low < first.high + one->access->bytes &&
         first.low < distance + second.high + other->access->bytes;
}

// The bytes that an access covers in all trips, from `*first`, its address in the first. Returns
// false if they are not known, or are so many that they could wrap.
static bool sweep_of(const Nest *nest, const Expr *access, Term *first, Range *bytes) {
  *first = access->term;
  *bytes = (Range){0, access->access->bytes - 1};
  for (unsigned loop = 1; loop < nest->loop_count; loop++) {
    int32_t stride;
    if (!term_varies_in(access->term, loop)) continue;
    if (!nest->loops[loop].max_trips || !term_is_constant(term_stride(access->term, loop), &stride))
      return false;
    *(stride < 0 ? &bytes->low : &bytes->high) +=
        (int64_t)stride * (nest->loops[loop].max_trips - 1);
    if (!range_within(*bytes, INT32_MIN / 4, INT32_MAX / 4)) return false;
    *first = term_in_trip(*first, loop, term_constant(nest->terms, 0));
  }
  return !access->in[AT_INDEX];
}

// The fields on either side of an array in a structure form one stream, whose extent spans it.
static bool sweeps_can_meet(const Nest *nest, const Expr *one, const Expr *other) {
  Term first, second;
  Range early, late;
  int32_t distance;
  return one->access->stream == other->access->stream || !sweep_of(nest, one, &first, &early) ||
         !sweep_of(nest, other, &second, &late) || !term_distance(second, first, &distance) ||
         (distance + late.low <= early.high && early.low <= distance + late.high);
}

// As different fields, where a single loop steps from record to record. Types alone would leave
// them an order, which keeps the rows of a filter from running side by side.
static bool lie_in_one_record(const Expr *one, const Expr *other) {
  const Stream *stream = one->access->stream;
  uint64_t counters = stream->address->counters;
  Range at_once = meeting_distance(one->access, other->access, 0);
  int32_t stride;
  return stream == other->access->stream && !stream->is_indexed && stream->is_certain &&
         __builtin_popcountll(counters) == 1 && at_once.low > at_once.high &&
         term_is_constant(term_stride(stream->address, (unsigned)__builtin_ctzll(counters)),
                          &stride) &&
         llabs(stride) >= stream_span(stream);
}

static Alias alias_of(const Finder *finder, const Expr *one, const Expr *other) {
  if ((one->opcode != EXPR_STORE && other->opcode != EXPR_STORE) ||
      one->access->is_window != other->access->is_window)
    return ALIAS_NEVER;
  if (one->access->is_window) return ALIAS_MAY;
  bool is_reordered = finder->assumption == ASSUME_REORDERED;
  if (is_reordered && (one->opcode == EXPR_HOISTED || other->opcode == EXPR_HOISTED))
    return ALIAS_NEVER; // those have their guards
  if (!indices_can_meet(one, other) || !sweeps_can_meet(finder->nest, one, other))
    return ALIAS_NEVER;
  Alias alias = nest_alias(finder->nest, one->access, other->access);
  finder->found->relies_on_restrict |= alias == ALIAS_RESTRICT;
  if (alias == ALIAS_RESTRICT) return ALIAS_NEVER;
  if (alias != ALIAS_BY_TYPE) return alias;
  if (lie_in_one_record(one, other)) return ALIAS_NEVER;
  if (one->opcode == other->opcode || is_reordered) return ALIAS_MAY; // the later store must stay
  return one->opcode == EXPR_HOISTED || other->opcode == EXPR_HOISTED ? ALIAS_NEVER : alias;
}

static Meeting meeting_of(const Finder *finder, const Stream *first, const Stream *second) {
  const Dependences *found = finder->found;
  if (first == second) return meeting_within(finder->nest, first, finder->assumption);
  if (finder->assumption == ASSUME_LOOK_BACK &&
      ((first == found->look_back_stores && second == found->look_back_loads) ||
       (second == found->look_back_stores && first == found->look_back_loads)))
    return (Meeting){.kind = MEET_ANYWHERE};
  return meeting_between(finder->nest, first, second, finder->assumption);
}

// Indices that go round meet only at some distances.
static void refine_by_congruence(const Finder *finder, Dependence *dependence, const Expr *first,
                                 const Expr *second) {
  Nest *nest = finder->nest;
  if (!dependence->vector || first->loop != second->loop || nest->loops[first->loop].parent ||
      first->access->is_window)
    return;
  Congruence found = congruences_between(nest, first, second, finder->assumption != ASSUME_NOTHING);
  if (!found.missed || !nest_add_guard(nest, GUARD_DEPENDENCE, found.guard)) return;
  dependence->missed = found.missed;
  finder->found->is_doubtful |= found.guard->part_count > 0;
}

// Whatever a trip's index is, it keeps two accesses as far apart as their offsets are.
static bool share_index_only(const Expr *first, const Expr *second) {
  Range at_once = meeting_distance(first->access, second->access, 0);
  return first->in[AT_INDEX] && first->in[AT_INDEX] == second->in[AT_INDEX] &&
         first->access->stream == second->access->stream && first->loop == second->loop &&
         !first->access->is_window && at_once.low > at_once.high;
}

static bool is_load_of(const Expr *value, const Expr *store) {
  return value->opcode == EXPR_LOAD && value->term == store->term && value->loop == store->loop &&
         value->in[AT_INDEX] == store->in[AT_INDEX] && !value->in[AT_GUARD] &&
         value->access->bytes == store->access->bytes;
}

// Where the two stores of a swap meet, they write the same.
static bool form_swap(const Nest *nest, const Expr *first, const Expr *second) {
  const Expr *one = first->in[AT_VALUE], *other = second->in[AT_VALUE];
  if (first->opcode != EXPR_STORE || second->opcode != EXPR_STORE || first->loop != second->loop ||
      first->access->bytes != second->access->bytes || !is_load_of(one, second) ||
      !is_load_of(other, first))
    return false;
  EACH_STATEMENT(store, nest) {
    if (store->opcode == EXPR_STORE && store->id > MIN(one->id, other->id) &&
        store->id < second->id && store != first)
      return false;
  }
  return MAX(one->id, other->id) < first->id;
}

static void record(const Finder *finder, const Meeting *meeting, const Expr *first,
                   const Expr *second, bool is_write_after_read) {
  Dependences *found = finder->found;
  Dependence *dependence = ARENA_NEW(finder->nest->arena, Dependence, 1);
  *dependence = (Dependence){first->access->number,
                             second->access->number,
                             vector_of(finder->nest, meeting, first, second),
                             meeting->is_distant,
                             is_write_after_read,
                             meeting->guard,
                             .is_read_after_write = meeting->kind == MEET_STORE_FIRST,
                             .misses_own_trip = share_index_only(first, second) ||
                                                form_swap(finder->nest, first, second)};
  refine_by_congruence(finder, dependence, first, second);
  if (dependence->vector || dependence->is_distant || dependence->guard)
    *slot_of(found, dependence->first, dependence->second) = dependence;
  const Expr *hoisted = first->opcode == EXPR_HOISTED ? first : second;
  if (hoisted->opcode == EXPR_HOISTED && dependence_binds(dependence))
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    ARENA_PUSH(finder->nest->arena, found->lost_loads, found->lost_load_count, hoisted->term);
}

static bool may_alias(const Finder *finder, const Stream *first, const Stream *second) {
  EACH_EXPR_IN(one, first->members, first->member_count) {
    EACH_EXPR_IN(other, second->members, second->member_count) {
      if (alias_of(finder, one, other) == ALIAS_MAY) return true;
    }
  }
  return false;
}

// The order of a write after a read is not worth a guard, but needs none if others have one.
static void relate_members(const Finder *finder, const Stream *first, const Stream *second) {
  const Meeting anywhere = {.kind = MEET_ANYWHERE};
  Meeting meeting = may_alias(finder, first, second) ? meeting_of(finder, first, second) : anywhere;
  finder->found->is_doubtful |= meeting.is_doubtful && meeting.guard;
  finder->found->guards_one_object |=
      meeting.guard && first->object && first->object == second->object;
  bool are_apart = meeting.kind == MEET_NEVER && !meeting.is_distant;
  for (unsigned i = 0; i < first->member_count; i++) {
    for (unsigned j = first == second ? i : 0; j < second->member_count; j++) {
      const Expr *one = first->members[i], *other = second->members[j];
      Alias alias = alias_of(finder, one, other);
      if (alias == ALIAS_NEVER) continue;
      bool is_by_type = alias != ALIAS_MAY && !are_apart;
      record(finder, is_by_type ? &anywhere : &meeting, one->id < other->id ? one : other,
             one->id < other->id ? other : one, is_by_type);
    }
  }
}

static bool may_look_back(const Nest *nest, const Stream *stores, const Stream *loads) {
  Term distance = term_sub(stores->address, loads->address);
  int32_t stride;
  return stores->has_store && !loads->has_store && stores->object &&
         stores->object == loads->object && !stores->is_indexed && !loads->is_indexed &&
         loads->member_count == 1 && stores->loop == loads->loop && stores->loop &&
         !nest->loops[stores->loop].parent && term_is_invariant(distance) &&
         stream_span(stores) == stream_span(loads) &&
         term_is_constant(term_stride(stores->address, stores->loop), &stride) &&
         llabs(stride) >= stream_span(stores);
}

// A guess. A loop that looks back by p mostly skips its first p elements, so p is missing from its
// count, which a distance of a whole row is not. Otherwise a short formula is likelier to be near.
static unsigned remoteness(const Nest *nest, const Stream *stores, const Stream *loads) {
  Term distance = term_sub(stores->address, loads->address);
  Term trips = nest->loops[stores->loop].trips;
  if (!trips) return distance->size;
  Term covered = term_mul(trips, term_stride(stores->address, stores->loop));
  if (term_add(covered, distance)->part_count < covered->part_count) return 0;
  return distance->size + (term_sub(covered, distance)->part_count < covered->part_count);
}

static void find_look_back(const Nest *nest, Dependences *found) {
  unsigned shortest = UINT32_MAX, count = found->streams.count;
  for (unsigned i = 0; i < count * count; i++) {
    const Stream *stores = found->streams.items[i / count],
                 *loads = found->streams.items[i % count];
    if (!stores->has_store || !may_look_back(nest, stores, loads)) continue;
    unsigned size = remoteness(nest, stores, loads);
    if (size >= shortest) continue;
    shortest = size;
    found->look_back_stores = stores;
    found->look_back_loads = loads;
  }
}

// Unrolled copies of an access, and other versions of the nest, get answers of their own.
static Expr *number_access(Rewrite *rewrite, Expr *expr) {
  if (!expr_has(expr, IS_ACCESS)) return NULL;
  Expr copy = rewrite_inputs(rewrite, expr);
  copy.access = ARENA_NEW(rewrite->to->arena, Access, 1);
  *copy.access = *expr->access;
  copy.access->number = ((Dependences *)rewrite->pass)->access_count++;
  return build_again(rewrite->to, copy);
}

Nest *dependences_analyse(const Nest *nest, Assumption assumption) {
  Dependences *found = ARENA_NEW(nest->arena, Dependences, 1);
  Finder finder = {rewrite_nest(nest, number_access, found), found, assumption};
  found->streams = streams_find(finder.nest);
  legs_find(finder.nest, &found->streams);
  found->loop_count = nest->loop_count;
  found->relies_on_restrict = nest->relies_on_restrict;
  found->pairs = ARENA_NEW(nest->arena, Dependence *, found->access_count * found->access_count);
  find_look_back(finder.nest, found);
  for (unsigned i = 0; i < found->streams.count; i++)
    for (unsigned j = i; j < found->streams.count; j++)
      relate_members(&finder, found->streams.items[i], found->streams.items[j]);
  finder.nest->dependences = found;
  return finder.nest;
}

Expr *dependences_only_store_for(const Nest *nest, const Expr *load) {
  Expr *found = NULL;
  EACH_STATEMENT(store, nest) {
    if (store->opcode != EXPR_STORE ||
        !dependence_binds(dependences_between(nest, store->access, load->access)))
      continue;
    if (found) return NULL;
    found = store;
  }
  return found;
}

bool dependences_isolate(const Nest *nest, const Stream *stream) {
  const Streams *streams = &nest->dependences->streams;
  for (unsigned s = 0; s < streams->count; s++) {
    const Stream *other = streams->items[s];
    for (unsigned i = 0; other != stream && i < stream->member_count; i++)
      for (unsigned j = 0; j < other->member_count; j++)
        if (dependence_binds(
                dependences_between(nest, stream->members[i]->access, other->members[j]->access)))
          return false;
  }
  return true;
}

bool dependences_leave_steady(const Nest *nest, const Access *load) {
  for (unsigned i = 0; nest->dependences && i < nest->dependences->access_count; i++) {
    const Dependence *dependence = *slot_of(nest->dependences, load->number, i);
    if (dependence_binds(dependence) && dependence->vector && !dependence->is_read_after_write)
      return false;
  }
  return nest->dependences;
}

static void print_vector(FILE *out, const Nest *nest, const Range *vector, unsigned loop) {
  unsigned parent = nest->loops[loop].parent;
  if (parent) print_vector(out, nest, vector, parent);
  fputs(parent ? ", " : "", out);
  Range distance = loop < nest->dependences->loop_count ? vector[loop] : (Range){0, 0};
  if (distance.high == INT32_MAX)
    fputc('*', out);
  else if (distance.low == distance.high)
    fprintf(out, "%lld", (long long)distance.low);
  else
    fprintf(out, "%lld..%lld", (long long)distance.low, (long long)distance.high);
}

static void print_dependence(FILE *out, const Nest *nest, const Dependence *dependence,
                             unsigned loop) {
  fprintf(out, "; dependence %u %u: ", dependence->first, dependence->second);
  fputs(dependence->vector ? "(" : "none", out);
  if (dependence->vector && loop) print_vector(out, nest, dependence->vector, loop);
  fputs(dependence->vector ? ")" : "", out);
  if (dependence->is_write_after_read) fputs(", only write after read", out);
  if (dependence->is_read_after_write) fputs(", only read after write", out);
  for (unsigned trips = 1; dependence->missed && trips <= 64; trips++) {
    if (dependence->missed >> trips % 64 & 1) continue;
    fprintf(out, ", next at %u", trips);
    break;
  }
  if (dependence->misses_own_trip) fputs(", not in one trip", out);
  if (dependence->bypassed_trips) fprintf(out, ", bypassed for %u", dependence->bypassed_trips);
  if (dependence->is_distant) fputs(", or further than is in flight", out);
  for (unsigned i = 0; i < nest->guard_count; i++)
    if (nest->guards[i].holds == dependence->guard) fprintf(out, ", by guard %u", i);
  fputc('\n', out);
}

void dependences_print(FILE *out, const Nest *nest) {
  if (!nest->dependences || nest->is_kernel) return;
  EACH_STATEMENT(first, nest) {
    EACH_STATEMENT(second, nest) {
      if (!expr_has(first, IS_ACCESS) || !expr_has(second, IS_ACCESS) || !first->uses ||
          !second->uses || first->row || second->row || first->id > second->id)
        continue;
      const Dependence *dependence = dependences_between(nest, first->access, second->access);
      if (dependence)
        print_dependence(out, nest, dependence, nest_common_loop(nest, first->loop, second->loop));
    }
  }
}
