// scheduler.h: a preemptive scheduler for two tasks, each on a stack of its own.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { STACK_WORDS = 2048 };

typedef void Routine(void);

typedef struct {
  Routine *first;      // starts at once, as a task
  uint32_t delay;      // cycles from then to the first timer interrupt
  Routine *handler;    // runs within that interrupt; may be NULL
  Routine *second;     // is switched to by it; may be NULL
  uint32_t quantum;    // cycles for which the two tasks then take turns
  uint32_t *stacks[2]; // of the tasks; NULL for static ones
} Schedule;

// Returns when the first interrupt has come and every task has ended.
void scheduler_run(const Schedule *schedule);

// The loop status CSR, as the first interrupt found it.
uint32_t scheduler_loop_status(void);

// 0 or 1 for the first or second task, and 2 for the caller of scheduler_run().
unsigned scheduler_running(void);
