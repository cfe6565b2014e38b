// unshared.h: marks a volatile access of the compiler's own, by which no host can be told anything.
// It then needs no ordering against the cache.
#pragma once
#include <llvm-c/Core.h>
#include <stdbool.h>
#include <string.h>

#define UNSHARED_KIND "trefoil.unshared"

static inline void unshared_mark(LLVMValueRef access) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(access));
  LLVMSetMetadata(access, LLVMGetMDKindIDInContext(context, UNSHARED_KIND, strlen(UNSHARED_KIND)),
                  LLVMMDNodeInContext(context, NULL, 0));
}

static inline bool unshared_is_marked(LLVMValueRef access) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(access));
  return LLVMGetMetadata(access,
                         LLVMGetMDKindIDInContext(context, UNSHARED_KIND, strlen(UNSHARED_KIND)));
}
