// lift.h: turns a loop of LLVM's, with all that it holds, into a nest, and changes nothing in the
// function. Branches become guards and selects: if-conversion (Allen, Kennedy, Porterfield and
// Warren), with the conditions simplified by dominance.
#pragma once
#include "compiler/lift/source.h"
#include "compiler/llvm/program.h"
#include "support/pointer_map.h"

// Returns NULL and sets *refusal if the array cannot run what the loop holds. `handles` maps each
// LlvmLoop to the handle that its loop in the nest gets. Fills in the rest of `source`.
Nest *lift_nest(const Program *program, Analysis *analysis, LlvmLoop *root,
                const PointerMap *handles, SourceLoop *source, Refusal *refusal);

// The same for a loop whose `rare` blocks are left out, with all its obstacles among them. A branch
// to one is an exit. Returns NULL if the rest cannot be lifted either.
Nest *lift_common_path(const Program *program, Analysis *analysis, LlvmLoop *root,
                       const PointerMap *handles, SourceLoop *source, const PointerMap *rare);

// Lifts a loop again, with `check` statements for the exits that abort the program. Returns NULL if
// it has none.
Nest *lift_with_checks(const Program *program, Analysis *analysis, LlvmLoop *root,
                       const PointerMap *handles, SourceLoop *source);
