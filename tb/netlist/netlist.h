// netlist.h: simulates the ECP5 cells of a netlist that Yosys wrote as JSON. It has one clock, and
// evaluates only what changes. A cell or mode that it does not know fails the test.
#pragma once
#include "support/arena.h"
#include <stdbool.h>
#include <stdint.h>

typedef uint32_t Net;
enum { NET_LOW, NET_HIGH }; // Yosys numbers the others from 2

// Gates and multipliers follow their inputs at once, and the rest at the clock's edge.
typedef enum { NODE_GATE, NODE_MULTIPLIER, NODE_FLOP, NODE_LUT_RAM, NODE_BLOCK_RAM } NodeKind;

// The inputs of each kind, in order.
enum { MULTIPLIER_A = 0, MULTIPLIER_B = 18, MULTIPLIER_SIGNED = 36, MULTIPLIER_INPUTS = 38 };
enum { LUT_RAM_ADDRESS = 0, LUT_RAM_DATA = 4, LUT_RAM_WRITE = 8, LUT_RAM_INPUTS = 9 };
enum {
  BLOCK_ADDRESS_A = 0,
  BLOCK_ADDRESS_B = 14,
  BLOCK_DATA = 28,
  BLOCK_ENABLE_A = 64,
  BLOCK_WRITE_A,
  BLOCK_ENABLE_B,
  BLOCK_INPUTS
};

typedef struct Node {
  NodeKind kind;
  Net *inputs, *outputs;
  unsigned input_count, output_count;
  uint64_t table;      // of a gate or flip-flop, by its inputs; a LUT RAM reads through four gates
  struct Node *bits;   // those gates
  unsigned width;      // of a block RAM's port A; 36 means that A writes and B reads
  uint64_t *words;     // of a block RAM
  uint64_t next;       // the outputs after the coming edge
  struct Node *queued; // the next in its queue; itself if it is the last, and NULL if in none
} Node;

typedef struct {
  Node *first, *last;
} NodeQueue;

typedef struct {
  Node **nodes;
  size_t count;
} Readers;

typedef struct {
  Arena arena;
  struct json_t *ports;
  bool *levels;
  Readers *readers;
  Net net_count, spare_net; // from spare_net up they are the simulator's own
  NodeQueue unsettled, clocked;
  Node **sampled; // room for all that an edge can wake
} Netlist;

// In netlist_cells.c. All state starts at zero, as the FPGA's does.
void netlist_read(Netlist *netlist, const char *path, const char *top);
Net netlist_port(const Netlist *netlist, const char *name);

// In netlist.c.
void netlist_add(Netlist *netlist, Node *node);
void netlist_drive(Netlist *netlist, Net net, bool level);
void netlist_cycle(Netlist *netlist);
