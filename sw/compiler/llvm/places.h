// places.h: from LLVM's debug locations to the places and names that the user wrote.
#pragma once
#include "support/src_loc.h"
#include <llvm-c/Types.h>

#ifdef __cplusplus
namespace llvm {
class DILocation;
class Function;
} // namespace llvm

// Code of the C++ library counts as the call that the user made to it. If it was not inlined there,
// that is one of the calls that lead to `function`, which holds the location.
LoopPlace places_of(const llvm::DILocation *location, const llvm::Function *function);

extern "C" {
#endif

// Line tables call a member function `size`, and every lambda `operator()`. This gives them their
// readable names, and must come before inlining, while each still has its symbol.
void places_name_functions(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif
