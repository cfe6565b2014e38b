// call.h: an offloaded call on its way from its claim to its checkpoint.
#pragma once
#include "arch/riscv.h"
#include "sim/loop_check/journal.h"
#include "sim/loop_check/records.h"

enum { CALL_MAX_DEAD_VARIABLES = 64 };

typedef struct {
  uint64_t serial; // counts calls, from 1
  const Record *claim;

  // The machine just after the claim, had it given 1.
  uint32_t x[CORE_REGISTERS], pc, stack_limit;
  unsigned frm, fflags;
  uint8_t switches[MAP_BANKS];

  // The array's way so far.
  Journal stores;
  Checkpoint checkpoint;
  uint64_t work;       // its instructions and steps
  uint64_t next_trial; // the work at which to ask whether it should have ended
  uint32_t lowest_sp;
  const Record *launch; // the claim whose start is yet to come, if any
  uint32_t image;       // that was started for `claim`
  uint32_t block, block_bytes;
  bool uses_dma; // so the array may have stored to buffers
  struct {
    uint32_t address, bytes;
  } dead[CALL_MAX_DEAD_VARIABLES]; // locals that nothing reads after the loop, so the array need
                                   // not store them
  unsigned dead_count;

  // Where its context of execution will go on, if an interrupt has taken the core.
  uint32_t resume_pc, resume_sp;
} Call;

// For a model that has just retired the claim.
static inline void call_begin(Call *call, const Record *claim, const Model *model) {
  call->claim = claim;
  memcpy(call->x, model->x, sizeof call->x);
  call->x[model->retired.rd] = 1;
  call->pc = model->pc;
  call->stack_limit = model->csrs.stack_limit;
  call->frm = model->csrs.frm;
  call->fflags = model->csrs.fflags;
  memcpy(call->switches, model->memory.switches, sizeof call->switches);
}

static inline uint32_t call_sp(const Call *call) { return call->x[REGISTER_SP]; }
