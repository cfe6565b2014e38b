// asm_effects.h: what the text of the user's assembly may do to memory, judged by its mnemonics.
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef struct {
  unsigned accesses; // loads and stores, and whatever is not understood
  bool repeats;      // it branches, or has the assembler repeat or include text
} AsmEffects;

AsmEffects asm_effects_of(const char *text, size_t length);
