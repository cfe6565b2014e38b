#include "compiler/analysis/meeting.h"
#include "compiler/analysis/extents.h"
#include "compiler/analysis/legs.h"
#include "compiler/analysis/plausible.h"
#include "compiler/analysis/taps.h"
#include "compiler/tuning/tuning.h"
#include <stdlib.h>
#include <sys/param.h>

enum { MAX_TRIPS_IN_FLIGHT = 1 << 12, MAX_NEAR_STRIDE = 1 << 16, MAX_ROWS_TRIED = 64 };

static const Meeting ANYWHERE = {.kind = MEET_ANYWHERE};

// Returns false if the guard is bound to fail, or one too many.
static bool require(Nest *nest, Meeting *meeting, Term condition) {
  if (condition->part_count && nest->guard_count >= MAX_GUARDS) return false;
  if (condition->part_count) meeting->guard = condition;
  return nest_add_guard(nest, GUARD_DEPENDENCE, condition);
}

static Term in_flight(Nest *nest) {
  if (!nest->in_flight)
    nest->in_flight =
        term_symbol(nest->terms, (Symbol){"in_flight", .range = {1, MAX_TRIPS_IN_FLIGHT}});
  return nest->in_flight;
}

static bool has_extent(Nest *nest, const Stream *stream) {
  if (!stream->is_bounded) return false;
  for (unsigned loop = stream->loop; loop; loop = nest->loops[loop].parent) {
    if (!term_varies_in(stream->address, loop)) continue;
    if (!nest->loops[loop].trips ||
        (!stream->is_certain &&
         !require(nest, &(Meeting){0}, condition_no_wrap(nest, stream, loop))))
      return false;
  }
  return true;
}

static int64_t divide_down(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor && (dividend < 0) != (divisor < 0));
}

static Range strides_to_meet(const Access *first, const Access *second, int64_t stride,
                             int64_t moved) {
  int64_t gap = (int64_t)first->offset - second->offset - moved;
  int64_t low = gap - second->bytes + 1, high = gap + first->bytes - 1;
  if (!stride) return (Range){low > 0 || high < 0, 0};
  return stride > 0 ? (Range){-divide_down(-low, stride), divide_down(high, stride)}
                    : (Range){-divide_down(-high, stride), divide_down(low, stride)};
}

Range meeting_distance(const Access *first, const Access *second, int64_t stride) {
  return strides_to_meet(first, second, stride, 0);
}

// The loops that move a stream, in the order in which each should step over those before it.
typedef struct {
  unsigned loops[MAX_NEST_LOOPS];
  unsigned count;
} Levels;

static bool is_finer(const Stream *stream, unsigned outer, unsigned inner) {
  int32_t stride, inner_stride;
  return term_is_constant(term_stride(stream->address, outer), &stride) &&
         llabs(stride) >= stream_span(stream) &&
         (!term_is_constant(term_stride(stream->address, inner), &inner_stride) ||
          llabs(inner_stride) > llabs(stride));
}

static Levels levels_of(const Nest *nest, const Stream *stream) {
  Levels levels = {0};
  for (unsigned loop = stream->loop; loop; loop = nest->loops[loop].parent) {
    if (!term_varies_in(stream->address, loop)) continue;
    unsigned at = levels.count++;
    for (; at && is_finer(stream, loop, levels.loops[at - 1]); at--)
      levels.loops[at] = levels.loops[at - 1];
    levels.loops[at] = loop;
  }
  return levels;
}

// Whether each level steps over all that the finer ones cover, as in an array of that many
// dimensions.
static bool levels_are_apart(Nest *nest, const Stream *stream, const Levels *levels,
                             Meeting *meeting) {
  if (levels->count < 2) return true;
  unsigned earlier_guards = nest->guard_count;
  bool are_apart = has_extent(nest, stream);
  Extent covered = extent_of_trip(stream);
  for (unsigned i = 1; are_apart && i < levels->count; i++) {
    Term finer = term_stride(stream->address, levels->loops[i - 1]);
    Term stride = term_stride(stream->address, levels->loops[i]);
    int32_t known, known_finer;
    bool needs_single_trips = term_is_constant(stride, &known) &&
                              term_is_constant(finer, &known_finer) &&
                              llabs(known) < stream_span(stream) + llabs(known_finer);
    covered = extent_through(nest, stream, covered, levels->loops[i - 1]);
    are_apart =
        !needs_single_trips && require(nest, meeting, condition_steps_over(stride, covered.bytes));
  }
  if (!are_apart) nest->guard_count = earlier_guards;
  return are_apart;
}

// The fewest trips, counted on through the rows, between two members that meet in different rows.
static int64_t nearest_across_rows(const Stream *stream, int64_t stride, int64_t row_stride,
                                   int64_t trips, int64_t rows) {
  int64_t nearest = MAX_TRIPS_IN_FLIGHT;
  EACH_EXPR_IN(first, stream->members, stream->member_count) {
    EACH_EXPR_IN(second, stream->members, stream->member_count) {
      if (first->opcode != EXPR_STORE && second->opcode != EXPR_STORE) continue;
      for (int64_t row = 1; row <= rows; row++) {
        Range within = strides_to_meet(first->access, second->access, stride, row * row_stride);
        within = (Range){MAX(within.low, 1 - trips), MIN(within.high, trips - 1)};
        if (within.low <= within.high) nearest = MIN(nearest, row * trips + within.low);
      }
    }
  }
  return nearest;
}

// Rows that overlap are in order all the same, if each is done with a place before the next gets
// there.
static bool rows_are_long_enough(Nest *nest, const Stream *stream, Meeting *meeting) {
  const Loop *loop = &nest->loops[stream->loop];
  int32_t stride, row_stride, trips;
  if (!loop->parent || nest->loops[loop->parent].parent || !loop->trips) return false;
  // A cascade on one of several interleaved channels. Its stride gets a guard of its own.
  if (nest->floats && term_stride(stream->address, stream->loop)->part_count &&
      !term_varies_in(stream->address, loop->parent)) {
    meeting->is_doubtful = loop->trips->part_count;
    return require(nest, meeting, condition_at_least(loop->trips, in_flight(nest)));
  }
  if (!term_is_constant(term_stride(stream->address, stream->loop), &stride) || !stride ||
      !term_is_constant(term_stride(stream->address, loop->parent), &row_stride))
    return false;
  Term nearest;
  if (row_stride && term_is_constant(loop->trips, &trips) && trips > 0 &&
      (stream_span(stream) + llabs(stride) * trips) / llabs(row_stride) < MAX_ROWS_TRIED) {
    nearest = term_constant(nest->terms, (uint32_t)nearest_across_rows(stream, stride, row_stride,
                                                                       trips, MAX_ROWS_TRIED));
  } else {
    int64_t spread = (stream_span(stream) - 1 + llabs(row_stride)) / llabs(stride);
    nearest = term_offset(term_with(EXPR_MAXU, loop->trips, (uint32_t)spread), -spread);
  }
  meeting->is_doubtful = nearest->part_count;
  return require(nest, meeting, condition_at_least(nearest, in_flight(nest)));
}

static bool only_stores(const Stream *stream) {
  EACH_EXPR_IN(member, stream->members, stream->member_count) {
    if (member->opcode != EXPR_STORE) return false;
  }
  return true;
}

// With a stride that is not known, a trip must step over the one before. Stores alone need less,
// since keeping them in order makes no recurrence: each trip may overlap its neighbours.
static bool settle_stride(Nest *nest, const Stream *stream, Meeting *meeting) {
  Term stride = term_stride(stream->address, meeting->finest_loop);
  int32_t known;
  if (term_is_constant(stride, &known)) {
    meeting->stride = known;
    return true;
  }
  Term holds = condition_steps_over(stride, extent_of_trip(stream).bytes);
  meeting->stride = stream_span(stream);
  if (only_stores(stream) && stream->member_count > 1) {
    // Stores that are skipped may belong to a longer record than the program has.
    meeting->stride = stream->members[1]->in[AT_GUARD] ? stream->members[0]->access->bytes
                                                       : (meeting->stride + 1) / 2;
    meeting->stride_may_be_longer = true;
    holds = term_apply(EXPR_OR, term_with(EXPR_GE, stride, (uint32_t)meeting->stride), holds);
  }
  return require(nest, meeting, holds);
}

// A stream that skips trips can take strides so long that it soon comes round to the same place.
static bool may_soon_wrap(const Nest *nest, const Stream *stream) {
  EACH_EXPR_IN(member, stream->members, stream->member_count) {
    if (access_is_unguarded(nest, member)) return false;
  }
  for (unsigned loop = stream->loop; loop; loop = nest->loops[loop].parent)
    if (!range_within(term_stride(stream->address, loop)->range, -MAX_NEAR_STRIDE, MAX_NEAR_STRIDE))
      return true;
  return false;
}

Meeting meeting_within(Nest *nest, const Stream *stream, Assumption assumption) {
  if (stream->is_indexed || stream->is_window ||
      (may_soon_wrap(nest, stream) && !has_extent(nest, stream)))
    return ANYWHERE;
  Levels levels = levels_of(nest, stream);
  Meeting meeting = {MEET_BY_ADDRESS, .finest_loop = levels.loops[0]};
  for (unsigned loop = stream->loop; loop; loop = nest->loops[loop].parent)
    if (!term_varies_in(stream->address, loop)) meeting.repeating_loops |= 1ULL << loop;
  bool are_apart = levels_are_apart(nest, stream, &levels, &meeting);
  if (!are_apart || meeting.repeating_loops & ~(1ULL << stream->loop)) {
    Meeting distant = {MEET_BY_ADDRESS, .is_distant = true, .finest_loop = stream->loop};
    if (assumption != ASSUME_REORDERED && rows_are_long_enough(nest, stream, &distant))
      meeting = distant;
    else if (!are_apart)
      return ANYWHERE;
  }
  return !meeting.finest_loop || settle_stride(nest, stream, &meeting) ? meeting : ANYWHERE;
}

bool meeting_in_place(const Access *first, const Access *second) {
  Range at_once = strides_to_meet(first, second, 0, first->stream->low - second->stream->low);
  return at_once.low <= at_once.high;
}

static bool stores_precede(const Stream *stores, const Stream *other) {
  EACH_EXPR_IN(store, stores->members, stores->member_count) {
    EACH_EXPR_IN(load, other->members, other->member_count) {
      if (store->opcode == EXPR_STORE && store->id < load->id &&
          meeting_in_place(store->access, load->access))
        return true;
    }
  }
  return false;
}

static bool move_alike(const Stream *first, const Stream *second) {
  return first->loop == second->loop && !first->is_cursor && !second->is_cursor &&
         term_is_invariant(term_sub(first->address, second->address));
}

// Working in place costs nothing if one stream only loads, each place before the other stores it.
static bool may_coincide(Nest *nest, const Stream *stores, const Stream *loads) {
  int32_t stride;
  if (loads->has_store || stores->is_indexed || loads->is_indexed || !move_alike(stores, loads) ||
      !term_is_constant(term_stride(stores->address, stores->loop), &stride) ||
      stream_span(stores) != stream_span(loads) || stream_span(stores) > llabs(stride) ||
      stores_precede(stores, loads))
    return false;
  for (unsigned loop = stores->loop; loop; loop = nest->loops[loop].parent)
    if (!term_varies_in(stores->address, loop)) return false;
  Levels levels = levels_of(nest, stores);
  return levels_are_apart(nest, stores, &levels, &(Meeting){0});
}

// Two streams of a single loop keep their distance, so it need only exceed what is in flight.
static bool may_stay_distant(const Nest *nest, const Stream *first, const Stream *second) {
  int32_t stride;
  return first->loop && !nest->loops[first->loop].parent && move_alike(first, second) &&
         first->is_bounded && second->is_bounded &&
         term_is_constant(term_stride(first->address, first->loop), &stride) && stride &&
         llabs(stride) < MAX_NEAR_STRIDE;
}

// One buffer may well be passed for both pointers, at a distance: to a loop that moves one array to
// another, or to a filter that reads its input at two places. Other passes lose nothing by that.
static bool may_share_buffer(const Nest *nest, const Stream *stores, const Stream *loads) {
  bool is_alone = true, has_companion = false;
  EACH_STATEMENT(access, nest) {
    const Stream *stream = expr_has(access, IS_ACCESS) ? access->access->stream : NULL;
    if (!stream || !access->uses || stream == stores || stream == loads) continue;
    if (stream->is_indexed || stream->has_store) return false;
    is_alone = false;
    has_companion |= stream->object && stream->object == loads->object;
  }
  return (is_alone || has_companion) && only_stores(stores) && !loads->has_store &&
         !loads->is_indexed && !stores->is_indexed && may_stay_distant(nest, stores, loads);
}

// `trips`, if given, may be fewer than are in flight.
static Term apart_in_flight(Nest *nest, const Stream *first, const Stream *second, Term trips) {
  Term together = in_flight(nest);
  Term stride = term_stride(first->address, first->loop);
  if (trips) together = term_apply(EXPR_MINU, together, trips);
  return condition_apart(extent_swept(extent_of_trip(first), stride, together),
                         extent_swept(extent_of_trip(second), stride, together));
}

static Term either(Term left, Term right) { return term_apply(EXPR_OR, left, right); }

// The likelier and cheaper tests come first.
static Term never_near(Nest *nest, const Stream *first, const Stream *second, bool is_distant) {
  if (is_distant) return apart_in_flight(nest, first, second, nest->loops[first->loop].trips);
  Term holds = condition_interleaved(nest, first, second);
  if (first->object && first->object == second->object)
    holds = either(holds, condition_in_gaps(nest, first, second, true));
  return either(holds,
                condition_apart(extent_of_stream(nest, first), extent_of_stream(nest, second)));
}

// The stores come ahead of the inner loop, so no load of their own row precedes them.
static Term appends(const Nest *nest, const Stream *stores, const Stream *loads) {
  if (loads->has_store || !only_stores(stores) ||
      stores->members[stores->member_count - 1]->id > loads->members[0]->id)
    return term_constant(nest->terms, 0);
  return condition_appends(nest, stores, loads);
}

// A filter may load the first taps of its delay line ahead of the loop over the others. Those are
// too near the stores to be out of flight, but the stores append to them just as well.
static bool leads_delay_line(const Nest *nest, const Stream *stores, const Stream *loads) {
  EACH_STATEMENT(tap, nest) {
    int32_t offset;
    if (tap->opcode == EXPR_LOAD && tap->uses && tap->loop != loads->loop &&
        nest->loops[tap->loop].trips &&
        term_distance(term_in_trip(tap->term, tap->loop, term_constant(nest->terms, 0)),
                      loads->address, &offset) &&
        plausible_condition(nest, appends(nest, stores, tap->access->stream)))
      return plausible_condition(nest, appends(nest, stores, loads));
  }
  return false;
}

// For streams that share only the outermost loop.
static Term own_rows(const Nest *nest, const Stream *first, const Stream *second) {
  unsigned rows = nest_common_loop(nest, first->loop, second->loop);
  return first->loop != second->loop && rows && !nest->loops[rows].parent
             ? condition_own_rows(nest, first, second, rows)
             : term_constant(nest->terms, 0);
}

// Parts of one object may well overlap, in ways that need only some order.
static Term with_weaker_orders(const Nest *nest, const Stream *stores, const Stream *other,
                               Term holds, Meeting *meeting) {
  if (term_is(holds, 1) || !plausible_failure(nest, holds)) return holds;
  Term weaker = own_rows(nest, stores, other), appending = appends(nest, stores, other);
  if (stores->loop == other->loop && !leads_delay_line(nest, stores, other))
    appending = term_constant(nest->terms, 0);
  MeetingKind kind = MEET_IN_TRIP;
  // Rows that step by a constant are their own only while they are short.
  if (!plausible_condition(nest, weaker) ||
      (plausible_failure(nest, weaker) && plausible_condition(nest, appending))) {
    weaker = appending;
    kind = MEET_STORE_FIRST;
  }
  if (!plausible_condition(nest, weaker)) return holds;
  meeting->kind = kind;
  return plausible_condition(nest, holds) ? either(weaker, holds) : weaker;
}

// NULL unless both are legs of one butterfly, or one is and the other is of another object.
static Term legs_never_near(Nest *nest, const Stream *first, const Stream *second,
                            bool is_distant) {
  const Legs *legs = first->legs ? first->legs : second->legs;
  if (first->legs && first->legs == second->legs) {
    Extent reach = extent_of_trip(first);
    Term trips = nest->loops[first->loop].trips;
    reach = is_distant ? extent_swept(reach, term_stride(first->address, first->loop),
                                      trips ? term_apply(EXPR_MINU, in_flight(nest), trips)
                                            : in_flight(nest))
                       : extent_of_stream(nest, first);
    return term_apply(EXPR_AND, legs_are_near(legs), legs_are_apart(nest, legs, reach.bytes));
  }
  if (!legs || is_distant || !first->object || !second->object || first->object == second->object)
    return NULL;
  Term are_near = legs_are_near(legs);
  if (second->legs) are_near = term_apply(EXPR_AND, are_near, legs_are_near(second->legs));
  const Stream *leg = first->legs ? first : second, *other = first->legs ? second : first;
  return term_apply(EXPR_AND, are_near,
                    condition_apart(legs_extent(nest, leg), legs_extent(nest, other)));
}

// Sets the meeting's kind to what the condition ensures.
static Term pair_never_near(Nest *nest, const Stream *first, const Stream *second,
                            Assumption assumption, Meeting *meeting) {
  bool share_object = first->object && first->object == second->object;
  const Stream *stores = first->has_store ? first : second,
               *other = first->has_store ? second : first;
  Term holds = never_near(nest, first, second, meeting->is_distant);
  if (!term_is(holds, 0)) {
    holds = term_apply(EXPR_OR, condition_stores_ahead(nest, stores, other), holds);
    if (!term_is(holds, 1) && may_coincide(nest, stores, other)) {
      meeting->kind = MEET_IN_PLACE;
      holds = term_apply(
          EXPR_OR, holds,
          term_apply(EXPR_EQ, extent_of_trip(first).start, extent_of_trip(second).start));
    }
  }
  holds = either(holds, condition_in_gaps(nest, first, second, false));
  if (!share_object && !meeting->is_distant && !term_is(holds, 1) &&
      assumption == ASSUME_FAR_APART && may_share_buffer(nest, stores, other)) {
    meeting->is_distant = true;
    holds = either(holds, apart_in_flight(nest, first, second, NULL));
  }
  return share_object ? with_weaker_orders(nest, stores, other, holds, meeting) : holds;
}

Meeting meeting_between(Nest *nest, const Stream *first, const Stream *second,
                        Assumption assumption) {
  bool share_object = first->object && first->object == second->object;
  if (first->is_window || (assumption == ASSUME_NOTHING && (share_object || nest_runs_once(nest))))
    return ANYWHERE;
  const Stream *stores = first->has_store ? first : second,
               *other = first->has_store ? second : first;
  unsigned earlier_guards = nest->guard_count;
  Meeting meeting = {.kind = MEET_NEVER};
  meeting.is_distant = assumption != ASSUME_LOOK_BACK && (share_object || nest_has_exits(nest)) &&
                       may_stay_distant(nest, first, second) &&
                       !leads_delay_line(nest, stores, other);
  Term holds = term_constant(nest->terms, 0);
  if (meeting.is_distant || (has_extent(nest, first) && has_extent(nest, second))) {
    holds = legs_never_near(nest, first, second, meeting.is_distant);
    if (!holds && !meeting.is_distant) holds = taps_never_near(nest, first, second);
    if (!holds) holds = pair_never_near(nest, first, second, assumption, &meeting);
    // One buffer may be passed for both pointers.
    if (!share_object && assumption == ASSUME_REORDERED && !term_is(holds, 1) &&
        !term_is(own_rows(nest, stores, other), 0)) {
      meeting.kind = MEET_IN_TRIP;
      holds = either(holds, own_rows(nest, stores, other));
    }
  }
  meeting.is_doubtful = share_object && plausible_failure(nest, holds);
  if ((!share_object || plausible_condition(nest, holds)) && require(nest, &meeting, holds))
    return meeting;
  nest->guard_count = earlier_guards;
  return ANYWHERE;
}
