// spill_parts.h: the variables, functions and input sections that may move to outside memory, and
// the choice among them.
#pragma once
#include "compiler/driver/driver.h"
#include "compiler/driver/link_map.h"
#include <llvm-c/Types.h>

typedef struct {
  LLVMValueRef global;         // either this,
  const InputSection *section; // or this
  uint64_t bytes;
  double heat; // the uses of each word in a run
  size_t order;
  bool moves;
} Part;

typedef struct {
  Part *items;
  size_t count;
} Parts;

void spill_parts_add(Arena *arena, Parts *parts, Part part);
uint64_t spill_parts_bytes(const Parts *parts);

// Sets `moves` for all but the hottest parts that fit `room`. Their order in the list stays.
void spill_parts_choose(Parts *parts, uint64_t room);

// Whether a script can name the section.
bool spill_parts_can_name(const InputSection *section);

// Input section descriptions, for the parts that move out of the output sections `outputs`. That is
// a list for is_among().
const char *spill_parts_describe(Arena *arena, const Parts *parts, const char *outputs);
