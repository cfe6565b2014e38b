#include "loop_lockstep.h"
#include "arch/isa.h"
#include <criterion/criterion.h>

void lockstep_expect(const LoopRig *rig, const char *what, int cell, uint32_t rtl, uint32_t model) {
  if (rtl == model) return;
  const Sequencer *sequencer = &rig->model.array->sequencer;
  for (unsigned n = 0; sequencer->config && n < sequencer->config->phase_count; n++) {
    const Phase *phase = &sequencer->config->phases[n];
    cr_log_error("phase %u: %u contexts, %u stages, end %u, repeat %u, step %u, CRF %u, back %d%s",
                 n, phase->contexts, phase->stages, phase->end_context, phase->repeat, phase->step,
                 phase->owns_crf, phase->loops_back ? (int)phase->back_target : -1,
                 n == sequencer->phase ? " (the model is here)" : "");
  }
  cr_assert_fail("SEED=%u, cycle %lu, phase %u, context %u, cell %d: %s is %#x, but should be %#x",
                 rig->seed, rig->cycle, rig->seen.phase, rig->seen.context, cell, what, rtl, model);
}

static void expect(const LoopRig *rig, const char *what, uint32_t rtl, uint32_t model) {
  lockstep_expect(rig, what, LOCKSTEP_NO_CELL, rtl, model);
}

// Takes the model to its next step with a live iteration, or as far as the core lets it go.
static bool reach_live_step(LoopRig *rig) {
  Accelerator *model = &rig->model;
  while (true) {
    if (model->state == LOOP_STARTING) accelerator_start(model, model->image, 0);
    if (rig->in->wait && model->state == LOOP_RELEASED && !array_ended(model->array)) {
      accelerator_wait(model);
    }
    if (!accelerator_can_advance(model)) return false;
    if (!array_prepare(model->array)) continue;
    if (sequencer_any_live(&model->array->sequencer)) return true;
    array_step(model->array);
  }
}

static void adopt(Value *model, const uint32_t *rtl, unsigned first, unsigned end) {
  for (unsigned n = first; rtl && n < end; n++) model[n] = rtl[n];
}

static void adopt_undefined_state(LoopRig *rig) {
  Array *array = rig->model.array;
  for (unsigned n = 0; n < array->cell_count; n++) {
    adopt(&array->results[n], rig->cells[n].result, 0, 1);
    adopt(array->cells[n].registers, rig->cells[n].registers,
          rig->statics_known ? MACHINE_STATIC_REGISTERS : 0,
          MACHINE_STATIC_REGISTERS + MACHINE_ROTATING_REGISTERS);
    adopt(array->cells[n].pointers, rig->cells[n].pointers, 0, MACHINE_POINTERS);
  }
  rig->statics_known = true;
}

static void compare_accesses(const LoopRig *rig, const ArrayEffects *effects) {
  uint32_t lanes = 0;
  for (unsigned n = 0; n < effects->access_count; n++)
    lanes |= 1U << effects->accesses[n].request.lane;
  expect(rig, "the set of lanes", rig->seen.lanes, lanes);

  for (unsigned n = 0; n < effects->access_count; n++) {
    const ArrayAccess *access = &effects->accesses[n];
    const LoopLane *lane = &rig->lanes[access->request.lane];
    int cell = (int)access->cell;
    lockstep_expect(rig, "the address", cell, lane->address, access->request.address);
    lockstep_expect(rig, "the size", cell, 1U << lane->size, access->request.bytes);
    lockstep_expect(rig, "the direction", cell, lane->write, access->write);
    lockstep_expect(rig, "the sign", cell, lane->is_signed, access->request.is_signed);
    lockstep_expect(rig, "the packed bytes", cell, lane->packed, access->request.packed);
    if (access->write) lockstep_expect(rig, "the stored word", cell, lane->data, access->data);
  }
}

void lockstep_before_step(LoopRig *rig) {
  Array *array = rig->model.array;
  const Sequencer *sequencer = &array->sequencer;
  expect(rig, "whether a step is due", true, reach_live_step(rig));
  if (sequencer->step == 0) adopt_undefined_state(rig);

  const Phase *phase = sequencer_phase(sequencer);
  const Iteration *newest = sequencer_iteration(sequencer, 0);
  bool begins = sequencer->context == 0 && newest->live && phase->repeat != REPEAT_ONCE;
  expect(rig, "the phase", rig->seen.phase, sequencer->phase);
  expect(rig, "the slack", rig->seen.slack, phase->slack);
  expect(rig, "the phase's claim to the CRF", rig->seen.phase_owns_crf, phase->owns_crf);
  expect(rig, "the new iteration's trips", rig->seen.new_trips, begins ? newest->trips : 0);
  if (rig->model.state != LOOP_RELEASED) expect(rig, "the CRF's owner", rig->seen.crf_owned, true);

  array_step(array);
  expect(rig, "the context", rig->seen.context, array->effects.context);
  expect(rig, "whether there is a put", rig->seen.put, array->effects.put.valid);
  if (rig->seen.put) expect(rig, "the put's cell", rig->seen.put_column, array->effects.put.cell);
  compare_accesses(rig, &array->effects);
}

static void compare(const LoopRig *rig, const char *what, unsigned cell, const uint32_t *rtl,
                    const Value *model, unsigned count) {
  for (unsigned n = 0; rtl && n < count; n++) {
    if (rtl[n] != model[n]) lockstep_expect(rig, what, (int)cell, rtl[n], (uint32_t)model[n]);
  }
}

void lockstep_after_step(LoopRig *rig) {
  const Array *array = rig->model.array;
  for (unsigned n = 0; n < array->cell_count; n++) {
    const LoopCell *cell = &rig->cells[n];
    compare(rig, "the result", n, cell->result, &array->results[n], 1);
    compare(rig, "a register", n, cell->registers, array->cells[n].registers,
            MACHINE_STATIC_REGISTERS + MACHINE_ROTATING_REGISTERS);
    compare(rig, "a pointer", n, cell->pointers, array->cells[n].pointers, MACHINE_POINTERS);
  }
  for (unsigned n = 1; n < 32; n++) expect(rig, "a CRF register", rig->crf[n], rig->model_crf[n]);
}

static CommandResult end_in_model(LoopRig *rig) {
  Accelerator *model = &rig->model;
  const LoopInputs *in = rig->in;
  if (in->wait) {
    expect(rig, "whether the chain has ended", true, !reach_live_step(rig));
    return accelerator_wait(model);
  }
  if (in->preload || rig->seen.trap) return accelerator_preload(model, in->image);
  reach_live_step(rig);
  return (CommandResult){.status = model->state == LOOP_RELEASED ? COMMAND_DONE : COMMAND_BLOCKED};
}

void lockstep_end_command(LoopRig *rig) {
  CommandResult result = end_in_model(rig);
  expect(rig, "the command's outcome", rig->seen.trap ? COMMAND_TRAPS : COMMAND_DONE,
         result.status);
  if (!rig->seen.trap) return;
  expect(rig, "the trap's cause", rig->seen.cause, result.cause);
  expect(rig, "the trap's value", rig->seen.trap_value, result.value);
  if (result.cause < CAUSE_LOOP_BUSY) {
    expect(rig, "the fault's place", rig->seen.fault_place, rig->model.fault_place);
  }
}
