// The synthesised units of the extensions against the model: `make test-netlist-packed`.
#include "sim/model/function_unit.h"
#include "sliced.h"
#include "tb/support/dice.h"
#include "tb/support/edge_words.h"
#include <criterion/criterion.h>

enum { CYCLES = 3, BATCHES = 64, SKIPPED_PERIOD = 16 };

static void try_batch(Sliced *units, Op op, Dice *dice) {
  uint32_t a[SLICED_COPIES], b[SLICED_COPIES], c[SLICED_COPIES], skipped[SLICED_COPIES];
  uint32_t values[SLICED_COPIES];
  for (unsigned n = 0; n < SLICED_COPIES; n++) {
    a[n] = edge_word(dice), b[n] = edge_word(dice), c[n] = edge_word(dice);
    skipped[n] = dice_one_in(dice, SKIPPED_PERIOD);
  }
  sliced_drive_each(units, "a_i", a);
  sliced_drive_each(units, "b_i", b);
  sliced_drive_each(units, "c_i", c);
  sliced_drive_each(units, "skipped_i", skipped);
  for (int cycle = 0; cycle < CYCLES; cycle++) sliced_cycle(units);
  sliced_read(units, "value_o", values);
  for (unsigned n = 0; n < SLICED_COPIES; n++) {
    uint32_t wanted = skipped[n] ? a[n] : function_unit(op, a[n], b[n], c[n], 0);
    if (values[n] != wanted)
      cr_assert_fail("%s of %#x, %#x, %#x: %#x, but should be %#x", op_info(op)->mnemonic, a[n],
                     b[n], c[n], values[n], wanted);
  }
}

Test(netlist, of_the_packed_units_agrees_with_the_model_at_the_edges_of_every_lane) {
  const char *path = getenv("PACKED_NETLIST");
  if (!path) cr_skip_test("make test-netlist-packed runs this");
  Sliced *units = sliced_open(path, "packed_units");
  Dice dice = {test_setting("SEED", 1)};
  for (Op op = OP_NOP; op < OP_COUNT; op++) {
    const OpInfo *info = op_info(op);
    if (op_is_memory(op) || (op_extension(op) == EXTENSION_NONE && info->unit != UNIT_MUL))
      continue;
    sliced_drive_all(units, "op_i", info->opcode);
    sliced_drive_all(units, "aux_i", info->sub_opcode);
    for (int batch = 0; batch < BATCHES; batch++) try_batch(units, op, &dice);
  }
  sliced_close(units);
}
