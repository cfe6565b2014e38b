#include "sim/run/on_rtl.h"
#include "sim/loop_check/loop_check.h"
#include "sim/run/traffic.h"
#include "sim/session/faults.h"

// Nothing that the hardware does by itself takes as long: the table generator comes closest.
enum { HANG_CYCLES = 1 << 23 };

// A core that could wake from its wfi at once has done so by then.
enum { SLEEP_CYCLES = 1 << 12, INSTRUCTION_WFI = 0x10500073 };

void rtl_run_open(RtlRun *on_rtl, Run *run, unsigned seed) {
  *on_rtl = (RtlRun){.run = run,
                     .checker = {.run = run, .rtl = &on_rtl->rtl, .memories = &on_rtl->memories}};
  rtl_open(&on_rtl->rtl, seed);
  rtl_reset(&on_rtl->rtl, false); // the state at power-up may yet write to the memories
  memories_open(&on_rtl->memories, run, &on_rtl->rtl);
  outside_memory_reset(&on_rtl->memories.outside, &on_rtl->rtl.in->m_axi);
  rtl_reset(&on_rtl->rtl, !run->debugger);
}

void rtl_run_close(RtlRun *on_rtl) {
  memories_close(&on_rtl->memories);
  rtl_close(&on_rtl->rtl);
}

void rtl_run_reset(RtlRun *on_rtl) {
  Rtl *rtl = &on_rtl->rtl;
  *rtl->in = (RtlInputs){0};
  outside_memory_reset(&on_rtl->memories.outside, &rtl->in->m_axi);
  rtl_reset(rtl, true);
  model_reset(on_rtl->run->model);
  memories_adopt(&on_rtl->memories);
  on_rtl->checker =
      (Checker){.run = on_rtl->run, .rtl = rtl, .memories = &on_rtl->memories, .was_aborted = true};
}

static void count_conflict(RtlRun *on_rtl, LoopCounters *loop) {
  const RtlProbe *probe = on_rtl->rtl.probe;
  loop->conflict_cycles++;
  unsigned late_lanes[2] = {0};
  for (unsigned bank = 0; bank < MAP_BANKS; bank++) {
    loop->bank_conflicts[bank] += (probe->overdue[0][bank] | probe->overdue[1][bank]) != 0;
    for (unsigned age = 0; age < 2; age++) late_lanes[age] |= probe->overdue[age][bank];
  }
  for (unsigned age = 0; age < 2; age++) {
    uint32_t context = on_rtl->recent_contexts[(on_rtl->steps - 2 - age) % RTL_RUN_RECENT_STEPS];
    uint64_t *by_lane =
        &loop->access_conflicts[context % on_rtl->run->counters.machine.contexts * MACHINE_LANES];
    for (unsigned lanes = late_lanes[age]; lanes; lanes &= lanes - 1)
      by_lane[__builtin_ctz(lanes)]++;
  }
}

static void count_accelerator(RtlRun *on_rtl, bool retired) {
  const RtlProbe *probe = on_rtl->rtl.probe;
  Counters *counters = &on_rtl->run->counters;
  LoopCounters *loop =
      counters_loop(counters, accelerator_original(&on_rtl->run->model->accelerator, probe->image));
  Slice *slice = counters_slice(counters);
  Activity activity = probe->activity % ACTIVITY_COUNT;
  loop->cycles[activity]++;
  slice->cycles[activity]++;
  slice->waiting_cycles += (probe->flags & PROBE_CORE_WAITS) != 0;
  if (probe->flags & PROBE_ADVANCES) {
    on_rtl->recent_contexts[on_rtl->steps++ % RTL_RUN_RECENT_STEPS] = probe->context;
    on_rtl->moved_cycle = counters->cycles;
  }
  // A stall lasts until a word that has come is served.
  on_rtl->awaits_outside =
      probe->flags & PROBE_STALLED && (on_rtl->awaits_outside || probe->flags & PROBE_OUTSIDE);
  if (activity != ACTIVITY_KERNEL) return;
  if (retired && !(probe->flags & PROBE_CORE_WAITS)) {
    loop->overlap_instructions++;
    slice->overlap_instructions++;
  }
  if (!(probe->flags & PROBE_STALLED)) return;
  if (on_rtl->awaits_outside)
    loop->outside_cycles++;
  else
    count_conflict(on_rtl, loop);
}

static void count_instruction(RtlRun *on_rtl, uint32_t pc) {
  Counters *counters = &on_rtl->run->counters;
  counters_charge(counters, pc, counters->cycles - on_rtl->retired_cycle);
  on_rtl->retired_cycle = on_rtl->moved_cycle = counters->cycles;
}

static void answer_host(RtlRun *on_rtl) {
  RtlInputs *in = on_rtl->rtl.in;
  in->host_reply.valid = !in->host_reply.valid;
  if (!in->host_reply.valid) return;
  in->host_reply.handled = checker_serve_host_call(&on_rtl->checker, &in->host_reply.result);

  Run *run = on_rtl->run;
  bool at_rest =
      run->model->accelerator.state == LOOP_IDLE && !(on_rtl->rtl.probe->flags & PROBE_DMA_BUSY);
  if (run->state != RUN_EXITED || !at_rest) return;
  run->state = RUN_GOING;
  memories_compare_all(&on_rtl->memories);
  run_end(run, RUN_EXITED, "exited");
}

static bool is_in_window(const RtlRun *on_rtl) {
  const WaveWindow *window = &on_rtl->window;
  const RtlProbe *probe = on_rtl->rtl.probe;
  uint64_t cycle = on_rtl->run->counters.cycles;
  if (cycle < window->first || cycle >= window->end) return false;
  // The probe is a cycle behind, so a loop's start is foreseen from the model's next instruction.
  uint32_t image =
      probe->activity != ACTIVITY_IDLE ? probe->image : core_next_image(on_rtl->run->model);
  image = accelerator_original(&on_rtl->run->model->accelerator, image);
  for (size_t n = 0; n < window->image_count; n++) {
    if (window->images[n] == image) return true;
  }
  return window->image_count == 0;
}

static void run_cycle(RtlRun *on_rtl) {
  Rtl *rtl = &on_rtl->rtl;
  traffic_count(on_rtl->run, rtl);
  if (outside_memory_has_work(&rtl->out->m_axi))
    outside_memory_cycle(&on_rtl->memories.outside, &rtl->out->m_axi, &rtl->in->m_axi);
  if (on_rtl->window.end) {
    rtl->is_recording = is_in_window(on_rtl);
    on_rtl->recorded_cycles += rtl->is_recording;
    if (rtl->is_recording && rtl->probe->flags & PROBE_STEP && !on_rtl->notable_cycle)
      on_rtl->notable_cycle = on_rtl->run->counters.cycles - 2;
  }
  rtl_tick(rtl);

  bool retired = rtl_retires_for_program(rtl);
  if (rtl->probe->activity != ACTIVITY_IDLE) count_accelerator(on_rtl, retired);
  on_rtl->run->counters.cycles++;
  if (retired) count_instruction(on_rtl, rtl->retirement->pc);
  if (rtl->retirement->flags & RETIREMENT_VALID || rtl->probe->flags & CHECKER_EVENTS)
    checker_compare(&on_rtl->checker);
  if (rtl->out->host_call.valid && on_rtl->run->state == RUN_GOING) answer_host(on_rtl);
}

static void check_progress(RtlRun *on_rtl) {
  Run *run = on_rtl->run;
  uint64_t cycles = run->counters.cycles;
  if (run->debugger && !rtl_run_is_executing(on_rtl)) {
    on_rtl->retired_cycle = on_rtl->moved_cycle = cycles;
  } else if (model_next_instruction(run->model) == INSTRUCTION_WFI) {
    if (cycles - on_rtl->retired_cycle > SLEEP_CYCLES) run_check_sleep(run);
  } else if (cycles - on_rtl->moved_cycle > HANG_CYCLES) {
    run_end(run, RUN_MISMATCH, "the RTL has done nothing since cycle %llu%s",
            (unsigned long long)on_rtl->moved_cycle, fault_place_on_core(run, run->model->pc));
  }
}

bool rtl_run_is_executing(const RtlRun *on_rtl) {
  return (on_rtl->rtl.probe->flags & (PROBE_RUNNING | PROBE_HALTED)) == PROBE_RUNNING;
}

void rtl_run_cycles(RtlRun *on_rtl, unsigned count) {
  while (count-- > 0) run_cycle(on_rtl);
  if (!rtl_run_is_executing(on_rtl)) check_progress(on_rtl);
}

void run_on_rtl(RtlRun *on_rtl, uint64_t until) {
  Run *run = on_rtl->run;
  while (run->state == RUN_GOING && run->counters.cycles < until) run_cycle(on_rtl);
  check_progress(on_rtl);
  if (run->loop_check) loop_check_poll(run->loop_check);
  run->counters.instructions = run->model->instructions;
}
