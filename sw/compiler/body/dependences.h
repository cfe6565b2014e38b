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
  RELATION_LOOKS_BACK, // the load comes exactly CHECK_GAP_TRIPS after the store
  RELATION_ORDERED,
} Relation;

typedef struct {
  Streams streams;
  Check *checks;
  unsigned check_count;
  unsigned char *relations; // by both accesses' positions
  unsigned positions;
  bool is_doubtful;        // a check concerns one object only, and may well fail
  bool may_look_back;      // BET_LOOKS_BACK would differ from the first bet
  bool loses_hoisted_load; // a store may change what the core loaded beforehand
} Dependences;

// What to check of accesses to one object, at a distance that is not known.
typedef enum {
  BET_FAR_APART,
  BET_LOOKS_BACK, // likewise, but the nearest load of bytes reads the pixel before
  BET_LITTLE,     // bytes are a short gap apart, and all else is kept in order
} Bet;

Dependences dependences_find(Body *body, const CheckScope *scope, Loop *nest, Bet bet);

Relation dependences_between(const Dependences *dependences, const Access *one,
                             const Access *other);
void dependences_set(Dependences *dependences, const Access *one, const Access *other, Relation to);

// Whether nothing outside the stream is related to anything in it.
bool dependences_isolate(const Dependences *dependences, const Stream *stream);
// Whether the load gives the same value whichever trip of an iteration makes it.
bool dependences_leave_steady(const Dependences *dependences, const Access *load);
