// ordering.h: keeps the cache from hiding what a program and its host tell each other through
// outside memory. A program says where that may happen as it tells a compiler: with volatile and
// atomic accesses, fences and assembly. Each of these becomes an ordered access or a fence, which
// flush the cache; see "Sharing memory with a host" in docs/compiling.md.
#pragma once
#include "compiler/llvm/program.h"

// Before anything else adds assembly to the module: marks that of the user.
void ordering_open(const Program *program);

// After the last pass that may merge or move an access.
void ordering_close(const Program *program);

// Whether the module has assembly that fences round it cannot put in order, as a loop that polls.
// Such code must lie in the core's ordered range.
bool ordering_has_opaque_code(LLVMModuleRef module);
bool ordering_is_opaque(LLVMValueRef function);
