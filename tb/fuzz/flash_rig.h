// flash_rig.h: trefoil_flash_loader between a flash and a machine of the caller's making.
#pragma once
#include "sim/image/flash_image.h"

// Makes one access, and returns false to refuse it.
typedef bool FlashAccess(void *machine, bool write, uint32_t address, uint32_t *word);

typedef struct {
  Contents image, second_image; // if there is a second, the flash gives that when read again
  FlashAccess *access;
  void *machine;
  unsigned seed;       // for the registers, and the delays of accesses and text
  uint64_t stop_cycle; // at which a host takes over; 0 is never
} FlashTrial;

typedef struct {
  bool started; // the store to RUN, which the machine does not see
  char text[512];
} FlashOutcome;

// Until the loader is idle. Aborts if it takes longer than two passes over the image can.
FlashOutcome flash_rig_boot(const FlashTrial *trial);
