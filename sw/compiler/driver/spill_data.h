// spill_data.h: the part of spill.h that moves variables and constants.
#pragma once
#include "compiler/driver/spill.h"

// Moves none unless the spill is on, or they alone overflow the SRAM.
void spill_data_plan(DataSpill *spill, const Program *program, Heat *heat, uint32_t sram_bytes);

// After a link in which the SRAM overflowed by `excess`, or by 0. Returns whether to plan again.
bool spill_data_reconsider(const Driver *driver, DataSpill *spill, uint64_t excess, bool launches);
