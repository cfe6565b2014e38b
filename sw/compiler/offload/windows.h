// windows.h: the two calls through which <trefoil.h> reaches a table's copies.
#pragma once
#include "compiler/offload/program.h"

// Tells the optimiser that tables lie apart from all other memory.
void windows_declare(Program *program);

// Turns the calls that stayed on the core into loads and stores that name their lane.
void windows_lower(Program *program);
