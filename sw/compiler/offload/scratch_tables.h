// scratch_tables.h: the calls to the runtime that make a plan's copies and give them back.
#pragma once
#include "compiler/offload/gates.h"

// Whether the program has those functions.
bool scratch_tables_available(const Program *program);

// Adds a gate that fails if there is no room.
void scratch_tables_make(Gates *gates);
void scratch_tables_release(Gates *gates);
