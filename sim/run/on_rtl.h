// on_rtl.h: runs a program on the RTL, with the checker watching and the counters counting.
#pragma once
#include "sim/checker/checker.h"

// The cycles to record: those in [first, end) and, if there are images, in one of those loops.
typedef struct {
  uint64_t first, end;
  uint32_t *images;
  size_t image_count;
} WaveWindow;

enum { RTL_RUN_RECENT_STEPS = 4 };

typedef struct {
  Run *run;
  Rtl rtl;
  Memories memories;
  Checker checker;
  WaveWindow window; // empty unless the caller has opened a waveform and set it
  uint64_t recorded_cycles;
  uint64_t notable_cycle; // just before the first step to be recorded, if there was one
  uint64_t retired_cycle, moved_cycle; // the latest in which the core, or either part, got on
  bool awaits_outside;
  uint32_t steps, recent_contexts[RTL_RUN_RECENT_STEPS];
} RtlRun;

// Gives the RTL what the model's memories hold, and resets it. The seed is as for rtl_open().
void rtl_run_open(RtlRun *on_rtl, Run *run, unsigned seed);
void rtl_run_close(RtlRun *on_rtl);

// Returns when the run has ended, or has lasted `until` cycles. In between, the caller may drive
// the interrupt, the abort and the subordinate port.
void run_on_rtl(RtlRun *on_rtl, uint64_t until);

// For a debugger, which needs the clock even when the run has ended.
void rtl_run_cycles(RtlRun *on_rtl, unsigned count);

// Whether the core is neither stopped nor halted.
bool rtl_run_is_executing(const RtlRun *on_rtl);

// Resets RTL and model in mid-run. The model takes over what the RTL's memories then hold.
void rtl_run_reset(RtlRun *on_rtl);
