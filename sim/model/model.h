// model.h: the state of the golden model. It knows no cycles: time counts its own steps.
#pragma once
#include "arch/binary32.h"
#include "sim/model/accelerator.h"
#include "sim/model/dma.h"
#include "sim/model/peripherals.h"

typedef struct {
  bool interrupts_enabled, interrupts_were_enabled; // MIE and MPIE of mstatus
  uint32_t mie, mtvec, mscratch, mepc, mcause, mtval, stack_limit;
  bool cache_is_on; // it changes no value, and neither does
  uint32_t ordered_start, ordered_end;
  unsigned frm, fflags;
  uint64_t cycle_offset, instret_offset; // what writes to the counters have added
} Csrs;

// What one instruction did.
typedef struct {
  uint32_t pc, instruction;
  unsigned rd; // 0 if it wrote no register
  uint32_t rd_value;
  unsigned float_flags; // that it raised
  bool is_load, is_store;
  bool is_timed; // rd_value depends on timing, so that only the RTL knows it
  uint32_t address, store_data;
} Retirement;

// The calls that led to the present instruction, for messages. Only the latest are kept.
enum { MODEL_CALLS = 64 };
typedef struct {
  struct {
    uint32_t pc, sp;
  } calls[MODEL_CALLS];
  uint32_t depth;
} CallStack;

typedef struct {
  Machine machine;
  uint32_t x[32], pc;
  Csrs csrs;
  uint64_t time, instructions;
  Retirement retired;
  CallStack call_stack;

  uint32_t *code;
  Memory memory;
  Accelerator accelerator;
  uint64_t timer_offset, timer_compare;
  Dma dma;
  Peripherals peripherals;
  bool mail_is_unread;
  bool loaded_by_debugger;
} Model;

// The machine after reset, with zeroed memories and registers.
Model *model_create(const Machine *machine);
void model_destroy(Model *model);

// Leaves the memories and the CRF as they are.
void model_reset(Model *model);

// Where the core would fetch from, for an aligned address; NULL if it cannot.
static inline const uint32_t *model_code_at(const Model *model, uint32_t address) {
  uint32_t offset = address - MAP_CODE_BASE;
  if (offset < model->machine.code_bytes) return &model->code[offset / 4];
  return address < MAP_OUTSIDE_BASE ? NULL : (const void *)memory_span(&model->memory, address, 4);
}

// The instruction at pc; 0, which is illegal, if there is none.
static inline uint32_t model_next_instruction(const Model *model) {
  const uint32_t *code = model_code_at(model, model->pc);
  return code ? *code : 0;
}
