// traffic.h: counts the cache's misses, the words on the bus and the bytes that are staged. They go
// to the loop that is in flight or has the array claimed, and otherwise to the core's instruction.
#pragma once
#include "sim/rtl/rtl.h"
#include "sim/session/run.h"

// Once in each cycle, before the bus is answered.
void traffic_count(Run *run, const Rtl *rtl);
