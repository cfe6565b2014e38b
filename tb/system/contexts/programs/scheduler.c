#include "scheduler.h"
#include <stddef.h>

#define MTIME ((volatile uint32_t *)0x30000000)
#define MTIMECMP ((volatile uint32_t *)0x30000008)

enum { FIRST, SECOND, CALLER, CONTEXTS };
enum { FRAME_WORDS = 32, PC = 0, RETURN_ADDRESS = 1, FCSR = 2 };
enum { ECALL = 11, TIMER_INTERRUPT = 1 << 7 };

void scheduler_entry(void);

static _Alignas(16) uint32_t stacks[CALLER][STACK_WORDS];
static uint32_t *frames[CONTEXTS]; // NULL for a task that is not ready
static const Schedule *plan;
static unsigned running = CALLER;
static volatile bool has_interrupted;
static volatile uint32_t loop_status;

static void leave(void) { __asm__ volatile("ecall" ::: "memory"); }

static void finish_task(void) {
  while (!has_interrupted) {
  }
  leave();
}

static void create_task(unsigned task, Routine *routine) {
  frames[task] =
      (plan->stacks[task] ? plan->stacks[task] : stacks[task]) + STACK_WORDS - FRAME_WORDS;
  frames[task][PC] = (uintptr_t)routine;
  frames[task][RETURN_ADDRESS] = (uintptr_t)finish_task;
  frames[task][FCSR] = 0;
}

static void set_timer(uint32_t cycles) {
  MTIMECMP[0] = MTIME[0] + cycles;
  MTIMECMP[1] = 0;
}

static void on_first_interrupt(void) {
  uint32_t status;
  __asm__ volatile("csrr %0, 0xfc0" : "=r"(status));
  loop_status = status;
  has_interrupted = true;
  if (plan->handler) plan->handler();
  if (plan->second) create_task(SECOND, plan->second);
}

uint32_t *scheduler_trap(uint32_t *frame, uint32_t cause) {
  if (running == CALLER) {
    frame[PC] += 4;
    frames[CALLER] = frame;
    running = FIRST;
    set_timer(plan->delay);
    return frames[FIRST];
  }
  frames[running] = cause == ECALL ? NULL : frame;
  if (!has_interrupted) on_first_interrupt();
  unsigned other = running == FIRST ? SECOND : FIRST;
  running = frames[other] ? other : frames[running] ? running : CALLER;
  MTIMECMP[1] = UINT32_MAX;
  if (frames[FIRST] && frames[SECOND]) set_timer(plan->quantum);
  return frames[running];
}

void scheduler_run(const Schedule *schedule) {
  plan = schedule;
  has_interrupted = false;
  create_task(FIRST, schedule->first);
  MTIMECMP[1] = UINT32_MAX;
  __asm__ volatile("csrw mtvec, %0\n csrw mie, %1\n csrsi mstatus, 8"
                   :
                   : "r"(scheduler_entry), "r"(TIMER_INTERRUPT)
                   : "memory");
  leave();
  __asm__ volatile("csrci mstatus, 8" ::: "memory");
}

uint32_t scheduler_loop_status(void) { return loop_status; }
unsigned scheduler_running(void) { return *(volatile unsigned *)&running; }
