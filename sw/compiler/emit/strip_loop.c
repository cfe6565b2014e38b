#include "compiler/emit/strip_loop.h"
#include "arch/staging.h"
#include "compiler/plan/code_size.h"
#include "compiler/plan/compound_version.h"
#include "compiler/transform/tables.h"
#include "compiler/tuning/tuning.h"
#include <stddef.h>
#include <string.h>

typedef struct {
  Program *program;
  const Emitter *emitter;
  const Start *start;
  const Strips *strips;
  StripInputs inputs;
  const LLVMValueRef *values;
  LLVMValueRef function;
} Builder;

static void add_atoms(const Version *version, StripInputs *inputs, Term term) {
  const Strips *strips = version->strips;
  bool is_atom = term->kind == TERM_SYMBOL || term->kind == TERM_LOAD;
  for (unsigned i = 0; i < strips->pointer_count; i++)
    is_atom |= term == strips->pointers[i].pointer;
  for (unsigned i = 0; i < inputs->count; i++)
    if (term == inputs->atoms[i]) return;
  if (is_atom) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    if (term != strips->told_trips)
      ARENA_PUSH(version->tree->arena, inputs->atoms, inputs->count, term);
    return;
  }
  for (unsigned i = 0; i < term->in_count; i++) add_atoms(version, inputs, term->in[i]);
  for (unsigned i = 0; term->kind == TERM_SUM && i < term->part_count; i++)
    add_atoms(version, inputs, term->parts[i].factor);
}

typedef struct {
  Arena *arena;
  Term *items;
  unsigned count;
} Terms;

static void add_terms(Terms *terms, const Term *added, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    if (added[i]) ARENA_PUSH(terms->arena, terms->items, terms->count, added[i]);
}

StripInputs strip_loop_inputs(const Version *version) {
  const Strips *strips = version->strips;
  const Selection *selection = &version->chosen->selection;
  Terms terms = {.arena = version->tree->arena};
  add_terms(&terms,
            (Term[]){strips->is_possible, strips->trips, strips->accessed_bytes,
                     handover_strip_trips(version)},
            4);
  for (const StripPointer *use = strips->pointers; use < strips->pointers + strips->pointer_count;
       use++)
    add_terms(&terms,
              (Term[]){use->pointer, use->stride, use->loads.start, use->loads.end,
                       use->stores.start, use->stores.end},
              6);
  for (unsigned i = 0; strips->carries && i < strips->result_count; i++)
    add_terms(&terms, &strips->carries[i].first, 1);
  add_terms(&terms, selection->live_ins, selection->live_in_count);
  add_terms(&terms, selection->spilled, selection->spilled_count);
  StripInputs inputs = {0};
  for (unsigned i = 0; i < terms.count; i++) add_atoms(version, &inputs, terms.items[i]);
  inputs.code_bytes = code_size_of_terms(terms.arena, terms.items, terms.count,
                                         STAGING_INSTRUCTIONS + terms.count + 3 * inputs.count);
  return inputs;
}

bool strip_loop_fits(const Version *version, StripInputs inputs) {
  return inputs.count + 1 + version->strips->result_count <= STAGING_VALUES;
}

static LLVMValueRef staging_of(const Program *program) {
  LLVMValueRef variable = LLVMGetNamedGlobal(program->module, STAGING_NAME);
  if (variable) return variable;
  // Of unknown length, since LLVM takes a declared size for the object's.
  variable = LLVMAddGlobal(program->module, LLVMArrayType2(program->word, 0), STAGING_NAME);
  LLVMSetAlignment(variable, sizeof(uint32_t));
  return variable;
}

static LLVMValueRef field(const Program *program, size_t offset) {
  LLVMValueRef index = program_word(program, (uint32_t)(offset / sizeof(uint32_t)));
  return LLVMConstGEP2(program->word, staging_of(program), &index, 1);
}

LLVMValueRef strip_loop_value(const Program *program, unsigned index) {
  return field(program, offsetof(Staging, values) + index * sizeof(uint32_t));
}

static LLVMValueRef pointer_field(const Program *program, unsigned index, size_t offset) {
  return field(program, offsetof(Staging, pointers) + index * sizeof(StagedPointer) + offset);
}

static LLVMValueRef result_slot(const Builder *builder, unsigned index) {
  return strip_loop_value(builder->program, builder->inputs.count + 1 + index);
}

static LLVMValueRef load(const Expander *expander, LLVMValueRef address) {
  return LLVMBuildLoad2(expand_builder(expander), expander->program->word, address, "");
}

// NULL stands for 0.
static void store(Expander *expander, Term term, LLVMValueRef address) {
  LLVMValueRef value = term ? expand_term(expander, term) : program_word(expander->program, 0);
  LLVMBuildStore(expand_builder(expander), value, address);
}

static LLVMValueRef input(const Builder *builder, const Expander *expander, unsigned index) {
  LLVMValueRef value = builder->values[index];
  return LLVMIsAConstant(value) ? value : load(expander, strip_loop_value(builder->program, index));
}

// Inputs are loaded again after each call, so that the function has no registers to save.
static Expander with_inputs(const Builder *builder, LLVMBasicBlockRef block) {
  Expander expander = expand_alone(builder->program, block);
  for (unsigned i = 0; i < builder->inputs.count; i++)
    expand_bind(&expander, builder->inputs.atoms[i], input(builder, &expander, i));
  return expander;
}

static LLVMValueRef runtime_function(const Program *program, const char *name, unsigned arguments) {
  LLVMValueRef function = LLVMGetNamedFunction(program->module, name);
  if (function) return function;
  LLVMTypeRef *words = ARENA_NEW(program->arena, LLVMTypeRef, arguments);
  for (unsigned i = 0; i < arguments; i++) words[i] = program->word;
  return LLVMAddFunction(program->module, name,
                         LLVMFunctionType(program->word, words, arguments, false));
}

// An i1: whether it has returned anything but 0.
static LLVMValueRef call(const Expander *expander, const char *name, LLVMValueRef *arguments,
                         unsigned count) {
  LLVMValueRef function = runtime_function(expander->program, name, count);
  LLVMBuilderRef builder = expand_builder(expander);
  return LLVMBuildIsNotNull(
      builder,
      LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count, ""),
      "");
}

static LLVMBasicBlockRef add_block(const Builder *builder, uint32_t returned) {
  const Program *program = builder->program;
  LLVMBasicBlockRef block =
      LLVMAppendBasicBlockInContext(LLVMGetModuleContext(program->module), builder->function, "");
  LLVMPositionBuilderAtEnd(program->builder, block);
  LLVMSetCurrentDebugLocation2(program->builder, NULL);
  LLVMBuildRet(program->builder, program_word(program, returned));
  return block;
}

static void branch(const Expander *expander, LLVMValueRef condition, LLVMBasicBlockRef if_true,
                   LLVMBasicBlockRef if_false) {
  LLVMValueRef end = LLVMGetBasicBlockTerminator(expander->block);
  LLVMBuildCondBr(expand_builder(expander), condition, if_true, if_false);
  LLVMInstructionEraseFromParent(end);
}

static void describe_pointers(const Builder *builder, Expander *expander) {
  const Program *program = builder->program;
  for (unsigned i = 0; i < builder->strips->pointer_count; i++) {
    const StripPointer *use = &builder->strips->pointers[i];
    store(expander, use->loads.start,
          pointer_field(program, i, offsetof(StagedPointer, loads.start)));
    store(expander, use->loads.end, pointer_field(program, i, offsetof(StagedPointer, loads.end)));
    store(expander, use->stores.start,
          pointer_field(program, i, offsetof(StagedPointer, stores.start)));
    store(expander, use->stores.end,
          pointer_field(program, i, offsetof(StagedPointer, stores.end)));
    store(expander, use->stride, pointer_field(program, i, offsetof(StagedPointer, stride)));
  }
}

// The trips that the array makes together. Strips of such lengths also keep coalesced streams on
// whole words, and leave the last strip the remainder that the configuration may expect.
static unsigned granule_of(const Version *version) {
  const Nest *kernel = version->chosen->kernel;
  if (!version->strips->carries) return 0;
  if (version->compound)
    return version_inner_loop(version)->bundled_rows ? version->compound->bundled_rows : 1;
  return (kernel->row_loop ? kernel->jam : kernel->unroll) * (version->recipe.coalesces ? 4 : 1);
}

static LLVMValueRef open_staging(const Builder *builder, Expander *expander) {
  const Program *program = builder->program;
  const Version *version = builder->start->version;
  const Nest *kernel = version->chosen->kernel;
  LLVMValueRef scratch = builder->emitter->scratch;
  uint32_t taken = tables_bytes(version->tree),
           bytes =
               sizeof(uint32_t) * (uint32_t)LLVMGetArrayLength2(LLVMGlobalGetValueType(scratch));
  LLVMValueRef arguments[] = {
      expand_term(expander, builder->strips->trips),
      program_word(program, granule_of(version)),
      program_word(program, kernel->last_group ? kernel->jam : 1),
      program_word(program, builder->strips->pointer_count),
      expand_term(expander, builder->strips->accessed_bytes),
      LLVMConstAdd(LLVMConstPtrToInt(scratch, program->word), program_word(program, taken)),
      program_word(program, bytes - taken)};
  return call(expander, STAGING_OPEN_NAME, arguments, sizeof arguments / sizeof *arguments);
}

static const StripCarry *carry_of(const Builder *builder, unsigned result) {
  static const StripCarry alone = {CARRY_LAST, NULL, EXPR_PHI};
  return builder->strips->carries ? &builder->strips->carries[result] : &alone;
}

// Binds all before any term is expanded that might remember an old value.
static Expander for_strip(const Builder *builder, LLVMBasicBlockRef block) {
  const Program *program = builder->program;
  const Strips *strips = builder->strips;
  Expander expander = with_inputs(builder, block);
  for (unsigned i = 0; i < strips->pointer_count; i++) {
    LLVMValueRef pointer = expand_term(&expander, strips->pointers[i].pointer),
                 shift = load(&expander, pointer_field(program, i, offsetof(StagedPointer, shift)));
    expand_bind(&expander, strips->pointers[i].pointer,
                LLVMBuildAdd(program->builder, pointer, shift, ""));
  }
  if (strips->told_trips)
    expand_bind(&expander, strips->told_trips,
                load(&expander, field(program, offsetof(Staging, trips))));
  for (unsigned i = 0; i < strips->result_count; i++)
    if (carry_of(builder, i)->kind == CARRY_HANDED_ON)
      expand_bind(&expander, carry_of(builder, i)->first, load(&expander, result_slot(builder, i)));
  return expander;
}

static void combine_results(const Builder *builder, LLVMBasicBlockRef block,
                            const LLVMValueRef *results) {
  TermPool *pool = term_pool_create(builder->program->arena);
  Expander inputs = with_inputs(builder, block);
  for (unsigned i = 0; i < builder->strips->result_count; i++) {
    const StripCarry *carry = carry_of(builder, i);
    Term first = term_symbol(pool, (Symbol){.range = RANGE_ANY}),
         so_far = term_symbol(pool, (Symbol){.range = RANGE_ANY}),
         of_strip = term_symbol(pool, (Symbol){.range = RANGE_ANY});
    if (carry->first) expand_bind(&inputs, first, expand_term(&inputs, carry->first));
    expand_bind(&inputs, so_far, load(&inputs, result_slot(builder, i)));
    expand_bind(&inputs, of_strip, results[i]);
    store(&inputs, strip_carries_combine(carry, first, so_far, of_strip), result_slot(builder, i));
  }
}

static LLVMValueRef declare(const Program *program, const Version *version, LLVMValueRef caller) {
  static const char *const inherited[] = {"target-features", "target-cpu", "tune-cpu"};
  static const char *const own[] = {"noinline", "nounwind", "optsize"};
  const LLVMAttributeIndex whole = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;
  LLVMValueRef function = LLVMAddFunction(
      program->module, arena_printf(program->arena, "%s.staged", version->image->name),
      LLVMFunctionType(program->word, NULL, 0, false));
  LLVMSetLinkage(function, LLVMInternalLinkage);
  for (size_t i = 0; i < sizeof own / sizeof *own; i++) {
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(caller, whole, inherited[i], (unsigned)strlen(inherited[i]));
    if (attribute) LLVMAddAttributeAtIndex(function, whole, attribute);
    LLVMAddAttributeAtIndex(function, whole,
                            LLVMCreateEnumAttribute(LLVMGetModuleContext(program->module),
                                                    llvm_attribute_kind(own[i]), 0));
  }
  return function;
}

LLVMValueRef strip_loop_define(const Emitter *emitter, const Start *start, StripInputs inputs,
                               const LLVMValueRef *values, LLVMValueRef caller) {
  Program *program = emitter->program;
  const Strips *strips = start->version->strips;
  Builder builder = {
      program, emitter, start, strips, inputs, values, declare(program, start->version, caller)};
  LLVMBasicBlockRef entry = add_block(&builder, 0), opening = add_block(&builder, 0),
                    strip = add_block(&builder, 0), done = add_block(&builder, 1),
                    refused = add_block(&builder, 0);
  Expander expander = with_inputs(&builder, entry);
  branch(&expander, expand_condition(&expander, strips->is_possible), opening, refused);

  expander.block = opening;
  describe_pointers(&builder, &expander);
  for (unsigned i = 0; i < strips->result_count; i++)
    if (carry_of(&builder, i)->first)
      store(&expander, carry_of(&builder, i)->first, result_slot(&builder, i));
  branch(&expander, open_staging(&builder, &expander), strip, refused);

  expander = for_strip(&builder, strip);
  Handover handover = *start->handover;
  handover.releases = false;
  Start of_strip = {start->version, &handover, input(&builder, &expander, inputs.count),
                    runtime_function(program, STAGING_TRANSFER_NAME, 0)};
  combine_results(&builder, strip, handover_run(&expander, &of_strip));
  branch(&expander, call(&expander, STAGING_ADVANCE_NAME, NULL, 0), strip, done);
  return builder.function;
}
