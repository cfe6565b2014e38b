// console.h: with no host, a board's UART stands in for it. There are the standard streams, and no
// files or arguments.
#pragma once
#include "runtime/system/host.h"

// From the answer to the program's first call.
extern bool __rt_console_is_host;

// Takes any call but HOST_EXIT.
long __rt_console_call(HostCall call, const void *argument);
