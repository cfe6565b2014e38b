#include "sim/checker/checker.h"
#include "arch/isa.h"
#include "arch/riscv.h"
#include "sim/checker/array_check.h"
#include "sim/checker/debug_check.h"
#include "sim/loop_check/loop_check.h"
#include "sim/model/csr.h"
#include "sim/model/trap.h"
#include "sim/profile/profiler.h"
#include "sim/session/faults.h"

// Enough to reach the end of a phase, and no more: a chain of empty phases can be very long.
enum { LOOKAHEAD_STEPS = 2 * MACHINE_STAGES * LOOP_MAX_PHASE_CONTEXTS };

static void differ(Checker *checker, uint32_t pc, const char *on_rtl, const char *on_model) {
  Run *run = checker->run;
  run_end(run, RUN_MISMATCH, "on the core, the RTL %s, but the model %s%s", on_rtl, on_model,
          fault_place_on_core(run, pc));
}

// The array moves within a start or a wait, before the RTL retires it.
static void enter_command(Checker *checker) {
  Model *model = checker->run->model;
  if (checker->is_ahead || (model_next_instruction(model) & OPCODE_MASK) != ISA_OPCODE_LOOP) return;
  checker->ahead = core_step(model);
  checker->is_ahead = checker->ahead != CORE_BLOCKED;
}

static void compare_step(Checker *checker) {
  bool found = array_check_find_step(checker, UINT64_MAX);
  // Twice, for a start whose head has no live step.
  for (unsigned tries = 0; tries < 2 && !found; tries++) {
    enter_command(checker);
    found = array_check_find_step(checker, UINT64_MAX);
  }
  if (found) {
    array_check_step(checker);
    return;
  }
  Run *run = checker->run;
  array_check_blame_race(checker);
  run_end(run, RUN_MISMATCH,
          "on the array, the RTL runs context %u, but the model has no step to take%s",
          checker->rtl->probe->context, fault_place_of_loop(run));
}

static CoreStatus end_command(Checker *checker) {
  CoreStatus status = CORE_BLOCKED;
  while (status == CORE_BLOCKED && !array_check_find_step(checker, UINT64_MAX))
    status = core_step(checker->run->model);
  if (status == CORE_BLOCKED) array_check_missed_step(checker);
  return status;
}

static CoreStatus take_interrupt(Checker *checker, unsigned number) {
  Model *model = checker->run->model;
  model->retired = (Retirement){.pc = model->pc};
  if (number == IRQ_LOOP_READY && array_check_find_step(checker, LOOKAHEAD_STEPS))
    array_check_missed_step(checker);
  if (!core_interrupt_cause(model, 1U << number % 32)) {
    differ(checker, model->pc, arena_printf(&checker->run->arena, "takes interrupt %u", number),
           "has it disabled");
  }
  return core_trap(model, CAUSE_INTERRUPT | number, 0);
}

// Executes on the model what the RTL has just retired.
static CoreStatus follow(Checker *checker, const RtlRetirement *seen) {
  Model *model = checker->run->model;
  if (checker->is_ahead) {
    checker->is_ahead = false;
    return checker->ahead;
  }
  if (seen->flags & RETIREMENT_TRAP) {
    if (seen->flags & RETIREMENT_INTERRUPT) return take_interrupt(checker, seen->cause);
    if (seen->cause == CAUSE_LOOP_ABORTED && checker->rtl->probe->flags & PROBE_ABORT) {
      model->retired = (Retirement){.pc = model->pc};
      return core_abort_command(model);
    }
    model->dma.is_busy = checker->rtl->probe->flags & PROBE_DMA_BUSY;
  }
  CoreStatus status = core_step(model);
  model->dma.is_busy = false;
  if (status == CORE_SLEEPS) return core_retire(model, 0, 0);
  return status == CORE_BLOCKED ? end_command(checker) : status;
}

static RtlRetirement as_on_rtl(const Model *model, CoreStatus status) {
  const Retirement *retired = &model->retired;
  if (status != CORE_TRAPPED) {
    return (RtlRetirement){.flags = RETIREMENT_VALID | (retired->is_load ? RETIREMENT_LOAD : 0) |
                                    (retired->is_store ? RETIREMENT_STORE : 0),
                           .rd = (uint8_t)retired->rd,
                           .float_flags = (uint8_t)retired->float_flags,
                           .pc = retired->pc,
                           .instruction = retired->instruction,
                           .rd_value = retired->rd_value,
                           .address = retired->address,
                           .store_data = retired->store_data};
  }
  const Csrs *csrs = &model->csrs;
  return (RtlRetirement){.flags = RETIREMENT_VALID | RETIREMENT_TRAP |
                                  (csrs->mcause & CAUSE_INTERRUPT ? RETIREMENT_INTERRUPT : 0),
                         .cause = (uint8_t)csrs->mcause,
                         .pc = csrs->mepc,
                         .address = csrs->mtval};
}

static bool same_retirement(const RtlRetirement *a, const RtlRetirement *b) {
  if (a->flags != b->flags || a->pc != b->pc) return false;
  if (a->flags & RETIREMENT_TRAP) return a->cause == b->cause && a->address == b->address;
  return a->instruction == b->instruction && a->rd == b->rd && a->float_flags == b->float_flags &&
         (a->rd == 0 || a->rd_value == b->rd_value) &&
         (!(a->flags & (RETIREMENT_LOAD | RETIREMENT_STORE)) || a->address == b->address) &&
         (!(a->flags & RETIREMENT_STORE) || a->store_data == b->store_data);
}

static const char *describe(Run *run, const RtlRetirement *record, const RtlRetirement *other) {
  Arena *arena = &run->arena;
  if (record->pc != other->pc) return arena_printf(arena, "is at 0x%08x", record->pc);
  if (record->flags & RETIREMENT_TRAP)
    return arena_printf(arena, "traps with cause %u and value 0x%08x", record->cause,
                        record->address);
  if (other->flags & RETIREMENT_TRAP) return "does not trap";
  if (record->instruction != other->instruction)
    return arena_printf(arena, "executes 0x%08x", record->instruction);
  const char *address = fault_address(run, record->address);
  if (record->flags & RETIREMENT_STORE)
    return arena_printf(arena, "stores 0x%08x to %s", record->store_data, address);
  if (record->flags & RETIREMENT_LOAD)
    return arena_printf(arena, "loads 0x%08x into x%u from %s", record->rd_value, record->rd,
                        address);
  if (record->float_flags != other->float_flags)
    return arena_printf(arena, "computes 0x%08x with the exception flags 0x%02x", record->rd_value,
                        record->float_flags);
  return record->rd ? arena_printf(arena, "writes 0x%08x to x%u", record->rd_value, record->rd)
                    : "writes no register";
}

// A read whose value only the RTL knows. It may see a loop ready later than the model, never
// sooner.
static void adopt_value(Checker *checker, const RtlRetirement *seen) {
  Model *model = checker->run->model;
  if (model->retired.rd != 0)
    model->retired.rd_value = model->x[model->retired.rd] = seen->rd_value;
  bool reads_status = (seen->instruction & OPCODE_MASK) == OPCODE_SYSTEM &&
                      seen->instruction >> 20 == CSR_LOOP_STATUS;
  if (!reads_status || seen->rd == 0) return;
  if (seen->rd_value & LOOP_STATUS_READY) {
    if (array_check_find_step(checker, UINT64_MAX)) array_check_missed_step(checker);
    races_forget(&model->accelerator.races);
  }
  uint32_t in_flight = accelerator_status(&model->accelerator) & LOOP_STATUS_IN_FLIGHT;
  if ((seen->rd_value & LOOP_STATUS_IN_FLIGHT) != in_flight) {
    differ(checker, seen->pc, in_flight ? "has no loop in flight" : "has a loop in flight",
           in_flight ? "has one" : "has none");
  }
  bool is_claimed = model->accelerator.is_claimed;
  if ((bool)(seen->rd_value & LOOP_STATUS_CLAIMED) != is_claimed) {
    differ(checker, seen->pc, is_claimed ? "has the array unclaimed" : "has the array claimed",
           is_claimed ? "has it claimed" : "has it unclaimed");
  }
}

// What an abort leaves in these depends on its moment.
static bool reads_loop_record(uint32_t instruction) {
  return (instruction & OPCODE_MASK) == OPCODE_SYSTEM &&
         (instruction >> 20 == CSR_LOOP_IMAGE || instruction >> 20 == CSR_LOOP_FAULT);
}

// Whether such a load comes before or after the array's store is a matter of timing.
static bool loads_beside_array(const Model *model) {
  if (!model->retired.is_load || model->accelerator.state != LOOP_RELEASED) return false;
  MemoryAccess load = {model->retired.address, 1, MEMORY_CORE, false, 0};
  MemoryPlaces places;
  memory_locate(&model->memory, load, false, &places);
  return places.count > 0 && races_array_has_stored(&model->accelerator.races, places.addresses[0]);
}

static void check_loop_after(Checker *checker, LoopState before, const RtlRetirement *seen) {
  Run *run = checker->run;
  Accelerator *accelerator = &run->model->accelerator;
  run_check_loop(run);
  if (accelerator->state != LOOP_IDLE) return;
  if ((seen->instruction & OPCODE_MASK) == OPCODE_SYSTEM) {
    accelerator->state = before; // the RTL's array may take one more step
    checker->abort_is_due = true;
    return;
  }
  run_count_call(run);
  memories_compare_stores(checker->memories);
}

static void compare_retirement(Checker *checker, const RtlRetirement *seen) {
  Run *run = checker->run;
  Model *model = run->model;
  LoopState before = model->accelerator.state;
  if (checker->abort_is_due) differ(checker, model->pc, "goes on with the loop", "has aborted it");
  CoreStatus status = follow(checker, seen);
  if (status == CORE_RETIRED && (model->retired.is_timed || loads_beside_array(model) ||
                                 (checker->was_aborted && reads_loop_record(seen->instruction))))
    adopt_value(checker, seen);

  RtlRetirement wanted = as_on_rtl(model, status);
  if (before != LOOP_IDLE) check_loop_after(checker, before, seen);
  if (status == CORE_BREAKS) {
    differ(checker, wanted.pc, "goes on", "is at an ebreak");
  } else if (!taint_follow_core(&checker->memories->taint, seen, &wanted,
                                same_retirement(seen, &wanted),
                                checker->rtl->probe->flags & PROBE_DMA_BUSY)) {
    differ(checker, wanted.pc, describe(run, seen, &wanted), describe(run, &wanted, seen));
  }
  if (run->loop_check) loop_check_follow(run->loop_check, status);
  if (run->profiler && status == CORE_RETIRED) profiler_follow(run->profiler);
  if (status == CORE_TRAPPED) run_check_trap(run);
}

static void abort_loop(Checker *checker) {
  Accelerator *accelerator = &checker->run->model->accelerator;
  if (accelerator->state != LOOP_IDLE) run_count_call(checker->run);
  if (accelerator->state != LOOP_IDLE && checker->run->loop_check)
    loop_check_abort(checker->run->loop_check);
  accelerator_abort(accelerator);
  memories_forget_stores(checker->memories);
  checker->abort_is_due = false;
  checker->was_aborted = true;
}

void checker_compare(Checker *checker) {
  const Rtl *rtl = checker->rtl;
  if (rtl->probe->flags & PROBE_STEP) compare_step(checker);
  if (rtl_retires_for_program(rtl))
    compare_retirement(checker, rtl->retirement);
  else if (rtl->retirement->flags & RETIREMENT_VALID)
    debug_check_retirement(checker, rtl->retirement);
  if (rtl->probe->flags & PROBE_RESUMES) debug_check_resume(checker);
  if (rtl->probe->flags & PROBE_RESTARTS) debug_check_restart(checker);
  if (rtl->probe->flags & PROBE_ABORT) abort_loop(checker);
}

bool checker_serve_host_call(Checker *checker, uint32_t *result) {
  Run *run = checker->run;
  Model *model = run->model;
  const RtlOutputs *out = checker->rtl->out;
  checker->is_ahead = true;
  if (model->pc != out->host_call.pc || core_step(model) != CORE_BREAKS) {
    differ(checker, model->pc,
           arena_printf(&run->arena, "is at an ebreak at 0x%08x", out->host_call.pc), "is not");
    return false;
  }
  if (!run_at_host_call(run)) {
    checker->ahead = core_trap(model, CAUSE_BREAKPOINT, model->pc);
    return false;
  }
  if (out->host_call.operation != model->x[REGISTER_A0] ||
      out->host_call.argument != model->x[REGISTER_A1]) {
    Taint *taint = &checker->memories->taint;
    if (taint->registers & (1U << REGISTER_A0 | 1U << REGISTER_A1))
      taint_blame(taint, fault_place_on_core(run, model->pc));
    differ(checker, model->pc,
           arena_printf(&run->arena, "makes host call 0x%x with 0x%08x", out->host_call.operation,
                        out->host_call.argument),
           arena_printf(&run->arena, "0x%x with 0x%08x", model->x[REGISTER_A0],
                        model->x[REGISTER_A1]));
    return false;
  }
  *result = run_host_call(run);
  checker->ahead = core_retire(model, REGISTER_A0, *result);
  return true;
}
