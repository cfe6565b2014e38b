// obstacles.h: the instructions that keep a loop on the core, wherever in it they stand.
#pragma once
#include "compiler/body/body.h"

#define WINDOW_LOAD_NAME "__trefoil_window_load"
#define WINDOW_STORE_NAME "__trefoil_window_store"

// The reason is NULL if there is none.
Refusal obstacle_in(Arena *arena, Analysis *analysis, Loop *loop);
