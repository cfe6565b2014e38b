#include "compiler/emit/launch.h"
#include "arch/address_map.h"
#include "compiler/emit/back_off.h"
#include "compiler/emit/checkpoints.h"
#include "compiler/emit/far_images.h"
#include "compiler/emit/guard_causes.h"
#include "compiler/emit/scratch_tables.h"
#include "compiler/emit/staged_launch.h"
#include "compiler/transform/rows.h"
#include <string.h>

typedef struct {
  Emitter *emitter;
  Program *program;
  Expander *expander;
  const Version *version;
  const Selection *selection;
} Launcher;

bool launch_claims_in(LLVMValueRef function) {
  return strcmp(llvm_name(function), MERGE_COUNTERS_NAME) != 0;
}

static LLVMValueRef symbol_of(Emitter *emitter, const Image *image) {
  LLVMValueRef symbol = pointer_map_get(&emitter->symbols, image);
  if (symbol) return symbol;
  Program *program = emitter->program;
  size_t size = image_bytes(emitter->planner, image);
  uint8_t *bytes = arena_alloc(program->arena, size);
  loop_image_encode(emitter->planner->machine, &image->versions[0]->chosen->mapping.config, bytes);
  LLVMValueRef data = LLVMConstStringInContext2(LLVMGetModuleContext(program->module),
                                                (const char *)bytes, size, true);
  symbol = LLVMAddGlobal(program->module, LLVMTypeOf(data), image->name);
  LLVMSetInitializer(symbol, data);
  LLVMSetGlobalConstant(symbol, true);
  LLVMSetLinkage(symbol, LLVMInternalLinkage);
  LLVMSetAlignment(symbol, MAP_ROW_BYTES);
  LLVMSetSection(symbol, arena_printf(program->arena, "%s.%s",
                                      image->is_far ? ".outside" : ".rodata", image->name));
  pointer_map_put(program->arena, &emitter->symbols, image, symbol);
  return symbol;
}

static Launch describe(const Launcher *launcher, unsigned loop, bool claims) {
  const Nest *tree = launcher->version->tree;
  const Selection *selection = launcher->selection;
  Launch launch = {{launcher->emitter->launch_count, launcher->version->site->registers,
                    selection->live_in_count, selection->graph.live_out_count,
                    claims && !scratch_tables_need_merging(tree)},
                   loop,
                   .may_overlap = claims && !version_inner_loop(launcher->version)->resumes &&
                                  !tree->table_count && !selection->spilled_count &&
                                  !selection->spilled_results};
  for (unsigned i = 0; launch.may_overlap && i < tree->memory->class_count; i++) {
    const MemoryClass *accessed = &tree->memory->classes[i];
    bool is_written = false;
    EACH_STATEMENT(store, tree)
    is_written |= store->opcode == EXPR_STORE && store->access->memory_class == i;
    launch.may_overlap = !accessed->is_window;
    if (launch.may_overlap)
      ARENA_PUSH(tree->arena, launch.footprints, launch.footprint_count,
                 {tracker_open((LLVMValueRef)accessed->handle), is_written});
  }
  return launch;
}

// Loads must be made before the array changes the memory.
static void make_loads(Expander *expander, Term term) {
  if (term->kind == TERM_LOAD) expand_term(expander, term);
  for (unsigned i = 0; term->has_load && i < term->in_count; i++) make_loads(expander, term->in[i]);
  for (unsigned i = 0; term->has_load && term->kind == TERM_SUM && i < term->part_count; i++)
    make_loads(expander, term->parts[i].factor);
}

static LLVMValueRef *gather_results(const Launcher *launcher, LLVMValueRef *from_array) {
  const Nest *tree = launcher->version->tree;
  LLVMValueRef *values = ARENA_NEW(tree->arena, LLVMValueRef, tree->result_count);
  unsigned root = nest_outermost(tree);
  Term completed = tree->loops[root].trips;
  for (unsigned i = 0; i < tree->result_count; i++) {
    if (!rows_leave_to_core(&tree->results[i])) values[i] = *from_array++;
    if (tree->results[i].role != RESULT_TRIPS) continue;
    completed = term_counter(tree->terms, root);
    expand_bind(launcher->expander, completed, values[i]);
  }
  for (unsigned i = 0; i < tree->result_count; i++)
    if (!values[i])
      values[i] = expand_term(launcher->expander,
                              term_in_trip(tree->results[i].value->term, root, completed));
  return values;
}

// The core's version stores to such a variable, and the array's does not.
static void declare_dead_variables(const Launcher *launcher, unsigned loop) {
  const Nest *tree = launcher->version->tree;
  for (unsigned i = 0; i < tree->memory->class_count; i++) {
    const MemoryClass *variable = &tree->memory->classes[i];
    bool is_stored = false;
    EACH_STATEMENT(store, tree)
    is_stored |= store->opcode == EXPR_STORE && store->access->memory_class == i;
    if (!variable->is_private || is_stored) continue;
    expand_builder(launcher->expander);
    checkpoints_declare_dead(launcher->program, loop, (LLVMValueRef)variable->handle,
                             variable->bytes);
  }
}

LLVMValueRef *launch_version(Emitter *emitter, Guards *guards, const Version *version,
                             unsigned loop) {
  Program *program = emitter->program;
  const Nest *tree = version->tree;
  Launcher launcher = {emitter, program, &guards->expander, version,
                       .selection = &version->chosen->selection};
  LLVMValueRef image = symbol_of(emitter, version->image);
  bool claims = launch_claims_in(LLVMGetBasicBlockParent(guards->fallback));
  Launch launch = describe(&launcher, loop, claims);
  ARENA_PUSH(program->arena, emitter->launches, emitter->launch_count, launch);

  guard_causes_set(program, version, "earlier calls had ended too soon to repay the array");
  LLVMValueRef back_off = nest_has_exits(tree) && !version->is_forced && !guards->if_busy
                              ? back_off_require_none(guards)
                              : NULL;
  guards_require_counts(guards, version);
  back_off_require_apart(emitter, guards, version);
  if (tree->floats) {
    expand_builder(launcher.expander);
    guard_causes_set(program, version, "the rounding mode was not to nearest");
    guards_expect(guards, instructions_rounds_to_nearest(program));
  }
  if (guards->if_busy) guards->fallback = guards->if_busy;
  expand_builder(launcher.expander);
  guard_causes_set(program, version, "the array was taken");
  if (claims) guards_expect(guards, instructions_claim(program, loop, llvm_name(image)));
  guard_causes_set(program, version, "it had not yet repaid fetching its configuration");
  if (version->image->is_far) image = far_images_require_copy(emitter, guards, version, image);
  if (claims) declare_dead_variables(&launcher, loop);
  for (unsigned i = 0; i < tree->result_count; i++)
    if (rows_leave_to_core(&tree->results[i]))
      make_loads(launcher.expander, tree->results[i].value->term);
  scratch_tables_make(launcher.expander, tree, emitter->scratch);
  Start start = {version, &launch.handover, image, NULL};
  LLVMValueRef *from_array = version->tested_pointers
                                 ? staged_launch_run(emitter, launcher.expander, &start)
                                 : handover_run(launcher.expander, &start);
  scratch_tables_merge(launcher.expander, tree);
  if (claims && !launch.handover.releases) instructions_release(program);

  LLVMValueRef *values = gather_results(&launcher, from_array);
  if (back_off) back_off_settle(guards, version, back_off, values[tree->result_count - 1]);
  return values;
}
