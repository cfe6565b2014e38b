// locks.c: picolibc's retargetable locks. An RTOS replaces these functions with its mutexes. Until
// then every lock masks interrupts, which is safe under any scheduler but keeps it waiting.
#include "runtime/system/host.h"
#include "runtime/system/interrupts.h"
#include "runtime/system/tasks.h"

struct __lock {
  char unused;
};

REPLACEABLE struct __lock __lock___libc_recursive_mutex;
_LOCK_T __rt_library_lock = &__lock___libc_recursive_mutex;

void __rt_lock_acquire(_LOCK_T *lock) {
  if (!lock) return;
  if (!*lock) {
    _LOCK_T made = NULL;
    __LIBC_LOCK();
    if (!*lock) {
      __lock_init_recursive(made);
      *(volatile _LOCK_T *)lock = made; // only now may another task see it
    }
    __LIBC_UNLOCK();
  }
  __lock_acquire_recursive(*lock);
}

void __rt_lock_release(_LOCK_T *lock) {
  if (lock) __lock_release_recursive(*lock);
}

static uint32_t depth, were_enabled;

void __rt_lock_by_masking(_LOCK_T lock) {
  (void)lock;
  if (!takes_locks()) return;
  uint32_t enabled = mask_interrupts();
  if (depth++ == 0) were_enabled = enabled;
}

static void release(_LOCK_T lock) {
  (void)lock;
  if (takes_locks() && --depth == 0) unmask_interrupts(were_enabled);
}

static void make(_LOCK_T *lock) { *lock = &__lock___libc_recursive_mutex; }
static void forget(_LOCK_T lock) { (void)lock; }

#define DEFAULT(function) __attribute__((weak, alias(#function)))
void __retarget_lock_init(_LOCK_T *lock) DEFAULT(make);
void __retarget_lock_init_recursive(_LOCK_T *lock) DEFAULT(make);
void __retarget_lock_close(_LOCK_T lock) DEFAULT(forget);
void __retarget_lock_close_recursive(_LOCK_T lock) DEFAULT(forget);
void __retarget_lock_acquire(_LOCK_T lock) DEFAULT(__rt_lock_by_masking);
void __retarget_lock_acquire_recursive(_LOCK_T lock) DEFAULT(__rt_lock_by_masking);
void __retarget_lock_release(_LOCK_T lock) DEFAULT(release);
void __retarget_lock_release_recursive(_LOCK_T lock) DEFAULT(release);

REPLACEABLE int __retarget_lock_try_acquire(_LOCK_T lock) {
  __lock_acquire(lock);
  return 1;
}

REPLACEABLE int __retarget_lock_try_acquire_recursive(_LOCK_T lock) {
  __lock_acquire_recursive(lock);
  return 1;
}
