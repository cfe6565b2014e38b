#include "compiler/offload/optimise.h"
#include "compiler/lower/obstacles.h"
#include "compiler/offload/copies.h"
#include "compiler/offload/fields.h"
#include "compiler/offload/inlining.h"
#include "compiler/offload/twins.h"
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <pthread.h>

enum { MOST_UNROLLED_INSTRUCTIONS = 400, MOST_INTERLEAVED_INSTRUCTIONS = 800, MOST_ROUNDS = 3 };

void optimise_with(Program *program, const char *passes) {
  LLVMPassBuilderOptionsRef settings = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(program->module, passes, program->target, settings);
  LLVMDisposePassBuilderOptions(settings);
  if (error) program_fail(program, LLVMGetErrorMessage(error));
}

// A loop that became a call to memset could no longer be fused, nested or reported.
static void keep_loops_as_loops(void) {
  const char *const words[] = {"trefoil", "-disable-loop-idiom-all", "-scalarize-load-store"};
  LLVMParseCommandLineOptions(sizeof words / sizeof *words, words, NULL);
}

// Leaves out the counting, which unrolling removes.
static unsigned work_in(Arena *arena, Analysis *analysis, Loop *loop) {
  enum { COUNTING = 4 };
  unsigned count = loop_block_count(loop), work = 0;
  LLVMBasicBlockRef *blocks = ARENA_NEW(arena, LLVMBasicBlockRef, count);
  loop_blocks(analysis, loop, blocks);
  for (unsigned i = 0; i < count; i++) {
    EACH_INSTRUCTION(instruction, blocks[i]) {
      work += !LLVMIsAGetElementPtrInst(instruction) && !LLVMIsACastInst(instruction);
    }
  }
  return work > COUNTING ? work - COUNTING : 1;
}

static bool is_counter(Loop *loop, LLVMValueRef phi) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef next = LLVMGetIncomingValue(phi, i);
    if (!ir_is_in(loop, next)) continue;
    for (int operand = 0; operand < LLVMGetNumOperands(next); operand++) {
      LLVMValueRef input = LLVMGetOperand(next, (unsigned)operand);
      if (input != phi && ir_is_in(loop, input)) return false;
    }
  }
  return true;
}

// Whether each trip works on what the one before left. Counters and plain sums do not.
static bool carries_state(Loop *loop) {
  EACH_PHI(phi, loop_header(loop)) {
    unsigned uses = 0;
    EACH_USE(use, phi) uses += ir_is_in(loop, LLVMGetUser(use));
    if (uses > 1 && !is_counter(loop, phi)) return true;
  }
  return false;
}

// The rounds of a cipher wait for each other. Once they are unrolled, the blocks can overlap.
static unsigned most_instructions(Loop *loop) {
  return carries_state(loop) && !carries_state(loop_parent(loop)) ? MOST_INTERLEAVED_INSTRUCTIONS
                                                                  : MOST_UNROLLED_INSTRUCTIONS;
}

static bool is_worth_unrolling(Arena *arena, Analysis *analysis, Loop *loop) {
  static const char *const own_wishes[] = {MARK_OFFLOAD, MARK_NO_OFFLOAD,
                                           "llvm.loop.unroll.disable", "llvm.loop.unroll.count"};
  Loop *parent = loop_parent(loop);
  if (!parent || loop_child_count(loop) || loop_has_option(parent, MARK_NO_OFFLOAD)) return false;
  for (size_t i = 0; i < sizeof own_wishes / sizeof *own_wishes; i++)
    if (loop_has_option(loop, own_wishes[i])) return false;
  uint64_t trips = loop_constant_trips(analysis, loop);
  return trips &&
         (trips - 1) * work_in(arena, analysis, loop) + work_in(arena, analysis, parent) <=
             most_instructions(loop) &&
         !obstacle_in(arena, analysis, parent).reason;
}

static bool mark_short_inner_loops(Program *program) {
  bool marked = false;
  EACH_FUNCTION(function, program->module) {
    if (LLVMIsDeclaration(function)) continue;
    Analysis *analysis = analysis_open(function);
    for (unsigned i = 0; i < analysis_loop_count(analysis); i++) {
      Loop *loop = analysis_loop(analysis, i);
      if (!is_worth_unrolling(program->arena, analysis, loop)) continue;
      loop_add_option(loop, "llvm.loop.unroll.full");
      marked = true;
    }
    analysis_close(analysis);
  }
  return marked;
}

void optimise_program(Program *program) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, keep_loops_as_loops);
  char level = program->options->level;
  if (level == '2' || level == '3') inlining_favour_loops(program);
  optimise_with(program, arena_printf(program->arena, "default<O%c>", level));
  if (level == '0') return;
  copies_expand(program);
  if (fields_promote(program)) {
    optimise_with(program, "function(sroa)");
    twins_merge(program);
    optimise_with(
        program,
        "function(early-cse<memssa>,instcombine<no-verify-fixpoint>,jump-threading,"
        "correlated-propagation,simplifycfg,loop-mssa(licm,loop-rotate),gvn,dse,adce,simplifycfg)");
  }
  optimise_with(program,
                "function(scalarizer,sroa,early-cse,instcombine<no-verify-fixpoint>,adce)");
  for (int round = 0;
       level != 's' && level != 'z' && round < MOST_ROUNDS && mark_short_inner_loops(program);
       round++)
    optimise_with(
        program, "function(loop(loop-unroll-full),sroa,instcombine<no-verify-fixpoint>,simplifycfg,"
                 "gvn,dse,loop-mssa(licm),instcombine<no-verify-fixpoint>,adce,simplifycfg)");
}
