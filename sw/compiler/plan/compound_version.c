#include "compiler/plan/compound_version.h"
#include "compiler/plan/candidates.h"
#include "compiler/plan/compound_guards.h"
#include "compiler/plan/cost.h"
#include "compiler/plan/derive.h"
#include "compiler/tuning/tuning.h"
#include <math.h>
#include <time.h>

static const char UNTESTABLE[] =
    "the core cannot test beforehand that its inner loops are safe in every trip";

static double iterations_of(const Version *kernel, const Candidate *candidate, int scenario) {
  return ceil(cost_likely_rows(kernel, scenario) / candidate->kernel->jam) *
         ceil(cost_likely_trips(kernel, scenario) / candidate->kernel->unroll);
}

static double cycles_of(const Version *kernel, const Candidate *candidate, int scenario) {
  return (double)candidate->mapping.length - candidate->mapping.ii +
         iterations_of(kernel, candidate, scenario) * candidate->iteration_cycles;
}

// Glue cannot divide, except by shifting, and has no block of memory for inputs.
static bool suits_glue(const Variation *variation, const Candidate *candidate) {
  const Nest *flat = candidate->kernel;
  return !candidate->selection.spilled_count && !candidate->selection.spilled_results &&
         (__builtin_popcount(flat->jam) == 1 ||
          variation_is_fixed(variation, flat->loops[flat->row_loop].trips));
}

// Returns its price, or infinity.
static double choose_candidate(const Variation *variation, Version *kernel, unsigned max_live_ins) {
  double best = INFINITY;
  for (Candidate *next = kernel->candidates; next < kernel->candidates + kernel->candidate_count;
       next++) {
    double cycles[SCENARIOS];
    for (int i = 0; i < SCENARIOS; i++) cycles[i] = cycles_of(kernel, next, i);
    double price = cost_typical(cycles) * cost_of_size(next);
    if (price >= best || next->selection.live_in_count > max_live_ins ||
        !suits_glue(variation, next))
      continue;
    best = price;
    kernel->chosen = next;
  }
  return best;
}

static double likely_repeats(const Outline *outline, unsigned levels, int scenario) {
  double repeats = 1;
  for (unsigned level = 0; level < levels; level++)
    repeats *= outline->variation.tree->loops[outline->control[level]].likely_trips[scenario];
  return repeats;
}

// Of a trip of the chain, on the array and on the core.
static void cost_trip(const CompoundPlan *plan, int scenario, double *array, double *core) {
  const Outline *outline = plan->outline;
  const Compound *compound = &plan->glued.compound;
  *array = *core = 0;
  for (unsigned n = 0; n < compound->part_count; n++)
    *array += graph_is_glue(&compound->parts[n].graph) ? plan->parts[n].length : 0;
  for (unsigned n = 0; n < outline->inner_count; n++) {
    const Version *kernel = plan->kernels[n];
    *array += cycles_of(kernel, kernel->chosen, scenario);
    *core += cost_on_core(kernel, cost_likely_trips(kernel, scenario),
                          cost_likely_rows(kernel, scenario));
  }
  for (unsigned level = 0; level < outline->control_count; level++)
    *core += outline->variation.tree->loops[outline->control[level]].core_cycles *
             likely_repeats(outline, level + 1, scenario) /
             likely_repeats(outline, outline->control_count, scenario);
}

static Refusal settle(Version *version) {
  CompoundPlan *plan = version->compound;
  Candidate *chosen = version->chosen;
  Nest *whole = (Nest *)version->tree;
  Loop *loop = &whole->loops[nest_outermost(whole)];
  // The guard on the gain must know what the others cost.
  for (int round = 0; round < 2; round++) {
    if (!compound_guards_add(version, whole, (Dependences *)whole->dependences))
      return (Refusal){UNTESTABLE};
    version->guard_cost = cost_of_guards(whole);
    chosen->fixed_cycles = tally_cycles(cost_of_launch(version, chosen)) +
                           chosen->mapping.init_steps + chosen->mapping.final_steps;
  }
  double array[SCENARIOS], core[SCENARIOS];
  for (int i = 0; i < SCENARIOS; i++) {
    cost_trip(plan, i, &array[i], &core[i]);
    loop->likely_trips[i] = likely_repeats(plan->outline, plan->outline->control_count, i);
    plan->array_cycles[i] = chosen->fixed_cycles + loop->likely_trips[i] * array[i];
    plan->core_cycles[i] = loop->likely_trips[i] * core[i];
  }
  chosen->iteration_cycles = cost_typical(array);
  loop->core_cycles = cost_typical(core);
  chosen->price = cost_typical(plan->array_cycles) * cost_of_size(chosen);
  return (Refusal){0};
}

static Nest *as_single_loop(const Outline *outline) {
  const Nest *tree = outline->variation.tree;
  Nest *whole = ARENA_NEW(tree->arena, Nest, 1);
  *whole = *tree;
  whole->loops = ARENA_NEW(tree->arena, Loop, tree->loop_count);
  whole->statements = NULL;
  whole->statement_count = 0;
  EACH_STATEMENT(access, tree) {
    if (expr_has(access, IS_ACCESS))
      ARENA_PUSH(tree->arena, whole->statements, whole->statement_count, access);
  }
  // Only the kernels have dependences. Here all accesses have the number 0.
  Dependences *none = ARENA_NEW(tree->arena, Dependences, 1);
  *none = (Dependences){.access_count = 1, .pairs = ARENA_NEW(tree->arena, Dependence *, 1)};
  whole->dependences = none;
  for (unsigned loop = 0; loop <= *outline->control; loop++) whole->loops[loop] = tree->loops[loop];
  whole->loops[*outline->control].trips = glue_repeats(outline);
  whole->loops[*outline->control].max_trips = 0;
  return whole;
}

// Its graph holds the nodes of all parts, for their number and their places in the source.
static Candidate *as_one_candidate(const Planner *planner, const CompoundPlan *plan) {
  const Nest *tree = plan->outline->variation.tree;
  const Compound *compound = &plan->glued.compound;
  Nest *results = nest_create(planner->arena, tree->terms, tree->memory);
  Candidate *candidate = ARENA_NEW(planner->arena, Candidate, 1);
  *candidate = (Candidate){results, .selection = plan->glued.handover};
  Graph *all = &candidate->selection.graph;
  results->result_count = all->live_out_count;
  for (const CompoundPart *part = compound->parts; part < compound->parts + compound->part_count;
       part++)
    for (unsigned n = 0; n < part->graph.node_count; n++)
      ARENA_PUSH(planner->arena, all->nodes, all->node_count, part->graph.nodes[n]);
  candidate->mapping = cost_estimate_transfers(&candidate->selection);
  return candidate;
}

// A guard that may well fail would send the whole nest to the core, so an order without one wins.
static Version *derive_kernel(const Planner *planner, const Site *site, const Outline *outline,
                              const Nest *nest, Refusal *refusal) {
  Version *kernel = derive_outlined(planner, site, nest, false, refusal);
  if (!kernel) return NULL;
  double price = choose_candidate(&outline->variation, kernel, UINT32_MAX);
  Version *other =
      kernel->may_interchange ? derive_outlined(planner, site, nest, true, &(Refusal){0}) : NULL;
  double other_price =
      other ? choose_candidate(&outline->variation, other, UINT32_MAX) : (double)INFINITY;
  if (!isinf(other_price) && (other_price < price || kernel->tree->dependences->is_doubtful))
    kernel = other;
  else if (isinf(price))
    *refusal = (Refusal){"its loops need more inputs than there are registers"};
  if (version_has_table(planner, kernel))
    *refusal = (Refusal){"an inner loop may gain from copies of a table"};
  return refusal->reason ? NULL : kernel;
}

static Refusal glue_chosen(const Planner *planner, const Site *site, CompoundPlan *plan) {
  const Outline *outline = plan->outline;
  GluedKernel *kernels = ARENA_NEW(planner->arena, GluedKernel, outline->inner_count);
  for (unsigned n = 0; n < outline->inner_count; n++) {
    Version *kernel = plan->kernels[n];
    candidates_choose(planner->machine, kernel, kernel->chosen);
    kernels[n] = (GluedKernel){kernel->tree, kernel->chosen->kernel, &kernel->chosen->selection,
                               candidates_mapper_options(planner, kernel, kernel->chosen)};
    kernels[n].options.max_ii = kernel->chosen->mapping.ii + 1 + kernel->chosen->mapping.ii / 4;
  }
  return (Refusal){glue_kernels(planner->machine, site->registers, outline, kernels, &plan->glued)};
}

// Each kernel was chosen as if all registers were its own. Returns whether one can do with fewer.
static bool spare_registers(const CompoundPlan *plan) {
  Version *greediest = *plan->kernels;
  for (unsigned n = 1; n < plan->outline->inner_count; n++)
    if (plan->kernels[n]->chosen->selection.live_in_count >
        greediest->chosen->selection.live_in_count)
      greediest = plan->kernels[n];
  unsigned taken = greediest->chosen->selection.live_in_count;
  return taken && !isinf(choose_candidate(&plan->outline->variation, greediest, taken - 1));
}

static Refusal derive_kernels(const Planner *planner, Site *site, CompoundPlan *plan) {
  const Outline *outline = plan->outline;
  Refusal refusal;
  plan->kernels = ARENA_NEW(planner->arena, Version *, outline->inner_count);
  for (unsigned n = 0; n < outline->inner_count; n++) {
    plan->kernels[n] = derive_kernel(planner, site, outline, outline->inner[n].nest, &refusal);
    if (!plan->kernels[n]) return refusal;
  }
  // Starting each row from the core is a fair second best, except for the long pipelines of floats.
  do refusal = glue_chosen(planner, site, plan);
  while (refusal.reason && site->nest->floats && spare_registers(plan));
  return refusal;
}

static void estimate_parts(const Planner *planner, CompoundPlan *plan) {
  const Compound *compound = &plan->glued.compound;
  plan->parts = ARENA_NEW(planner->arena, Mapping, compound->part_count);
  for (unsigned n = 0, kernel = 0; n < compound->part_count; n++) {
    const Graph *graph = &compound->parts[n].graph;
    if (graph_is_glue(graph))
      plan->parts[n].length =
          mapper_bounds(planner->machine, graph).critical_path + GLUE_ROUTING_STEPS;
    else
      plan->parts[n] = plan->kernels[kernel++]->chosen->mapping;
  }
}

static Version *busiest_kernel(const CompoundPlan *plan) {
  Version *busiest = *plan->kernels;
  for (unsigned n = 1; n < plan->outline->inner_count; n++)
    if (cycles_of(plan->kernels[n], plan->kernels[n]->chosen, SCENARIOS - 1) >
        cycles_of(busiest, busiest->chosen, SCENARIOS - 1))
      busiest = plan->kernels[n];
  return busiest;
}

// The kernel of a blocked tree has as many of the loops inside as it can take.
static uint64_t control_of(const Nest *tree, CompoundShape shape) {
  if (shape.order != ORDER_BLOCKED) return shape.control;
  unsigned rows = tree->loops[nest_innermost(tree)].parent;
  if (tree->loops[nest_innermost(tree)].begin->in[LOOP_ENTERED]) shape.control |= 1ULL << rows;
  for (unsigned loop = tree->loops[rows].parent; loop; loop = tree->loops[loop].parent)
    shape.control |= 1ULL << loop;
  return shape.control;
}

Version *compound_version_derive(const Planner *planner, Site *site, CompoundShape shape,
                                 Refusal *refusal) {
  CompoundPlan *plan = ARENA_NEW(planner->arena, CompoundPlan, 1);
  const Strips *strips;
  const Nest *tree = derive_counted(planner, site, shape, &strips, refusal);
  if (!tree) return NULL;
  plan->bundled_rows = shape.order == ORDER_BUNDLED ? BUNDLED_ROWS : shape.blocked_rows;
  plan->outline = tree->loops[nest_outermost(tree)].resumes
                      ? NULL
                      : outline_loops(tree, control_of(tree, shape));
  *refusal = plan->outline ? derive_kernels(planner, site, plan)
                           : (Refusal){"the trips of its outer loops cannot be counted beforehand"};
  if (refusal->reason) return NULL;
  estimate_parts(planner, plan);
  const Version *busiest = busiest_kernel(plan);
  Version *version = ARENA_NEW(planner->arena, Version, 1);
  *version = (Version){site,
                       busiest->inner,
                       {.kept_loop = nest_innermost(busiest->tree)},
                       .compound = plan,
                       .strips = strips,
                       .is_forced = site->is_forced,
                       .tree = as_single_loop(plan->outline),
                       .candidate_count = 1,
                       .min_trips = 1,
                       .min_total = 1};
  version->is_reordered = shape.order == ORDER_SAMPLES_INNERMOST || plan->bundled_rows;
  version->has_few_rows = shape.order == ORDER_SAMPLES_INNERMOST &&
                          tree->loops[tree->loops[nest_innermost(tree)].parent].trips->part_count;
  version->chosen = version->candidates = as_one_candidate(planner, plan);
  *refusal = settle(version);
  return refusal->reason ? NULL : version;
}

// The share by which the busiest kernel has missed its bound.
static double routing_loss(const Version *version) {
  const Mapping *mapping = &busiest_kernel(version->compound)->chosen->mapping;
  return version->chosen->is_mapped ? (double)mapping->ii / mapping->bounds.mii - 1 : 0;
}

bool compound_version_wins(const Version *version) {
  double cycles = cost_typical(version->compound->array_cycles);
  return (version->has_few_rows || cycles * (1 + BOUND_REACHED_ALONE * routing_loss(version)) <
                                       cost_typical(version->site->rival_cycles)) &&
         SAFETY * cycles < cost_typical(version->compound->core_cycles);
}

static Refusal adopt(const Planner *planner, Version *version, Mapping *parts, Mapping whole) {
  CompoundPlan *plan = version->compound;
  const Compound *compound = &plan->glued.compound;
  plan->parts = parts;
  version->chosen->mapping = whole;
  version->chosen->is_mapped = true;
  for (unsigned n = 0, next = 0; n < compound->part_count; n++) {
    if (graph_is_glue(&compound->parts[n].graph)) continue;
    Version *kernel = plan->kernels[next++];
    kernel->chosen->mapping = plan->parts[n];
    kernel->map_seconds = version->map_seconds;
    cost_settle(planner, kernel, kernel->chosen);
  }
  return settle(version);
}

Refusal compound_version_map(const Planner *planner, Version *version) {
  clock_t start = clock();
  const Compound *compound = &version->compound->glued.compound;
  Mapping whole, *parts = ARENA_NEW(planner->arena, Mapping, compound->part_count);
  const char *failure = compound_map(planner->arena, planner->machine, compound, parts, &whole);
  version->map_seconds += (double)(clock() - start) / CLOCKS_PER_SEC;
  return failure ? (Refusal){failure} : adopt(planner, version, parts, whole);
}

void compound_version_polish(const Planner *planner, Version *version) {
  CompoundPlan *plan = version->compound;
  bool is_off_bound = false;
  for (unsigned n = 0; n < plan->glued.compound.part_count; n++) {
    CompoundPart *part = &plan->glued.compound.parts[n];
    part->options.polishes =
        !graph_is_glue(&part->graph) && plan->parts[n].ii > plan->parts[n].bounds.mii;
    is_off_bound |= part->options.polishes;
  }
  Mapping *parts = plan->parts, whole = version->chosen->mapping;
  double price = version->chosen->price;
  if (is_off_bound &&
      (compound_version_map(planner, version).reason || version->chosen->price > price))
    adopt(planner, version, parts, whole);
}

const Version *compound_version_kernel_of(const Version *version, const Site *site) {
  const CompoundPlan *plan = version->compound;
  for (unsigned n = 0; plan && n < plan->outline->inner_count; n++)
    if (plan->kernels[n]->site == site || plan->kernels[n]->inner == site) return plan->kernels[n];
  return NULL;
}

bool compound_version_controls(const Version *version, const Site *site) {
  const Outline *outline = version->compound ? version->compound->outline : NULL;
  for (unsigned level = 0; outline && level < outline->control_count; level++)
    if (outline->variation.tree->loops[outline->control[level]].handle == site) return true;
  return false;
}
