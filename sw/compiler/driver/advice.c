#include "compiler/driver/advice.h"
#include "compiler/driver/remedies.h"
#include "compiler/lift/source.h"
#include "compiler/plan/choose.h"
#include "compiler/plan/compound_version.h"
#include "compiler/plan/cost.h"
#include "compiler/plan/images.h"
#include "compiler/prepare/prepare.h"
#include "compiler/tuning/tuning.h"
#include <math.h>

static const LLVMAttributeIndex WHOLE_FUNCTION = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;

typedef struct {
  const Program *program;
  const Planner *planner;
  Sites all; // inner loops too, each after its parent
  PointerMap advice;
} Adviser;

// One remedy, made for all the sites that it is proposed for.
typedef struct {
  const Remedy *remedy;
  Proposal *proposals; // by the sites' order
  double *gains;       // likewise
  bool is_control;     // the copy is only optimised again
  Program program;
  Planner planner;
  PointerMap edited, planned;
} Trial;

static void list_sites(Arena *arena, Site *const *sites, unsigned count, Sites *all) {
  for (unsigned i = 0; i < count; i++) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    ARENA_PUSH(arena, all->roots, all->count, sites[i]);
    list_sites(arena, sites[i]->children, sites[i]->child_count, all);
  }
}

static LLVMValueRef function_of(const Site *site) {
  return LLVMGetBasicBlockParent(((const SourceLoop *)site->handle)->header);
}

// Returns whether it is the first time.
static bool note(Arena *arena, PointerMap *seen, const void *key) {
  if (pointer_map_get(seen, key)) return false;
  pointer_map_put(arena, seen, key, seen);
  return true;
}

// Maps the values of the original to those of the copy.
static void pair_values(Arena *arena, LLVMValueRef function, LLVMValueRef copy,
                        PointerMap *copies) {
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    pointer_map_put(arena, copies, LLVMGetParam(function, i), LLVMGetParam(copy, i));
  LLVMBasicBlockRef twin_block = LLVMGetFirstBasicBlock(copy);
  EACH_BLOCK(block, function) {
    LLVMValueRef twin = LLVMGetFirstInstruction(twin_block);
    EACH_INSTRUCTION(instruction, block) {
      pointer_map_put(arena, copies, instruction, twin);
      twin = LLVMGetNextInstruction(twin);
    }
    twin_block = LLVMGetNextBasicBlock(twin_block);
  }
}

static void add_attribute(LLVMValueRef function, const char *name) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  LLVMAddAttributeAtIndex(function, WHOLE_FUNCTION,
                          LLVMCreateEnumAttribute(context, llvm_attribute_kind(name), 0));
}

// The passes leave the other functions alone, and inline nothing but what the remedy asks for.
static void edit_copy(const Adviser *adviser, Trial *trial) {
  Arena *arena = trial->program.arena;
  PointerMap copies = {0}, changed = {0};
  for (unsigned i = 0; i < adviser->all.count; i++)
    if (trial->proposals[i].text) note(arena, &changed, function_of(adviser->all.roots[i]));
  LLVMValueRef copy = LLVMGetFirstFunction(trial->program.module);
  EACH_FUNCTION(function, adviser->program->module) {
    pointer_map_put(arena, &copies, function, copy);
    bool is_changed = pointer_map_get(&changed, function);
    if (is_changed) pair_values(arena, function, copy, &copies);
    if (is_changed) LLVMSetLinkage(copy, LLVMExternalLinkage);
    if (!LLVMIsDeclaration(copy)) add_attribute(copy, is_changed ? "noinline" : "optnone");
    copy = LLVMGetNextFunction(copy);
  }
  for (const Proposal *proposal = trial->proposals;
       proposal < trial->proposals + adviser->all.count; proposal++)
    for (unsigned i = 0; !trial->is_control && proposal->text && i < proposal->target_count; i++)
      if (note(arena, &trial->edited, proposal->targets[i]))
        trial->remedy->edit(pointer_map_get(&copies, proposal->targets[i]));
  prepare_program(&trial->program);
}

static bool are_at_one_place(const Site *one, const Site *other) {
  SrcLoc left = one->place.loc, right = other->place.loc;
  return left.file == right.file && left.line == right.line && left.column == right.column;
}

// Inlining may have left several loops of a function at one place. NULL if the optimiser removed
// it.
static Site *twin_of(const Adviser *adviser, unsigned index, const Sites *twins) {
  const Site *site = adviser->all.roots[index];
  unsigned earlier = 0;
  for (unsigned i = index; i && function_of(adviser->all.roots[i - 1]) == function_of(site); i--)
    earlier += are_at_one_place(adviser->all.roots[i - 1], site);
  for (unsigned i = 0; i < twins->count; i++)
    if (are_at_one_place(twins->roots[i], site) && !earlier--) return twins->roots[i];
  return NULL;
}

static const Version *version_of(const Site *site, bool with_tables) {
  for (unsigned i = 0; i < site->version_count; i++)
    if ((site->versions[i]->tree->table_count > 0) == with_tables) return site->versions[i];
  return NULL;
}

static double typical_cycles(const Version *version) {
  double cycles[SCENARIOS];
  for (int i = 0; i < SCENARIOS; i++) cycles[i] = cost_in_scenario(version, i);
  return cost_typical(cycles);
}

// Copies take time to make, so they are judged on the longest runs.
static double gain_of_tables(const Site *twin) {
  const Version *plain = version_of(twin, false), *copied = version_of(twin, true);
  if (!plain || !copied) return 0;
  const int longest = SCENARIOS - 1;
  return cost_best_of_both(plain, cost_likely_trips(copied, longest),
                           cost_likely_rows(copied, longest)) /
         cost_in_scenario(copied, longest);
}

// A loop that the core runs is compared with its twin on the core, since it may have no estimate.
// What an inner loop gains is then left to that loop's remark.
static double cycles_before(const Site *site, const Site *twin) {
  const Version *version = version_of(site, false);
  return version ? typical_cycles(version) : cost_typical(twin->rival_cycles);
}

// Mapping is slow, so it only confirms what the estimate promises. 0 for no gain.
static double gain_of(Trial *trial, const Site *site, Site *twin) {
  Arena *arena = trial->program.arena;
  Site *root = twin;
  while (root->parent) root = root->parent;
  if (note(arena, &trial->planned, root)) choose_estimate(&trial->planner, root);
  if (!twin->alternative_count) return 0;
  double before = cycles_before(site, twin), estimated = before / cost_typical(twin->best_cycles);
  if (trial->remedy->edit && estimated < MIN_ADVISED_GAIN) return 0;
  if (note(arena, &trial->planned, root->handle)) choose_versions(&trial->planner, root);
  if (trial->remedy->assume) return gain_of_tables(twin);
  const Version *version = version_of(twin, false);
  return version ? before / typical_cycles(version) : twin->taken_by ? estimated : 0;
}

// `text` ends where the gain is to follow.
static void advise(Adviser *adviser, const Site *site, const char *text, double gain) {
  Arena *arena = adviser->program->arena;
  if (gain < MIN_ADVISED_GAIN) return;
  Advice *advice = ARENA_NEW(arena, Advice, 1);
  advice->gain = gain < 3 ? round(10 * gain) / 10 : round(gain);
  advice->text = arena_printf(arena, "%s about %g times as fast", text, advice->gain);
  pointer_map_put(arena, &adviser->advice, site->handle, advice);
}

static Sites lift_twins(Trial *trial, LLVMValueRef original) {
  LLVMValueRef function = LLVMGetNamedFunction(trial->program.module, llvm_name(original));
  Sites roots = {0}, all = {0};
  if (function) sites_lift_function(&trial->program, trial->planner.options, function, &roots);
  list_sites(trial->program.arena, roots.roots, roots.count, &all);
  for (unsigned i = 0; trial->remedy->assume && i < all.count; i++)
    if (all.roots[i]->nest) trial->remedy->assume(all.roots[i]->nest);
  return all;
}

static void judge_trial(const Adviser *adviser, Trial *trial) {
  LLVMValueRef function = NULL;
  Sites twins = {0};
  for (unsigned i = 0; i < adviser->all.count; i++) {
    const Site *site = adviser->all.roots[i];
    if (!trial->proposals[i].text) continue;
    if (function != function_of(site)) twins = lift_twins(trial, function = function_of(site));
    Site *twin = twin_of(adviser, i, &twins);
    if (twin) trial->gains[i] = gain_of(trial, site, twin);
  }
}

static bool needs_advice(const Adviser *adviser, const Site *site) {
  return site->kind == SITE_LOOP && site->place.loc.line &&
         !src_loc_is_in_runtime(site->place.loc) && (!site->taken_by || site->version_count) &&
         !pointer_map_get(&adviser->advice, site->handle);
}

// Returns each site's gain, or 0.
static const double *run_trial(const Adviser *adviser, Trial trial) {
  const Program *program = adviser->program;
  trial.gains = ARENA_NEW(program->arena, double, adviser->all.count);
  bool is_proposed = false;
  for (unsigned i = 0; i < adviser->all.count; i++) is_proposed |= trial.proposals[i].text != NULL;
  if (!is_proposed) return trial.gains;

  OffloadOptions options = *adviser->planner->options;
  options.print_after = NULL;
  options.quick_mapping |= !trial.remedy->assume; // only a good mapping shows what copies save
  trial.planner = *adviser->planner;
  trial.planner.options = &options;
  LLVMModuleRef module = trial.remedy->edit ? LLVMCloneModule(program->module) : program->module;
  trial.program = program_begin(program->arena, module, program->target, program->level);
  trial.program.float_bars = program->float_bars;
  trial.program.has_saturation = program->has_saturation;
  if (trial.remedy->edit) edit_copy(adviser, &trial);
  if (!trial.program.errors) judge_trial(adviser, &trial);
  program_end(&trial.program);
  if (trial.remedy->edit) LLVMDisposeModule(module);
  return trial.gains;
}

// Being optimised twice may help a loop by itself, so a gain counts only beyond that of a control.
static void try_remedy(Adviser *adviser, const Remedy *remedy) {
  Arena *arena = adviser->program->arena;
  Site *const *sites = adviser->all.roots;
  Proposal *proposals = ARENA_NEW(arena, Proposal, adviser->all.count);
  for (unsigned i = 0; i < adviser->all.count; i++)
    if (needs_advice(adviser, sites[i])) proposals[i] = remedy->propose(arena, sites[i]);
  const double *gains = run_trial(adviser, (Trial){remedy, .proposals = proposals});
  for (unsigned i = 0; i < adviser->all.count; i++)
    if (gains[i] < MIN_ADVISED_GAIN) proposals[i].text = NULL;
  const double *controls =
      remedy->edit ? run_trial(adviser, (Trial){remedy, proposals, .is_control = true}) : NULL;

  for (unsigned i = 0; i < adviser->all.count; i++) {
    const char *outcome = remedy->assume            ? "long runs would be"
                          : sites[i]->version_count ? "the loop would be"
                                                    : "the array would then run it";
    if (proposals[i].text)
      advise(adviser, sites[i], arena_printf(arena, "%s; %s", proposals[i].text, outcome),
             gains[i] / (controls ? fmax(1, controls[i]) : 1));
  }
}

// Its version has been mapped already. The marker does not help if the program did not fit.
static void advise_insisting(Adviser *adviser, const Site *site) {
  const Retreat *retreat = &adviser->planner->options->retreat;
  const Version *version = version_of(site, false);
  if (!version || retreat->all_loops || retreat->code_bytes || retreat->sram_bytes) return;
  for (unsigned i = 0; i < site->version_count; i++)
    if (version_is_kept(site->versions[i])) return;
  double core[SCENARIOS];
  for (int i = 0; i < SCENARIOS; i++)
    core[i] = version->compound ? version->compound->core_cycles[i]
                                : cost_on_core(version, cost_likely_trips(version, i),
                                               cost_likely_rows(version, i));
  advise(adviser, site, "if it is hot, mark it TREFOIL_OFFLOAD; the array would then run it",
         cost_typical(core) / typical_cycles(version));
}

PointerMap advice_find(const Program *program, const Planner *planner, const Sites *sites) {
  Adviser adviser = {program, .planner = planner};
  list_sites(program->arena, sites->roots, sites->count, &adviser.all);
  for (unsigned i = 0; i < adviser.all.count; i++)
    if (needs_advice(&adviser, adviser.all.roots[i]))
      advise_insisting(&adviser, adviser.all.roots[i]);
  for (unsigned i = 0; i < REMEDIES; i++) try_remedy(&adviser, remedy_at(i));
  return adviser.advice;
}
