// overlap.h: moves each wait down past work that does not depend on its loop, whole loops of the
// core included, so that core and array run together.
#pragma once
#include "compiler/offload/launch.h"

// Needs the original loops still in place.
void overlap_waits(Program *program, LLVMValueRef function, const Launch *launches, unsigned count);
