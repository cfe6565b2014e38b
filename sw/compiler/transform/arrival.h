// arrival.h: when each value of a kernel is ready, and which values lie on a recurrence.
#pragma once
#include "compiler/ir/nest.h"

// Each by id.
typedef struct {
  unsigned *steps;               // from the start of its trip
  uint64_t *from_phis, *to_phis; // a bit for each phi that it needs, and whose next value needs it
  uint64_t *to_older_phis;       // likewise, for those that take one of the latter a trip later
} Arrivals;

Arrivals arrivals_find(const Nest *nest);

// Whether a recurrence runs through `input` on its way to `user`.
static inline bool arrivals_recur(const Arrivals *arrivals, const Expr *input, const Expr *user) {
  return arrivals->from_phis[input->id] & arrivals->to_phis[user->id];
}

// The same for one that takes two trips, as through the older output of a biquad.
static inline bool arrivals_recur_later(const Arrivals *arrivals, const Expr *input,
                                        const Expr *user) {
  return arrivals->from_phis[input->id] & arrivals->to_older_phis[user->id];
}

// What a recurrence brings to `user` counts as later than anything else.
unsigned arrivals_at(const Arrivals *arrivals, const Expr *input, const Expr *user);
