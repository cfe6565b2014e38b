#include "compiler/body/streams.h"
#include <stdlib.h>

enum { MOST_OFFSET = 1 << 20, MOST_INDEX = 1 << 24, MOST_CREEP = 256 };

static bool joins(Analysis *analysis, const Stream *stream, const Expr *access, int32_t *offset) {
  return stream->is_indexed == (access->in[AT_INDEX] != NULL) &&
         stream->is_window == access->access->is_window &&
         stream->linear.step == access->linear.step &&
         stream->linear.row_step == access->linear.row_step &&
         term_distance(analysis, access->linear.base, stream->linear.base, offset) &&
         llabs(*offset) < MOST_OFFSET;
}

static LLVMValueRef object_of(const Access *access) {
  return access->is_window ? NULL : analysis_object(ir_pointer(access->instruction));
}

static Stream *stream_for(Body *body, Streams *streams, const Expr *access) {
  for (unsigned i = 0; i < streams->count; i++)
    if (joins(body->analysis, streams->items[i], access, &access->access->offset))
      return streams->items[i];
  Stream *stream = ARENA_NEW(body->arena, Stream, 1);
  *stream = (Stream){access->linear,
                     INT64_MAX,
                     INT64_MIN,
                     .is_indexed = access->in[AT_INDEX] != NULL,
                     .is_window = access->access->is_window,
                     .object = object_of(access->access)};
  access->access->offset = 0;
  ARENA_PUSH(body->arena, streams->items, streams->count, stream);
  return stream;
}

static void add_member(Body *body, Stream *stream, Expr *member) {
  Access *access = member->access;
  Range index = member->in[AT_INDEX] ? member->in[AT_INDEX]->range : (Range){0, 0};
  int64_t low = access->offset + index.low, high = access->offset + index.high + access->bytes;
  if (low < stream->low) stream->low = low;
  if (high > stream->high) stream->high = high;
  if (object_of(access) != stream->object) stream->object = NULL;
  stream->is_certain |= access->is_certain;
  stream->has_store |= member->kind == EXPR_STORE;
  access->stream = stream;
  ARENA_PUSH(body->arena, stream->members, stream->member_count, member);
}

// C lets no index leave the variable that it indexes.
static void confine_to_object(Analysis *analysis, Stream *stream) {
  uint32_t bytes = stream->object ? analysis_object_bytes(analysis, stream->object) : 0;
  int32_t start;
  if (!bytes || !linear_is_invariant(stream->linear) ||
      !term_distance(analysis, term_of_word(analysis, stream->object, 0), stream->linear.base,
                     &start))
    return;
  int64_t end = (int64_t)start + bytes;
  stream->is_inside = stream->low >= start && stream->high <= end;
  if (stream->low < start) stream->low = start;
  if (stream->high > end) stream->high = end;
}

// How far `value` is ahead of `phi`, if only by amounts that are known not to be negative.
static bool lead_over(const Expr *value, const Expr *phi, unsigned depth, int64_t *most) {
  int64_t other = 0;
  *most = 0;
  if (value == phi) return true;
  if (!depth) return false;
  if (value->kind == EXPR_SELECT) {
    if (!lead_over(value->in[1], phi, depth - 1, most) ||
        !lead_over(value->in[2], phi, depth - 1, &other))
      return false;
    if (other > *most) *most = other;
    return true;
  }
  for (int side = 0; value->kind == EXPR_ADD && side < 2; side++) {
    if (!expr_within(value->in[!side], 0, MOST_CREEP) ||
        !lead_over(value->in[side], phi, depth - 1, most))
      continue;
    *most += value->in[!side]->range.high;
    return true;
  }
  return false;
}

// The cursor of `if (wanted) *out++ = x` or `out[n++] = x` stays within a stream that never skips.
static void bound_cursor(Analysis *analysis, Stream *stream) {
  enum { DEPTH = 6 };
  const Expr *index = stream->members[0]->in[AT_INDEX], *phi = index;
  int32_t scale = 0;
  if (index->kind == EXPR_SHL && expr_is_constant(index->in[1], &scale)) phi = index->in[0];
  int64_t most;
  if (phi->kind != EXPR_PHI || !phi->restarts || !expr_is_invariant(phi->in[0]) || scale > 8 ||
      !linear_is_invariant(stream->linear) || !lead_over(phi->next, phi, DEPTH, &most) || !most)
    return;
  int64_t low = INT64_MAX, high = INT64_MIN;
  for (unsigned i = 0; i < stream->member_count; i++) {
    const Access *access = stream->members[i]->access;
    if (stream->members[i]->in[AT_INDEX] != index) return;
    if (access->offset < low) low = access->offset;
    if (access->offset + (int64_t)access->bytes > high)
      high = access->offset + (int64_t)access->bytes;
  }
  stream->linear.base = term_add(analysis, stream->linear.base,
                                 term_scale(analysis, phi->in[0]->linear.base, 1L << scale));
  stream->linear.step = term_constant(analysis, (uint32_t)(most << scale));
  stream->low = low;
  stream->high = high;
  stream->creeps = stream->is_bounded = true;
  stream->is_certain = stream->is_inside = false;
}

Streams streams_find(Body *body) {
  Streams streams = {0};
  for (unsigned i = 0; i < body->effect_count; i++) {
    Expr *effect = body->effects[i];
    if (expr_is_access(effect) && (effect->uses || effect->access->is_hoisted))
      add_member(body, stream_for(body, &streams, effect), effect);
  }
  for (unsigned i = 0; i < streams.count; i++) {
    Stream *stream = streams.items[i];
    if (stream->is_indexed) confine_to_object(body->analysis, stream);
    stream->is_bounded =
        stream->low > -MOST_INDEX && stream->high < MOST_INDEX && stream->low < stream->high;
    if (stream->is_indexed && !stream->is_bounded && !stream->is_window)
      bound_cursor(body->analysis, stream);
  }
  return streams;
}
