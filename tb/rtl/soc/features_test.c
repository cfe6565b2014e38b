// The feature registers, and the host's driver on blocks that have less.
#include "arch/feature_set.h"
#include "host/host_map.h"
#include "tb/rtl/soc/chip.h"
#include "tb/stored/stored.h"
#include "tb/support/programs.h"
#include <string.h>

enum { RUN = HOST_CONTROL + CONTROL_RUN, FEATURES = HOST_CONTROL + CONTROL_FEATURES, C12 = 2 };

static Chip *chip;
static void open_chip(void) { chip = chip_open(); }
static void close_chip(void) { chip_close(chip); }
TestSuite(host_features, .init = open_chip, .fini = close_chip);

Test(host_features, give_the_cells_that_have_each_operation_of_the_table_and_no_others) {
  Machine machine = machine_built();
  uint64_t wanted[FEATURE_CODES] = {[FEATURE_CODE_CLAIM] = 1, [FEATURE_CODE_ZFINX] = machine.zfinx};
  wanted[FEATURE_CODE_OUTSIDE_CODE] = machine.outside_bytes != 0;
  for (Op op = OP_NOP; op < OP_COUNT; op++) {
    unsigned code = OPS_CODE(op_info(op)->opcode, op_info(op)->sub_opcode);
    cr_expect_eq(wanted[code], 0, "%s has the code of another", op_info(op)->mnemonic);
    for (unsigned cell = 0; cell < machine_cells(&machine); cell++)
      wanted[code] |= (uint64_t)machine_can_do(&machine, cell, op) << cell;
  }
  for (unsigned code = 0; code < FEATURE_CODES; code++) {
    uint64_t cells = chip_read(chip, FEATURES + 8 * code);
    cells |= (uint64_t)chip_read(chip, FEATURES + 8 * code + 4) << 32;
    cr_expect_eq(cells, wanted[code], "code %u: %#lx, want %#lx", code, cells, wanted[code]);
  }
  chip_refuses_write(chip, FEATURES, 0, 0xf);
  chip_refuses_read(chip, FEATURES - 4);
  chip_refuses_read(chip, FEATURES + 8 * FEATURE_CODES);
}

Test(host_features, the_probe_reads_back_and_starts_nothing) {
  chip_write(chip, RUN, CONTROL_RUN_PROBE);
  cr_expect_eq(chip_read(chip, RUN), CONTROL_RUN_PROBE);
  cr_expect_eq(chip_read(chip, HOST_CONTROL + CONTROL_STOPPED), 1);
  chip_write(chip, RUN, 0);
  cr_expect_eq(chip_read(chip, RUN), 0);
}

static bool has_registers;

// The chip, without ror in C12 if it has feature registers.
static bool read_lesser(void *context, uint32_t offset, uint32_t *word) {
  *word = chip_read(context, offset);
  cr_assert(has_registers || offset - FEATURES >= 8 * FEATURE_CODES, "that gets an error response");
  if (offset == RUN && !has_registers) *word &= 1;
  if (offset == FEATURES + 8 * OP_ROR) *word &= ~C12;
  return true;
}

static TrefoilFeature missing;

static TrefoilStatus check(const TrefoilHost *host, const char *program) {
  size_t bytes;
  const char *file = file_contents(program, &bytes);
  chip_write(chip, HOST_CODE, 77);
  TrefoilStatus status = trefoil_host_check(host, file, bytes, &missing);
  cr_expect_eq(trefoil_host_load(host, file, bytes), status);
  cr_expect_eq(chip_read(chip, HOST_CODE) == 77, status != TREFOIL_OK);
  cr_expect_eq(chip_read(chip, RUN), 0);
  return status;
}

static const char *turning(void) {
  return compile_text("turns.c", "int turn(int, int);\nint main(void) { return turn(0, 1); }\n",
                      WORDS("--no-offload", STORED_SOURCES "turn.loop"));
}

static const char *claiming(void) {
  return compile_text("claims.c", "int main(void) { asm(\".insn i 0x0b, 3, x0, x0, 0\"); }\n",
                      WORDS("--no-offload"));
}

static void expect_missing(TrefoilStatus status, const char *name, uint64_t cells) {
  cr_assert_eq(status, TREFOIL_MISSING_FEATURE, "%s", trefoil_host_explain(status));
  cr_expect_str_eq(missing.name, name);
  cr_expect_eq(missing.cells, cells);
}

Test(host_features, decide_what_the_driver_loads) {
  stored_need_their_machine();
  TrefoilHost lesser = chip->host;
  lesser.port.read = read_lesser;
  lesser.machine_id ^= 1U << 20;
  has_registers = true;
  const char *turns = turning();
  cr_expect_eq(check(&chip->host, turns), TREFOIL_OK);
  expect_missing(check(&lesser, turns), "ror", C12);
  cr_expect_eq(check(&lesser, claiming()), TREFOIL_OK);
  cr_expect_eq(check(&chip->host, STORED "program.elf"), TREFOIL_OK);
  cr_expect_eq(check(&lesser, STORED "program.elf"), TREFOIL_OTHER_MACHINE);

  size_t bytes;
  char *file = (char *)file_contents(turns, &bytes);
  memcpy(memmem(file, bytes, &(Feature){"ror", C12}, sizeof(Feature)), "later", sizeof "later");
  expect_missing(check(&chip->host, scratch_bytes("later", file, bytes)), "later", C12);
}

Test(host_features, are_the_first_set_on_a_block_without_the_registers) {
  stored_need_their_machine();
  TrefoilHost old = chip->host;
  old.port.read = read_lesser;
  const char *turns = turning();
  cr_expect_eq(check(&old, turns), TREFOIL_OK);
  cr_expect_eq(check(&old, STORED "program.elf"), TREFOIL_OK);
  expect_missing(check(&old, claiming()), "claim", 1);
  old.machine_id ^= 1U << 20;
  cr_expect_eq(check(&old, turns), TREFOIL_OTHER_MACHINE);
}
