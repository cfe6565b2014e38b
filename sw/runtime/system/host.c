#include "runtime/system/host.h"
#include "runtime/system/cache.h"
#include <errno.h>

long __rt_host_call(HostCall call, const void *argument) {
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

int __rt_host_failure(void) {
  errno = __rt_host_call(HOST_ERRNO, 0);
  return -1;
}

void __rt_host_exit(uintptr_t reason, int status) {
  for (;;) HOST_CALL(HOST_EXIT, reason, (uintptr_t)status);
}
