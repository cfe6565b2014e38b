#include "compiler/emit/handover.h"
#include "compiler/plan/compound_version.h"

typedef struct {
  Expander *expander;
  const Start *start;
  LLVMValueRef block; // for the values that no register is left for
} Starter;

static LLVMValueRef input(const Starter *starter, Term term) {
  const Strips *strips = starter->start->version->strips;
  if (strips && strips->told_trips && !starter->start->meanwhile)
    term = term_replace(term, strips->told_trips, strips->trips);
  return expand_term(starter->expander, term);
}

static LLVMValueRef block_word(const Starter *starter, unsigned index) {
  const Program *program = starter->expander->program;
  LLVMValueRef offset = program_word(program, index);
  return LLVMBuildGEP2(expand_builder(starter->expander), program->word, starter->block, &offset, 1,
                       "");
}

static void fill_block(Starter *starter, const Selection *selection) {
  const Program *program = starter->expander->program;
  unsigned words = selection->spilled_count + selection->spilled_results;
  if (!words) return;
  LLVMBasicBlockRef entry =
      LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(starter->expander->block));
  LLVMPositionBuilderBefore(program->builder, LLVMGetFirstInstruction(entry));
  starter->block = LLVMBuildAlloca(program->builder, LLVMArrayType2(program->word, words), "");
  for (unsigned i = 0; i < selection->spilled_count; i++) {
    LLVMValueRef value = input(starter, selection->spilled[i]);
    LLVMBuildStore(program->builder, value, block_word(starter, i));
  }
}

Term handover_strip_trips(const Version *version) {
  if (version->compound) return glue_told_repeats(version->compound->outline);
  return loop_told_trips(version_inner_loop(version));
}

LLVMValueRef *handover_run(Expander *expander, const Start *start) {
  const Version *version = start->version;
  const Selection *selection = &version->chosen->selection;
  Program *program = expander->program;
  Starter starter = {expander, start, NULL};
  fill_block(&starter, selection);
  LLVMValueRef inputs[2 + MAX_HANDOVER_REGISTERS] = {start->image};
  for (unsigned i = 0; i < selection->live_in_count; i++)
    inputs[2 + i] =
        selection->live_ins[i] ? input(&starter, selection->live_ins[i]) : starter.block;
  inputs[1] = input(&starter, start->meanwhile ? handover_strip_trips(version)
                                               : version_inner_loop(version)->trips);
  LLVMValueRef *results =
      ARENA_NEW(program->arena, LLVMValueRef, version->chosen->kernel->result_count);
  if (start->meanwhile)
    instructions_run_beside(program, start->handover, inputs, results, start->meanwhile);
  else
    instructions_run(program, start->handover, inputs, results);
  for (unsigned i = 0; i < selection->spilled_results; i++)
    results[start->handover->result_count + i] = LLVMBuildLoad2(
        program->builder, program->word, block_word(&starter, selection->spilled_count + i), "");
  return results;
}
