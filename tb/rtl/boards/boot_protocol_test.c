// The fuzzer's target for both ends of the boot protocol, on seeded inputs. It aborts at a fault.
#include "tb/fuzz/targets.h"
#include "tb/support/dice.h"
#include <criterion/criterion.h>

Test(boot_protocol, survives_noise_and_damaged_requests) {
  Dice dice = {test_setting("SEED", 1)};
  for (unsigned n = 0; n < 60; n++) {
    uint8_t input[300];
    for (size_t i = 0; i < sizeof input; i++) input[i] = (uint8_t)dice_word(&dice);
    fuzz_boot_protocol(input, dice_below(&dice, sizeof input));
  }
}
