// streams.h: groups accesses that move together, a constant distance apart.
#pragma once
#include "compiler/body/body.h"

struct Stream {
  Linear linear;
  int64_t low, high; // the bytes that a trip may touch, from its address; high is excluded
  bool is_indexed;   // the addresses depend on data
  bool is_bounded;   // low and high hold
  bool is_inside;    // no index can leave the object
  bool is_certain;   // one of its accesses is
  bool is_window, has_store;
  bool creeps; // the index only grows, and by at most `linear.step` a trip, which stands in for it
  LLVMValueRef object; // what the pointers derive from
  Expr **members;
  unsigned member_count;
};

typedef struct {
  Stream **items;
  unsigned count;
} Streams;

// Needs the uses counted. Gives every access in use its stream and offset.
Streams streams_find(Body *body);

static inline int64_t stream_span(const Stream *stream) { return stream->high - stream->low; }

// The step at which a trip's first element is the last of the trip before.
static inline uint32_t stream_touching_step(const Stream *stream) {
  return (uint32_t)stream_span(stream) - stream->members[0]->access->bytes;
}
