// Declares what the runtime adds to the C library's <time.h>.
#pragma once
#include_next <time.h>

_BEGIN_STD_C
#if __ISO_C_VISIBLE >= 2011
#define TIME_UTC 1
int timespec_get(struct timespec *now, int base);
#endif

#if __POSIX_VISIBLE
#ifndef CLOCK_MONOTONIC
#define CLOCK_MONOTONIC ((clockid_t)4)
#endif
#ifndef CLOCK_PROCESS_CPUTIME_ID
#define CLOCK_PROCESS_CPUTIME_ID ((clockid_t)2)
#endif
int clock_gettime(clockid_t clock, struct timespec *now);
#endif
_END_STD_C
