#include "compiler/plan/paths.h"
#include "compiler/pack/pack.h"
#include "compiler/plan/break_even.h"
#include "compiler/plan/candidates.h"
#include "compiler/plan/choose.h"
#include "compiler/plan/compound_version.h"
#include "compiler/plan/cost.h"
#include "compiler/transform/checks.h"
#include "compiler/transform/convolutions.h"
#include "compiler/transform/guesses.h"
#include "compiler/transform/optional_step.h"
#include "compiler/transform/peel.h"
#include "compiler/transform/unswitch.h"
#include "compiler/transform/windows.h"
#include "compiler/tuning/tuning.h"
#include <math.h>
#include <string.h>

enum { TYPICAL_SCENARIO = 1, LONGEST_SCENARIO = SCENARIOS - 1 };

static const Loop *root_of(const Nest *nest) { return &nest->loops[nest_outermost(nest)]; }

bool paths_unswitch(Trace *trace, const KeptLoads *kept, unsigned *modes_taken) {
  if (trace_after(trace, PASS_UNSWITCH, unswitch_exit(trace->nest)) ||
      trace_after(trace, PASS_UNSWITCH, optional_step_simplify(trace->nest)) ||
      trace_after(trace, PASS_HOIST,
                  hoist_behind_guards(trace->nest, kept, trace->planner->machine)))
    return true;
  if (root_of(trace->nest)->handle != root_of(trace->site->nest)->handle) return false; // a kernel
  Paths *paths = (Paths *)&trace->site->paths;
  if (*modes_taken < paths->mode_count)
    return trace_after(trace, PASS_UNSWITCH,
                       unswitch_mode(trace->nest, paths->sides >> (*modes_taken)++ & 1));
  paths->has_more_modes = paths->has_more_modes || unswitch_mode(trace->nest, true);
  return false;
}

static bool holds(const Nest *nest, const Site *site) {
  for (unsigned i = 1; i < nest->loop_count; i++)
    if (nest->loops[i].handle == site) return true;
  return false;
}

// Stand-ins without a nest keep the loops inside from being estimated again.
static Site *estimate_variant(const Planner *planner, const Site *site, const Nest *nest,
                              Paths paths) {
  Site *variant = ARENA_NEW(planner->arena, Site, 1);
  *variant = *site;
  variant->nest = nest;
  variant->paths = paths;
  variant->refusal = (Refusal){0};
  variant->alternatives = variant->versions = NULL;
  variant->children = NULL;
  variant->alternative_count = variant->version_count = variant->child_count = 0;
  for (unsigned i = 0; i < site->child_count; i++) {
    if (!holds(nest, site->children[i])) continue;
    Site *rival = ARENA_NEW(planner->arena, Site, 1);
    *rival = *site->children[i];
    rival->nest = NULL;
    rival->child_count = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    ARENA_PUSH(planner->arena, variant->children, variant->child_count, rival);
  }
  choose_estimate(planner, variant);
  for (unsigned i = 0, n = 0; i < site->child_count; i++)
    if (holds(nest, site->children[i])) variant->children[n++] = site->children[i];
  return variant;
}

// Returns whether it gets a version.
static bool choose_variant(const Planner *planner, Site *variant) {
  unsigned rivals = variant->child_count;
  variant->child_count = 0;
  choose_versions(planner, variant);
  variant->child_count = rivals;
  return variant->version_count;
}

// Trips that have been peeled for one version are not there for a later one.
static void put_ahead(const Planner *planner, Site *site, Version *version) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
  ARENA_PUSH(planner->arena, site->versions, site->version_count, version);
  Version **at = &site->versions[site->version_count - 1];
  for (; at > site->versions && root_of(at[-1]->tree)->peeled >= root_of(version->tree)->peeled;
       at--)
    *at = at[-1];
  *at = version;
}

static void adopt(const Planner *planner, Site *site, const Site *variant, double share) {
  for (unsigned i = variant->version_count; i--;) {
    variant->versions[i]->worth *= share;
    // A compound knows its loops by their handles.
    if (variant->versions[i]->compound) variant->versions[i]->site = site;
    put_ahead(planner, site, variant->versions[i]);
  }
}

static void mark_absorbed(Site *site, const Site *variant, const Site *by) {
  for (unsigned i = 0; i < site->child_count; i++) {
    Site *child = site->children[i];
    if (!holds(variant->nest, child)) continue;
    child->taken_by = by;
    mark_absorbed(child, variant, by);
  }
}

// Modes.

typedef struct {
  Site *items[MAX_MODES];
  unsigned count;
} Modes;

// Breadth first, so that a limit leaves the tests that remove the least.
static Modes find_modes(const Planner *planner, Site *site) {
  Modes modes = {{site}, 1};
  for (unsigned depth = 0; depth < MAX_MODES; depth++) {
    for (unsigned i = modes.count; i-- && modes.count < MAX_MODES;) {
      const Paths *paths = &modes.items[i]->paths;
      if (!paths->has_more_modes) continue;
      Paths one = {.mode_count = paths->mode_count + 1,
                   .sides = paths->sides,
                   .lacks_paths = paths->lacks_paths},
            other = one;
      other.sides |= 1U << paths->mode_count;
      modes.items[i] = estimate_variant(planner, site, site->nest, one);
      modes.items[modes.count++] = estimate_variant(planner, site, site->nest, other);
    }
  }
  return modes;
}

static void add_modes(const Planner *planner, Site *site) {
  if (!site->paths.has_more_modes || site->is_forced) return;
  Modes modes = find_modes(planner, site);
  for (unsigned i = 0; i < modes.count; i++) {
    Site *mode = modes.items[i];
    double whole = site->best_cycles[LONGEST_SCENARIO];
    if (!mode->alternative_count || MODE_SPEED_UP * mode->best_cycles[LONGEST_SCENARIO] > whole ||
        !choose_variant(planner, mode))
      continue;
    // Its versions' worth is what they save against the core.
    double on_core = cost_typical(mode->rival_cycles), own = cost_typical(mode->best_cycles);
    double saved = fmax(0, cost_typical(site->best_cycles) - own);
    adopt(planner, site, mode, fmin(1, saved / fmax(1, on_core - own)) / modes.count);
    mark_absorbed(site, mode, site);
  }
}

// Checks.

bool paths_remove_checks(const Planner *planner, Site *site) {
  Paths *paths = &site->paths;
  const Nest *nest = paths->checked && !site->alternative_count
                         ? hoist_settle(paths->checked, planner->machine)
                         : NULL;
  Trace trace = {planner, site, .nest = site->nest};
  if (!trace_after(&trace, PASS_CHECKS,
                   nest && checks_vary(nest) ? checks_remove(nest, planner->machine) : NULL))
    return false;
  site->nest = trace.nest;
  site->refusal = (Refusal){0};
  *paths = (Paths){.is_unchecked = true};
  return true;
}

// Guesses.

static bool holds_marked_loop(const Nest *nest) {
  for (unsigned loop = 1; loop < nest->loop_count; loop++)
    if (((const Site *)nest->loops[loop].handle)->is_forced) return true;
  return false;
}

// Returns NULL unless the guess gets a version.
static const Site *plan_guess(const Planner *planner, const Site *site, const Nest *guessed) {
  Trace trace = {planner, site, .nest = site->nest};
  if (!guessed || !trace_after(&trace, PASS_GUESS, guessed)) return NULL;
  Site *variant = estimate_variant(planner, site, guessed, (Paths){.is_guess = true});
  return variant->alternative_count && choose_variant(planner, variant) ? variant : NULL;
}

static void add_guess(const Planner *planner, Site *site, const Nest *guessed) {
  const Site *variant = plan_guess(planner, site, guessed);
  if (variant) adopt(planner, site, variant, LIKELY_GUESS);
}

static bool has_narrow_stream(const Nest *nest) {
  EACH_STATEMENT(access, nest) {
    if (access->opcode == EXPR_LOAD && access->access->bytes < 4 && access->loop > 1) return true;
  }
  return false;
}

// A wrong guess costs room and a few cycles. Only nests with floats take that risk, whose rows have
// the longest pipelines to fill, and those whose packed rows would be over too soon for a start.
static void add_guesses(const Planner *planner, Site *site, bool starts_each_row) {
  const Nest *nest = site->nest;
  bool packs = starts_each_row && site->child_count > 1 && has_narrow_stream(nest) &&
               pack_is_possible(planner->machine);
  if (!(nest->floats || packs) || site->is_forced) return;
  for (unsigned loop = nest_outermost(nest) + 1; loop < nest->loop_count; loop++) {
    if (nest->loops[loop].parent != nest_outermost(nest) ||
        ((const Site *)nest->loops[loop].handle)->is_forced)
      continue;
    add_guess(planner, site, guess_skipped(nest, loop));
    if (packs) add_guess(planner, site, guess_no_remainder(nest, loop));
    if (nest->floats && starts_each_row) add_guess(planner, site, guess_short(nest, loop));
  }
}

// Whether its channels or its pixels run side by side, and share their loads.
static bool is_blocked(const Site *site) {
  return site->version_count && site->versions[site->version_count - 1]->is_reordered;
}

// The loop round the channels has registers enough only for a window of one pixel, and those
// further out not even for that.
static void add_convolutions(const Planner *planner, Site *site) {
  const Nest *nest = site->paths.checked ? site->paths.checked : site->nest;
  unsigned channels = convolutions_channel_loop(nest);
  if (!channels || channels > 2 || is_blocked(site) || holds_marked_loop(nest)) return;
  nest = hoist_settle(nest, planner->machine);
  const Nest *whole = convolutions_assume_one_group(nest, channels);
  nest = checks_remove(whole ? whole : nest, planner->machine);
  for (unsigned i = channels == 1 ? CONVOLUTION_GUESSES : 1; nest && i--;) {
    const Site *variant = plan_guess(
        planner, site, convolutions_assume_window(nest, channels, LIKELY_CONVOLUTIONS[i]));
    // Unless its pixels share the weights, starting the channels for each is as good.
    if (variant && (channels == 1 || is_blocked(variant)))
      adopt(planner, site, variant, LIKELY_GUESS / (1 + i));
  }
}

// Windows.

static void estimate_window(const Planner *planner, Site *site, const Nest *nest) {
  Paths *paths = &site->paths;
  Trace trace = {planner, site, .nest = site->nest};
  if (!nest || !trace_after(&trace, PASS_WINDOWS, nest)) return;
  Site *variant = estimate_variant(planner, site, nest, (Paths){.is_guess = true});
  if (!variant->alternative_count) return;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
  ARENA_PUSH(planner->arena, paths->windows, paths->window_count, variant);
  for (int i = 0; i < SCENARIOS; i++)
    site->best_cycles[i] = fmin(site->best_cycles[i], variant->best_cycles[i]);
}

void paths_estimate_windows(const Planner *planner, Site *site) {
  bool is_variant = root_of(site->nest)->handle != site;
  if (is_variant || holds_marked_loop(site->nest)) return;
  const Nest *found = windows_find(site->nest, planner->machine), *last = NULL;
  for (unsigned i = 0; i < WINDOW_GUESSES; i++) {
    const Nest *nest = found ? windows_unroll(found, LIKELY_WINDOWS[windows_have_weights(found)][i])
                             : guess_pixel_size(site->nest, LIKELY_PIXEL_BYTES[i]);
    // Only the clipping of a window of constant size was in the way.
    if (found && nest && last && last->statement_count == nest->statement_count) return;
    estimate_window(planner, site, last = nest);
  }
}

// The channel loop needs no guess of its own where the loop round it has made the same.
static void add_windows(const Planner *planner, Site *site) {
  for (unsigned i = site->paths.window_count; i--;) {
    Site *variant = site->paths.windows[i];
    if (!choose_variant(planner, variant)) continue;
    adopt(planner, site, variant, LIKELY_GUESS / (1 + i));
    for (unsigned n = 0; n < site->child_count; n++) site->children[n]->paths.window_count = 0;
  }
}

// Common paths.

// In a long run. A row of a nest is one trip, unless `of_inner`.
static double trip_cycles(const Version *version, bool of_inner) {
  double trips = cost_likely_trips(version, LONGEST_SCENARIO);
  double rows = cost_likely_rows(version, LONGEST_SCENARIO);
  double cycles = cost_on_array(version->chosen, trips, rows) - version->chosen->fixed_cycles;
  return cycles / rows / (of_inner || !version_row_loop(version) ? trips : 1);
}

// The array makes both sides of a branch, so the core may be faster if the long one is rare.
static bool can_lose(const Version *version, const Site *site) {
  const Nest *cheap = site->paths.cheap.nest;
  return cheap &&
         trip_cycles(version, version->inner == site) * SAFETY > root_of(cheap)->core_cycles;
}

static const Version *first_to_resume(const Site *variant) {
  return variant->alternative_count && root_of(variant->alternatives[0]->tree)->resumes
             ? variant->alternatives[0]
             : NULL;
}

static Site *estimate_reentry(const Planner *planner, const Site *site, const CommonPath *path) {
  Reentry *reentry = ARENA_NEW(planner->arena, Reentry, 1);
  *reentry = (Reentry){path, .rival_trip_cycles = root_of(path->nest)->core_cycles};
  return estimate_variant(planner, site, peel_restart(path->nest, site->paths.trips_done),
                          (Paths){.trips_done = site->paths.trips_done, .reentry = reentry});
}

// A path without one only skips its trip, as a window does beyond a picture's edge. That is rare.
static bool has_access(const Nest *nest) {
  EACH_STATEMENT(access, nest) {
    if (access->uses && (access->opcode == EXPR_LOAD || access->opcode == EXPR_STORE)) return true;
  }
  return false;
}

// The loop's second copy must be small, and the gain must show between rare trips that are near.
static bool may_reenter(const Planner *planner, const Site *variant) {
  const Version *version = first_to_resume(variant);
  const CommonPath *path = variant->paths.reentry->path;
  return version && !strchr("sz", planner->options->level) && !path->is_short &&
         has_access(version->tree) && path->loop_instructions <= MAX_REENTERED_INSTRUCTIONS &&
         version->min_trips <= MAX_REENTRY_BREAK_EVEN &&
         version->min_trips * path->measured_share < 1;
}

// Returns NULL if it does not pay after all. `chance` is that of the path's being common.
static Version *map_reentry(const Planner *planner, Site *variant, double chance) {
  if (!may_reenter(planner, variant)) return NULL;
  Version *version = variant->alternatives[0];
  if (candidates_map(planner, version).reason || break_even_with_core(planner, version).reason ||
      !may_reenter(planner, variant))
    return NULL;
  version->worth =
      chance * variant->starts *
      fmax(0, cost_typical(variant->rival_cycles) - cost_typical(variant->best_cycles));
  ((Reentry *)variant->paths.reentry)->departure_cycles = version->chosen->fixed_cycles;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
  ARENA_PUSH(planner->arena, variant->versions, variant->version_count, version);
  return version;
}

// The site's own versions take over where the rare path proves common, at whatever trip that is.
static void lead_with_reentry(const Planner *planner, Site *site) {
  Site *variant = estimate_reentry(planner, site, &site->paths.cheap);
  Version *version = map_reentry(planner, variant, 1);
  if (!version) return;
  Site *whole =
      estimate_variant(planner, site, peel_restart(site->nest, site->paths.trips_done), (Paths){0});
  if (!choose_variant(planner, whole)) return;
  const Loop *all = root_of(site->nest), *common = root_of(site->paths.cheap.nest);
  double inner_cycles =
      site->rival_cycles[TYPICAL_SCENARIO] / all->likely_trips[TYPICAL_SCENARIO] - all->core_cycles;
  Reentry *reentry = (Reentry *)variant->paths.reentry;
  reentry->rival_trip_cycles = trip_cycles(whole->versions[whole->version_count - 1], false);
  reentry->departure_cycles +=
      inner_cycles + fmax(0, all->core_cycles - common->core_cycles) / CORE_SIDE_PATH_SHARE;
  // One is of little use without the other.
  version->worth = fmax(version->worth, whole->versions[0]->worth);
  site->version_count = 0;
  adopt(planner, site, whole, 1);
  put_ahead(planner, site, version);
}

// Returns whether it adds any.
static bool add_unobstructed(const Planner *planner, Site *site) {
  const CommonPath *path = &site->paths.unobstructed;
  Site *variant = estimate_reentry(planner, site, path);
  if (!variant->alternative_count) return false;
  if (first_to_resume(variant)) {
    Version *version = can_lose(variant->alternatives[0], site)
                           ? NULL
                           : map_reentry(planner, variant, LIKELY_RARE_OBSTACLE);
    if (version) put_ahead(planner, site, version);
    return version;
  }
  // Tests that the loop does not change rule the obstacles out, so no trip leaves.
  variant = estimate_variant(planner, site, path->nest, (Paths){.lacks_paths = true});
  if (!choose_variant(planner, variant)) return false;
  add_modes(planner, variant);
  adopt(planner, site, variant, 1);
  mark_absorbed(site, variant, site);
  return true;
}

static void add_common_path(const Planner *planner, Site *site) {
  if (site->version_count) {
    // A triangle's guards allow it only one empty row, so its inner loop is not rare.
    const Version *last = site->versions[site->version_count - 1];
    if (!version_inner_loop(last)->ragged.stride && can_lose(last, site))
      lead_with_reentry(planner, site);
    return;
  }
  if ((site->paths.unobstructed.nest && add_unobstructed(planner, site)) || !site->paths.cheap.nest)
    return;
  Version *version =
      map_reentry(planner, estimate_reentry(planner, site, &site->paths.cheap), LIKELY_RARE_COSTLY);
  if (version) put_ahead(planner, site, version);
}

static void release(Site *site) {
  site->taken_by = NULL;
  for (unsigned i = 0; i < site->child_count; i++) release(site->children[i]);
}

// Only a loop that starts by itself can leave for the core, so a nest that could lose is parted.
static void part_risky_nest(const Planner *planner, Site *site) {
  const Version *version = site->version_count ? site->versions[site->version_count - 1] : NULL;
  Site *inner = version ? version->inner : NULL;
  if (version && version->compound) version = compound_version_kernel_of(version, inner);
  if (!version || inner == site || site->is_forced || !inner->alternative_count ||
      !can_lose(version, inner) ||
      !may_reenter(planner, estimate_reentry(planner, inner, &inner->paths.cheap)))
    return;
  site->version_count = 0;
  site->refusal = (Refusal){"its inner loop has a long branch that may be rare"};
  site->paths.has_more_modes = false;
  release(site);
  for (unsigned i = 0; i < site->child_count; i++)
    if (!site->children[i]->version_count) choose_versions(planner, site->children[i]);
}

void paths_add_versions(const Planner *planner, Site *site) {
  if (!site->taken_by && site->kind == SITE_LOOP) {
    part_risky_nest(planner, site);
    add_common_path(planner, site);
    if (site->nest && !(site->version_count && site->versions[0]->site->paths.reentry)) {
      bool starts_each_row = !site->version_count;
      add_modes(planner, site);
      add_guesses(planner, site, site->nest->floats ? !site->version_count : starts_each_row);
      add_windows(planner, site);
      add_convolutions(planner, site);
    }
  }
  for (unsigned i = 0; i < site->child_count; i++) paths_add_versions(planner, site->children[i]);
}
