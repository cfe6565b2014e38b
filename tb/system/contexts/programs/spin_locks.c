// The locks that an RTOS would give the C library. A task spins for them until it is preempted.
#include "scheduler.h"
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/lock.h>

struct __lock {
  atomic_uint owner; // a task's number plus one, or zero
  unsigned depth, waits;
};

struct __lock __lock___libc_recursive_mutex;
static struct __lock streams[8];
static unsigned made;

void __retarget_lock_init_recursive(_LOCK_T *lock) { *lock = &streams[made++]; }

void __retarget_lock_acquire_recursive(_LOCK_T lock) {
  unsigned self = scheduler_running() + 1;
  lock->waits += lock->owner && lock->owner != self;
  while (lock->owner != self) atomic_compare_exchange_strong(&lock->owner, &(unsigned){0}, self);
  lock->depth++;
}

void __retarget_lock_release_recursive(_LOCK_T lock) {
  if (lock->owner != scheduler_running() + 1) abort();
  if (--lock->depth == 0) lock->owner = 0;
}

__attribute__((destructor)) static void report(void) {
  fprintf(stderr, "{\"library\": %u, \"stdout\": %u}\n", __lock___libc_recursive_mutex.waits,
          streams[0].waits);
}
