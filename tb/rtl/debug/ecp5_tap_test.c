// The transport behind a model of JTAGG, as its users describe it: the outputs follow the TAP's
// state, JTDI is TDI of the last rising edge, and TDO takes JTDO at a falling one.
#include "arch/debug.h"
#include "sim/rtl/verilated_design.h"
#include <criterion/criterion.h>

extern const VerilatedDesign ecp5_bench;

enum { LEVEL_CYCLES = 8 };
typedef enum { OTHER_STATE, CAPTURE, SHIFT, UPDATE } State;
typedef enum { OTHER_INSTRUCTION, ER1, ER2 } Instruction;

static Simulation *simulation;
static unsigned skew; // cycles by which the other outputs lag behind JTCK

static uint8_t *pin(const char *name) { return ecp5_bench.signal(simulation, "TOP", name, NULL); }

static void pass(unsigned cycles) {
  for (unsigned n = 0; n < 2 * cycles; n++) {
    *pin("clk_i") = n % 2;
    ecp5_bench.evaluate(simulation);
  }
}

// A rising edge into this state, and the falling one. Returns TDO.
static bool enter(State state, Instruction instruction, bool tdi) {
  *pin("jtck_i") = 1;
  pass(skew);
  bool enabled = state == CAPTURE || state == SHIFT;
  *pin("jtdi_i") = tdi;
  *pin("jshift_i") = state == SHIFT;
  *pin("jupdate_i") = state == UPDATE;
  *pin("jce1_i") = enabled && instruction == ER1;
  *pin("jce2_i") = enabled && instruction == ER2;
  pass(LEVEL_CYCLES - skew);
  bool tdo = *pin("jtdo_o");
  *pin("jtck_i") = 0;
  pass(LEVEL_CYCLES);
  return tdo;
}

static uint64_t scan(Instruction instruction, uint64_t value, unsigned bits) {
  enter(OTHER_STATE, instruction, false);
  enter(CAPTURE, instruction, false);
  uint64_t captured = enter(SHIFT, instruction, false);
  for (unsigned n = 1; n < bits; n++)
    captured |= (uint64_t)enter(SHIFT, instruction, value >> (n - 1) & 1) << n;
  enter(OTHER_STATE, instruction, value >> (bits - 1) & 1);
  enter(UPDATE, instruction, false);
  enter(OTHER_STATE, instruction, false);
  return captured;
}

static uint64_t operation(unsigned kind, uint64_t address, uint64_t data) {
  return address << 34 | data << 2 | kind;
}

Test(ecp5_tap, its_two_instructions_reach_dtmcs_and_dmi_and_no_other_does) {
  for (skew = 0; skew <= 1; skew++) {
    simulation = ecp5_bench.open(1 + skew);
    for (const char *const *name = (const char *[]){"jtck_i", "jtdi_i", "jshift_i", "jupdate_i",
                                                    "jce1_i", "jce2_i", NULL};
         *name; name++)
      *pin(*name) = 0;
    *pin("jrstn_i") = *pin("rst_i") = 1;
    pass(LEVEL_CYCLES);
    *pin("rst_i") = 0;

    cr_expect_eq(scan(ER1, 0, 32), 0x71); // version 1, and seven bits of address
    scan(ER2, operation(DMI_WRITE, 0x41, 0x80001235), DMI_BITS);
    scan(OTHER_INSTRUCTION, operation(DMI_WRITE, 1, 1), DMI_BITS);
    scan(ER2, operation(DMI_READ, 0x55, 0), DMI_BITS);
    cr_expect_eq(scan(ER2, DMI_NOTHING, DMI_BITS), operation(0, 0x55, 0x80001235 + 0x41));
    ecp5_bench.close(simulation);
  }
}
