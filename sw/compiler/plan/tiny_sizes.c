#include "compiler/plan/tiny_sizes.h"
#include "compiler/plan/compound_version.h"
#include "compiler/plan/cost.h"
#include "compiler/plan/images.h"
#include "compiler/tuning/tuning.h"
#include <math.h>

typedef struct {
  Arena *arena;
  const Site *root;
  IsAtHand *is_at_hand;
  SizeTests tests;
} Search;

// A loop makes max(n, 1) trips, but is not entered unless n is positive.
static Term without_floors(Term count) {
  for (unsigned i = 0; i < count->part_count; i++) {
    Term factor = count->parts[i].factor;
    for (unsigned n = 0; n < (factor->kind == TERM_PRODUCT ? factor->in_count : 1); n++) {
      Term atom = factor->kind == TERM_PRODUCT ? factor->in[n] : factor;
      if (term_is_operation(atom, EXPR_MAX) && term_is(atom->in[1], 1))
        return without_floors(term_replace(count, atom, atom->in[0]));
    }
  }
  return count;
}

// A constant factor goes into the bound, and n * n >= 9 becomes n >= 3.
static Threshold threshold_of(Term count, double least) {
  count = without_floors(count);
  if (count->part_count == 1 && !count->constant && count->parts->coefficient <= INT32_MAX) {
    least /= count->parts->coefficient;
    count = count->parts->factor;
  }
  bool is_power = count->kind == TERM_PRODUCT;
  for (unsigned i = 1; is_power && i < count->in_count; i++) is_power = count->in[i] == *count->in;
  if (is_power) {
    least = pow(least - 0.5, 1.0 / count->in_count);
    count = *count->in;
  }
  bool always_holds = least <= 1 || (!count->part_count && count->constant >= least);
  return always_holds ? (Threshold){0} : (Threshold){count, (uint32_t)fmin(ceil(least), INT32_MAX)};
}

static bool add_test(Search *search, const Site *site, Threshold trips, Threshold total) {
  if (trips.count && !search->is_at_hand(search->root, site, trips.count)) trips.count = NULL;
  if (total.count && !search->is_at_hand(search->root, site, total.count)) total.count = NULL;
  if (!trips.count && !total.count) return false;
  ARENA_PUSH(search->arena, search->tests.items, search->tests.count, {site, trips, total});
  return true;
}

static Term total_trips(const Version *version) {
  const Loop *rows = version_row_loop(version);
  Term trips = version_inner_loop(version)->trips;
  return rows ? term_mul(rows->trips, trips) : trips;
}

// Of a count that steps with the loops round it. NULL if it depends on data.
static Term longest(const Variation *variation, Term count) {
  Progression steps;
  if (!variation_progresses(variation, without_floors(count), &steps)) return NULL;
  for (unsigned loop = 0; loop < variation->tree->loop_count; loop++)
    if (steps.strides[loop]->range.high > 0)
      steps.first =
          term_add(steps.first, term_mul(steps.strides[loop], variation->tree->loops[loop].trips));
  return variation_is_fixed(variation, steps.first) ? steps.first : NULL;
}

// The chain's own test of its gain is exact, but costly. A nest that passes this one and fails that
// is long enough for it to hardly show.
static bool test_compound(Search *search, const Version *version) {
  const Outline *outline = version->compound->outline;
  double cycles =
      MIN_TWIN_REPAYMENT * (version->chosen->fixed_cycles + TWIN_CYCLES) / outline->inner_count;
  Term repeats = term_constant(version->tree->terms, 1);
  for (unsigned level = 0; level < outline->control_count; level++) {
    const Loop *control = &outline->variation.tree->loops[outline->control[level]];
    repeats = term_mul(repeats, control->bundled_rows ? control->bundled_rows : control->trips);
    if (control->bundled_rows) cycles *= version->compound->bundled_rows;
  }
  for (unsigned n = 0; n < outline->inner_count; n++) {
    const Version *kernel = version->compound->kernels[n];
    Term most = longest(&outline->variation, total_trips(kernel));
    double trip = version_inner_loop(kernel)->core_cycles /
                  (variation_is_fixed(&outline->variation, total_trips(kernel)) ? 1 : 2);
    if (!most || !add_test(search, version->site, (Threshold){0},
                           threshold_of(term_mul(repeats, most), cycles / trip)))
      return false;
  }
  return true;
}

static bool test_version(Search *search, const Version *version) {
  if (version->is_forced || nest_has_exits(version->tree)) return false;
  if (version->compound) return test_compound(search, version);
  double total = fmax(version->min_total, version->min_trips);
  if (version->site == search->root) total += TWIN_CYCLES / fmax(1, cost_gain_per_trip(version));
  Threshold trips = threshold_of(version_inner_loop(version)->trips, version->min_trips);
  return add_test(search, version->site, version_row_loop(version) ? trips : (Threshold){0},
                  threshold_of(total_trips(version), total));
}

static bool has_only_loops(const Site *site) {
  for (unsigned i = 0; i < site->child_count; i++)
    if (!has_only_loops(site->children[i])) return false;
  return site->kind == SITE_LOOP;
}

// What is too small for a nest's own versions is too small for those of its inner loops.
static bool test_site(Search *search, const Site *site) {
  unsigned before = search->tests.count;
  for (unsigned i = 0; i < site->version_count; i++)
    if (version_is_kept(site->versions[i]) && !test_version(search, site->versions[i]))
      return false;
  if (search->tests.count > before) return true;
  for (unsigned i = 0; i < site->child_count; i++)
    if (!test_site(search, site->children[i])) return false;
  return true;
}

SizeTests tiny_sizes_tests(Arena *arena, const Site *root, IsAtHand *is_at_hand) {
  Search search = {arena, root, .is_at_hand = is_at_hand};
  return has_only_loops(root) && test_site(&search, root) ? search.tests : (SizeTests){0};
}
