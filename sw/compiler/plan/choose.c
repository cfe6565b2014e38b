#include "compiler/plan/choose.h"
#include "arch/address_map.h"
#include "compiler/pack/pack.h"
#include "compiler/plan/break_even.h"
#include "compiler/plan/candidates.h"
#include "compiler/plan/compound_shapes.h"
#include "compiler/plan/cost.h"
#include "compiler/plan/derive.h"
#include "compiler/plan/idioms.h"
#include "compiler/plan/measured.h"
#include "compiler/plan/paths.h"
#include "compiler/plan/stages.h"
#include "compiler/transform/records.h"
#include "compiler/transform/short_loop.h"
#include "compiler/transform/watch.h"
#include "compiler/tuning/tuning.h"
#include <math.h>

static const Refusal PARTS_ARE_FASTER = {"starting its inner loop for each row is faster"};

static double typical_cycles(const Version *version) {
  double cycles[SCENARIOS];
  for (int i = 0; i < SCENARIOS; i++) cycles[i] = cost_in_scenario(version, i);
  return cost_typical(cycles);
}

static void estimate_rival(Site *site) {
  const Loop *loop = &site->nest->loops[nest_outermost(site->nest)];
  for (int i = 0; i < SCENARIOS; i++) {
    double trip = loop->core_cycles;
    for (const Loop *inner = loop + 1; inner < site->nest->loops + site->nest->loop_count; inner++)
      if (&site->nest->loops[inner->parent] == loop)
        trip += (1 - inner->skipped_share) * ((const Site *)inner->handle)->best_cycles[i];
    site->best_cycles[i] = site->rival_cycles[i] = loop->likely_trips[i] * trip;
  }
}

static bool has_offloaded_part(const Site *site) {
  for (unsigned i = 0; i < site->child_count; i++)
    if (site->children[i]->alternative_count || has_offloaded_part(site->children[i])) return true;
  return false;
}

// Against the core alone, and against the core starting the loops inside.
static Refusal judge(const Planner *planner, Version *version) {
  const Site *site = version->site;
  if (version->compound)
    return site->is_forced || compound_version_wins(version) ? (Refusal){0} : PARTS_ARE_FASTER;
  Refusal refusal = break_even_with_core(planner, version);
  if (!refusal.reason) refusal = measured_refusal(planner, version);
  if (refusal.reason || site->is_forced || version->has_few_rows || !has_offloaded_part(site))
    return refusal;
  const Loop *loop = version_inner_loop(version);
  const Site *inner = version->inner;
  bool wins =
      loop->ragged.stride && loop->trips->part_count
          ? break_even_with_rows(version, inner->alternative_count ? inner->alternatives[0] : NULL)
          : version->chosen->price < cost_typical(site->rival_cycles);
  return wins ? refusal : PARTS_ARE_FASTER;
}

static bool is_better(const Version *one, const Version *other) {
  if (one->has_few_rows != other->has_few_rows) return one->has_few_rows;
  return one->chosen->price < other->chosen->price;
}

static void insert_alternative(const Planner *planner, Site *site, Version *version) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
  ARENA_PUSH(planner->arena, site->alternatives, site->alternative_count, version);
  Version **at = &site->alternatives[site->alternative_count - 1];
  for (; at > site->alternatives && is_better(version, at[-1]); at--) *at = at[-1];
  *at = version;
}

static void add_alternative(const Planner *planner, Site *site, Recipe recipe) {
  Refusal refusal;
  Version *version = derive_version(planner, site, recipe, &refusal);
  if (!version && recipe.watches) return;
  if (version && version->may_interchange)
    add_alternative(planner, site, (Recipe){recipe.kept_loop, .interchanges = true});
  if (version) refusal = judge(planner, version);
  // Of several reasons, that for the nest as it was written says the most.
  if (refusal.reason && (version || !site->refusal.reason || site->child_count == 1))
    site->refusal = refusal;
  if (!version || refusal.reason) return;
  insert_alternative(planner, site, version);
}

static bool holds_forced_loop(const Site *site) {
  for (unsigned i = 0; i < site->child_count; i++)
    if (site->children[i]->is_forced || holds_forced_loop(site->children[i])) return true;
  return false;
}

// Options that are about one graph and its mapping keep each kernel in a configuration of its own.
static void add_compounds(const Planner *planner, Site *site) {
  const OffloadOptions *options = planner->options;
  if (options->single_phase || options->graph_directory || options->mapping_file ||
      holds_forced_loop(site))
    return;
  CompoundShape shapes[MAX_COMPOUND_SHAPES];
  for (unsigned i = compound_shapes_of(planner->machine, site, shapes); i--;) {
    Refusal refusal;
    Version *version = compound_version_derive(planner, site, shapes[i], &refusal);
    if (version) refusal = judge(planner, version);
    if (!refusal.reason)
      insert_alternative(planner, site, version);
    else if (site->nest->loop_count > 3 && shapes[i].order != ORDER_BLOCKED)
      site->refusal = refusal;
  }
}

// A loop's own nest shows best that it is short, since its limits are invariants there.
static void correct_likely_trips(const Site *site) {
  for (unsigned number = 1; number < site->nest->loop_count; number++) {
    Loop *loop = &site->nest->loops[number];
    const Nest *own = ((const Site *)loop->handle)->nest;
    unsigned most = own ? short_loop_trips(own, nest_outermost(own)) : 0;
    for (int i = 0; most && i < SCENARIOS; i++)
      loop->likely_trips[i] = fmin(loop->likely_trips[i], most);
  }
}

static void add_alternatives(const Planner *planner, Site *site) {
  add_alternative(planner, site, (Recipe){0});
  if (watch_may_help(site->nest) || records_are_moved(site->nest))
    add_alternative(planner, site, (Recipe){.watches = true});
  for (unsigned loop = 2; loop < site->nest->loop_count; loop++)
    if (site->nest->loops[loop].parent == nest_outermost(site->nest))
      add_alternative(planner, site, (Recipe){.kept_loop = loop});
  add_compounds(planner, site);
}

void choose_estimate(const Planner *planner, Site *site) {
  for (unsigned i = 0; i < site->child_count; i++) choose_estimate(planner, site->children[i]);
  if (!site->nest) return;
  Trace trace = {planner, site, .nest = site->nest};
  if (!trace_after(&trace, PASS_LIFT, site->nest)) {
    site->refusal = trace.refusal;
    return;
  }
  correct_likely_trips(site);
  estimate_rival(site);
  idioms_replace(&trace);
  site->nest = trace.nest;
  if (trace.refusal.reason) {
    site->refusal = trace.refusal;
    return;
  }
  add_alternatives(planner, site);
  if (paths_remove_checks(planner, site)) add_alternatives(planner, site);
  for (int i = 0; i < SCENARIOS && site->alternative_count; i++)
    site->best_cycles[i] = fmin(site->rival_cycles[i], cost_in_scenario(site->alternatives[0], i));
  paths_estimate_windows(planner, site);
}

// `chance` is that of its being the version that runs.
static void accept(const Planner *planner, Version *version, double rival_cycles, double chance) {
  Site *site = version->site;
  version->worth = chance * site->starts * fmax(0, rival_cycles - typical_cycles(version));
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
  ARENA_PUSH(planner->arena, site->versions, site->version_count, version);
}

static double typical_on_core(const Version *version) {
  double cycles[SCENARIOS];
  for (int i = 0; i < SCENARIOS; i++)
    cycles[i] = cost_on_core(version, cost_likely_trips(version, i), cost_likely_rows(version, i));
  return cost_typical(cycles);
}

// A site's versions all start behind the same peeled trips.
static Version *derive_sibling(const Planner *planner, const Version *first, Recipe recipe) {
  Version *version = derive_version(planner, first->site, recipe, &(Refusal){0});
  return version && version_inner_loop(version)->peeled == version_inner_loop(first)->peeled
             ? version
             : NULL;
}

static Version *cheapest_with_tables(const Planner *planner, const Version *plain) {
  unsigned asked = planner->options->table_copies;
  const Bounds *bounds = &plain->candidates->mapping.bounds; // of a single trip
  Recipe recipe = plain->recipe;
  recipe.tables =
      (TableChoice){MAP_BANKS, bounds->kind == BOUND_RECURRENCE ? bounds->mii : 0, asked};
  Version *best = NULL;
  for (; recipe.tables.copies > 1; recipe.tables.copies /= 2) {
    if (asked && recipe.tables.copies != asked) continue;
    Version *version = derive_sibling(planner, plain, recipe);
    if (!version) break;
    if (tables_bytes(version->tree) > machine_sram_bytes(planner->machine) / SCRATCH_SHARE_OF_SRAM)
      continue;
    if (best && version->chosen->price >= best->chosen->price) break;
    best = version;
  }
  return best;
}

// Only a mapping shows the conflicts that copies would save, so `plain` must have one.
static void try_tables(const Planner *planner, const Version *plain) {
  Version *version =
      version_has_table(planner, plain) ? cheapest_with_tables(planner, plain) : NULL;
  if (!version || break_even_with_core(planner, version).reason ||
      candidates_map(planner, version).reason || break_even_with_core(planner, version).reason ||
      (!planner->options->table_copies && !break_even_with_version(version, plain)))
    return;
  double without[SCENARIOS];
  for (int i = 0; i < SCENARIOS; i++)
    without[i] =
        cost_best_of_both(plain, cost_likely_trips(version, i), cost_likely_rows(version, i));
  accept(planner, version, cost_typical(without),
         cost_likely_trips(plain, 0) / cost_likely_trips(version, 0));
}

// Lanes that are never idle cannot make up for the conflicts of look-ups that have no copies.
static void try_coalescing(const Planner *planner, const Version *plain) {
  const Mapping *mapping = &plain->chosen->mapping;
  if (pack_is_possible(planner->machine) || plain->site->version_count ||
      mapping->bounds.kind != BOUND_LANES ||
      !streams_have_index(&plain->tree->dependences->streams))
    return;
  Recipe recipe = plain->recipe;
  recipe.coalesces = true;
  Version *version = derive_sibling(planner, plain, recipe);
  if (version && break_even_with_version(version, plain) &&
      !candidates_map(planner, version).reason && break_even_with_version(version, plain))
    accept(planner, version, typical_cycles(plain), 1);
}

static void try_short_rows(const Planner *planner, const Version *plain) {
  Version *version = stages_short_version(planner, plain);
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
  if (version)
    ARENA_PUSH(planner->arena, plain->site->versions, plain->site->version_count, version);
}

// Where a guard on one object fails, a slower version may still beat the core.
static void try_fallback(const Planner *planner, const Version *first, Assumption assumption) {
  Recipe recipe = {first->recipe.kept_loop, .assumption = assumption};
  Version *version = derive_sibling(planner, first, recipe);
  if (version && !break_even_with_core(planner, version).reason &&
      !candidates_map(planner, version).reason && !break_even_with_core(planner, version).reason)
    accept(planner, version, typical_on_core(version), 1.0 / (1 + first->site->version_count));
}

static bool has_guard(const Nest *tree, GuardKind kind) {
  for (unsigned i = 0; i < tree->guard_count; i++)
    if (tree->guards[i].kind == kind) return true;
  return false;
}

static bool needs_full_group(const Version *version) {
  if (version->compound) version = compound_version_kernel_of(version, version->inner);
  Term last_group = version ? version->chosen->kernel->last_group : NULL;
  return last_group && last_group->part_count;
}

// Whether the core may well end up running the outer loop.
static bool may_give_way(const Version *version) {
  const Nest *tree = version->tree;
  return tree->dependences->is_doubtful || version->max_row || version->may_be_idle ||
         version->site->paths.is_unchecked || version->is_reordered || needs_full_group(version) ||
         (version_inner_loop(version)->ragged.stride && has_guard(tree, GUARD_COUNT));
}

// Returns the version that it takes, or NULL.
static const Version *map_alternatives(const Planner *planner, Site *site) {
  for (unsigned i = 0; i < site->alternative_count; i++) {
    Version *version = site->alternatives[i];
    site->refusal = version->compound ? compound_version_map(planner, version)
                                      : candidates_map(planner, version);
    if (site->refusal.reason) continue;
    site->refusal = judge(planner, version);
    if (site->refusal.reason && i + 1 < site->alternative_count) continue;
    try_tables(planner, version);
    if (site->refusal.reason) return NULL;
    try_coalescing(planner, version);
    try_short_rows(planner, version);
    accept(planner, version, typical_on_core(version), 1);
    return version;
  }
  return NULL;
}

static void mark_taken(Site *site, const Site *by) {
  for (unsigned i = 0; i < site->child_count; i++) {
    site->children[i]->taken_by = by;
    mark_taken(site->children[i], by);
  }
}

static void lower_starts(Site *site) {
  site->starts /= 2;
  for (unsigned i = 0; i < site->child_count; i++) lower_starts(site->children[i]);
}

void choose_versions(const Planner *planner, Site *site) {
  const Version *taken = map_alternatives(planner, site);
  if (site->version_count) mark_taken(site, site);
  if (taken && !may_give_way(taken)) return;
  if (taken && !taken->recipe.kept_loop) {
    if (taken->tree->dependences->look_back_loads) try_fallback(planner, taken, ASSUME_LOOK_BACK);
    try_fallback(planner, taken, ASSUME_NOTHING);
  }
  for (unsigned i = 0; i < site->child_count; i++) {
    if (taken && site->children[i]->fate) continue; // it is too short for a start of its own
    if (taken) lower_starts(site->children[i]);
    choose_versions(planner, site->children[i]);
  }
}
