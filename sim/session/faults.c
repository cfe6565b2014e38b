#include "sim/session/faults.h"
#include "arch/isa.h"
#include "arch/riscv.h"
#include "sim/model/trap.h"
#include "sim/program/source_map.h"

enum { MAX_FRAMES = 12, NULL_PAGE_BYTES = 0x10000, STOPPED_BY_ABORT = 0x20023 };

static const char *frames_of(Run *run, uint32_t pc, const char *lead) {
  SourcePlace places[SOURCE_MAX_INLINING];
  unsigned count = source_of_instruction(run->program, pc, places);
  const char *text = "";
  for (unsigned n = 0; n < count; n++) {
    text = arena_printf(&run->arena, "%s\n  %s %s", text, n == 0 ? lead : "called from",
                        source_describe(&run->arena, places[n], pc));
  }
  return text;
}

const char *fault_place_on_core(Run *run, uint32_t pc) {
  const CallStack *stack = &run->model->call_stack;
  const char *text = frames_of(run, pc, "at");
  uint32_t sp = run->model->x[REGISTER_SP];
  unsigned shown = 0;
  // The outermost call is the start-up code's.
  for (uint32_t depth = stack->depth; depth > 1 && stack->depth - depth < MODEL_CALLS; depth--) {
    uint32_t slot = (depth - 1) % MODEL_CALLS;
    if (stack->calls[slot].sp < sp) continue; // left behind by a longjmp
    if (shown++ == MAX_FRAMES)
      return arena_printf(&run->arena, "%s\n  and %u more calls", text, depth - 1);
    sp = stack->calls[slot].sp;
    text = arena_printf(&run->arena, "%s%s", text,
                        frames_of(run, stack->calls[slot].pc, "called from"));
  }
  return text;
}

const char *fault_place_on_array(Run *run, unsigned context, unsigned cell) {
  uint32_t image = run->model->accelerator.original;
  SourcePlace place = source_of_operation(run->program, image, context, cell);
  return arena_printf(&run->arena, "\n  at %s (cell %s, context %u)",
                      source_describe(&run->arena, place, image),
                      machine_cell_name(&run->model->machine, cell).text, context);
}

const char *fault_place_of_loop(Run *run) {
  uint32_t image = run->model->accelerator.original;
  return arena_printf(&run->arena, "\n  at %s",
                      source_describe(&run->arena, source_of_loop(run->program, image), image));
}

const char *fault_address(Run *run, uint32_t address) {
  const Symbol *symbol = program_symbol_at(run->program, address);
  if (!symbol) return arena_printf(&run->arena, "0x%08x", address);
  return arena_printf(&run->arena, "0x%08x (%s + %u)", address,
                      source_name(run->program, symbol->name), address - symbol->address);
}

static const char *why_not_there(uint32_t address) {
  if (address < NULL_PAGE_BYTES) return "a null pointer";
  if (address - MAP_CODE_BASE < MAP_REGION_BYTES) return "instruction memory, which holds no data";
  if (address - MAP_DEVICE_BASE < MAP_REGION_BYTES) return "no register that takes this access";
  if (address >= WINDOW_BASE) return "a wild pointer, or an index outside a table";
  return "a wild pointer: no memory is there";
}

static const char *describe_access(Run *run, uint32_t cause, uint32_t address) {
  const char *kind = cause >= CAUSE_STORE_MISALIGNED ? "store to" : "load from";
  if (cause == CAUSE_LOAD_MISALIGNED || cause == CAUSE_STORE_MISALIGNED) {
    return arena_printf(&run->arena, "misaligned %s %s", kind, fault_address(run, address));
  }
  return arena_printf(&run->arena, "%s 0x%08x, %s", kind, address, why_not_there(address));
}

static const char *describe_trap(Run *run, uint32_t cause, uint32_t value) {
  Arena *arena = &run->arena;
  switch (cause) {
  case CAUSE_FETCH_MISALIGNED: return arena_printf(arena, "misaligned jump to 0x%08x", value);
  case CAUSE_FETCH_ACCESS:
    return arena_printf(arena, "jump to 0x%08x, %s", value,
                        value < NULL_PAGE_BYTES ? "a null pointer"
                                                : "outside the instruction memory");
  case CAUSE_ILLEGAL_INSTRUCTION: return arena_printf(arena, "illegal instruction 0x%08x", value);
  case CAUSE_BREAKPOINT: return "breakpoint (ebreak)";
  case CAUSE_LOAD_MISALIGNED:
  case CAUSE_LOAD_ACCESS:
  case CAUSE_STORE_MISALIGNED:
  case CAUSE_STORE_ACCESS: return describe_access(run, cause, value);
  case CAUSE_ECALL: return "system call (ecall), with no handler";
  case CAUSE_LOOP_BUSY: return "a loop was started or preloaded while another was in flight";
  case CAUSE_LOOP_IMAGE:
    return arena_printf(arena, "the loop image at %s was refused: %s", fault_address(run, value),
                        run->model->accelerator.refusal);
  case CAUSE_LOOP_ABORTED: return "the loop was aborted from outside";
  case CAUSE_STACK_OVERFLOW:
    return arena_printf(arena,
                        "stack overflow: the stack would grow to 0x%08x, past its limit at 0x%08x",
                        value, run->model->csrs.stack_limit);
  default: return arena_printf(arena, "interrupt %u, with no handler", cause & ~CAUSE_INTERRUPT);
  }
}

static const char *describe_trap_at(Run *run, const char *place) {
  const Csrs *csrs = &run->model->csrs;
  uint32_t access_cause = csrs->mcause - CAUSE_ARRAY_OFFSET;
  if (access_cause < CAUSE_LOAD_MISALIGNED || access_cause > CAUSE_STORE_ACCESS) {
    return arena_printf(&run->arena, "%s%s", describe_trap(run, csrs->mcause, csrs->mtval), place);
  }
  const ArrayAccess *access = &run->model->accelerator.array->fault.access;
  return arena_printf(&run->arena, "on the array: %s%s\nthe core was waiting for the loop%s",
                      describe_access(run, access_cause, csrs->mtval),
                      fault_place_on_array(run, access->context, access->cell), place);
}

const char *fault_of_trap(Run *run) {
  return describe_trap_at(run, fault_place_on_core(run, run->model->csrs.mepc));
}

const char *fault_of_race(Run *run) {
  const Accelerator *accelerator = &run->model->accelerator;
  const Race *race = &accelerator->races.first;
  SourcePlace loop = source_of_loop(run->program, accelerator->original);
  return arena_printf(&run->arena,
                      "race on %s: the core %s it%s\nwhile a running loop %s it\n  at %s",
                      fault_address(run, race->address), race->core_writes ? "writes" : "reads",
                      frames_of(run, race->pc, "at"), race->array_writes ? "writes" : "reads",
                      source_describe(&run->arena, loop, accelerator->original));
}

const char *fault_of_undefined(Run *run) {
  ArrayPlace place = run->model->accelerator.array->undefined;
  return arena_printf(&run->arena,
                      "on the array: an access, exit or counter depends on an undefined value%s",
                      fault_place_on_array(run, place.context, place.cell));
}

// A program's handler may pass a trap on to the runtime's, which aborts with a status of its own.
static bool reports_trap(Run *run) {
  enum { TRAP_STATUS = 125 };
  uint32_t status;
  return run_read(run, run->model->x[REGISTER_A1] + 4, &status, sizeof status) &&
         status == TRAP_STATUS;
}

const char *fault_of_host_call(Run *run, HostReply reply) {
  const char *place = fault_place_on_core(run, run->model->pc);
  if (reply.outcome == HOST_BAD_POINTER) {
    return arena_printf(&run->arena, "input or output at 0x%08x, %s%s", reply.value,
                        why_not_there(reply.value), place);
  }
  if (reply.value == STOPPED_BY_ABORT && reports_trap(run))
    return describe_trap_at(run, frames_of(run, run->model->csrs.mepc, "at"));
  if (reply.value == STOPPED_BY_ABORT)
    return arena_printf(&run->arena, "the program aborted%s", place);
  return arena_printf(&run->arena, "the program stopped with reason 0x%x%s", reply.value, place);
}
