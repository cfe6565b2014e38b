#include "compiler/analysis/taps.h"
#include "compiler/tuning/tuning.h"
#include <stdlib.h>
#include <sys/param.h>

// Within these, no hull wraps.
enum { MAX_PITCHES = 4, MAX_MULTIPLE = 1 << 5, MAX_PITCH = 1 << 21 };

// Each tap lies some multiples of the pitches, and a constant, beyond the first.
typedef struct {
  const Stream *first;
  Term pitches[MAX_PITCHES];
  Range multiples[MAX_PITCHES], offsets;
  unsigned pitch_count, tap_count;
} Window;

static bool may_be_tap(const Stream *stream) {
  const Access *access = stream->members[0]->access;
  return stream->object && !stream->has_store && !stream->is_indexed && !stream->is_window &&
         stream->address->counters && access->bytes < 4 && !access->lowest;
}

// NULL unless they could be taps of one window.
static Term distance_between(const Stream *one, const Stream *other) {
  if (!may_be_tap(other) || one->object != other->object || one->loop != other->loop ||
      stream_span(one) != stream_span(other))
    return NULL;
  Term distance = term_offset(term_sub(other->address, one->address), other->low - one->low);
  return term_is_invariant(distance) && !distance->has_address ? distance : NULL;
}

static Range with(Range range, uint32_t word) {
  return range_union(range, (Range){(int32_t)word, (int32_t)word});
}

static bool add_tap(Window *window, Term distance) {
  for (const TermPart *part = distance->parts; part < distance->parts + distance->part_count;
       part++) {
    unsigned at = 0;
    while (at < window->pitch_count && window->pitches[at] != part->factor) at++;
    if (at == MAX_PITCHES || llabs((int32_t)part->coefficient) > MAX_MULTIPLE) return false;
    window->pitch_count = MAX(window->pitch_count, at + 1);
    window->pitches[at] = part->factor;
    window->multiples[at] = with(window->multiples[at], part->coefficient);
  }
  window->offsets = with(window->offsets, distance->constant);
  window->tap_count++;
  return range_within(window->offsets, -MAX_PITCH, MAX_PITCH);
}

static bool find_window(const Nest *nest, const Stream *tap, Window *window) {
  *window = (Window){0};
  EACH_STATEMENT(access, nest) {
    const Stream *other =
        expr_has(access, IS_ACCESS) && access->uses ? access->access->stream : NULL;
    if (!other || other->members[0] != access || !distance_between(tap, other)) continue;
    if (!window->first) window->first = other;
    Term distance = distance_between(window->first, other);
    if (!distance || !add_tap(window, distance)) return false;
  }
  return window->tap_count >= MIN_WINDOW_TAPS;
}

Term taps_never_near(const Nest *nest, const Stream *first, const Stream *second) {
  const Stream *tap = first->has_store ? second : first, *other = first->has_store ? first : second;
  Window window;
  if (!may_be_tap(tap) || tap->object == other->object || !find_window(nest, tap, &window))
    return NULL;
  Extent hull = extent_of_stream(nest, window.first);
  hull.start = term_offset(hull.start, window.offsets.low);
  hull.bytes = term_offset(hull.bytes, window.offsets.high - window.offsets.low);
  Term are_near = term_constant(nest->terms, 1);
  for (unsigned i = 0; i < window.pitch_count; i++) {
    Term pitch = window.pitches[i];
    Range multiples = window.multiples[i];
    hull.start = term_add(hull.start, term_scale(pitch, multiples.low));
    hull = extent_swept(hull, pitch,
                        term_constant(nest->terms, (uint32_t)(multiples.high - multiples.low + 1)));
    are_near = term_apply(EXPR_AND, are_near,
                          term_with(EXPR_LTU, term_offset(pitch, MAX_PITCH), 2 * MAX_PITCH));
  }
  return term_apply(EXPR_AND, are_near, condition_apart(hull, extent_of_stream(nest, other)));
}
