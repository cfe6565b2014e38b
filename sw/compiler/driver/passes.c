#include "compiler/driver/passes.h"
#include "compiler/driver/hot_blocks.h"
#include "compiler/driver/loop_remarks.h"
#include "compiler/driver/ordering.h"
#include "compiler/driver/pure_calls.h"
#include "compiler/driver/sites.h"
#include "compiler/emit/emit.h"
#include "compiler/emit/far_images.h"
#include "compiler/emit/overlap.h"
#include "compiler/emit/scratch_tables.h"
#include "compiler/emit/staging_choice.h"
#include "compiler/emit/twins.h"
#include "compiler/llvm/marks.h"
#include "compiler/llvm/places.h"
#include "compiler/plan/choose.h"
#include "compiler/plan/paths.h"
#include "compiler/plan/rationing.h"
#include "compiler/plan/room.h"
#include "compiler/prepare/prepare.h"
#include "compiler/tuning/tuning.h"
#include <string.h>

static uint64_t variable_bytes(LLVMModuleRef module) {
  uint64_t bytes = 0;
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
       global = LLVMGetNextGlobal(global)) {
    const char *section = LLVMGetSection(global);
    if (!LLVMIsDeclaration(global) && !(section && strstr(section, ".outside")))
      bytes += LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(global));
  }
  return bytes;
}

static Occupancy occupancy_of(const Program *program, const OffloadOptions *options) {
  double instructions = 0;
  EACH_FUNCTION(function, program->module) {
    EACH_BLOCK(block, function) { EACH_INSTRUCTION(instruction, block) instructions++; }
  }
  return (Occupancy){variable_bytes(program->module),
                     (uint64_t)(instructions * CODE_BYTES_PER_INSTRUCTION),
                     far_images_are_possible(program, options)};
}

static void keep_inner_loops_rolled(const Site *site) {
  LLVMBasicBlockRef header = ((const SourceLoop *)site->handle)->header;
  Analysis *analysis = analysis_open(LLVMGetBasicBlockParent(header));
  LlvmLoop *nest = analysis_loop_at(analysis, header);
  for (unsigned i = 0; i < analysis_loop_count(analysis); i++) {
    LlvmLoop *loop = analysis_loop(analysis, i);
    if (loop != nest && loop_contains(nest, loop_header(loop)))
      loop_add_option(loop, "llvm.loop.unroll.disable");
  }
  analysis_close(analysis);
}

static bool any_merges_counters(const Images *images) {
  for (unsigned i = 0; i < images->count; i++)
    if (scratch_tables_need_merging(images->items[i]->versions[0]->tree)) return true;
  return false;
}

// The passes over the IR itself are in plan/derive.c and plan/candidates.c.
static void plan_sites(const Planner *planner, const Sites *sites, Occupancy occupancy,
                       Images *images, Ticker *ticker) {
  for (unsigned i = 0; i < sites->count; i++) {
    ticker_show(ticker, "Costing loops", i + 1, sites->count);
    choose_estimate(planner, sites->roots[i]);
  }
  if (!occupancy.allows_far_images)
    rationing_apply(sites->roots, sites->count, room_for_images(planner, occupancy));
  for (unsigned i = 0; i < sites->count; i++) {
    ticker_show(ticker, "Mapping loops", i + 1, sites->count);
    choose_versions(planner, sites->roots[i]);
    paths_add_versions(planner, sites->roots[i]);
    images_collect(planner, images, sites->roots[i]);
  }
}

static FloatBars float_bars_of(const Compilation *compilation) {
  const OffloadOptions *options = compilation->options;
  FloatBars bars = {0};
  if (compilation->environment.reads_flags)
    bars.arithmetic = "it uses floating point, and the program can read the exception flags";
  if (!options->machine.floats)
    bars.arithmetic = "it uses floating point, which no cell of this array has";
  if (!options->machine.float_dividers)
    bars.division = "it divides floats or takes a square root, and no cell of this array can";
  return bars;
}

const char *passes_run(Arena *arena, LLVMModuleRef module, LLVMTargetMachineRef target,
                       Compilation *compilation) {
  const OffloadOptions *options = compilation->options;
  Program program = program_begin(arena, module, target, options->level);
  program.has_zfinx = options->machine.zfinx;
  program.has_saturation = machine_cells_that_do(&options->machine, OP_MULQ);
  program.float_bars = float_bars_of(compilation);
  Planner planner = {arena, options, &options->machine, compilation->memo, compilation->listing};
  Remarks remarks = {&program, &planner, .loops = compilation->loops};

  program_run_passes(&program, "globaldce");
  if (options->machine.cache_bytes) ordering_open(&program);
  places_name_functions(module);
  loop_remarks_note_written(&remarks);
  spill_note_host(compilation->spill, &program);
  marks_open(&program);
  prepare_program(&program);
  profile_apply(compilation->profile, &program);
  marks_put_on_blocks(&program);
  if (!program.errors) spill_plan(compilation->spill, &program, options);
  if (!options->no_offload && options->level != '0') pure_calls_copy(&program);
  HotBlocks blocks = hot_blocks_make(&program, options);

  // LLVM's functions do not change from here until they are emitted.
  Sites sites = {0}, merging = {0};
  Images images = {0};
  if (!program.errors) sites_lift(&program, options, &sites, &merging);
  hot_blocks_mark(&blocks, &sites);
  Occupancy occupancy = occupancy_of(&program, options);
  plan_sites(&planner, &sites, occupancy, &images, compilation->ticker);
  if (any_merges_counters(&images)) plan_sites(&planner, &merging, occupancy, &images, NULL);
  Reserves reserves = room_share(&planner, &images, occupancy);
  hot_blocks_share_contexts(&blocks, &planner, &images);
  ticker_show(compilation->ticker, "Polishing the mappings", 0, 0);
  images_polish(&planner, &images);
  program_fail(&program, images_exchange(&planner, &images));
  if (compilation->advises) {
    ticker_show(compilation->ticker, "Trying advice", 0, 0);
    remarks.advice = advice_find(&program, &planner, &sites);
  }
  ticker_show(compilation->ticker, "Generating code", 0, 0);

  staging_choose(&program, &planner, &images, occupancy, &reserves);
  compilation->stages = reserves.stages;
  Emitter emitter = {&program, &planner,
                     .scratch = scratch_tables_reserve(&program, reserves.scratch_bytes),
                     .spare_code_bytes = reserves.spare_code_bytes};
  far_images_reserve_cache(&emitter, &images, reserves.cache_bytes);
  for (unsigned i = 0; i < reserves.rolled_count; i++) keep_inner_loops_rolled(reserves.rolled[i]);
  twins_emit_sites(&emitter, sites.roots, sites.count);
  for (unsigned i = 0; i < merging.count; i++) emit_site(&emitter, merging.roots[i]);
  for (unsigned i = 0; i < sites.count; i++) loop_remarks_add(&remarks, &emitter, sites.roots[i]);
  for (unsigned i = 0; i < merging.count; i++)
    loop_remarks_add(&remarks, &emitter, merging.roots[i]);
  if (!program.errors) loop_remarks_complete(&remarks);
  hot_blocks_settle(&blocks);
  pure_calls_restore(&program);
  program_verify(&program);

  if (!program.errors) prepare_core_code(&program);
  if (!program.errors && !options->single_phase && !options->retreat.overlap) {
    EACH_FUNCTION(function, module) overlap_waits(&emitter, function);
  }
  if (!program.errors && options->machine.cache_bytes) ordering_close(&program);
  marks_close(&program);
  compilation->launch_count = emitter.launch_count;
  emit_close(&emitter);
  images_close(&images);
  program_end(&program);
  return program.errors;
}
