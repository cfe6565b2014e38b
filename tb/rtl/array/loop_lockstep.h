// loop_lockstep.h: the part of the rig that holds the RTL against the model.
#pragma once
#include "loop_rig.h"

// Fails the test unless the two are equal. `cell` may be LOCKSTEP_NO_CELL.
enum { LOCKSTEP_NO_CELL = -1 };
void lockstep_expect(const LoopRig *rig, const char *what, int cell, uint32_t rtl, uint32_t model);

// Round the clock edge of a step in which an iteration is live.
void lockstep_before_step(LoopRig *rig);
void lockstep_after_step(LoopRig *rig);

// In the cycle in which the RTL ends a command that was not aborted.
void lockstep_end_command(LoopRig *rig);
