#include "compiler/plan/break_even.h"
#include "compiler/plan/cost.h"
#include "compiler/tuning/tuning.h"

// A counted loop that is turned away pays for a detour to the core's version. Near that count most
// of the array's cycles are fixed and well known, so only the others need a margin.
static bool pays(const Version *version, const Version *rival, double trips, double rows) {
  const Loop *loop = version_inner_loop(version);
  double array = cost_on_array(version->chosen, trips, rows), fixed = version->chosen->fixed_cycles;
  if (rival) return array < cost_best_of_both(rival, trips, rows);
  double core = cost_on_core(version, trips, rows);
  if (loop->resumes || !loop->trips->part_count) return SAFETY * array < core;
  return fixed + SAFETY * (array - fixed) < core + DETOUR_CYCLES;
}

// The array's cost rises in steps, so this is the count from which it wins for a whole step.
static uint32_t first_win(const Version *version, const Version *rival, double rows) {
  unsigned wins = 0;
  if (!pays(version, rival, MAX_BREAK_EVEN, rows)) return 0;
  for (uint32_t trips = 1; trips < MAX_BREAK_EVEN; trips++) {
    wins = pays(version, rival, trips, rows) ? wins + 1 : 0;
    if (wins == version->chosen->kernel->unroll) return trips + 1 - wins;
  }
  return 0;
}

// Many rows run side by side in a float kernel, and one more takes a whole group.
static void allow_for_idle_rows(Version *version, uint32_t fewest) {
  uint32_t rows = version->chosen->kernel->jam + 1;
  if (rows == 2) return;
  uint32_t total = rows * first_win(version, NULL, rows);
  if (fewest > version->min_rows) version->min_rows = fewest;
  if (total > version->min_total) version->min_total = total;
}

static bool set_break_even(Version *version, const Version *rival) {
  const Loop *loop = version_inner_loop(version), *row_loop = version_row_loop(version);
  bool knows_rows = !row_loop || !row_loop->trips->part_count;
  uint32_t rows = row_loop && knows_rows ? row_loop->trips->constant : 1;
  const Nest *kernel = version->chosen->kernel;
  version->min_trips = version->min_total = 1;
  version->min_rows = kernel->last_group && !knows_rows ? kernel->jam : 0;
  if (!loop->trips->part_count && !nest_has_exits(version->tree)) {
    uint32_t trips = loop->trips->constant;
    while (!knows_rows && rows < MAX_BREAK_EVEN && !pays(version, rival, trips, rows)) rows++;
    if (!knows_rows) version->min_total = (uint64_t)rows * trips > INT32_MAX ? 1 : rows * trips;
    return pays(version, rival, trips, rows);
  }
  version->min_trips = first_win(version, rival, knows_rows ? rows : MAX_BREAK_EVEN);
  if (!knows_rows) {
    // A few rows side by side cost what one does.
    while (rows < kernel->jam && !first_win(version, rival, rows)) rows++;
    version->min_total = rows * first_win(version, rival, rows);
    if (version->tree->floats && version->min_total) allow_for_idle_rows(version, rows);
  }
  return version->min_trips && version->min_total &&
         (!loop->max_trips || version->min_trips <= loop->max_trips);
}

// Its peeled trips and its back-off slow the core's code even if the array never runs.
static bool is_marginal_search(const Version *version) {
  double trips = cost_likely_trips(version, SCENARIOS - 1);
  return nest_has_exits(version->tree) &&
         SEARCH_SAFETY * cost_on_array(version->chosen, trips, 1) > cost_on_core(version, trips, 1);
}

Refusal break_even_with_core(const Planner *planner, Version *version) {
  bool ever_pays = set_break_even(version, NULL) && !is_marginal_search(version);
  if (version->is_forced) version->min_trips = version->min_total = 1;
  if (ever_pays || version->is_forced) return (Refusal){0};
  const Loop *loop = version_inner_loop(version);
  const Candidate *chosen = version->chosen;
  double trip = (double)chosen->mapping.ii / chosen->kernel->unroll;
  if (loop->max_trips && loop->max_trips < MAX_BREAK_EVEN && SAFETY * trip < loop->core_cycles)
    return (Refusal){arena_printf(planner->arena,
                                  "its %u trips or fewer would not repay starting the array",
                                  loop->max_trips)};
  double waste = (double)MAX_BREAK_EVEN / cost_mean_trips(version, MAX_BREAK_EVEN);
  return (Refusal){arena_printf(planner->arena,
                                "the array would need %.1f cycles a trip, and the core about %.0f",
                                trip * waste, loop->core_cycles)};
}

bool break_even_with_version(Version *version, const Version *rival) {
  return set_break_even(version, rival);
}

bool break_even_with_rows(Version *version, const Version *row) {
  const Loop *loop = version_inner_loop(version);
  double rows = cost_likely_rows(version, 0);
  uint32_t unroll = version->chosen->kernel->unroll, longest = 0;
  for (uint32_t trips = unroll; trips < MAX_BREAK_EVEN; trips += unroll * (1 + trips / 256)) {
    double mean = cost_mean_trips(version, trips);
    double one_row = row ? cost_best_of_both(row, mean, 1) : mean * loop->core_cycles;
    if (cost_on_array(version->chosen, trips, rows) <
        rows * (version_row_loop(version)->core_cycles + one_row))
      longest = trips;
  }
  bool always = longest >= MAX_BREAK_EVEN / 2 || (loop->max_trips && longest >= loop->max_trips);
  version->max_row = always ? 0 : longest;
  return always || longest >= MIN_RAGGED_ROW;
}
