// memo.h: maps each graph once. Inlined copies of a loop, and its versions, often have the same.
#pragma once
#include "compiler/offload/program.h"

// Like mapper_map() and mapper_polish(). The graph must last as long as the program.
const char *memo_map(Program *program, const Graph *graph, const MapperOptions *options,
                     Mapping *mapping);
Mapping memo_polish(Program *program, const Graph *graph, const MapperOptions *options,
                    const Mapping *mapping);
