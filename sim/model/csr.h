// csr.h: the core's control and status registers.
#pragma once
#include "sim/model/model.h"

// False if there is no such register.
bool csr_read(Model *model, unsigned number, uint32_t *value);

// For a register that exists. False if it is read-only.
bool csr_write(Model *model, unsigned number, uint32_t value);

// mip.
uint32_t csr_pending_interrupts(const Model *model);
