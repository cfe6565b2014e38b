#include "sim/run/on_model.h"
#include "arch/riscv.h"
#include "sim/loop_check/loop_check.h"
#include "sim/model/csr.h"
#include "sim/model/trap.h"
#include "sim/profile/profiler.h"

static void step_array(Run *run) {
  Accelerator *accelerator = &run->model->accelerator;
  if (!accelerator_can_advance(accelerator)) return;
  static const Activity activities[] = {[LOOP_STARTING] = ACTIVITY_INIT,
                                        [LOOP_RELEASED] = ACTIVITY_KERNEL,
                                        [LOOP_FINISHING] = ACTIVITY_FINAL};
  const Sequencer *sequencer = &accelerator->array->sequencer;
  Activity activity =
      sequencer_phase(sequencer)->owns_crf ? activities[accelerator->state] : ACTIVITY_KERNEL;
  counters_loop(&run->counters, accelerator->original)->cycles[activity]++;
  counters_slice(&run->counters)->cycles[activity]++;
  if (accelerator_advance(accelerator)) run_count_step(run);
}

static CoreStatus break_to_host(Run *run) {
  Model *model = run->model;
  if (!run_at_host_call(run)) return core_trap(model, CAUSE_BREAKPOINT, model->pc);
  uint32_t result = run_host_call(run);
  return core_retire(model, REGISTER_A0, result);
}

static CoreStatus sleep_until_interrupt(Run *run) {
  Model *model = run->model;
  run->sleeping = !(csr_pending_interrupts(model) & model->csrs.mie);
  if (!run->sleeping) return core_retire(model, 0, 0);
  run_check_sleep(run);
  return CORE_SLEEPS;
}

static CoreStatus step_core(Run *run) {
  Model *model = run->model;
  if (model->csrs.interrupts_enabled && !run->sleeping) {
    uint32_t cause = core_interrupt_cause(model, csr_pending_interrupts(model));
    if (cause) return core_trap(model, cause, 0);
  }
  CoreStatus status = core_step(model);
  if (status == CORE_BREAKS) return break_to_host(run);
  return status == CORE_SLEEPS ? sleep_until_interrupt(run) : status;
}

static CoreStatus step_beside_loop(Run *run) {
  Accelerator *accelerator = &run->model->accelerator;
  step_array(run);
  bool in_kernel = accelerator->state == LOOP_RELEASED && accelerator_can_advance(accelerator);
  CoreStatus status = step_core(run);
  if (status == CORE_BLOCKED) counters_slice(&run->counters)->waiting_cycles++;
  if (status == CORE_RETIRED && in_kernel) {
    counters_loop(&run->counters, accelerator->original)->overlap_instructions++;
    counters_slice(&run->counters)->overlap_instructions++;
  }
  run_check_loop(run);
  if (accelerator->state == LOOP_IDLE) run_count_call(run);
  return status;
}

// Does what step_beside_loop() would while the core only waits, up to the end of the phase or of
// the timeline's slice. Most of the array's steps are taken here.
static void run_kernel(Run *run, uint64_t until) {
  Counters *counters = &run->counters;
  Accelerator *accelerator = &run->model->accelerator;
  const Array *array = accelerator->array;
  Slice *slice = counters_slice(counters);
  uint64_t slice_end = ((counters->cycles >> counters->slice_shift) + 1) << counters->slice_shift;
  uint64_t limit = (until < slice_end ? until : slice_end) - counters->cycles, steps = 0;
  races_note_core_done(&accelerator->races);
  do {
    if (accelerator_advance(accelerator)) run_count_step(run);
  } while (++steps < limit && array->sequencer.begun && !array->undefined.valid &&
           !accelerator->races.first.valid);

  counters_loop(counters, accelerator->original)->cycles[ACTIVITY_KERNEL] += steps;
  slice->cycles[ACTIVITY_KERNEL] += steps;
  slice->waiting_cycles += steps;
  counters_charge(counters, run->model->pc, steps);
  run->model->time = counters->cycles += steps;
  run_check_loop(run);
}

void run_on_model(Run *run, uint64_t until) {
  Model *model = run->model;
  Counters *counters = &run->counters;
  while (run->state == RUN_GOING && counters->cycles < until) {
    if (model->accelerator.state == LOOP_RELEASED && core_only_waits(model) &&
        accelerator_can_advance(&model->accelerator)) {
      run_kernel(run, until);
      continue;
    }
    counters_charge(counters, model->pc, 1);
    CoreStatus status =
        model->accelerator.state == LOOP_IDLE ? step_core(run) : step_beside_loop(run);
    if (run->loop_check) loop_check_follow(run->loop_check, status);
    if (run->profiler && status == CORE_RETIRED) profiler_follow(run->profiler);
    if (status == CORE_TRAPPED) run_check_trap(run);
    model->time = ++counters->cycles;
  }
  if (run->loop_check) loop_check_poll(run->loop_check);
  counters->instructions = model->instructions;
}
