// words.h: what the string functions share. Each handles a few bytes at either end on the core, and
// the rest in a plain loop over words, which the compiler offloads like any other.
//
// They read whole aligned words, and so up to three bytes beside their operands.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef uint32_t Word __attribute__((may_alias));

enum { WORD_BYTES = sizeof(Word), FEW_BYTES = 12 };

#define ON_CORE _Pragma("clang loop pipeline(disable) unroll(disable)")

static inline unsigned misalignment(const void *address) { return (uintptr_t)address % WORD_BYTES; }

static inline const Word *word_around(const void *address) {
  return (const Word *)((const char *)address - misalignment(address));
}

// The word that starts `offset` bytes into `low`, for an offset of 1 to 3.
static inline Word straddle(Word low, Word high, unsigned offset) {
  return low >> 8 * offset | high << (32 - 8 * offset);
}

static inline Word in_every_byte(unsigned char byte) { return byte * 0x01010101U; }

// Not zero if any byte is.
static inline Word zero_bytes(Word word) { return (word - 0x01010101U) & ~word & 0x80808080U; }
