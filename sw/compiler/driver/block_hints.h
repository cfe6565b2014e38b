// block_hints.h: tells malloc() of the blocks that a profile has seen used much, and of those that
// it has seen hardly used. It does nothing unless the profile covers the whole program.
#pragma once
#include "compiler/driver/heat.h"

void block_hints_put(const Program *program, Heat *heat);
