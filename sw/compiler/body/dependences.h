// dependences.h: which accesses must keep their order, given the checks that free the others.
#pragma once
#include "compiler/body/checks.h"

typedef enum {
  RELATION_NONE,
  RELATION_SAME_TRIP,
  RELATION_TOUCHING,   // also the end of a trip and the start of the next
  RELATION_SAME_LANE,  // private copies: only the same trip of each iteration
  RELATION_BY_ADDRESS, // one stream with a constant step, within a row
  RELATION_BEYOND_GAP, // only trips at least CHECK_GAP_TRIPS apart
  RELATION_ORDERED,
} Relation;

typedef struct {
  Streams streams;
  Check *checks;
  unsigned check_count;
  unsigned char *relations; // by both accesses' positions
  unsigned positions;
  bool is_doubtful;        // a check concerns one object only, and may well fail
  bool loses_hoisted_load; // a store may change what the core loaded beforehand
} Dependences;

// Without `bold`, accesses to one object are kept in order, or checked only for a short gap.
Dependences dependences_find(Body *body, const CheckScope *scope, Loop *nest, bool bold);

Relation dependences_between(const Dependences *dependences, const Access *one,
                             const Access *other);
void dependences_set(Dependences *dependences, const Access *one, const Access *other, Relation to);

// Whether nothing outside the stream is related to anything in it.
bool dependences_isolate(const Dependences *dependences, const Stream *stream);
// Whether the load gives the same value whichever trip of an iteration makes it.
bool dependences_leave_steady(const Dependences *dependences, const Access *load);
