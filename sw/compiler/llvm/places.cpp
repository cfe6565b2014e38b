#include "compiler/llvm/places.h"
#include "support/readable_name.h"
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

// Clang moves what an absolute path shares with the working directory into the file's directory.
static SrcLoc loc_of(const llvm::DILocation *location) {
  llvm::StringRef file = location->getFilename(), directory = location->getDirectory();
  const llvm::DICompileUnit *unit = location->getScope()->getSubprogram()->getUnit();
  if (!directory.empty() && unit && directory != unit->getDirectory() && !file.starts_with("/") &&
      !file.starts_with("<"))
    file = llvm::MDString::get(location->getContext(), (directory + "/" + file).str())->getString();
  return {file.data(), location->getLine(), location->getColumn()};
}

static bool is_cxx(llvm::StringRef symbol) {
  return symbol.starts_with("_Z") || symbol.starts_with("__cxx_");
}

static llvm::MDString *readable(llvm::LLVMContext &context, llvm::StringRef symbol) {
  Arena arena = {};
  llvm::MDString *name = llvm::MDString::get(context, readable_name(&arena, symbol.str().c_str()));
  arena_free(&arena);
  return name;
}

static const char *function_of(const llvm::DILocation *location) {
  const llvm::DISubprogram *function = location->getScope()->getSubprogram();
  llvm::StringRef symbol = function->getLinkageName();
  return is_cxx(symbol) ? readable(function->getContext(), symbol)->getString().data()
                        : function->getName().data();
}

using Visited = llvm::SmallPtrSet<const llvm::Function *, 8>;

// Has no file if no call of the user's leads here.
static LoopPlace users_place(const llvm::DILocation *location, const llvm::Function *function,
                             const llvm::DILocation *callee, Visited &visited) {
  for (; location; callee = location, location = location->getInlinedAt())
    if (!src_file_is_cxx_library(loc_of(location).file))
      return {loc_of(location), function_of(location), 0, callee ? function_of(callee) : nullptr};
  if (!visited.insert(function).second) return {};
  for (const llvm::User *user : function->users()) {
    const auto *call = llvm::dyn_cast<llvm::CallBase>(user);
    if (!call || !call->getDebugLoc()) continue;
    LoopPlace place = users_place(call->getDebugLoc(), call->getFunction(), callee, visited);
    if (place.loc.line) return place;
  }
  return {};
}

LoopPlace places_of(const llvm::DILocation *location, const llvm::Function *function) {
  Visited visited;
  LoopPlace place = users_place(location, function, nullptr, visited);
  if (place.loc.file) return place;
  return {loc_of(location), function_of(location), 0, function_of(location)};
}

void places_name_functions(LLVMModuleRef module) {
  enum { NAME_OPERAND = 2 };
  for (llvm::Function &function : *llvm::unwrap(module)) {
    llvm::DISubprogram *described = function.getSubprogram();
    if (described && described->getLinkageName().empty() && is_cxx(function.getName()))
      described->replaceOperandWith(NAME_OPERAND,
                                    readable(function.getContext(), function.getName()));
  }
}
