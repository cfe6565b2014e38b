// The upper address bits of the code memory, the DMA engine and the table generator. Programs of a
// test's usual size leave them at zero.
#include "arch/machine.h"
#include "tb/rtl/core/probes.h"
#include <criterion/criterion.h>

// FAR has all the upper bits of an address in the SRAM, and lies below the probes' small stack.
static const char *prelude(void) {
  const Machine machine = machine_built();
  return text_of(
      ".set CODE_BYTES, %u; .set OUTSIDE_BYTES, %u; .set FAR, MAP_SRAM_BASE + %u - 2048\n"
      ".macro poke address, value; li t0, \\address; li t1, \\value; sw t1, 0(t0); .endm\n"
      ".macro peek address; li t0, \\address; lw t1, 0(t0); add a0, a0, t1; .endm\n"
      ".macro copy channel, outside, sram, bytes\n"
      "poke \\channel+DMA_OUTSIDE, \\outside; poke \\channel+DMA_SRAM, \\sram\n"
      "poke \\channel+DMA_ROW_BYTES, \\bytes; poke \\channel+DMA_ROWS, 1\n"
      "li t0, \\channel; 9: lw t1, DMA_STATUS(t0); bnez t1, 9b\n"
      ".endm",
      machine.code_bytes, machine.outside_bytes, machine_sram_bytes(&machine));
}

Test(far_addresses, hold_code_and_the_generators_operands) {
  static const Probe probes[] = {
      {"each eighth of the code", ".rept 7; j 2f; .skip CODE_BYTES / 8; 2: addi a0, a0, 1; .endr",
       "7"},
      {"a jump to the last address", "li t0, -4; jr t0", "0", "1", "-4", "-4"},
      {"a table",
       "poke FAR+8, 77; poke FAR+32, 2; poke GENERATOR_SOURCE, FAR; poke GENERATOR_INDEX, FAR+32\n"
       "poke GENERATOR_TARGET, WINDOW_BASE+(2<<WINDOW_SIZE_SHIFT)+FAR-MAP_SRAM_BASE+64\n"
       "poke GENERATOR_COUNT, 1; poke GENERATOR_SOURCE, 0; poke GENERATOR_INDEX, 0; peek FAR+64",
       "77"},
      {"a table of bytes does not wrap round",
       "poke GENERATOR_TARGET, WINDOW_BASE+4*(FAR+2047-MAP_SRAM_BASE)\n"
       "li t0, GENERATOR_COUNT; li t1, 2; 1: sw t1, 0(t0)",
       "0", "7", "GENERATOR_COUNT"},
  };
  probes_check(probes, COUNT_OF(probes), prelude(), false);
}

Test(far_addresses, are_reached_by_dma) {
  if (!machine_built().outside_bytes) cr_skip_test("this machine has no outside memory");
  static const Probe probes[] = {
      {"inward",
       "poke MAP_OUTSIDE_BASE+OUTSIDE_BYTES-4, 50; poke MAP_OUTSIDE_BASE, 3\n"
       "copy DMA_INWARD, MAP_OUTSIDE_BASE+OUTSIDE_BYTES-4, FAR, 4; peek FAR\n"
       "copy DMA_INWARD, MAP_OUTSIDE_BASE, MAP_SRAM_BASE+0x4000, 4; peek MAP_SRAM_BASE+0x4000",
       "53"},
      {"outward",
       "poke FAR, 60; poke MAP_SRAM_BASE+0x4000, 4\n"
       "copy DMA_OUTWARD, MAP_OUTSIDE_BASE+OUTSIDE_BYTES-4, FAR, 4\n"
       "copy DMA_OUTWARD, MAP_OUTSIDE_BASE, MAP_SRAM_BASE+0x4000, 4\n"
       "peek MAP_OUTSIDE_BASE+OUTSIDE_BYTES-4; peek MAP_OUTSIDE_BASE",
       "64"},
  };
  probes_check(probes, COUNT_OF(probes), prelude(), false);
}
