#include "compiler/emit/instructions.h"
#include "arch/isa.h"
#include "compiler/emit/assembly.h"
#include <stdlib.h>
#include <string.h>

static const char LAUNCH_COMMENT[] = "# trefoil launch ";

LLVMValueRef instructions_claim(Program *program, unsigned loop, const char *image) {
  const char *claim =
      arena_printf(program->arena, ".insn i %d, %d, $0, x0, 0", ISA_OPCODE_LOOP, ISA_FUNCT3_CLAIM);
  const char *text = assembly_record(
      program, SECTION_CHECKS, arena_printf(program->arena, "claim %u %s", loop, image), claim);
  LLVMValueRef taken = assembly_call(program, text, "=r", 1, NULL, 0);
  return LLVMBuildICmp(program->builder, LLVMIntEQ, taken, program_word(program, 0), "");
}

LLVMValueRef instructions_rounds_to_nearest(Program *program) {
  LLVMValueRef mode = assembly_call(program, "csrr $0, frm", "=r", 1, NULL, 0);
  return LLVMBuildIsNull(program->builder, mode, "");
}

void instructions_release(Program *program) {
  assembly_call(program,
                arena_printf(program->arena, ".insn s %d, %d, x0, 0(x0)", ISA_OPCODE_LOOP,
                             ISA_FUNCT3_RELEASE),
                "~{memory}", 0, NULL, 0);
}

static const char *pinned(const Program *program, const Handover *handover, const char *direction,
                          unsigned count) {
  const char *constraints = "";
  for (unsigned i = 0; i < count; i++)
    constraints = arena_printf(program->arena, "%s%s{x%u},", constraints, direction,
                               handover->registers->numbers[i]);
  return constraints;
}

static const char *wait_text(const Program *program, const Handover *handover) {
  return arena_printf(program->arena, ".insn s %d, %d, x0, %d(x0)", ISA_OPCODE_LOOP,
                      ISA_FUNCT3_WAIT, handover->releases ? ISA_WAIT_RELEASES : 0);
}

// A fixed image's address is formed here, in output 0, so that it holds no register across other
// code.
static LLVMValueRef start(Program *program, const Handover *handover, LLVMValueRef *inputs,
                          unsigned result_count, const char *before, const char *after) {
  unsigned image = 1 + result_count;
  bool is_fixed = LLVMIsAConstant(inputs[0]);
  const char *upper = is_fixed ? arena_printf(program->arena, "lui $0, %%hi($%u)\n", image) : "";
  const char *lower = is_fixed ? arena_printf(program->arena, "%%lo($%u)", image) : "0";
  const char *text =
      arena_printf(program->arena, "%s%s.insn s %d, %d, $%u, %s($0)\n%s", before, upper,
                   ISA_OPCODE_LOOP, ISA_FUNCT3_START, image + 1, lower, after);
  const char *constraints = arena_printf(
      program->arena, "=&r,%s%s,r,%s~{memory}", pinned(program, handover, "=", result_count),
      is_fixed ? "i" : "0", pinned(program, handover, "", handover->live_in_count));
  return assembly_call(program, text, constraints, 1 + result_count, inputs,
                       2 + handover->live_in_count);
}

void instructions_run(Program *program, const Handover *handover, LLVMValueRef *inputs,
                      LLVMValueRef *results) {
  LLVMValueRef run = start(program, handover, inputs, handover->result_count,
                           arena_printf(program->arena, "%s%u\n", LAUNCH_COMMENT, handover->number),
                           wait_text(program, handover));
  for (unsigned i = 0; i < handover->result_count; i++)
    results[i] = LLVMBuildExtractValue(program->builder, run, 1 + i, "");
}

void instructions_run_beside(Program *program, const Handover *handover, LLVMValueRef *inputs,
                             LLVMValueRef *results, LLVMValueRef function) {
  unsigned count = handover->result_count;
  start(program, handover, inputs, 0, "", "");
  LLVMBuildCall2(program->builder, LLVMGlobalGetValueType(function), function, NULL, 0, "");
  const char *constraints =
      arena_printf(program->arena, "%s~{memory}", pinned(program, handover, "=", count));
  LLVMValueRef wait =
      assembly_call(program, wait_text(program, handover), constraints, count, NULL, 0);
  for (unsigned i = 0; i < count; i++)
    results[i] = count > 1 ? LLVMBuildExtractValue(program->builder, wait, i, "") : wait;
}

int instructions_launch_of(LLVMValueRef instruction) {
  const char *text = assembly_text(instruction);
  if (strncmp(text, LAUNCH_COMMENT, strlen(LAUNCH_COMMENT)) != 0) return -1;
  return (int)strtol(text + strlen(LAUNCH_COMMENT), NULL, 10);
}

void instructions_start(Program *program, const Handover *handover, LLVMValueRef *inputs) {
  start(program, handover, inputs, 0, "", assembly_record(program, SECTION_OVERLAPS, "", ""));
}

LLVMValueRef instructions_wait(Program *program, const Handover *handover, LLVMValueRef started,
                               LLVMValueRef *results) {
  unsigned count = handover->result_count;
  LLVMValueRef inputs[1 + MAX_HANDOVER_REGISTERS] = {started};
  const char *ties = "";
  for (unsigned i = 0; i < count; i++) {
    inputs[1 + i] = results[i];
    ties = arena_printf(program->arena, "%s%u,", ties, i);
  }
  const char *text =
      arena_printf(program->arena, "beqz $%u, .+8\n%s", count, wait_text(program, handover));
  const char *constraints =
      arena_printf(program->arena, "%sr,%s~{memory}", pinned(program, handover, "=", count), ties);
  LLVMValueRef wait = assembly_call(program, text, constraints, count, inputs, 1 + count);
  for (unsigned i = 0; i < count; i++)
    results[i] = count > 1 ? LLVMBuildExtractValue(program->builder, wait, i, "") : wait;
  return wait;
}
