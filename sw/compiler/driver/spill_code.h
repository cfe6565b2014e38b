// spill_code.h: the part of spill.h that moves functions.
#pragma once
#include "compiler/driver/spill.h"

// Also forgets what moved in an earlier compilation.
void spill_code_note_heat(CodeSpill *spill, const Program *program, const Heat *heat);

// After a failed link whose messages are `log`. Returns whether another could end otherwise.
bool spill_code_move_more(const Driver *driver, CodeSpill *spill, const char *log);
