// The program that runs on Trefoil: `trefoil cc worker.c -o worker.elf`.
#include "job.h"
#include <trefoil/mailbox.h>

static Job job;

static uint32_t scale(int16_t *samples, uint32_t count, int32_t gain) {
  int32_t peak = 0;
  for (uint32_t n = 0; n < count; n++) {
    int32_t scaled = samples[n] * gain >> JOB_GAIN_SHIFT;
    scaled = scaled > INT16_MAX ? INT16_MAX : scaled;
    scaled = scaled < -INT16_MAX ? -INT16_MAX : scaled;
    samples[n] = (int16_t)scaled;
    int32_t size = scaled < 0 ? -scaled : scaled;
    peak = size > peak ? size : peak;
  }
  return (uint32_t)peak;
}

int main(void) {
  trefoil_mailbox_send((uintptr_t)&job);
  for (;;) {
    uint32_t count = trefoil_mailbox_receive();
    trefoil_mailbox_send(scale(job.samples, count, job.gain));
  }
}
