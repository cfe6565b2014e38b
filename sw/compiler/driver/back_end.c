#include "compiler/driver/back_end.h"
#include "compiler/driver/named_sections.h"
#include "compiler/driver/ordering.h"
#include "compiler/driver/regions.h"
#include "compiler/driver/retarget.h"
#include "compiler/llvm/values.h"
#include "support/file.h"
#include "support/text.h"
#include <errno.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <string.h>

typedef struct {
  const Driver *driver;
  LLVMContextRef context;
  bool failed, is_quiet;
} BackEnd;

static void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *user) {
  BackEnd *back_end = user;
  if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError) return;
  char *text = LLVMGetDiagInfoDescription(diagnostic);
  if (!back_end->is_quiet) driver_fail(back_end->driver, "%s", text);
  LLVMDisposeMessage(text);
  back_end->failed = true;
}

static void open_back_end(BackEnd *back_end, const Driver *driver) {
  LLVMInitializeRISCVTargetInfo();
  LLVMInitializeRISCVTarget();
  LLVMInitializeRISCVTargetMC();
  LLVMInitializeRISCVAsmPrinter();
  LLVMInitializeRISCVAsmParser();
  *back_end = (BackEnd){.driver = driver, .context = LLVMContextCreate()};
  LLVMContextSetDiagnosticHandler(back_end->context, on_diagnostic, back_end);
}

static LLVMTargetMachineRef create_target(const Driver *driver, char level) {
  const char *features =
      driver->job->offload.machine.zfinx ? "+m,+zicsr,+zfinx,+relax" : "+m,+zicsr,+relax";
  LLVMCodeGenOptLevel effort = level == '3' ? LLVMCodeGenLevelAggressive : LLVMCodeGenLevelDefault;
  return LLVMCreateTargetMachine(LLVMGetTargetFromName("riscv32"), CORE_TRIPLE, "generic-rv32",
                                 features, effort, LLVMRelocStatic, LLVMCodeModelDefault);
}

static void emit(BackEnd *back_end, LLVMTargetMachineRef target, LLVMModuleRef module,
                 const char *path) {
  char *error = NULL;
  LLVMMemoryBufferRef object;
  if (LLVMTargetMachineEmitToMemoryBuffer(target, module, LLVMObjectFile, &error, &object)) {
    back_end->failed = !driver_fail(back_end->driver, "%s", error);
    LLVMDisposeMessage(error);
    return;
  }
  if (!back_end->failed && !file_write(path, LLVMGetBufferStart(object), LLVMGetBufferSize(object)))
    back_end->failed = !driver_fail(back_end->driver, "cannot write %s: %s", path, strerror(errno));
  LLVMDisposeMemoryBuffer(object);
}

static void recall_options(const Driver *driver, LLVMModuleRef module) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module, "llvm.commandline");
  LLVMValueRef *records = ARENA_NEW(driver->arena, LLVMValueRef, count);
  LLVMGetNamedMetadataOperands(module, "llvm.commandline", records);
  for (unsigned i = 0; i < count; i++) {
    unsigned length;
    const char *record = LLVMGetMDString(LLVMGetOperand(records[i], 0), &length);
    job_recall(driver->job, arena_printf(driver->arena, "%.*s", (int)length, record));
  }
  if (!driver->job->offload.level) driver->job->offload.level = '2';
}

// Lets the linker drop the functions that were kept for calls which code generation never made,
// and lets linker scripts place functions by name.
static void separate_functions(Arena *arena, LLVMModuleRef module) {
  EACH_FUNCTION(function, module) {
    const char *section = LLVMGetSection(function);
    if (LLVMIsDeclaration(function) || (section && *section)) continue;
    LLVMSetSection(function, arena_printf(arena, ".text.%s", llvm_name(function)));
  }
}

// Assembly can put code in any section, so only those that a function has to itself are known.
static WordList list_hinted_sections(Arena *arena, LLVMModuleRef module) {
  WordList sections = {0};
  if (!ordering_has_opaque_code(module)) return sections;
  WORDS_ADD(arena, &sections, "");
  EACH_FUNCTION(function, module) {
    const char *own = arena_printf(arena, ".text.%s", llvm_name(function));
    if (!LLVMIsDeclaration(function) && strcmp(LLVMGetSection(function), own) == 0 &&
        !ordering_is_opaque(function))
      WORDS_ADD(arena, &sections, own);
  }
  return sections;
}

// Through its C interface LLVM would write the obsolete sections .ctors and .dtors.
static void lower_structors(Arena *arena, LLVMModuleRef module, const char *name,
                            const char *section) {
  LLVMValueRef list = LLVMGetNamedGlobal(module, name);
  if (!list) return;
  for (unsigned i = 0; i < LLVMGetArrayLength2(LLVMGlobalGetValueType(list)); i++) {
    LLVMValueRef entry = LLVMGetAggregateElement(LLVMGetInitializer(list), i);
    LLVMValueRef function = LLVMGetAggregateElement(entry, 1);
    if (LLVMIsNull(function)) continue;
    unsigned long long priority = LLVMConstIntGetZExtValue(LLVMGetAggregateElement(entry, 0));
    LLVMValueRef pointer = LLVMAddGlobal(module, LLVMTypeOf(function), "structor");
    LLVMSetInitializer(pointer, function);
    LLVMSetLinkage(pointer, LLVMPrivateLinkage);
    LLVMSetSection(pointer, arena_printf(arena, "%s.%llu", section, priority));
  }
  LLVMDeleteGlobal(list);
}

// The linker would find this too, but only after all the bytes had been written out. Small data is
// left to it, since it merges equal constants.
static bool large_data_fits(const Driver *driver, LLVMModuleRef module, RegionKind kind) {
  enum { LARGE_BYTES = 1 << 16 };
  unsigned long long total = 0, room = regions_get(driver, kind).bytes;
  LargestPart largest = {0};
  for (LLVMValueRef data = LLVMGetFirstGlobal(module); data; data = LLVMGetNextGlobal(data)) {
    const char *section = LLVMGetSection(data);
    if (LLVMIsDeclaration(data) || regions_of_data(section ? section : "") != kind) continue;
    unsigned long long bytes =
        LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(data));
    if (bytes >= LARGE_BYTES) total += bytes;
    if (bytes > largest.bytes) largest = (LargestPart){llvm_name(data), bytes};
  }
  if (total <= room || !regions_are_default(driver)) return true;
  regions_report_overflow(driver, kind, total - room, largest);
  return false;
}

static void compile_module(BackEnd *back_end, LLVMModuleRef module, const char *object,
                           Compilation *compilation) {
  const Driver *driver = back_end->driver;
  recall_options(driver, module);
  if (!driver->job->collects_sections) named_sections_retain(driver->arena, module);
  const Machine *machine = &driver->job->offload.machine;
  retarget_module(driver->arena, module, machine);
  float_environment_protect(driver->arena, module, compilation->environment);
  LLVMTargetMachineRef target = create_target(driver, driver->job->offload.level);
  ticker_show(driver->ticker, "Optimising", 0, 0);
  const char *errors = passes_run(driver->arena, module, target, compilation);
  ticker_hide(driver->ticker);
  if (errors) {
    text_print(driver->diagnostics, "%s%s", errors, errors[strlen(errors) - 1] == '\n' ? "" : "\n");
    back_end->failed = true;
  } else if (!large_data_fits(driver, module, REGION_SRAM) ||
             !large_data_fits(driver, module, REGION_OUTSIDE)) {
    back_end->failed = true;
  } else {
    if (machine->zfinx) retarget_schedule_floats(driver->arena, module);
    separate_functions(driver->arena, module);
    compilation->hinted_sections = list_hinted_sections(driver->arena, module);
    lower_structors(driver->arena, module, "llvm.global_ctors", ".init_array");
    lower_structors(driver->arena, module, "llvm.global_dtors", ".fini_array");
    back_end->is_quiet = compilation->launch_count > 0;
    ticker_show(driver->ticker, "Generating code", 0, 0);
    emit(back_end, target, module, object);
    ticker_hide(driver->ticker);
  }
  if (!back_end->is_quiet) compilation->launch_count = 0;
  LLVMDisposeTargetMachine(target);
}

bool back_end_compile(const Driver *driver, const char *bitcode, const char *object,
                      Compilation *compilation) {
  size_t bytes;
  const char *data = file_read(driver->arena, bitcode, &bytes);
  if (!data) return driver_fail(driver, "cannot read %s: %s", bitcode, strerror(errno));

  BackEnd back_end;
  open_back_end(&back_end, driver);
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(data, bytes, "program", true);
  LLVMModuleRef module;
  if (!LLVMParseBitcodeInContext2(back_end.context, buffer, &module))
    compile_module(&back_end, module, object, compilation);
  LLVMDisposeMemoryBuffer(buffer);
  LLVMContextDispose(back_end.context);
  return !back_end.failed;
}

bool back_end_assemble(const Driver *driver, const char *assembly, const char *object) {
  BackEnd back_end;
  open_back_end(&back_end, driver);
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("assembly", back_end.context);
  LLVMSetTarget(module, CORE_TRIPLE);
  LLVMSetModuleInlineAsm2(module, assembly, strlen(assembly));
  LLVMTargetMachineRef target = create_target(driver, '2');
  emit(&back_end, target, module, object);
  LLVMDisposeTargetMachine(target);
  LLVMContextDispose(back_end.context);
  return !back_end.failed;
}
