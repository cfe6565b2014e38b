#include "arch/isa.h"
#include "loop_lockstep.h"
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATIENCE_CYCLES = 1000000 };

extern const VerilatedDesign accelerator_bench;

static void *signal_in(const LoopRig *rig, const char *scope, const char *name) {
  void *signal = accelerator_bench.signal(rig->simulation, scope, name, NULL);
  cr_assert(signal, "%s has no %s", scope, name);
  return signal;
}

static uint32_t *cell_signal(const LoopRig *rig, unsigned cell, const char *unit,
                             const char *name) {
  char scope[128];
  (void)snprintf(scope, sizeof scope,
                 "accelerator_bench.u_accelerator.u_array.g_cell[%u].u_cell.%s", cell, unit);
  return signal_in(rig, scope, name);
}

static void find_signals(LoopRig *rig) {
  rig->clock = signal_in(rig, "TOP", "clk_i");
  rig->in = signal_in(rig, "TOP", "inputs_i");
  rig->lane_data = signal_in(rig, "TOP", "lane_data_i");
  rig->row_data = signal_in(rig, "TOP", "row_data_i");
  rig->out = signal_in(rig, "TOP", "outputs_o");
  rig->lanes = signal_in(rig, "TOP", "lanes_o");
  rig->crf = signal_in(rig, "accelerator_bench.u_crf", "registers_q");
  for (unsigned n = 0; n < machine_cells(&rig->machine); n++) {
    rig->cells[n].result = cell_signal(rig, n, "u_result", "result_o");
    rig->cells[n].registers = cell_signal(rig, n, "u_operands", "registers_q");
    if (machine_lane_of(&rig->machine, n) < 0) continue;
    rig->cells[n].pointers = cell_signal(rig, n, "g_lane.u_lane", "pointers_q");
  }
}

static void clock_to(LoopRig *rig, uint8_t level) {
  *rig->clock = level;
  accelerator_bench.evaluate(rig->simulation);
}

LoopRig *loop_rig_open(void) {
  LoopRig *rig = calloc(1, sizeof *rig);
  cr_assert(rig);
  rig->seed = (unsigned)test_setting("SEED", 1);
  rig->machine = machine_built();
  rig->dice = (Dice){rig->seed};
  rig->simulation = accelerator_bench.open(2 * rig->seed + 1);
  find_signals(rig);
  cr_assert(memory_open(&rig->memory, &rig->machine));
  cr_assert(memory_open(&rig->model_memory, &rig->machine));
  accelerator_open(&rig->model, &rig->machine, &rig->model_memory, rig->model_crf);

  *rig->in = (LoopInputs){.rst = 1};
  clock_to(rig, 0);
  clock_to(rig, 1);
  for (unsigned n = 1; n < 32; n++) rig->model_crf[n] = rig->crf[n];
  return rig;
}

void loop_rig_close(LoopRig *rig) {
  accelerator_bench.close(rig->simulation);
  accelerator_close(&rig->model);
  memory_close(&rig->memory);
  memory_close(&rig->model_memory);
  free(rig);
}

void loop_rig_set(LoopRig *rig, unsigned crf_register, uint32_t value) {
  rig->crf[crf_register] = rig->model_crf[crf_register] = value;
}

void loop_rig_write(LoopRig *rig, uint32_t address, const void *bytes, size_t count) {
  memcpy(memory_span(&rig->memory, address, (uint32_t)count), bytes, count);
  memcpy(memory_span(&rig->model_memory, address, (uint32_t)count), bytes, count);
}

uint32_t loop_rig_place(LoopRig *rig, uint32_t address, const LoopConfig *config) {
  uint32_t bytes = (uint32_t)loop_image_size(&rig->machine, config);
  uint8_t *image = memory_span(&rig->memory, address, bytes);
  cr_assert(image, "an image of %u bytes does not fit at %#x", bytes, address);
  loop_image_encode(&rig->machine, config, image);
  memcpy(memory_span(&rig->model_memory, address, bytes), image, bytes);
  return address + bytes;
}

// Whatever the memory's contract does not promise is noise.
static void drive_memory(LoopRig *rig) {
  const LoopQueues *queues = &rig->queues;
  LoopInputs *in = rig->in;
  in->stall = queues->stall_cycles > 0;
  in->lanes_idle = !in->stall && queues->drain_cycles == 0;
  in->lane_fault = in->stall ? dice_word(&rig->dice) : queues->faults;
  in->lane_misaligned = queues->misaligned | (dice_word(&rig->dice) & ~queues->faults);
  in->row_ready = rig->calm || dice_below(&rig->dice, 4) != 0;
  for (unsigned lane = 0; lane < MACHINE_LANES; lane++) {
    rig->lane_data[lane] =
        in->stall ? dice_word(&rig->dice) : queues->loaded[1 + rig->out->slack][lane];
  }
}

static void serve_lanes(LoopRig *rig) {
  LoopQueues *queues = &rig->queues;
  memmove(queues->loaded[1], queues->loaded[0], 2 * sizeof *queues->loaded);
  memset(queues->loaded[0], 0, sizeof *queues->loaded);
  queues->faults = queues->misaligned = 0;
  for (unsigned k = 0; k < MACHINE_LANES; k++) {
    if (!(rig->seen.lanes >> k & 1)) continue;
    const LoopLane *lane = &rig->lanes[k];
    MemoryAccess access = {lane->address, 1U << lane->size, k, lane->is_signed, lane->packed};
    MemoryStatus status = lane->write ? memory_store(&rig->memory, access, lane->data)
                                      : memory_load(&rig->memory, access, &queues->loaded[0][k]);
    queues->faults |= (uint32_t)(status != MEMORY_OK) << k;
    queues->misaligned |= (uint32_t)(status == MEMORY_MISALIGNED) << k;
  }
  queues->recent = (queues->recent << 1 | (rig->seen.lanes != 0)) & 7;
  if (rig->seen.lanes) queues->drain_cycles = 1 + (rig->calm ? 0 : dice_below(&rig->dice, 4));
  if (queues->recent && !rig->calm && dice_below(&rig->dice, 4) == 0) {
    queues->stall_cycles = 1 + dice_below(&rig->dice, 3);
  }
}

static void advance_memory(LoopRig *rig) {
  LoopQueues *queues = &rig->queues;
  if (queues->stall_cycles) queues->stall_cycles--;
  if (queues->drain_cycles) queues->drain_cycles--;
  if (rig->seen.step) serve_lanes(rig);
}

static void serve_loader(LoopRig *rig) {
  if (rig->seen.row_valid && rig->in->row_ready) {
    const uint8_t *row =
        memory_span(&rig->memory, MAP_SRAM_BASE + rig->seen.row * MAP_ROW_BYTES, MAP_ROW_BYTES);
    lockstep_expect(rig, "whether the loader's row exists", LOCKSTEP_NO_CELL, row != NULL, true);
    if (row) memcpy(rig->row_data, row, MAP_ROW_BYTES);
    rig->rows_read++;
  } else {
    for (unsigned bank = 0; bank < MAP_BANKS; bank++) rig->row_data[bank] = dice_word(&rig->dice);
  }
}

static void check_status(const LoopRig *rig) {
  const LoopOutputs *seen = &rig->seen;
  const int none = LOCKSTEP_NO_CELL;
  if (!seen->live_step)
    lockstep_expect(rig, "an effect of no step", none, seen->lanes | seen->put, 0);
  if (rig->in->stall) lockstep_expect(rig, "a step in a stall", none, seen->step, 0);
  if (seen->ready) lockstep_expect(rig, "a step of a ready loop", none, seen->step, 0);
  if (seen->stalled) lockstep_expect(rig, "a stall that is counted", none, rig->in->stall, 1);
  if (rig->in->start) return;
  if (!rig->in->wait) lockstep_expect(rig, "the end of no command", none, seen->done, 0);
  lockstep_expect(rig, "in flight", none, seen->in_flight, rig->model.state != LOOP_IDLE);
  if (seen->in_flight) lockstep_expect(rig, "the image", none, seen->image, rig->model.image);
  if (seen->done && !rig->in->abort) {
    lockstep_expect(rig, "the lanes' rest after a wait", none, rig->in->lanes_idle && !seen->lanes,
                    1);
  }
}

static void run_cycle(LoopRig *rig) {
  LoopInputs *in = rig->in;
  rig->cycle++;
  in->abort = rig->cycle == rig->abort_at;
  in->rst = rig->cycle == rig->reset_at;
  drive_memory(rig);
  clock_to(rig, 0);
  rig->seen = *rig->out;

  check_status(rig);
  if (rig->seen.live_step) lockstep_before_step(rig);
  advance_memory(rig);
  clock_to(rig, 1);
  serve_loader(rig);
  if (rig->seen.live_step) {
    lockstep_after_step(rig);
    rig->steps++;
    rig->trips_started += rig->seen.new_trips;
  }

  if (in->abort || in->rst)
    accelerator_abort(&rig->model);
  else if (rig->seen.done)
    lockstep_end_command(rig);
  if (in->flush || in->rst) accelerator_flush(&rig->model);
}

static uint32_t run_command(LoopRig *rig, uint64_t withdraw_at) {
  uint32_t outcome = LOOP_RIG_WITHDRAWN;
  uint64_t deadline = rig->cycle + PATIENCE_CYCLES;
  do {
    run_cycle(rig);
    if (rig->in->abort)
      lockstep_expect(rig, "done, in an abort", LOCKSTEP_NO_CELL, rig->seen.done, 1);
    if (rig->in->rst)
      outcome = CAUSE_LOOP_ABORTED;
    else if (rig->seen.done)
      outcome = rig->seen.trap ? rig->seen.cause : 0;
    lockstep_expect(rig, "a command that never ends", LOCKSTEP_NO_CELL, rig->cycle == deadline, 0);
  } while (outcome == LOOP_RIG_WITHDRAWN && (rig->cycle < withdraw_at || rig->out->crf_owned));
  rig->in->start = rig->in->wait = false;
  return outcome;
}

static uint32_t run_start(LoopRig *rig, bool preload, uint32_t image, uint32_t trips) {
  LoopInputs *in = rig->in;
  in->start = true;
  in->preload = preload;
  in->image = image;
  in->trips = trips;
  return run_command(rig, UINT64_MAX);
}

uint32_t loop_rig_start(LoopRig *rig, uint32_t image, uint32_t trips) {
  if (rig->model.state == LOOP_IDLE) {
    accelerator_start(&rig->model, image, trips);
    rig->statics_known = false;
  }
  return run_start(rig, false, image, trips);
}

uint32_t loop_rig_preload(LoopRig *rig, uint32_t image) { return run_start(rig, true, image, 0); }

uint32_t loop_rig_wait(LoopRig *rig) {
  rig->in->wait = true;
  return run_command(rig, UINT64_MAX);
}

uint32_t loop_rig_wait_briefly(LoopRig *rig, unsigned cycles) {
  rig->in->wait = true;
  return run_command(rig, rig->cycle + cycles);
}

void loop_rig_flush(LoopRig *rig) {
  rig->in->flush = true;
  run_cycle(rig);
  rig->in->flush = false;
}

void loop_rig_idle(LoopRig *rig, unsigned cycles) {
  for (unsigned n = 0; n < cycles; n++) run_cycle(rig);
}
