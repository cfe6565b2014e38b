// block_hint.h: how compiled code tells malloc() what a profile has seen of its next block. It
// stores a BlockHint in this word, which malloc() clears.
#pragma once

#define BLOCK_HINT_NAME "__trefoil_block_hint"

typedef enum { BLOCK_UNKNOWN, BLOCK_COLD, BLOCK_HOT } BlockHint;
