#include "compiler/emit/reentry.h"
#include "compiler/emit/assembly.h"
#include "compiler/emit/checkpoints.h"
#include "compiler/emit/guard_causes.h"
#include "compiler/lift/rare_paths.h"
#include "compiler/llvm/edit.h"
#include "compiler/llvm/loop_copy.h"
#include "compiler/tuning/tuning.h"
#include <math.h>

enum { COPY_OF_HEADER, COPY_OF_LATCH, COPIES_OF_EXITS };

static LLVMBuilderRef at_end(const Program *program, LLVMBasicBlockRef block) {
  LLVMPositionBuilderBefore(program->builder, LLVMGetBasicBlockTerminator(block));
  return program->builder;
}

// After the block's other phis.
static LLVMValueRef add_phi(const Program *program, LLVMBasicBlockRef block, LLVMTypeRef type) {
  LLVMValueRef first = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(first)) first = LLVMGetNextInstruction(first);
  LLVMPositionBuilderBefore(program->builder, first);
  return LLVMBuildPhi(program->builder, type, "");
}

static void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from) {
  LLVMAddIncoming(phi, &value, &from, 1);
}

static LLVMBasicBlockRef add_block(const Program *program, LLVMBasicBlockRef target) {
  LLVMBasicBlockRef block =
      LLVMInsertBasicBlockInContext(LLVMGetModuleContext(program->module), target, "");
  LLVMPositionBuilderAtEnd(program->builder, block);
  LLVMSetCurrentDebugLocation2(program->builder, NULL);
  LLVMBuildBr(program->builder, target);
  return block;
}

// The launches of the loops inside have added some.
static void list_blocks(Arena *arena, SourceLoop *loop) {
  PointerMap inside = {0};
  LLVMBasicBlockRef *found = NULL;
  unsigned count = 0;
  pointer_map_put(arena, &inside, loop->header, loop);
  pointer_map_put(arena, &inside, loop->latch, loop);
  ARENA_PUSH(arena, found, count, loop->header);
  ARENA_PUSH(arena, found, count, loop->latch);
  for (unsigned i = 1; i < count; i++) {
    EACH_USE(use, LLVMBasicBlockAsValue(found[i])) {
      if (!LLVMIsAInstruction(LLVMGetUser(use))) continue;
      LLVMBasicBlockRef before = LLVMGetInstructionParent(LLVMGetUser(use));
      if (pointer_map_get(&inside, before)) continue;
      pointer_map_put(arena, &inside, before, loop);
      ARENA_PUSH(arena, found, count, before);
    }
  }
  loop->blocks = found;
  loop->block_count = count;
}

// Both ways stop at the first rare trip, so --check-loops compares them there, and never makes a
// rare path twice. A checkpoint takes the phis that are in use; the optimiser removes these uses.
static void add_checkpoint(Program *program, unsigned loop, unsigned number,
                           LLVMBasicBlockRef header, LLVMBasicBlockRef entry) {
  EACH_PHI(carried, header) {
    LLVMValueRef phi = add_phi(program, entry, LLVMTypeOf(carried));
    LLVMBuildFreeze(program->builder, phi, "");
    EACH_USE(use, LLVMBasicBlockAsValue(entry)) {
      if (LLVMIsAInstruction(LLVMGetUser(use)))
        add_incoming(phi, carried, LLVMGetInstructionParent(LLVMGetUser(use)));
    }
  }
  checkpoints_add(program, loop, number, entry);
  // At the very end of its block, its address would be that where the common path joins.
  assembly_call(program, "nop", "", 0, NULL, 0);
}

// Gives the copy's back edge a block that chooses between its header and `again`.
static LLVMBasicBlockRef part_back_edge(const Program *program, LLVMBasicBlockRef header,
                                        LLVMBasicBlockRef latch, LLVMValueRef has_left,
                                        LLVMBasicBlockRef again) {
  LLVMBasicBlockRef back = add_block(program, header);
  LLVMValueRef repeat = LLVMGetBasicBlockTerminator(latch), jump = LLVMGetFirstInstruction(back);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(repeat); i++)
    if (LLVMGetSuccessor(repeat, i) == header) LLVMSetSuccessor(repeat, i, back);
  LLVMBuildCondBr(at_end(program, back), has_left, again, header);
  LLVMInstructionEraseFromParent(jump);
  return back;
}

// Cycles, from a count of trips.
static LLVMValueRef times(const Program *program, LLVMValueRef trips, double factor) {
  uint32_t shift = (uint32_t)fmax(0, round(-log2(factor)));
  if (factor >= 2)
    return LLVMBuildMul(program->builder, trips, program_word(program, (uint32_t)factor), "");
  return LLVMBuildLShr(program->builder, trips, program_word(program, shift), "");
}

static uint32_t credit_for(const Reentering *reentering, unsigned departures) {
  return -(uint32_t)(departures * reentering->version->site->paths.reentry->departure_cycles);
}

// Contexts of execution may race for the counter, which only ever affects speed.
static LLVMValueRef add_counter(const Program *program, const Reentering *reentering) {
  LLVMValueRef counter = LLVMAddGlobal(program->module, program->word, "__trefoil_back_off");
  LLVMSetInitializer(counter,
                     program_word(program, credit_for(reentering, FIRST_DEPARTURES_ON_CREDIT)));
  LLVMSetLinkage(counter, LLVMInternalLinkage);
  return counter;
}

// Returns the loss.
static LLVMValueRef require_no_loss(Guards *guards, const Reentering *reentering) {
  const Program *program = guards->expander.program;
  guard_causes_set(program, reentering->version, "too many trips had left for the core");
  LLVMValueRef lost =
      LLVMBuildLoad2(expand_builder(&guards->expander), program->word, reentering->losses, "");
  guards_require(guards,
                 LLVMBuildICmp(program->builder, LLVMIntSLE, lost, program_word(program, 0), ""));
  return lost;
}

// Turns short loops away at the least cost. While the counter shows a loss, a small share of what
// the loop then takes is written off. Returns the block to which both tests lead.
static LLVMBasicBlockRef test_at_entry(Program *program, const Reentering *reentering,
                                       LLVMBasicBlockRef block, LLVMBasicBlockRef fallback) {
  const Version *version = reentering->version;
  const SourceLoop *loop = version->site->handle;
  Guards guards = guards_open(program, loop, block, fallback);
  Term trips = version->counted_trips;
  LLVMValueRef left = program_word(program, 0);
  if (trips && !trips->has_load) {
    LLVMValueRef count = expand_term(&guards.expander, trips);
    guard_causes_set_for_trips(program, version);
    count = LLVMBuildFreeze(program->builder, count, "");
    guards_require(&guards, LLVMBuildICmp(program->builder, LLVMIntUGE, count,
                                          program_word(program, version->min_trips), ""));
    if (loop->exit_count == 1) left = count; // otherwise it is only a limit
  }
  guards.fallback = add_block(program, fallback);
  LLVMValueRef lost = require_no_loss(&guards, reentering);
  LLVMBuilderRef builder = at_end(program, guards.fallback);
  double share = WRITTEN_OFF_SHARE * version->site->paths.reentry->rival_trip_cycles;
  lost = LLVMBuildSub(builder, lost, times(program, left, share), "");
  LLVMBuildStore(builder, LLVMBuildSub(builder, lost, program_word(program, 1), ""),
                 reentering->losses);
  return guards.expander.block;
}

typedef struct {
  LLVMBasicBlockRef untried;            // leads to `rest` from the tests at the entry,
  LLVMBasicBlockRef fallback, gives_up; // and these two from those at `again`
  LLVMBasicBlockRef entry, again, rest;
  LLVMBasicBlockRef copy, back; // the copy's header, and the end of its trip
  LLVMBasicBlockRef busy;       // leads to the copy if the array is taken
} Ways;

typedef struct {
  LLVMValueRef again, in_copy, rest;
} Carried;

// The phis that take a value round the ways. The caller adds what `back` and the array give.
static Carried carry(const Program *program, const Ways *ways, LLVMValueRef first) {
  LLVMTypeRef type = LLVMTypeOf(first);
  Carried phis = {add_phi(program, ways->again, type), add_phi(program, ways->copy, type),
                  add_phi(program, ways->rest, type)};
  LLVMValueRef leaving = add_phi(program, ways->gives_up, type);
  add_incoming(phis.again, first, ways->entry);
  add_incoming(phis.in_copy, phis.again, ways->busy);
  add_incoming(leaving, phis.again, ways->fallback);
  add_incoming(phis.rest, first, ways->untried);
  add_incoming(phis.rest, leaving, ways->gives_up);
  return phis;
}

static void carry_next(const Ways *ways, Carried phis, LLVMValueRef next) {
  add_incoming(phis.again, next, ways->back);
  add_incoming(phis.in_copy, next, ways->back);
}

// A phi's incoming block cannot be changed, so the copy's header gets new phis. Until the launch
// is made, the original's begin with the values at `again`.
static void carry_header_phis(const Program *program, Reentering *reentering, const Ways *ways) {
  const SourceLoop *loop = reentering->version->site->handle;
  LLVMValueRef old = LLVMGetFirstInstruction(ways->copy);
  unsigned count = 0;
  EACH_PHI(phi, loop->header) {
    Carried phis = carry(program, ways, llvm_incoming(phi, ways->rest));
    carry_next(ways, phis, LLVMGetIncomingValue(old, 0));
    llvm_set_incoming(phi, ways->rest, phis.again);
    ARENA_PUSH(program->arena, reentering->at_rest, count, phis.rest);
    LLVMReplaceAllUsesWith(old, phis.in_copy);
    LLVMValueRef replaced = old;
    old = LLVMGetNextInstruction(old);
    LLVMInstructionEraseFromParent(replaced);
  }
  Carried done = carry(program, ways, program_word(program, 0));
  carry_next(ways, done,
             LLVMBuildAdd(at_end(program, ways->back), done.in_copy, program_word(program, 1), ""));
  ARENA_PUSH(program->arena, reentering->at_rest, count, done.rest);
  reentering->done = done.again;
  reentering->done_in_copy = done.in_copy;
}

static const RarePaths *rare_paths_of(const Version *version) {
  return version->site->paths.reentry->path->handle;
}

static void stand_for_trips_done(const Version *version, LLVMValueRef value) {
  ((Origin *)version->site->paths.trips_done->symbol.handle)->value = value;
}

// Returns the copies that Reentering lists.
static LLVMBasicBlockRef *copy_loop(Arena *arena, SourceLoop *loop, const RarePaths *rare) {
  LLVMBasicBlockRef *copies = NULL;
  unsigned count = 0;
  ARENA_PUSH(arena, copies, count, loop->header);
  ARENA_PUSH(arena, copies, count, loop->latch);
  for (unsigned i = 0; i < loop->exit_count; i++) ARENA_PUSH(arena, copies, count, loop->exits[i]);
  for (unsigned i = 0; i < rare->entry_count; i++)
    ARENA_PUSH(arena, copies, count, rare->entries[i]);
  list_blocks(arena, loop);
  loop_copy(loop->blocks, loop->block_count, loop->latch, copies, count);
  return copies;
}

Reentering reentry_open(Program *program, const Version *version, unsigned loop) {
  SourceLoop *source = (SourceLoop *)version->site->handle;
  const RarePaths *rare = rare_paths_of(version);
  Reentering reentering = {.version = version, .loop = loop};
  reentering.losses = add_counter(program, &reentering);

  LLVMBasicBlockRef before = expand_preheader(source);
  Ways ways = {.untried = edit_split_end(before)};
  ways.rest = edit_split_end(ways.untried);
  reentering.entry = ways.entry = test_at_entry(program, &reentering, before, ways.untried);
  ways.again = edit_split_end(ways.entry);
  ways.fallback = edit_split_end(ways.again);
  ways.gives_up = edit_split_end(ways.fallback);
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(ways.gives_up), 0, ways.rest);
  // As a preheader it takes the loop's constants, but the code generator drops one that is empty.
  at_end(program, ways.rest);
  assembly_call(program, "", "", 0, NULL, 0);

  LLVMBasicBlockRef *copies = reentering.copies = copy_loop(program->arena, source, rare);
  const LLVMBasicBlockRef *entries = copies + COPIES_OF_EXITS + source->exit_count;
  ways.copy = copies[COPY_OF_HEADER];
  LLVMValueRef has_left =
      loop_copy_has_passed(ways.copy, entries, rare->entry_count, copies[COPY_OF_LATCH]);
  ways.back = part_back_edge(program, ways.copy, copies[COPY_OF_LATCH], has_left, ways.again);
  ways.busy = add_block(program, ways.copy);
  carry_header_phis(program, &reentering, &ways);
  for (unsigned i = 0; i < rare->entry_count; i++)
    add_checkpoint(program, loop, source->exit_count + i, ways.copy, entries[i]);

  stand_for_trips_done(version, reentering.done);
  reentering.guards = guards_open(program, source, ways.again, ways.fallback);
  reentering.guards.if_busy = ways.busy;
  require_no_loss(&reentering.guards, &reentering);
  return reentering;
}

// The credit is limited, so that a change of habit soon shows.
static void settle(const Reentering *reentering, LLVMValueRef completed) {
  const Program *program = reentering->guards.expander.program;
  const Reentry *terms = reentering->version->site->paths.reentry;
  const Candidate *chosen = reentering->version->chosen;
  double gain = terms->rival_trip_cycles - chosen->iteration_cycles / chosen->kernel->unroll;
  LLVMBuilderRef builder = expand_builder(&reentering->guards.expander);
  LLVMValueRef lost = LLVMBuildLoad2(builder, program->word, reentering->losses, "");
  lost = LLVMBuildAdd(builder, lost, program_word(program, (uint32_t)terms->departure_cycles), "");
  lost = LLVMBuildSub(builder, lost, times(program, completed, fmax(1, gain)), "");
  LLVMValueRef limit = program_word(program, credit_for(reentering, MAX_DEPARTURES_ON_CREDIT));
  LLVMValueRef is_within = LLVMBuildICmp(builder, LLVMIntSGT, lost, limit, "");
  LLVMBuildStore(builder, LLVMBuildSelect(builder, is_within, lost, limit, ""), reentering->losses);
}

void reentry_close(Reentering *reentering, const LLVMValueRef *results,
                   const LLVMValueRef *resumed) {
  Expander *expander = &reentering->guards.expander;
  const Nest *tree = reentering->version->tree;
  LLVMValueRef completed = nest_has_exits(tree)
                               ? results[tree->result_count - 1]
                               : expand_term(expander, tree->loops[nest_outermost(tree)].trips);
  settle(reentering, completed);
  LLVMValueRef done = LLVMBuildAdd(expand_builder(expander), reentering->done, completed, "");
  LLVMBasicBlockRef copy = reentering->copies[COPY_OF_HEADER];
  EACH_PHI(phi, copy) {
    add_incoming(phi, phi == reentering->done_in_copy ? done : *resumed++, expander->block);
  }
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(expander->block), 0, copy);

  const SourceLoop *loop = expander->loop;
  const LLVMValueRef *at_rest = reentering->at_rest;
  EACH_PHI(phi, loop->header) llvm_set_incoming(phi, expand_preheader(loop), *at_rest++);
  stand_for_trips_done(reentering->version, *at_rest);

  // What lives across a call takes a register that the function must save, even for a short loop.
  const RarePaths *rare = rare_paths_of(reentering->version);
  if (rare->has_call && !rare->needs_own_frame) loop_copy_outline(reentering->entry);
  for (unsigned i = 0; i < loop->exit_count; i++)
    checkpoints_add(expander->program, reentering->loop, i,
                    reentering->copies[COPIES_OF_EXITS + i]);
}
