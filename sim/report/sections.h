// sections.h: the parts of the report that have files of their own.
#pragma once
#include "arch/loop_image.h"
#include "sim/report/profile.h"

void timeline_write(Page *page);

// A loop that ran on the array. `contexts_left` limits how much is drawn, and is lowered by that.
void loop_section_write(Page *page, const LoopCycles *loop, size_t number, unsigned *contexts_left);

// One frame for each context.
void array_drawing_write(Page *page, const LoopCycles *loop, const LoopConfig *config);
