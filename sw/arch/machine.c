#include "arch/machine.h"
#include "arch/address_map.h"
#include "arch/context.h"

Machine machine_built(void) {
  return (Machine){
      .rows = BUILT_ROWS,
      .columns = BUILT_COLUMNS,
      .reach = BUILT_REACH,
      .multipliers = BUILT_MULTIPLIERS & ((UINT64_C(1) << (BUILT_ROWS * BUILT_COLUMNS)) - 1),
      .contexts = BUILT_CONTEXTS,
      .bank_bytes = BUILT_BANK_KIB * UINT32_C(1024),
      .code_bytes = BUILT_CODE_KIB * UINT32_C(1024),
      .outside_bytes = BUILT_OUTSIDE_MIB * UINT32_C(1048576),
  };
}

uint32_t machine_id(const Machine *machine) {
  uint64_t cells = machine->multipliers;
  uint32_t folded = (uint32_t)(cells ^ (cells >> 16) ^ (cells >> 32)) & 0xffff;
  return machine->rows | machine->columns << 3 | machine->reach << 6 |
         (uint32_t)__builtin_ctz(machine->contexts) << 8 |
         (uint32_t)__builtin_ctz(machine->bank_bytes / 1024) << 12 | folded << 16;
}

unsigned machine_cells(const Machine *machine) { return machine->rows * machine->columns; }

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
  switch (op_info(op)->unit) {
  case UNIT_MUL: return machine->multipliers >> cell & 1;
  case UNIT_LOAD:
  case UNIT_STORE: return machine_lane_of(machine, cell) >= 0;
  case UNIT_PORT: return cell < machine->columns;
  default: return true;
  }
}

unsigned machine_latency(Op op, unsigned slack) {
  switch (op_info(op)->unit) {
  case UNIT_MUL: return 2;
  case UNIT_LOAD: return 3 + slack;
  default: return 1;
  }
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
