// tasks.h: what the runtime does for a program with tasks. The link finds out whether it has any
// (compiler/driver/task_stacks.h), so that other programs pay only for a test of a constant.
#pragma once
#include <stdbool.h>
#include <sys/lock.h>

// Both are numbers, and zero unless the link defines them.
extern char __low_stack_bytes[] __attribute__((weak)), __rt_takes_locks[] __attribute__((weak));

// Whether the stack limit stays at the SRAM's start, below every task's stack.
static inline bool has_low_stack(void) { return __low_stack_bytes; }

static inline bool takes_locks(void) { return __builtin_expect(!!__rt_takes_locks, 0); }

// The C library's own lock, which also guards the heap and the descriptors. Take it last.
extern _LOCK_T __rt_library_lock;

// A lock that is still null is made first. Both are recursive.
void __rt_lock_acquire(_LOCK_T *lock);
void __rt_lock_release(_LOCK_T *lock);

static inline _LOCK_T *lock_acquire(_LOCK_T *lock) {
  if (takes_locks()) __rt_lock_acquire(lock);
  return lock;
}

static inline void lock_release(_LOCK_T *const *lock) {
  if (takes_locks()) __rt_lock_release(*lock);
}

// Holds the lock at this address, if that is not null, until the block ends.
#define HOLD(lock)                                                                                 \
  _LOCK_T *const held __attribute__((cleanup(lock_release), unused)) = lock_acquire(lock)
