// staging_choice.h: which versions get the code to stage their data. It takes only what room the
// loops themselves have left, and a version that goes without is merely slower on outside data.
#pragma once
#include "compiler/llvm/program.h"
#include "compiler/plan/room.h"

// Sets their `tested_pointers`, and makes the scratch memory large enough for the buffers.
void staging_choose(const Program *program, const Planner *planner, const Images *images,
                    Occupancy occupancy, Reserves *reserves);
