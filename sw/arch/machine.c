#include "arch/machine.h"
#include "arch/address_map.h"
#include "arch/context.h"

// The defaults are those of rtl/trefoil_pkg.sv.
static uint64_t built_floats(const Machine *machine) {
#ifdef BUILT_FLOATS
  return BUILT_FLOATS & machine_all_cells(machine);
#else
  return machine->zfinx ? machine_all_cells(machine) & ~machine_cells_that_do(machine, OP_LW) : 0;
#endif
}

static uint64_t built_float_dividers(const Machine *machine) {
#ifdef BUILT_FLOAT_DIVIDERS
  return BUILT_FLOAT_DIVIDERS & machine_all_cells(machine);
#else
  return machine->floats ? UINT64_C(1) << (63 - __builtin_clzll(machine->floats)) : 0;
#endif
}

Machine machine_built(void) {
  const uint64_t cells = (UINT64_C(1) << (BUILT_ROWS * BUILT_COLUMNS)) - 1;
  Machine machine = {
      .rows = BUILT_ROWS,
      .columns = BUILT_COLUMNS,
      .reach = BUILT_REACH,
      .multipliers = BUILT_MULTIPLIERS & cells,
      .contexts = BUILT_CONTEXTS,
      .bank_bytes = BUILT_BANK_KIB * UINT32_C(1024),
      .code_bytes = BUILT_CODE_KIB * UINT32_C(1024),
      .outside_bytes = BUILT_OUTSIDE_MIB * UINT32_C(1048576),
      .cache_bytes = BUILT_OUTSIDE_MIB ? BUILT_CACHE_KIB * UINT32_C(1024) : 0,
      .omitted = {BUILT_OMITTED},
      .zfinx = BUILT_ZFINX,
      .outside_code = BUILT_OUTSIDE_MIB > 0,
      .extensions = {[EXTENSION_DOT] = BUILT_DOT_CELLS & BUILT_MULTIPLIERS & cells,
                     [EXTENSION_SATURATE] = BUILT_SATURATE_CELLS & BUILT_MULTIPLIERS & cells,
                     [EXTENSION_SAD] = BUILT_SAD_CELLS & cells,
                     [EXTENSION_PACKED] = BUILT_PACKED_CELLS & cells,
                     [EXTENSION_SHUFFLE] = BUILT_SHUFFLE_CELLS & cells},
  };
  for (Op op = OP_NOP; op < OP_COUNT; op++) machine.omitted[op] &= cells;
  machine.extensions[EXTENSION_UNALIGNED] =
      BUILT_UNALIGNED_CELLS & machine_cells_that_do(&machine, OP_LW);
  machine.floats = built_floats(&machine);
  machine.float_dividers = built_float_dividers(&machine);
  return machine;
}

static uint32_t hash_omitted(const Machine *machine) {
  uint32_t hash = 0;
  for (unsigned op = OPS_FIRST_OMITTABLE; op <= OPS_LAST_OMITTABLE; op++) {
    for (unsigned cell = 0; cell < machine_cells(machine); cell++) {
      if (machine->omitted[op] >> cell & 1) hash = (hash + 64 * op + cell) * 0x9e3779b1U;
    }
  }
  return hash >> 16;
}

uint32_t machine_id(const Machine *machine) {
  uint32_t folded = feature_fold_cells(machine->multipliers) ^ hash_omitted(machine);
  return machine->rows | machine->columns << 3 | machine->reach << 6 |
         (uint32_t)__builtin_ctz(machine->contexts) << 8 |
         (uint32_t)__builtin_ctz(machine->bank_bytes / 1024) << 12 | folded << 16;
}

unsigned machine_cells(const Machine *machine) { return machine->rows * machine->columns; }

uint64_t machine_all_cells(const Machine *machine) {
  return (UINT64_C(1) << machine_cells(machine)) - 1;
}

uint32_t machine_sram_bytes(const Machine *machine) { return machine->bank_bytes * MAP_BANKS; }

static bool on_chequerboard(const Machine *machine, unsigned cell) {
  return (cell / machine->columns + cell % machine->columns) % 2 == 0;
}

int machine_lane_of(const Machine *machine, unsigned cell) {
  int lane = 0;
  for (unsigned earlier = 0; earlier < cell; earlier++) lane += on_chequerboard(machine, earlier);
  return on_chequerboard(machine, cell) && lane < MACHINE_LANES ? lane : -1;
}

unsigned machine_lanes(const Machine *machine) {
  unsigned half = (machine_cells(machine) + 1) / 2;
  return half < MACHINE_LANES ? half : MACHINE_LANES;
}

bool machine_can_do(const Machine *machine, unsigned cell, Op op) {
  if (op < OP_COUNT && machine->omitted[op] >> cell & 1) return false;
  Extension extension = op_extension(op);
  if (extension != EXTENSION_NONE && !(machine->extensions[extension] >> cell & 1)) return false;
  switch (op_info(op)->unit) {
  case UNIT_MUL: return machine->multipliers >> cell & 1;
  case UNIT_FLOAT: return machine->floats >> cell & 1;
  case UNIT_FLOAT_DIV: return machine->float_dividers >> cell & 1;
  case UNIT_LOAD:
  case UNIT_STORE: return machine_lane_of(machine, cell) >= 0;
  case UNIT_PORT: return cell < machine->columns;
  default: return true;
  }
}

uint64_t machine_cells_that_do(const Machine *machine, Op op) {
  uint64_t cells = 0;
  for (unsigned cell = 0; cell < machine_cells(machine); cell++)
    cells |= (uint64_t)machine_can_do(machine, cell, op) << cell;
  return cells;
}

unsigned machine_latency(Op op, unsigned slack) {
  const OpInfo *info = op_info(op);
  return info->latency + (info->unit == UNIT_LOAD ? slack : 0);
}

static bool within_reach(const Machine *machine, unsigned offset, unsigned side) {
  return offset < side && (offset <= machine->reach || side - offset <= machine->reach);
}

int machine_link(const Machine *machine, unsigned cell, unsigned source) {
  unsigned rows = machine->rows, columns = machine->columns;
  unsigned down = 0, right = 0;
  if (source == SRC_WEST) {
    right = columns - 1;
  } else if (source == SRC_NORTH) {
    down = rows - 1;
  } else if (source >= SRC_COLUMN && source < SRC_STATIC) {
    down = source - SRC_COLUMN + 1;
    if (!within_reach(machine, down, rows)) return -1;
  } else if (source >= SRC_ROW && source < SRC_COLUMN) {
    right = source - SRC_ROW + 1;
    if (!within_reach(machine, right, columns)) return -1;
  } else if (source != SRC_SELF) {
    return -1;
  }
  return (int)((cell / columns + down) % rows * columns + (cell % columns + right) % columns);
}

CellName machine_cell_name(const Machine *machine, unsigned cell) {
  return (CellName){
      {'C', (char)('1' + cell / machine->columns), (char)('1' + cell % machine->columns)}};
}
