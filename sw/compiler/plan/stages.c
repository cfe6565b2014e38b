#include "compiler/plan/stages.h"
#include "compiler/plan/break_even.h"
#include "compiler/plan/candidates.h"
#include "compiler/plan/cost.h"
#include "compiler/tuning/tuning.h"

static bool is_scaled(Term term) {
  bool found =
      term->symbol.is_scaled || (term->symbol.definition && is_scaled(term->symbol.definition));
  for (unsigned i = 0; i < term->in_count; i++) found |= is_scaled(term->in[i]);
  for (unsigned i = 0; term->kind == TERM_SUM && i < term->part_count; i++)
    found |= is_scaled(term->parts[i].factor);
  return found;
}

// The shorter the rows of a stage are, the more it has.
static double cycles_of_stage(const Version *wide, const Candidate *candidate, unsigned trips) {
  return cost_on_array(candidate, trips,
                       cost_likely_rows(wide, 0) * cost_likely_trips(wide, 0) / trips);
}

// Over the first stages, as long as the candidate wins. `*longest` gets the last one's trips.
static double saved_cycles(const Version *wide, const Candidate *candidate, unsigned *longest) {
  double saved = 0;
  for (unsigned trips = 1; trips < wide->chosen->kernel->unroll; trips *= 2) {
    double own = cycles_of_stage(wide, candidate, trips),
           rival = cycles_of_stage(wide, wide->chosen, trips);
    if (SAFETY * own >= rival) break;
    saved += rival - own;
    *longest = trips;
  }
  return saved;
}

Version *stages_short_version(const Planner *planner, const Version *wide) {
  const Loop *inner = version_inner_loop(wide);
  if (wide->compound || wide->is_forced || !version_row_loop(wide) || inner->ragged.stride ||
      !is_scaled(inner->trips))
    return NULL;
  const Candidate *best = NULL;
  double most = 0;
  for (unsigned i = 0; i < wide->candidate_count; i++) {
    const Candidate *next = &wide->candidates[i];
    bool is_plain = next->kernel && next->kernel->jam == 1;
    double saved = is_plain ? saved_cycles(wide, next, &(unsigned){0}) : 0;
    if (saved <= most) continue;
    most = saved;
    best = next;
  }
  if (!best) return NULL;
  Version *version = ARENA_NEW(planner->arena, Version, 1);
  *version = *wide;
  version->recipe.has_short_rows = true;
  version->chosen = version->candidates = ARENA_NEW(planner->arena, Candidate, 1);
  *version->chosen = *best;
  version->candidate_count = 1;
  if (candidates_map(planner, version).reason || break_even_with_core(planner, version).reason)
    return NULL;
  version->worth =
      wide->site->starts / LIKELY_REPEATS * saved_cycles(wide, version->chosen, &version->max_row);
  return version->max_row >= version->min_trips ? version : NULL;
}
