// clock.c: time as the program sees it. A cycle counts as a microsecond, so that a program which
// times itself measures the machine and not the simulator; the calendar starts at the host's date.
#include "runtime/system/host.h"
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <trefoil.h>

enum { CYCLES_PER_SECOND = CLOCKS_PER_SEC };

static struct timeval calendar(void) {
  static uint32_t first_second;
  if (!first_second) first_second = (uint32_t)__rt_host_call(HOST_TIME, 0);
  uint64_t now = trefoil_cycles();
  return (struct timeval){(time_t)(first_second + now / CYCLES_PER_SECOND),
                          (suseconds_t)(now % CYCLES_PER_SECOND)};
}

REPLACEABLE clock_t times(struct tms *spent) {
  *spent = (struct tms){.tms_utime = (clock_t)trefoil_cycles()};
  return spent->tms_utime;
}

REPLACEABLE int gettimeofday(struct timeval *restrict now, void *restrict zone) {
  (void)zone;
  if (now) *now = calendar();
  return 0;
}

REPLACEABLE int clock_gettime(clockid_t clock, struct timespec *now) {
  (void)clock;
  struct timeval time = calendar();
  *now = (struct timespec){time.tv_sec, time.tv_usec * 1000};
  return 0;
}
