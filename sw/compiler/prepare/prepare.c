#include "compiler/prepare/prepare.h"
#include "compiler/llvm/windows.h"
#include "compiler/prepare/builtins.h"
#include "compiler/prepare/compares.h"
#include "compiler/prepare/congruent_phis.h"
#include "compiler/prepare/copies.h"
#include "compiler/prepare/core_unroll.h"
#include "compiler/prepare/doubles.h"
#include "compiler/prepare/fields.h"
#include "compiler/prepare/inlining.h"
#include "compiler/prepare/jumps.h"
#include "compiler/prepare/near_tables.h"
#include "compiler/prepare/overflows.h"
#include "compiler/prepare/short_copies.h"
#include "compiler/prepare/short_paths.h"
#include "compiler/prepare/signed_zeros.h"
#include <llvm-c/Support.h>
#include <pthread.h>
#include <string.h>

static void set_llvm_options(void) {
  const char *const words[] = {
      "trefoil",
      // A loop that became a call to memset could no longer be fused, nested or reported.
      "-disable-loop-idiom-all",
      "-scalarize-load-store",
      // LLVM 19 loses the product with a hoisted 64-bit constant, if a half of it is like -65536.
      "-disable-constant-hoisting",
  };
  LLVMParseCommandLineOptions(sizeof words / sizeof *words, words, NULL);
}

void prepare_program(Program *program) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, set_llvm_options);
  windows_declare(program);
  builtins_leave_users_alone(program);
  jumps_keep_stores(program);
  bool is_for_speed = program->level == '2' || program->level == '3';
  if (is_for_speed) compares_expand_searches(program);
  LLVMValueRef exported = is_for_speed ? compares_keep_blocks(program) : NULL;
  if (is_for_speed) inlining_favour_loops(program);
  program_run_passes(program, arena_printf(program->arena, "default<O%c>", program->level));
  if (program->level == '0') return;
  copies_expand(program);
  if (is_for_speed) compares_expand_searches(program);
  if (is_for_speed) compares_expand_blocks(program, exported);
  overflows_expand(program);
  doubles_narrow(program);
  if (fields_promote(program)) {
    program_run_passes(program, "function(sroa)");
    congruent_phis_merge(program);
    program_run_passes(
        program,
        "function(early-cse<memssa>,instcombine<no-verify-fixpoint>,jump-threading,"
        "correlated-propagation,simplifycfg,loop-mssa(licm,loop-rotate),gvn,dse,adce,simplifycfg)");
  }
  program_run_passes(program,
                     "function(scalarizer,sroa,early-cse,instcombine<no-verify-fixpoint>,adce,"
                     "loop-simplify,lcssa)");
  if (is_for_speed && short_copies_version(program))
    program_run_passes(program, "function(loop-simplify,lcssa)");
  near_tables_place(program);
  short_paths_favour(program);
}

// The code generator's scheduler would reorder stores by their types; see llvm/pipeline.h.
static void forget_types(const Program *program) {
  unsigned kind = LLVMGetMDKindIDInContext(LLVMGetModuleContext(program->module), "tbaa",
                                           (unsigned)strlen("tbaa"));
  EACH_FUNCTION(function, program->module) {
    EACH_BLOCK(block, function) {
      EACH_INSTRUCTION(instruction, block) LLVMSetMetadata(instruction, kind, NULL);
    }
  }
}

void prepare_core_code(Program *program) {
  if (strchr("123", program->level)) core_unroll_inner_loops(program);
  windows_lower(program);
  forget_types(program);
  if (program->level != '0')
    program_run_passes(
        program, "function(instsimplify,simplifycfg,early-cse,instcombine<no-verify-fixpoint>,"
                 "separate-const-offset-from-gep,early-cse,adce,sink,simplifycfg)");
  signed_zeros_protect(program);
}
