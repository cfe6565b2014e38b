// words.h: answers a request for a word with the cheapest that any rule can build, and remembers
// it. The rules here are those that hold in every form: invariants, choices and carried values.
#pragma once
#include "compiler/pack/state.h"

// NULL only in a form that saturates.
Expr *words_in_form(Packer *packer, Lanes lanes, Form form);

// The value that a phi of the draft takes next.
Expr *words_next_of(Packer *packer, const Expr *phi);
