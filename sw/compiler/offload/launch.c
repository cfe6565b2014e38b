#include "compiler/offload/launch.h"
#include "compiler/offload/gates.h"
#include "compiler/offload/instructions.h"
#include "compiler/offload/scratch_tables.h"

enum { PATIENCE = 31 }; // starts that are left to the core after one that ended too soon

typedef struct {
  Plan *plan;
  Program *program;
  Gates gates;
  LLVMValueRef block; // for the values that no register is left for
  LLVMValueRef *results;
  LLVMValueRef skips; // counts down the starts still to be left to the core
} Launcher;

static LLVMValueRef block_word(const Launcher *launcher, unsigned index) {
  LLVMValueRef offset = program_word(launcher->program, index);
  return LLVMBuildGEP2(gates_builder(&launcher->gates), launcher->program->word, launcher->block,
                       &offset, 1, "");
}

static void fill_block(Launcher *launcher) {
  const Selection *selection = &launcher->plan->chosen->selection;
  Program *program = launcher->program;
  unsigned words = selection->spilled_count + selection->spilled_results;
  if (!words) return;
  LLVMBasicBlockRef entry =
      LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(launcher->gates.current));
  LLVMPositionBuilderBefore(program->builder, LLVMGetFirstInstruction(entry));
  launcher->block = LLVMBuildAlloca(program->builder, LLVMArrayType2(program->word, words), "");
  for (unsigned i = 0; i < selection->spilled_count; i++) {
    LLVMValueRef value = gates_value(&launcher->gates, selection->spilled[i]);
    LLVMBuildStore(program->builder, value, block_word(launcher, i));
  }
}

static LLVMValueRef start_and_wait(Launcher *launcher, LLVMValueRef image) {
  const Plan *plan = launcher->plan;
  const Selection *selection = &plan->chosen->selection;
  Program *program = launcher->program;
  fill_block(launcher);
  LLVMValueRef live_ins[SELECTION_REGISTERS];
  for (unsigned i = 0; i < selection->live_in_count; i++)
    live_ins[i] = selection->live_ins[i] ? gates_value(&launcher->gates, selection->live_ins[i])
                                         : launcher->block;
  instructions_start(program, image, gates_value(&launcher->gates, plan->trips), live_ins,
                     selection->live_in_count);

  unsigned in_registers = selection->graph.live_out_count;
  launcher->results = ARENA_NEW(program->arena, LLVMValueRef, plan->body->result_count);
  LLVMValueRef wait = instructions_wait(program, launcher->results, in_registers);
  for (unsigned i = 0; i < selection->spilled_results; i++)
    launcher->results[in_registers + i] = LLVMBuildLoad2(
        program->builder, program->word, block_word(launcher, selection->spilled_count + i), "");
  return wait;
}

static LLVMValueRef word_of(const Launcher *launcher, OutputWord word) {
  if (word.result >= 0) return launcher->results[word.result];
  const Plan *plan = launcher->plan;
  Analysis *analysis = plan->analysis;
  Term trips = plan->region.has_exits
                   ? term_of_word(analysis, launcher->results[plan->lowered.trips_result], 0)
                   : plan->trips;
  Term value = term_add(analysis, word.linear.base, term_mul(analysis, word.linear.step, trips));
  if (plan->region.rows)
    value = term_add(
        analysis, value,
        term_mul(analysis, word.linear.row_step, term_offset(analysis, plan->region.rows, -1)));
  return gates_value(&launcher->gates, value);
}

static LLVMValueRef value_of(const Launcher *launcher, const Output *output) {
  LLVMTypeRef type = LLVMTypeOf(output->phi);
  LLVMValueRef low = word_of(launcher, output->words[0]);
  LLVMValueRef high = ir_bits(output->phi) > 32 ? word_of(launcher, output->words[1]) : NULL;
  LLVMBuilderRef builder = gates_builder(&launcher->gates);
  if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
    return LLVMBuildIntToPtr(builder, low, type, "");
  low = LLVMBuildIntCast2(builder, low, type, false, "");
  if (!high) return low;
  high = LLVMBuildShl(builder, LLVMBuildZExt(builder, high, type, ""),
                      LLVMConstInt(type, 32, false), "");
  return LLVMBuildOr(builder, high, low, "");
}

// A loop that ends on its data may end at once. If it did, its next starts are left to the core.
static void require_patience(Launcher *launcher) {
  Program *program = launcher->program;
  LLVMValueRef zero = program_word(program, 0);
  launcher->skips = LLVMAddGlobal(program->module, program->word, "loop_skips");
  LLVMSetInitializer(launcher->skips, zero);
  LLVMSetLinkage(launcher->skips, LLVMPrivateLinkage);
  LLVMBuilderRef builder = gates_builder(&launcher->gates);
  LLVMValueRef left = LLVMBuildLoad2(builder, program->word, launcher->skips, "");
  LLVMBuildStore(builder, LLVMBuildSub(builder, left, program_word(program, 1), ""),
                 launcher->skips);
  gates_require(&launcher->gates, LLVMBuildICmp(builder, LLVMIntSLE, left, zero, ""));
}

static void judge_start(const Launcher *launcher) {
  const Plan *plan = launcher->plan;
  Program *program = launcher->program;
  LLVMBuilderRef builder = gates_builder(&launcher->gates);
  LLVMValueRef was_short =
      LLVMBuildICmp(builder, LLVMIntULT, launcher->results[plan->lowered.trips_result],
                    program_word(program, plan->fewest_trips), "");
  LLVMBuildStore(builder,
                 LLVMBuildSelect(builder, was_short, program_word(program, PATIENCE),
                                 program_word(program, 0), ""),
                 launcher->skips);
}

static void resume_with(const Launcher *launcher, LLVMValueRef *values) {
  const Lowered *lowered = &launcher->plan->lowered;
  const Gates *gates = &launcher->gates;
  LLVMBuilderRef builder = launcher->program->builder;
  for (unsigned i = 0; i < lowered->output_count; i++) {
    LLVMValueRef phi = lowered->outputs[i].phi, first = ir_incoming(phi, gates->fallback);
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(gates->fallback));
    LLVMValueRef merged = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
    LLVMBasicBlockRef from = gates->current;
    LLVMAddIncoming(merged, &values[i], &from, 1);
    for (unsigned g = 0; g < gates->count; g++)
      LLVMAddIncoming(merged, &first, &gates->gates[g].block, 1);
    ir_set_incoming(phi, gates->fallback, merged);
  }
}

static void leave_with(const Launcher *launcher, LLVMValueRef *values) {
  const Plan *plan = launcher->plan;
  LLVMBasicBlockRef from = launcher->gates.current;
  unsigned next = 0;
  EACH_PHI(phi, plan->region.exit) {
    bool is_output = next < plan->lowered.output_count && plan->lowered.outputs[next].phi == phi;
    LLVMValueRef value = is_output ? values[next++] : LLVMGetPoison(LLVMTypeOf(phi));
    LLVMAddIncoming(phi, &value, &from, 1);
  }
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(from), 0, plan->region.exit);
}

static Launch describe(const Launcher *launcher, LLVMValueRef wait) {
  const Plan *plan = launcher->plan;
  if (plan->region.resumes || plan->tables.count || launcher->block) return (Launch){0};
  Launch launch = {wait, plan->region.exit, launcher->results,
                   .result_count = plan->body->result_count};
  for (unsigned i = 0; i < plan->body->effect_count; i++) {
    const Access *access = plan->body->effects[i]->access;
    if (access->is_window) return (Launch){0};
    ARENA_PUSH(launcher->program->arena, launch.accesses, launch.access_count, access->instruction);
  }
  return launch;
}

Launch launch_plan(Plan *plan, LLVMValueRef image, bool *has_fallback) {
  Launcher launcher = {plan, plan->program, .gates = gates_open(plan)};
  Gates *gates = &launcher.gates;
  if (plan->region.has_exits && !plan->is_forced) require_patience(&launcher);
  gates_require_profit(gates);
  gates_require_safety(gates);
  scratch_tables_make(gates);
  *has_fallback = gates->count;
  // The loop stays reachable for now, so that its accesses can still be compared with others.
  if (!gates->count)
    gates_require(gates, LLVMConstAllOnes(
                             LLVMInt1TypeInContext(LLVMGetModuleContext(plan->program->module))));

  LLVMValueRef wait = start_and_wait(&launcher, image);
  scratch_tables_release(gates);
  if (launcher.skips) judge_start(&launcher);
  LLVMValueRef *values = ARENA_NEW(plan->program->arena, LLVMValueRef, plan->lowered.output_count);
  for (unsigned i = 0; i < plan->lowered.output_count; i++)
    values[i] = value_of(&launcher, &plan->lowered.outputs[i]);
  gates_close(gates);
  if (plan->region.resumes)
    resume_with(&launcher, values);
  else
    leave_with(&launcher, values);
  return describe(&launcher, wait);
}
