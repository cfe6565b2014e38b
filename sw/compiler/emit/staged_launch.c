#include "compiler/emit/staged_launch.h"
#include "arch/address_map.h"
#include "arch/staging.h"
#include "compiler/emit/assembly.h"
#include "compiler/emit/strip_loop.h"
#include "compiler/tuning/tuning.h"

enum { RARE_WEIGHT = 1, USUAL_WEIGHT = 2000 };

// It leads to `next` for now.
static LLVMBasicBlockRef add_block(const Expander *expander, LLVMBasicBlockRef next) {
  const Program *program = expander->program;
  LLVMBuilderRef builder = expand_builder(expander); // for its place in the source
  LLVMBasicBlockRef block =
      LLVMInsertBasicBlockInContext(LLVMGetModuleContext(program->module), next, "");
  LLVMPositionBuilderAtEnd(builder, block);
  LLVMBuildBr(builder, next);
  return block;
}

// Leaves the expander's block for a new one if the condition holds, and otherwise for `plain`.
static LLVMValueRef go_on_if(Expander *expander, LLVMValueRef condition, LLVMBasicBlockRef plain) {
  LLVMBasicBlockRef next = add_block(expander, plain);
  LLVMValueRef jump = LLVMGetBasicBlockTerminator(expander->block);
  LLVMValueRef branch = LLVMBuildCondBr(expand_builder(expander), condition, next, plain);
  LLVMInstructionEraseFromParent(jump);
  expander->block = next;
  return branch;
}

static Term leads_outside(const Version *version) {
  _Static_assert((MAP_OUTSIDE_BASE & ~MAP_SRAM_BASE & MAP_PERIPHERAL_BASE) != 0,
                 "one bit tells the two memories apart");
  const Strips *strips = version->strips;
  Term bits = term_constant(version->tree->terms, 0);
  for (unsigned i = 0; i < strips->pointer_count; i++)
    if (version->tested_pointers >> i & 1)
      bits = term_apply(EXPR_OR, bits, strips->pointers[i].pointer);
  return term_with(EXPR_AND, bits, MAP_PERIPHERAL_BASE);
}

// The calls would burden a short loop. With a cache, a stream must be twice its size, since it may
// hold part of a shorter one; data that rest need only exceed it.
static Term size_of(const Machine *machine, const Version *version) {
  const Strips *strips = version->strips;
  if (!machine->cache_bytes) return strips->accessed_bytes;
  Term streamed = term_constant(version->tree->terms, 0), resting = streamed;
  for (unsigned i = 0; i < strips->pointer_count; i++) {
    const StripPointer *pointer = &strips->pointers[i];
    if (!(version->tested_pointers >> i & 1)) continue;
    if (term_is(pointer->stride, 0))
      resting = term_add(resting, term_sub(pointer->loads.end, pointer->loads.start));
    else
      streamed = strips->stepped_bytes;
  }
  return term_add(streamed, term_scale(resting, 2));
}

// One comparison of the trips, if the size is a multiple of them; otherwise NULL.
static Term has_many_trips(const Strips *strips, Term size, uint32_t least_bytes) {
  if (!strips->trips->part_count || !size->part_count) return NULL;
  uint32_t trip_bytes = (uint32_t)((int64_t)(int32_t)size->parts->coefficient /
                                   (int32_t)strips->trips->parts->coefficient);
  if (!trip_bytes || term_scale(strips->trips, trip_bytes) != size) return NULL;
  return term_with(EXPR_GEU, strips->trips, least_bytes / trip_bytes);
}

// The usual path makes only the first, so that is the cheaper.
typedef struct {
  Term first, second;
} Tests;

static Tests tests_for(const Machine *machine, const Version *version) {
  const SourceLoop *loop = version->site->handle;
  Term size = size_of(machine, version), is_outside = leads_outside(version);
  uint32_t least = machine->cache_bytes ? 2 * machine->cache_bytes : MIN_STAGED_INNER_BYTES;
  Term is_long = has_many_trips(version->strips, size, least);
  if (is_long &&
      (machine->cache_bytes || expand_depth(loop, is_long) < expand_depth(loop, is_outside)))
    return (Tests){is_long, is_outside};
  return (Tests){is_outside,
                 term_with(EXPR_GEU, size, machine->cache_bytes ? least : STAGING_MIN_BYTES)};
}

// Returns the block in which the loop is done.
static LLVMBasicBlockRef run_in_strips(const Emitter *emitter, Expander side, const Start *start,
                                       Term test, LLVMBasicBlockRef plain, LLVMValueRef *results) {
  Program *program = emitter->program;
  const Strips *strips = start->version->strips;
  StripInputs inputs = strip_loop_inputs(start->version);
  LLVMValueRef *values = ARENA_NEW(program->arena, LLVMValueRef, inputs.count + 1);
  // The launch's own expander would put what is invariant ahead of the loops, on the usual path.
  Expander expander = expand_alone(program, side.block);
  for (unsigned i = 0; i < inputs.count; i++)
    expand_bind(&expander, inputs.atoms[i], values[i] = expand_term(&side, inputs.atoms[i]));
  values[inputs.count] = start->image;
  go_on_if(&expander, expand_condition(&expander, test), plain);

  LLVMValueRef function =
      strip_loop_define(emitter, start, inputs, values, LLVMGetBasicBlockParent(plain));
  for (unsigned i = 0; i <= inputs.count; i++)
    if (!LLVMIsAConstant(values[i]))
      LLVMBuildStore(expand_builder(&expander), values[i], strip_loop_value(program, i));
  expand_builder(&expander);
  LLVMValueRef has_run =
      assembly_call(program, "lui t1, %hi($1)\naddi t1, t1, %lo($1)\ncall t0, " STAGING_CALL_NAME,
                    "={x6},i,~{x5},~{memory}", 1, &function, 1);
  go_on_if(&expander, LLVMBuildIsNotNull(program->builder, has_run, ""), plain);

  for (unsigned i = 0; i < strips->result_count; i++)
    results[i] = LLVMBuildLoad2(expand_builder(&expander), program->word,
                                strip_loop_value(program, inputs.count + 1 + i), "");
  expand_builder(&expander);
  if (start->handover->releases) instructions_release(program);
  return expander.block;
}

LLVMValueRef *staged_launch_run(const Emitter *emitter, Expander *expander, const Start *start) {
  const Program *program = emitter->program;
  unsigned count = start->version->strips->result_count;
  Tests tests = tests_for(emitter->planner->machine, start->version);
  LLVMValueRef may_stage = expand_condition(expander, tests.first);
  Expander side = expand_fork(expander, expander->block);
  LLVMBasicBlockRef plain = expander->block = edit_split_end(expander->block);
  edit_branch_weights(go_on_if(&side, may_stage, plain), RARE_WEIGHT, USUAL_WEIGHT);
  LLVMValueRef *staged = ARENA_NEW(program->arena, LLVMValueRef, count);
  LLVMBasicBlockRef from[] = {run_in_strips(emitter, side, start, tests.second, plain, staged),
                              plain};

  Expander unstaged = expand_fork(expander, plain);
  LLVMValueRef *results = handover_run(&unstaged, start);
  expander->block = edit_split_end(plain);
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(from[0]), 0, expander->block);
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef phi = LLVMBuildPhi(expand_builder(expander), program->word, "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){staged[i], results[i]}, from, 2);
    results[i] = phi;
  }
  expand_builder(expander);
  return results;
}
