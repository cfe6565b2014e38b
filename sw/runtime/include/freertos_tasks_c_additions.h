// Joins the runtime to FreeRTOS: the trap vector, the C library's locks, and the array's claim.
// <trefoil/freertos.h> has the kernel's tasks.c include this, under a name that the kernel sets.
#pragma once
#include "semphr.h"
#include <arch/isa.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/lock.h>

struct __lock {
  StaticSemaphore_t storage;
  SemaphoreHandle_t mutex;
};

struct __lock __lock___libc_recursive_mutex;

// Otherwise no other task can run, and the kernel does not let this one block.
static bool trefoil_freertos_can_switch(void) {
  enum { MSTATUS_MIE = 8 };
  uint32_t status;
  __asm__ volatile("csrr %0, mstatus" : "=r"(status));
  return status & MSTATUS_MIE && xTaskGetSchedulerState() == taskSCHEDULER_RUNNING;
}

// Without memory, the library's own lock stands in.
void __retarget_lock_init_recursive(_LOCK_T *lock) {
  *lock = malloc(sizeof **lock);
  if (*lock)
    (*lock)->mutex = xSemaphoreCreateRecursiveMutexStatic(&(*lock)->storage);
  else
    *lock = &__lock___libc_recursive_mutex;
}

void __retarget_lock_close_recursive(_LOCK_T lock) {
  if (lock == &__lock___libc_recursive_mutex) return;
  vSemaphoreDelete(lock->mutex);
  free(lock);
}

void __retarget_lock_acquire_recursive(_LOCK_T lock) {
  if (!trefoil_freertos_can_switch()) return;
  while (!xSemaphoreTakeRecursive(lock->mutex, portMAX_DELAY)) continue;
}

int __retarget_lock_try_acquire_recursive(_LOCK_T lock) {
  return !trefoil_freertos_can_switch() || xSemaphoreTakeRecursive(lock->mutex, 0);
}

void __retarget_lock_release_recursive(_LOCK_T lock) {
  if (trefoil_freertos_can_switch()) xSemaphoreGiveRecursive(lock->mutex);
}

void __retarget_lock_init(_LOCK_T *lock) { __retarget_lock_init_recursive(lock); }
void __retarget_lock_close(_LOCK_T lock) { __retarget_lock_close_recursive(lock); }
void __retarget_lock_acquire(_LOCK_T lock) { __retarget_lock_acquire_recursive(lock); }
void __retarget_lock_release(_LOCK_T lock) { __retarget_lock_release_recursive(lock); }
int __retarget_lock_try_acquire(_LOCK_T lock) {
  return __retarget_lock_try_acquire_recursive(lock);
}

void freertos_risc_v_trap_handler(void);
_Noreturn void __trefoil_unhandled_trap(void);

static void trefoil_freertos_start(void) {
  struct __lock *lock = &__lock___libc_recursive_mutex;
  lock->mutex = xSemaphoreCreateRecursiveMutexStatic(&lock->storage);
  __asm__ volatile("csrw mtvec, %0" : : "r"(freertos_risc_v_trap_handler));
}

#if configTREFOIL_REPORT_FAULTS
// The port's own spins in silence.
void freertos_risc_v_application_exception_handler(void) { __trefoil_unhandled_trap(); }
#endif

// The task that was switched out with the array claimed. No other can claim it until this one has
// run again, and has been switched out without the claim.
static const void *trefoil_freertos_claimant;

void trefoil_freertos_note_claim(void) {
  uint32_t status;
  __asm__ volatile("csrr %0, %1" : "=r"(status) : "i"(CSR_LOOP_STATUS));
  if (!(status & (LOOP_STATUS_CLAIMED | LOOP_STATUS_IN_FLIGHT)))
    trefoil_freertos_claimant = NULL;
  else if (!trefoil_freertos_claimant)
    trefoil_freertos_claimant = pxCurrentTCB;
}

// A deleted task's loop would go on writing to its memory, and keep the array from all others.
void trefoil_freertos_end_loop_of(const void *task) {
  if (task != trefoil_freertos_claimant) return;
  trefoil_freertos_claimant = NULL;
  __asm__ volatile("csrwi %0, %1\n.insn s %2, %3, x0, 0(x0)"
                   :
                   : "i"(CSR_LOOP_ABORT), "i"(LOOP_ABORT), "i"(ISA_OPCODE_LOOP),
                     "i"(ISA_FUNCT3_RELEASE)
                   : "memory");
}
