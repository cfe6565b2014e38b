// soak.h: the whole system, from random initial state, running driver.S under the checker.
#pragma once
#include "legal_loop.h"
#include "sim/run/on_rtl.h"

typedef struct {
  unsigned seed;
  Dice dice;
  Workshop workshop;
  Program program;
  Run *run;
  RtlRun on_rtl;
  uint32_t between_jobs, generating; // labels of the driver

  struct {
    bool is_busy, writes;
    uint32_t address, data;
    uint64_t count;
  } host; // its accesses through the subordinate port
} Soak;

// SEED in the environment chooses the dice.
Soak *soak_open(void);
void soak_close(Soak *soak);

// To both RTL and model.
void soak_write(Soak *soak, uint32_t address, const void *bytes, size_t count);

// Returns the address after the image, or 0 if the SRAM has no room for it.
uint32_t soak_place(Soak *soak, uint32_t image, const LoopConfig *config);

// A job for the loop, with random traffic and interrupts of the core's own making round it. Gives
// the loop its data afresh.
void soak_prepare_job(Soak *soak, const LegalLoop *loop, uint32_t image, uint32_t job[JOB_WORDS]);

// One checked cycle, with the host's accesses and interrupts on top. Fails the test at a mismatch.
void soak_cycle(Soak *soak);

static inline bool soak_is_between_jobs(const Soak *soak) {
  const RtlRetirement *latest = soak->on_rtl.rtl.retirement;
  return latest->flags == RETIREMENT_VALID && latest->pc == soak->between_jobs;
}
