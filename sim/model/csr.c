#include "sim/model/csr.h"
#include "arch/isa.h"
#include "arch/riscv.h"
#include "sim/model/devices.h"
#include "sim/model/trap.h"

enum {
  CSR_MSTATUS = 0x300,
  CSR_MISA = 0x301,
  CSR_MIE = 0x304,
  CSR_MTVEC = 0x305,
  CSR_MSTATUSH = 0x310,
  CSR_MHPMEVENT3 = 0x323,
  CSR_MHPMEVENT31 = 0x33f,
  CSR_MSCRATCH = 0x340,
  CSR_MEPC = 0x341,
  CSR_MCAUSE = 0x342,
  CSR_MTVAL = 0x343,
  CSR_MIP = 0x344,
  CSR_MCYCLE = 0xb00,
  CSR_MINSTRET = 0xb02,
  CSR_MHPMCOUNTER3 = 0xb03,
  CSR_MHPMCOUNTER31 = 0xb1f,
  CSR_CYCLE = 0xc00,
  CSR_TIME = 0xc01,
  CSR_INSTRET = 0xc02,
  CSR_MVENDORID = 0xf11,
  CSR_MCONFIGPTR = 0xf15,
  CSR_HIGH_HALF = 0x080, // added to a counter's number
  CSR_FIRST_READ_ONLY = 0xc00,
};

enum {
  MSTATUS_MIE = 1 << 3,
  MSTATUS_MPIE = 1 << 7,
  MSTATUS_MPP_MACHINE = 3 << 11,
  MISA_RV32IMX = 0x40801100, // Zfinx sets no bit here, and leaves mstatus.FS zero
  MIE_IMPLEMENTED = 1 << IRQ_TIMER | 1 << IRQ_EXTERNAL | 1 << IRQ_LOOP_READY,
  MCAUSE_CODE = 31,
  FFLAGS_MASK = 31,
  FRM_MASK = 7,
  FCSR_FRM_SHIFT = 5,
};

uint32_t csr_pending_interrupts(const Model *model) {
  bool timer = devices_time(model) >= model->timer_compare;
  bool ready = accelerator_status(&model->accelerator) & LOOP_STATUS_READY;
  return (uint32_t)timer << IRQ_TIMER | (uint32_t)ready << IRQ_LOOP_READY;
}

static bool is_always_zero(unsigned number) {
  unsigned counter = number & ~(unsigned)CSR_HIGH_HALF;
  return number == CSR_MSTATUSH || (number >= CSR_MHPMEVENT3 && number <= CSR_MHPMEVENT31) ||
         (counter >= CSR_MHPMCOUNTER3 && counter <= CSR_MHPMCOUNTER31) ||
         (number >= CSR_MVENDORID && number <= CSR_MCONFIGPTR);
}

static bool read_counter(Model *model, unsigned number, uint32_t *value) {
  uint64_t count;
  switch (number & ~(unsigned)CSR_HIGH_HALF) {
  case CSR_MCYCLE:
  case CSR_CYCLE:
    count = model->time + model->csrs.cycle_offset;
    model->retired.is_timed = true;
    break;
  case CSR_TIME:
    count = devices_time(model);
    model->retired.is_timed = true;
    break;
  case CSR_MINSTRET:
  case CSR_INSTRET: count = model->instructions + model->csrs.instret_offset; break;
  default: *value = 0; return is_always_zero(number);
  }
  *value = half_of(count, number & CSR_HIGH_HALF);
  return true;
}

// A program that has seen the loop ready may use the loop's data.
static uint32_t observe_loop(Model *model, uint32_t value) {
  if (accelerator_status(&model->accelerator) & LOOP_STATUS_READY) {
    races_forget(&model->accelerator.races);
  }
  model->retired.is_timed = true;
  return value;
}

bool csr_read(Model *model, unsigned number, uint32_t *value) {
  const Csrs *csrs = &model->csrs;
  if (number <= CSR_FCSR && !model->machine.zfinx) return false;
  switch (number) {
  case CSR_FFLAGS: *value = csrs->fflags; break;
  case CSR_FRM: *value = csrs->frm; break;
  case CSR_FCSR: *value = csrs->frm << FCSR_FRM_SHIFT | csrs->fflags; break;
  case CSR_MSTATUS:
    *value = MSTATUS_MPP_MACHINE | (csrs->interrupts_enabled ? MSTATUS_MIE : 0) |
             (csrs->interrupts_were_enabled ? MSTATUS_MPIE : 0);
    break;
  case CSR_MISA: *value = MISA_RV32IMX; break;
  case CSR_MIE: *value = csrs->mie; break;
  case CSR_MTVEC: *value = csrs->mtvec; break;
  case CSR_MSCRATCH: *value = csrs->mscratch; break;
  case CSR_MEPC: *value = csrs->mepc; break;
  case CSR_MCAUSE: *value = csrs->mcause; break;
  case CSR_MTVAL: *value = csrs->mtval; break;
  case CSR_MIP: *value = observe_loop(model, csr_pending_interrupts(model)); break;
  case CSR_LOOP_STATUS:
    *value = observe_loop(model, accelerator_status(&model->accelerator));
    break;
  case CSR_LOOP_ABORT: *value = model->loaded_by_debugger ? DEBUGGER_LOADED : 0; break;
  case CSR_LOOP_FAULT: *value = model->accelerator.fault_place; break;
  case CSR_LOOP_IMAGE: *value = model->accelerator.image; break;
  case CSR_MACHINE_ID: *value = machine_id(&model->machine); break;
  case CSR_STACK_LIMIT: *value = csrs->stack_limit; break;
  case CSR_CACHE: *value = model->machine.cache_bytes | csrs->cache_is_on; break;
  case CSR_ORDERED_START: *value = csrs->ordered_start; break;
  case CSR_ORDERED_END: *value = csrs->ordered_end; break;
  default: return read_counter(model, number, value);
  }
  return true;
}

// The written value replaces the writing instruction's own increment.
static void write_counter(uint64_t *offset, uint64_t count, unsigned number, uint32_t value) {
  *offset = with_half(count + *offset, number & CSR_HIGH_HALF, value) - (count + 1);
}

bool csr_write(Model *model, unsigned number, uint32_t value) {
  Csrs *csrs = &model->csrs;
  const uint32_t if_cached = model->machine.cache_bytes ? UINT32_MAX : 0;
  switch (number) {
  case CSR_FFLAGS: csrs->fflags = value & FFLAGS_MASK; break;
  case CSR_FRM: csrs->frm = value & FRM_MASK; break;
  case CSR_FCSR:
    csrs->fflags = value & FFLAGS_MASK;
    csrs->frm = value >> FCSR_FRM_SHIFT & FRM_MASK;
    break;
  case CSR_MSTATUS:
    csrs->interrupts_enabled = value & MSTATUS_MIE;
    csrs->interrupts_were_enabled = value & MSTATUS_MPIE;
    break;
  case CSR_MIE: csrs->mie = value & MIE_IMPLEMENTED; break;
  case CSR_MTVEC: csrs->mtvec = value & ~3U; break;
  case CSR_MSCRATCH: csrs->mscratch = value; break;
  case CSR_MEPC: csrs->mepc = value & ~3U; break;
  case CSR_MCAUSE: csrs->mcause = value & (CAUSE_INTERRUPT | MCAUSE_CODE); break;
  case CSR_MTVAL: csrs->mtval = value; break;
  case CSR_STACK_LIMIT: csrs->stack_limit = value; break;
  case CSR_CACHE: csrs->cache_is_on = value & if_cached & CACHE_ON; break;
  case CSR_ORDERED_START: csrs->ordered_start = value & if_cached & ~3U; break;
  case CSR_ORDERED_END: csrs->ordered_end = value & if_cached & ~3U; break;
  case CSR_MCYCLE:
  case CSR_MCYCLE + CSR_HIGH_HALF:
    write_counter(&csrs->cycle_offset, model->time, number, value);
    break;
  case CSR_MINSTRET:
  case CSR_MINSTRET + CSR_HIGH_HALF:
    write_counter(&csrs->instret_offset, model->instructions, number, value);
    break;
  case CSR_LOOP_ABORT:
    if (value & LOOP_ABORT) accelerator_abort(&model->accelerator);
    if (value & LOOP_FLUSH) accelerator_flush(&model->accelerator);
    break;
  default: return number < CSR_FIRST_READ_ONLY;
  }
  return true;
}
