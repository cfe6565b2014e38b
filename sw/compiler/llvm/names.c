#include "compiler/llvm/names.h"
#include "support/readable_name.h"
#include <ctype.h>
#include <string.h>

static bool begins_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

// LLVM adds ".2" or ".cold" to a copy, and Clang puts "function." before a local variable.
const char *names_in_source(Arena *arena, LLVMValueRef global) {
  const char *name = LLVMIsAGlobalValue(global) ? llvm_name(global) : "";
  if (*name == '\1') name++; // a name from asm()
  if (begins_with(name, "__trefoil_") && !LLVMIsAFunction(global)) return "";
  if (begins_with(name, "_Z")) return readable_name(arena, name);
  // Of private objects, only the first value of a local variable is named after the user's.
  if (*name && LLVMGetLinkage(global) == LLVMPrivateLinkage && !begins_with(name, "__const."))
    return "";
  for (const char *dot;
       !LLVMIsAFunction(global) && (dot = strchr(name, '.')) && !isdigit((unsigned char)dot[1]);)
    name = dot + 1;
  return arena_printf(arena, "%.*s", (int)strcspn(name, "."), name);
}

const char *names_of_intrinsic(LLVMValueRef call) {
  static const struct {
    const char *start, *action;
  } known[] = {
      {"llvm.va_", "handles variable arguments"},
      {"llvm.trap", "may trap"},
      {"llvm.debugtrap", "may trap"},
      {"llvm.ubsantrap", "may trap"},
      {"llvm.read", "reads a register or a counter of the core"},
      {"llvm.write_register", "writes a register of the core"},
      {"llvm.returnaddress", "asks for a return address"},
      {"llvm.frameaddress", "asks for the address of a frame"},
      {"llvm.thread", "uses a thread-local variable"},
      {"llvm.vector.", "handles a vector as a whole"},
      {"llvm.sin.", "takes a sine"},
      {"llvm.cos.", "takes a cosine"},
      {"llvm.tan.", "takes a tangent"},
      {"llvm.exp", "takes an exponential"},
      {"llvm.log", "takes a logarithm"},
      {"llvm.pow", "raises to a power"},
  };
  for (size_t i = 0; i < sizeof known / sizeof *known; i++)
    if (llvm_calls(call, known[i].start)) return known[i].action;
  const char *name = llvm_callee(call);
  if (strstr(name, ".with.overflow") || strstr(name, ".sat"))
    return "checks for overflow in a type that the array cannot";
  return "uses a built-in operation that the array lacks";
}
