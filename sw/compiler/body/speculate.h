// speculate.h: lets loads run ahead of a loop's exits where they cannot fault.
#pragma once
#include "arch/machine.h"
#include "compiler/body/streams.h"

// Needs the core to have completed a trip already. Marks the loads as safe, and returns `trips`,
// which may be NULL, lowered so that none runs off the end of a memory.
Term speculate_loads(Analysis *analysis, const Machine *machine, const Streams *streams,
                     Term trips);
