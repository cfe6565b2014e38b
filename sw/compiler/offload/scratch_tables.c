#include "compiler/offload/scratch_tables.h"
#include "arch/address_map.h"

bool scratch_tables_available(const Program *program) {
  return LLVMGetNamedFunction(program->module, "__trefoil_replicate") &&
         LLVMGetNamedFunction(program->module, "__trefoil_merge_counters");
}

static LLVMValueRef call(const Gates *gates, const char *name, LLVMValueRef *arguments) {
  LLVMValueRef function = LLVMGetNamedFunction(gates->plan->program->module, name);
  return LLVMBuildCall2(gates_builder(gates), LLVMGlobalGetValueType(function), function, arguments,
                        LLVMCountParams(function), "");
}

static LLVMValueRef source_of(const Gates *gates, const Table *table) {
  LLVMValueRef address = gates_value(gates, table->source);
  return LLVMBuildIntToPtr(gates_builder(gates), address, gates->plan->program->pointer, "");
}

void scratch_tables_make(Gates *gates) {
  const Tables *tables = &gates->plan->tables;
  const Program *program = gates->plan->program;
  if (!tables->count) return;
  LLVMValueRef zero = program_word(program, 0), all_made = NULL;
  for (unsigned i = 0; i < tables->count; i++) {
    const Table *table = &tables->items[i];
    LLVMValueRef arguments[] = {source_of(gates, table), program_word(program, table->count),
                                program_word(program, table->element_bytes),
                                program_word(program, table->copies)};
    LLVMValueRef window = table->is_counters
                              ? call(gates, "__trefoil_private_counters", arguments + 1)
                              : call(gates, "__trefoil_replicate", arguments);
    LLVMBuilderRef builder = gates_builder(gates);
    LLVMInstructionRemoveFromParent(table->window);
    LLVMInsertIntoBuilder(builder, table->window);
    LLVMSetOperand(table->window, 0, window);
    LLVMValueRef made = LLVMBuildICmp(builder, LLVMIntNE, window, zero, "");
    all_made = all_made ? LLVMBuildAnd(builder, all_made, made, "") : made;
  }
  for (unsigned i = tables->count; tables->count > 1 && i--;) {
    LLVMValueRef unwanted =
        LLVMBuildSelect(gates_builder(gates), all_made, zero, tables->items[i].window, "");
    call(gates, "__trefoil_release", &unwanted);
  }
  gates_require(gates, all_made);
}

void scratch_tables_release(Gates *gates) {
  const Tables *tables = &gates->plan->tables;
  for (unsigned i = tables->count; i--;) {
    const Table *table = &tables->items[i];
    LLVMValueRef arguments[] = {table->window, source_of(gates, table),
                                program_word(gates->plan->program, table->count)};
    if (table->is_counters) call(gates, "__trefoil_merge_counters", arguments);
    call(gates, "__trefoil_release", arguments);
  }
}
