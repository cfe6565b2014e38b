#include "compiler/body/streams.h"
#include <stdlib.h>

enum { MOST_OFFSET = 1 << 20, MOST_INDEX = 1 << 24 };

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
  }
  return streams;
}
