// reductions.h: the least, the greatest or the combined bits of many narrow values, and whether any
// of many conditions holds. They are combined word by word, and the last word lane by lane.
#pragma once
#include "compiler/pack/packer.h"

ScalarRule reductions_rewrite;

// Adds the kernel's exits to the draft. An iteration that any of them leaves is made again by the
// core, so one exit may stand for them all.
void reductions_add_exits(Packer *packer);
