// clock.c: time as the program sees it. On a board it is the host's, or with none the clock's. In
// simulation a cycle counts as a microsecond, so that a program which times itself measures the
// machine and not the simulator; the calendar then starts at the host's date.
#include "runtime/system/console.h"
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <trefoil.h>
#include <trefoil/board.h>

enum { MICROSECONDS_PER_SECOND = 1000000 };
_Static_assert(CLOCKS_PER_SEC == MICROSECONDS_PER_SECOND, "clock() counts microseconds");

// In microseconds, as HOST_REAL_TIME fills it in.
static struct {
  uint64_t elapsed, start_date;
} host_time;

// Since the program began.
static uint64_t microseconds(void) {
  if (__rt_console_is_host) {
    const uint64_t cycles = trefoil_cycles(), hertz = trefoil_timer_hertz();
    return cycles / hertz * MICROSECONDS_PER_SECOND +
           cycles % hertz * MICROSECONDS_PER_SECOND / hertz;
  }
  static bool is_simulated;
  if (!is_simulated)
    is_simulated = __rt_host_kind() != HOST_OWN || __rt_host_call(HOST_REAL_TIME, &host_time) != 0;
  return is_simulated ? trefoil_cycles() : host_time.elapsed;
}

static struct timeval calendar(void) {
  uint64_t now = microseconds();
  if (!host_time.start_date)
    host_time.start_date =
        (uint64_t)(uint32_t)__rt_host_call(HOST_TIME, 0) * MICROSECONDS_PER_SECOND;
  now += host_time.start_date;
  return (struct timeval){(time_t)(now / MICROSECONDS_PER_SECOND),
                          (suseconds_t)(now % MICROSECONDS_PER_SECOND)};
}

REPLACEABLE clock_t times(struct tms *spent) {
  *spent = (struct tms){.tms_utime = (clock_t)microseconds()};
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

REPLACEABLE int timespec_get(struct timespec *now, int base) {
  if (base != TIME_UTC) return 0;
  struct timeval time = calendar();
  *now = (struct timespec){time.tv_sec, time.tv_usec * 1000};
  return base;
}
