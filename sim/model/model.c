#include "sim/model/model.h"
#include <stdlib.h>
#include <string.h>

Model *model_create(const Machine *machine) {
  Model *model = calloc(1, sizeof *model);
  if (!model) abort();
  model->machine = *machine;
  model->code = calloc(1, machine->code_bytes);
  if (!model->code || !memory_open(&model->memory, machine)) abort();
  accelerator_open(&model->accelerator, machine, &model->memory, model->x);
  model_reset(model);
  return model;
}

void model_destroy(Model *model) {
  accelerator_close(&model->accelerator);
  memory_close(&model->memory);
  free(model->code);
  free(model);
}

void model_reset(Model *model) {
  model->pc = MAP_CODE_BASE;
  model->csrs = (Csrs){0};
  model->time = model->instructions = model->timer_offset = 0;
  model->timer_compare = UINT64_MAX;
  model->dma = (Dma){0};
  model->mail_is_unread = false;
  model->call_stack.depth = 0;
  memset(model->memory.switches, UINT8_MAX, sizeof model->memory.switches);
  accelerator_abort(&model->accelerator);
  accelerator_release(&model->accelerator);
  model->accelerator.refuses_claims = false;
  accelerator_flush(&model->accelerator);
}
