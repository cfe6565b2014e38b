#include "tb/fuzz/flash_rig.h"
#include "host/host_map.h"
#include "sim/rtl/verilated_design.h"
#include "tb/support/dice.h"
#include "tb/support/flash_model.h"
#include <string.h>

extern const VerilatedDesign trefoil_flash_loader;

enum { MAX_CYCLES_PER_BYTE = 64, SPARE_CYCLES = 4000, MAX_CYCLES_PER_ACCESS = 64 };

typedef struct {
  const FlashTrial *trial;
  Simulation *simulation;
  Dice dice;
  uint64_t cycles_left;
  FlashOutcome outcome;
} Rig;

static void *pin(const Rig *rig, const char *name) {
  void *signal = trefoil_flash_loader.signal(rig->simulation, "TOP", name, NULL);
  if (!signal) abort();
  return signal;
}

static void tick(const Rig *rig, uint8_t *clock) {
  for (*clock = 0; *clock < 2; ++*clock) trefoil_flash_loader.evaluate(rig->simulation);
}

// From the words of a board_access_t to the bits of a board_reply_t.
static uint64_t serve(Rig *rig, const uint32_t *access) {
  const bool write = access[2] >> 2 & 1;
  const uint32_t address = access[1] << 2;
  uint32_t word = write ? access[0] : dice_word(&rig->dice);
  if (rig->outcome.started || (access[1] >> 30 != 3 || (access[2] & 3) != 3)) abort();
  rig->outcome.started = write && address == HOST_CONTROL + CONTROL_RUN && word == 1;
  const bool taken =
      rig->outcome.started || rig->trial->access(rig->trial->machine, write, address, &word);
  rig->cycles_left += MAX_CYCLES_PER_ACCESS;
  return UINT64_C(1) << 33 | (uint64_t)!taken << 32 | word;
}

static void run(Rig *rig, uint8_t *clock) {
  const FlashTrial *trial = rig->trial;
  const uint8_t *busy = pin(rig, "busy_o"), *valid = pin(rig, "valid_o"),
                *speaks = pin(rig, "text_valid_o"), *text = pin(rig, "text_o"),
                *select_n = pin(rig, "flash_select_no"), *flash_clock = pin(rig, "flash_clock_o"),
                *to_flash = pin(rig, "flash_data_o");
  uint8_t *stop = pin(rig, "stop_i"), *sent = pin(rig, "text_sent_i"),
          *from_flash = pin(rig, "flash_data_i");
  const uint32_t *access = pin(rig, "access_o");
  uint64_t *reply = pin(rig, "reply_i");
  FlashModel flash = {trial->image.bytes, trial->image.count};
  size_t length = 0;
  for (uint64_t cycle = 1; *busy; cycle++, tick(rig, clock)) {
    if (rig->cycles_left-- == 0) abort();
    if (flash.reads > 1 && trial->second_image.bytes) flash.bytes = trial->second_image.bytes;
    *from_flash = flash_model_follow(&flash, *select_n, *flash_clock, *to_flash);
    *stop = trial->stop_cycle && cycle >= trial->stop_cycle;
    *reply = *valid && dice_one_in(&rig->dice, 2) ? serve(rig, access) : dice_word(&rig->dice);
    *sent = *speaks && dice_one_in(&rig->dice, 2);
    if (*sent && length + 1 < sizeof rig->outcome.text) rig->outcome.text[length++] = (char)*text;
  }
}

FlashOutcome flash_rig_boot(const FlashTrial *trial) {
  Rig rig = {trial,
             trefoil_flash_loader.open(trial->seed),
             {trial->seed},
             SPARE_CYCLES + MAX_CYCLES_PER_BYTE * trial->image.count};
  uint8_t *clock = pin(&rig, "clk_i"), *reset = pin(&rig, "rst_i");
  *reset = *(uint8_t *)pin(&rig, "boot_i") = true;
  *(uint8_t *)pin(&rig, "preloaded_i") = false;
  tick(&rig, clock);
  *reset = false;
  run(&rig, clock);
  trefoil_flash_loader.close(rig.simulation);
  return rig.outcome;
}
