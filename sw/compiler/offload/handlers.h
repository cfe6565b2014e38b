// handlers.h: the functions that an interrupt may run. A start there could meet a loop in flight.
#pragma once
#include "compiler/offload/program.h"

PointerMap handlers_find(Program *program);
