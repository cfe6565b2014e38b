#include "compiler/body/checks.h"
#include <stdlib.h>

typedef struct {
  Term start, bytes;
} Extent;

static Term magnitude(Analysis *analysis, Term term) {
  Range range = term_range(analysis, term);
  if (range.low >= 0) return term;
  return term_apply(analysis, TERM_SMAX, term, term_scale(analysis, term, -1));
}

static Extent extent_of_trip(Analysis *analysis, const Stream *stream) {
  return (Extent){term_offset(analysis, stream->linear.base, stream->low),
                  term_constant(analysis, (uint32_t)stream_span(stream))};
}

static Extent sweep(Analysis *analysis, Extent extent, Term step, Term count) {
  if (term_is(step, 0)) return extent;
  Term steps = term_offset(analysis, count, -1);
  Term backwards = term_apply(analysis, TERM_SMIN, step, term_constant(analysis, 0));
  return (Extent){
      term_add(analysis, extent.start, term_mul(analysis, backwards, steps)),
      term_add(analysis, extent.bytes, term_mul(analysis, magnitude(analysis, step), steps))};
}

static Extent extent_of_row(const CheckScope *scope, const Stream *stream) {
  return sweep(scope->analysis, extent_of_trip(scope->analysis, stream), stream->linear.step,
               scope->trips);
}

// A triangle reaches no further than its first row and its last.
static Extent extent_of_ragged_nest(const CheckScope *scope, const Stream *stream) {
  Analysis *analysis = scope->analysis;
  Linear linear = stream->linear;
  Term spare = term_constant(analysis, !scope->length.is_exact);
  Extent trip = {term_constant(analysis, 0), extent_of_trip(analysis, stream).bytes};
  Extent first =
      sweep(analysis, trip, linear.step, term_add(analysis, scope->length.first_trips, spare));
  trip.start = term_mul(analysis, linear.row_step, term_offset(analysis, scope->rows, -1));
  Extent last =
      sweep(analysis, trip, linear.step, term_add(analysis, scope->length.last_trips, spare));
  Term low = term_apply(analysis, TERM_SMIN, first.start, last.start);
  Term high = term_apply(analysis, TERM_SMAX, term_add(analysis, first.start, first.bytes),
                         term_add(analysis, last.start, last.bytes));
  return (Extent){term_add(analysis, extent_of_trip(analysis, stream).start, low),
                  term_sub(analysis, high, low)};
}

static Extent extent_of_nest(const CheckScope *scope, const Stream *stream) {
  if (scope->length.step && !term_is(stream->linear.step, 0) &&
      !term_is(stream->linear.row_step, 0))
    return extent_of_ragged_nest(scope, stream);
  return sweep(scope->analysis, extent_of_row(scope, stream), stream->linear.row_step, scope->rows);
}

// One comparison does for both orders, because addresses wrap.
static Inequality apart(Analysis *analysis, Extent first, Extent second) {
  Term last = term_offset(analysis, term_add(analysis, first.start, first.bytes), -1);
  return (Inequality){term_sub(analysis, last, second.start),
                      term_offset(analysis, term_add(analysis, first.bytes, second.bytes), -1)};
}

static Inequality steps_over(Analysis *analysis, Term step, Term bytes) {
  if (term_range(analysis, step).low >= 0 || step == bytes) return (Inequality){step, bytes};
  return apart(analysis, (Extent){step, bytes}, (Extent){term_constant(analysis, 0), bytes});
}

// The two halves of a butterfly: side by side within each row, or within each column if the rows
// are what steps by a constant.
static void interleave(const CheckScope *scope, const Check *check, Inequality *way) {
  Analysis *analysis = scope->analysis;
  const Stream *first = check->first, *second = check->second;
  if (first->object != second->object || first->linear.step != second->linear.step ||
      first->linear.row_step != second->linear.row_step || term_is(first->linear.row_step, 0) ||
      stream_span(first) != stream_span(second))
    return;
  int32_t known;
  Linear linear = first->linear;
  bool by_columns =
      term_is_constant(linear.row_step, &known) && !term_is_constant(linear.step, &known);
  Extent trip = extent_of_trip(analysis, first);
  Term bytes = by_columns ? sweep(analysis, trip, linear.row_step, scope->rows).bytes
                          : extent_of_row(scope, first).bytes;
  Term period = by_columns ? linear.step : linear.row_step;
  Term distance =
      magnitude(analysis, term_sub(analysis, trip.start, extent_of_trip(analysis, second).start));
  way[0] = (Inequality){distance, bytes};
  way[1] = (Inequality){period, term_add(analysis, distance, bytes)};
  way[2] = (Inequality){term_constant(analysis, INT32_MAX), period};
}

static Inequality distant(const CheckScope *scope, const Check *check) {
  Analysis *analysis = scope->analysis;
  Term together =
      term_constant(analysis, check->kind == CHECK_GAP ? CHECK_GAP_TRIPS : scope->trips_in_flight);
  if (scope->trips) together = term_apply(analysis, TERM_UMIN, together, scope->trips);
  Term step = check->first->linear.step;
  return apart(analysis, sweep(analysis, extent_of_trip(analysis, check->first), step, together),
               sweep(analysis, extent_of_trip(analysis, check->second), step, together));
}

// A copy from further back than it is long takes one comparison, which counts in a short loop.
static void store_ahead(const CheckScope *scope, const Check *check, Inequality *way) {
  Analysis *analysis = scope->analysis;
  const Stream *stores = check->first->has_store ? check->first : check->second;
  const Stream *other = check->first->has_store ? check->second : check->first;
  int32_t step, known;
  if (!stores->is_certain || !other->is_certain || stores->is_indexed || other->is_indexed ||
      !term_is_constant(stores->linear.step, &step) || step <= 0)
    return;
  Extent below = extent_of_row(scope, other);
  Term distance = term_sub(analysis, extent_of_trip(analysis, stores).start, below.start);
  if (term_is_constant(distance, &known) || term_has_address(distance)) return;
  // As signed numbers. Streams that the loop is certain to cover are shorter than 2^31 bytes.
  *way = (Inequality){term_offset(analysis, distance, INT32_MIN),
                      term_offset(analysis, below.bytes, INT32_MIN)};
}

static void bound_sweep(Analysis *analysis, Term step, Term count, Inequality *way) {
  enum { MOST_BYTES = 1 << 28, MOST_FACTOR = 1 << 14 };
  int32_t constant;
  if (term_is(step, 0)) return;
  if (term_is_constant(step, &constant)) {
    way[0] = (Inequality){term_constant(analysis, (uint32_t)(MOST_BYTES / llabs(constant))), count};
    return;
  }
  way[0] = (Inequality){term_constant(analysis, MOST_FACTOR), count};
  way[1] = (Inequality){term_constant(analysis, 2 * MOST_FACTOR),
                        term_offset(analysis, step, MOST_FACTOR)};
}

static Inequality long_enough(const CheckScope *scope, const Stream *stream) {
  int32_t step = 1, row_step = 0;
  term_is_constant(stream->linear.step, &step);
  term_is_constant(stream->linear.row_step, &row_step);
  int64_t spread = (stream_span(stream) - 1 + llabs(row_step)) / llabs(step);
  return (Inequality){scope->trips,
                      term_constant(scope->analysis, scope->trips_in_flight + (uint32_t)spread)};
}

Test check_test(const CheckScope *scope, const Check *check) {
  Analysis *analysis = scope->analysis;
  const Stream *stream = check->first;
  Extent trip = extent_of_trip(analysis, stream);
  Test test = {0};
  Inequality *way = test.ways[0];
  switch (check->kind) {
  case CHECK_APART:
    *way = apart(analysis, extent_of_nest(scope, stream), extent_of_nest(scope, check->second));
    (scope->rows ? interleave : store_ahead)(scope, check, test.ways[2]);
    break;
  case CHECK_GAP: *way = distant(scope, check); break;
  case CHECK_DISTANCE:
    *way = distant(scope, check);
    store_ahead(scope, check, test.ways[2]);
    break;
  case CHECK_LOOK_BACK: {
    Term behind = term_sub(analysis, trip.start, extent_of_trip(analysis, check->second).start);
    *way =
        (Inequality){term_constant(analysis, 0), term_offset(analysis, behind, -CHECK_GAP_TRIPS)};
    break;
  }
  case CHECK_STRIDE: *way = steps_over(analysis, stream->linear.step, trip.bytes); break;
  case CHECK_TOUCHING:
    way[0] =
        (Inequality){stream->linear.step, term_constant(analysis, stream_touching_step(stream))};
    way[1] = (Inequality){term_constant(analysis, INT32_MAX), stream->linear.step};
    break;
  case CHECK_ROWS_APART:
    *way = steps_over(analysis, stream->linear.row_step, extent_of_row(scope, stream).bytes);
    break;
  case CHECK_COLUMNS_APART:
    *way = steps_over(analysis, stream->linear.step,
                      sweep(analysis, trip, stream->linear.row_step, scope->rows).bytes);
    break;
  case CHECK_ROW_LENGTH: *way = long_enough(scope, stream); break;
  case CHECK_NO_WRAP: bound_sweep(analysis, stream->linear.step, scope->trips, way); break;
  case CHECK_ROWS_NO_WRAP: bound_sweep(analysis, stream->linear.row_step, scope->rows, way); break;
  }
  if (check->allows_in_place)
    test.ways[1][0] =
        (Inequality){term_constant(analysis, 0),
                     term_sub(analysis, trip.start, extent_of_trip(analysis, check->second).start)};
  return test;
}

bool check_is_one_comparison(const CheckScope *scope, const Check *check) {
  return !scope->rows && check_test(scope, check).ways[2][0].larger;
}

// As unsigned numbers.
static Range unsigned_range(Analysis *analysis, Term term) {
  Range range = term_range(analysis, term);
  if (range.low >= 0) return range;
  return range.high < 0 ? (Range){(uint32_t)range.low, (uint32_t)range.high}
                        : (Range){0, UINT32_MAX};
}

Verdict inequality_verdict(Analysis *analysis, Inequality inequality) {
  if (!inequality.larger || inequality.larger == inequality.smaller) return VERDICT_PASSES;
  Range larger = unsigned_range(analysis, inequality.larger);
  Range smaller = unsigned_range(analysis, inequality.smaller);
  if (larger.low >= smaller.high) return VERDICT_PASSES;
  // Wrapping could still save a constant shortfall, but not for any real extent.
  int32_t excess;
  if (term_distance(analysis, inequality.larger, inequality.smaller, &excess) && excess < 0 &&
      !term_is_constant(inequality.larger, &excess))
    return VERDICT_FAILS;
  return larger.high < smaller.low ? VERDICT_FAILS : VERDICT_OPEN;
}

Verdict way_verdict(Analysis *analysis, const Inequality *way) {
  if (!way[0].larger) return VERDICT_FAILS;
  Verdict all = VERDICT_PASSES;
  for (int i = 0; i < TEST_INEQUALITIES; i++) {
    Verdict verdict = inequality_verdict(analysis, way[i]);
    if (verdict == VERDICT_FAILS) return verdict;
    if (verdict == VERDICT_OPEN) all = verdict;
  }
  return all;
}

Verdict test_verdict(Analysis *analysis, const Test *test) {
  Verdict any = VERDICT_FAILS;
  for (int i = 0; i < TEST_WAYS; i++) {
    Verdict verdict = way_verdict(analysis, test->ways[i]);
    if (verdict == VERDICT_PASSES) return verdict;
    if (verdict == VERDICT_OPEN) any = verdict;
  }
  return any;
}
