#include "runtime/system/host.h"
#include "arch/address_map.h"
#include "runtime/system/cache.h"
#include "runtime/system/console.h"
#include <errno.h>

static long break_to_host(HostCall call, const void *argument) {
  flush_cache(); // here a failed write-back can still trap
  register long a0 __asm__("a0") = (long)call;
  register const void *a1 __asm__("a1") = argument;
  __asm__ volatile("slli zero, zero, 0x1f\n"
                   "ebreak\n"
                   "srai zero, zero, 7"
                   : "+r"(a0)
                   : "r"(a1)
                   : "memory");
  return a0;
}

long __rt_host_call(HostCall call, const void *argument) {
  if (!__rt_console_is_host || call == HOST_EXIT) {
    long answer = break_to_host(call, argument);
    if (call != HOST_COMMAND_LINE || answer != (long)UART_IS_CONSOLE) return answer;
    __rt_console_is_host = true;
  }
  return __rt_console_call(call, argument);
}

HostKind __rt_host_kind(void) {
  long answer = HOST_CALL(HOST_IS_ERROR, HOST_GREETING);
  if (answer == (long)HOST_GREETING) return HOST_OWN;
  // Without a host every call gives -1, and no host takes 0 for an error.
  return HOST_CALL(HOST_IS_ERROR, 0) == -1 ? HOST_ABSENT : HOST_FOREIGN;
}

// Another host numbers errors as its own system does, and systems agree only up to ERANGE.
int __rt_host_failure(void) {
  long cause = __rt_host_call(HOST_ERRNO, 0);
  errno = cause > 0 && (cause <= ERANGE || __rt_host_kind() == HOST_OWN) ? cause : EIO;
  return -1;
}

void __rt_host_exit(uintptr_t reason, int status) {
  for (;;) HOST_CALL(HOST_EXIT, reason, (uintptr_t)status);
}
