// machine.h: the description of one Trefoil build. Cells count from 0, row by row.
#pragma once
#include "arch/feature_format.h"
#include "arch/ops.h"
#include <stdint.h>

enum {
  MACHINE_MAX_SIDE = 6,
  MACHINE_MAX_CELLS = MACHINE_MAX_SIDE * MACHINE_MAX_SIDE,
  MACHINE_LANES = 8,
  MACHINE_CRF_READ_PORTS = 4, // column c of row 1 reads through port c % 4; the lowest column wins
  MACHINE_STATIC_REGISTERS = 8,
  MACHINE_ROTATING_REGISTERS = 8,
  MACHINE_POINTERS = 16,
  MACHINE_STAGES = 16,
  MACHINE_EXIT_LATENCY = 2,
};

typedef struct {
  unsigned rows, columns; // 2 to 6 each
  unsigned reach;         // 1 to 3: a cell sees results this far along its row and column, wrapping
  uint64_t multipliers;   // bit n: cell n multiplies
  unsigned contexts;      // depth of the configuration memory: a power of two, 32 to 512
  uint32_t bank_bytes;    // a power of two, 4 KiB to 64 KiB
  uint32_t code_bytes;    // a multiple of 4 KiB, up to 1 MiB
  uint32_t outside_bytes; // up to 256 MiB; 0 if there is no outside memory
  uint32_t cache_bytes;   // in front of it: 0, or a power of two from 4 KiB to 256 KiB
  uint64_t omitted[OP_COUNT]; // bit n: cell n lacks the operation
  bool lacks_claim;           // and release and wait.release
  bool zfinx;                 // the core computes in binary32, as it must if any cell does
  bool outside_code;          // the core can fetch from outside memory
  uint64_t floats;            // bit n: cell n has the operations of UNIT_FLOAT
  uint64_t float_dividers;    // likewise, of UNIT_FLOAT_DIV
  // Likewise. Only cells that multiply have EXTENSION_DOT or EXTENSION_SATURATE, and only those
  // with a lane EXTENSION_UNALIGNED.
  uint64_t extensions[EXTENSION_COUNT];
} Machine;

// The machine that this build's RTL was elaborated as.
Machine machine_built(void);

// The core shows it in CSR_MACHINE_ID. Its MACHINE_ID_SHAPE bits are rows, columns, reach, contexts
// and bank size, and the rest a hash of the multipliers and of Omitted.
uint32_t machine_id(const Machine *machine);

unsigned machine_cells(const Machine *machine);
uint64_t machine_all_cells(const Machine *machine); // as a mask
uint32_t machine_sram_bytes(const Machine *machine);

// The first eight cells whose row and column sum to an even number own the lanes, in order.
// Returns -1 for any other cell.
int machine_lane_of(const Machine *machine, unsigned cell);
unsigned machine_lanes(const Machine *machine);

bool machine_can_do(const Machine *machine, unsigned cell, Op op);
uint64_t machine_cells_that_do(const Machine *machine, Op op); // as a mask

// Steps from an operation's issue until its result can be read.
unsigned machine_latency(Op op, unsigned slack);

// The cell whose result (or, for SRC_WEST and SRC_NORTH, shown register) `cell` reads through
// `source`; -1 if that source is no link of this machine.
int machine_link(const Machine *machine, unsigned cell, unsigned source);

// "C11" for cell 0.
typedef struct {
  char text[4];
} CellName;
CellName machine_cell_name(const Machine *machine, unsigned cell);
