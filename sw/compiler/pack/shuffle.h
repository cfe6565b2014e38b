// shuffle.h: puts a word together from bytes of others.
#pragma once
#include "compiler/pack/packer.h"

typedef struct {
  Expr *word; // of the draft; NULL where any bits will do
  unsigned byte;
} Source;

// Never NULL: a machine without `perm` shifts and masks.
Expr *shuffle_bytes(Packer *packer, const Source sources[WORD_BYTES]);

// Two halves, each extended from its byte; or NULL.
Expr *shuffle_widen(Packer *packer, Source low, Source high, bool is_signed);

// Byte 0 or 1 of each of the four halves; NULL if either word is.
Expr *shuffle_narrow(Packer *packer, Expr *low, Expr *high, unsigned byte);
