#include "sim/board/board_machine.h"
#include "arch/address_map.h"
#include "host/host_map.h"

// The registers from HOST_CONTROL.
typedef struct {
  uint32_t signature, machine_id, code_bytes, sram_bytes;
} Identity;

// With the whole of the first feature set, and nothing else.
static Machine machine_of_shape(uint32_t id) {
  Machine machine = {.rows = id & 7,
                     .columns = id >> 3 & 7,
                     .reach = id >> 6 & 3,
                     .contexts = 1U << (id >> 8 & 15),
                     .bank_bytes = 1024U << (id >> 12 & 15),
                     .lacks_claim = true};
  machine.multipliers = machine_all_cells(&machine);
  for (Op op = OP_NOP; op < OP_COUNT; op++)
    machine.omitted[op] = op_is_grouped(op) ? machine.multipliers : 0;
  return machine;
}

static bool read_feature(BootLink *link, unsigned code, uint64_t *cells) {
  return boot_link_read(link, HOST_CONTROL + CONTROL_FEATURES + code * (uint32_t)sizeof *cells,
                        cells, sizeof *cells);
}

static bool take_features_from_registers(BootLink *link, Machine *machine) {
  uint64_t cells;
  if (!read_feature(link, FEATURE_CODE_CLAIM, &cells)) return false;
  machine->lacks_claim = !cells;
  if (!read_feature(link, FEATURE_CODE_ZFINX, &cells)) return false;
  machine->zfinx = cells;
  if (!read_feature(link, FEATURE_CODE_OUTSIDE_CODE, &cells)) return false;
  machine->outside_code = cells;
  for (Op op = OP_NOP; op < OP_COUNT; op++) {
    const OpInfo *info = op_info(op);
    if (!info->feature) continue;
    if (!read_feature(link, OPS_CODE(info->opcode, info->sub_opcode), &cells)) return false;
    machine->omitted[op] = machine_all_cells(machine) & ~cells;
    if (info->unit == UNIT_FLOAT) machine->floats = cells;
    if (info->unit == UNIT_FLOAT_DIV) machine->float_dividers = cells;
    if (op_extension(op) != EXTENSION_NONE) machine->extensions[op_extension(op)] = cells;
  }
  return true;
}

static bool take_features_if_same(uint32_t id, const Machine *other, Machine *machine) {
  if (machine_id(other) != id) return false;
  machine->multipliers = other->multipliers;
  for (unsigned op = OPS_FIRST_OMITTABLE; op <= OPS_LAST_OMITTABLE; op++)
    machine->omitted[op] = other->omitted[op];
  return true;
}

const char *board_machine_read(BootLink *link, const Machine *guess, Machine *machine) {
  Identity identity;
  if (!boot_link_read(link, HOST_CONTROL, &identity, sizeof identity) ||
      identity.signature != HOST_SIGNATURE) {
    return "it is no Trefoil";
  }
  uint32_t id = identity.machine_id;
  *machine = machine_of_shape(id);
  machine->code_bytes = identity.code_bytes;
  if (machine_cells(machine) > MACHINE_MAX_CELLS ||
      machine_sram_bytes(machine) != identity.sram_bytes)
    return "it is no Trefoil";

  if (!boot_link_read(link, BOOT_OUTSIDE_BYTES, &machine->outside_bytes,
                      sizeof machine->outside_bytes))
    machine->outside_bytes = 0;

  Machine built = machine_built();
  bool is_known = take_features_from_registers(link, machine) ||
                  take_features_if_same(id, guess, machine) ||
                  take_features_if_same(id, &built, machine) || machine_id(machine) == id;
  return is_known ? NULL
                  : "its bitstream is for another machine, and does not tell its features; compile "
                    "and run with "
                    "the trefoil command that 'make fpga' built beside it";
}
