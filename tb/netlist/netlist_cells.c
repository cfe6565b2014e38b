// Turns each ECP5 cell into nodes.
#include "netlist.h"
#include <criterion/criterion.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PINS = BLOCK_INPUTS, BLOCK_RAM_BITS = 16384, NETS_PER_CELL = 4 };

typedef struct {
  Netlist *netlist;
  json_t *parameters, *connections;
} Cell;

// An undefined bit or an open pin is low.
static Net net_of(const Netlist *netlist, const json_t *bit) {
  if (json_is_string(bit)) return *json_string_value(bit) == '1' ? NET_HIGH : NET_LOW;
  if (json_integer_value(bit) >= netlist->net_count) cr_assert_fail("too many nets");
  return (Net)json_integer_value(bit);
}

// `names` are pins, or NAME:COUNT for those numbered from 0, or NAME.BIT for one bit of a bus.
static Net *pins(const Cell *cell, const char *names, unsigned *count) {
  Net nets[MAX_PINS];
  *count = 0;
  for (const char *name = names; *name; name += strcspn(name, " "), name += strspn(name, " ")) {
    size_t length = strcspn(name, " :.");
    unsigned number = name[length] == ':' || name[length] == '.'
                          ? (unsigned)strtoul(name + length + 1, NULL, 10)
                          : 0;
    const json_t *bus = json_object_getn(cell->connections, name, length);
    if (name[length] != ':') nets[(*count)++] = net_of(cell->netlist, json_array_get(bus, number));
    for (unsigned n = 0; name[length] == ':' && n < number; n++) {
      const char *pin = arena_printf(&cell->netlist->arena, "%.*s%u", (int)length, name, n);
      const json_t *bit =
          bus ? json_array_get(bus, n) : json_array_get(json_object_get(cell->connections, pin), 0);
      nets[(*count)++] = net_of(cell->netlist, bit);
    }
  }
  return memcpy(ARENA_NEW(&cell->netlist->arena, Net, *count + 1), nets, *count * sizeof *nets);
}

static Node *node_in(const Cell *cell, Node *node, NodeKind kind, const char *inputs,
                     const char *outputs) {
  node->kind = kind;
  node->inputs = pins(cell, inputs, &node->input_count);
  node->outputs = pins(cell, outputs, &node->output_count);
  netlist_add(cell->netlist, node);
  return node;
}

static Node *add_node(const Cell *cell, NodeKind kind, const char *inputs, const char *outputs) {
  return node_in(cell, ARENA_NEW(&cell->netlist->arena, Node, 1), kind, inputs, outputs);
}

static const char *parameter(const Cell *cell, const char *name) {
  const char *text = json_string_value(json_object_get(cell->parameters, name));
  return text ? text : "";
}

static bool is(const Cell *cell, const char *name, const char *value) {
  return strcmp(parameter(cell, name), value) == 0;
}

static uint64_t binary(const Cell *cell, const char *name) {
  return strtoull(parameter(cell, name), NULL, 2);
}

static void require(bool known, const char *what) {
  if (!known) cr_assert_fail("the netlist has %s, which this simulator lacks", what);
}

// Half a carry cell passes the carry on if its LUT is 1, and otherwise takes it from the LUT's
// first four entries. The carry in is the tables' highest input.
static uint64_t sum_table(uint64_t lut) { return lut | (~lut & 0xffff) << 16; }

static uint64_t carry_table(uint64_t lut) {
  uint64_t generated = (lut & 15) * 0x1111 & ~lut;
  return generated | (generated | lut) << 16;
}

static void add_carry(const Cell *cell) {
  require(is(cell, "INJECT1_0", "NO") && is(cell, "INJECT1_1", "NO"), "an injected carry");
  json_object_set_new(cell->connections, "MID", json_pack("[i]", --cell->netlist->spare_net));
  add_node(cell, NODE_GATE, "A0 B0 C0 D0 CIN", "S0")->table = sum_table(binary(cell, "INIT0"));
  add_node(cell, NODE_GATE, "A0 B0 C0 D0 CIN", "MID")->table = carry_table(binary(cell, "INIT0"));
  add_node(cell, NODE_GATE, "A1 B1 C1 D1 MID", "S1")->table = sum_table(binary(cell, "INIT1"));
  add_node(cell, NODE_GATE, "A1 B1 C1 D1 MID", "COUT")->table = carry_table(binary(cell, "INIT1"));
}

static void add_flop(const Cell *cell) {
  require(is(cell, "CLKMUX", "CLK") && is(cell, "LSRMUX", "LSR") && !is(cell, "SRMODE", "ASYNC"),
          "an unusual flip-flop");
  Node *flop = add_node(cell, NODE_FLOP, "Q DI CE LSR", "Q");
  bool sets = is(cell, "REGSET", "SET");
  uint64_t keeps = 0xa, takes = 0xc; // by Q and DI
  uint64_t with_enable = is(cell, "CEMUX", "CE")    ? takes << 4 | keeps
                         : is(cell, "CEMUX", "INV") ? keeps << 4 | takes
                                                    : takes << 4 | takes;
  flop->table = with_enable | (sets ? 0xff00 : 0);
  netlist_drive(cell->netlist, flop->outputs[0], sets);
}

static void add_lut_ram(const Cell *cell) {
  require(is(cell, "WCKMUX", "WCK") && is(cell, "WREMUX", "WRE"), "an inverted LUT RAM pin");
  static const char *const outputs[] = {"DO.0", "DO.1", "DO.2", "DO.3"};
  Node *ram = add_node(cell, NODE_LUT_RAM, "WAD:4 DI:4 WRE", "");
  ram->bits = ARENA_NEW(&cell->netlist->arena, Node, 4);
  for (unsigned n = 0; n < 4; n++) node_in(cell, &ram->bits[n], NODE_GATE, "RAD:4", outputs[n]);
}

static void add_block_ram(const Cell *cell) {
  Node *ram =
      add_node(cell, NODE_BLOCK_RAM, "ADA:14 ADB:14 DIA:18 DIB:18 CEA WEA CEB", "DOA:18 DOB:18");
  ram->width = (unsigned)binary(cell, "DATA_WIDTH_A");
  ram->words = ARENA_NEW(&cell->netlist->arena, uint64_t, BLOCK_RAM_BITS);
  bool single_port = ram->width <= 9 && ram->inputs[BLOCK_ENABLE_B] == NET_LOW &&
                     is(cell, "WRITEMODE_A", "NORMAL");
  require((single_port || ram->width == 36) && is(cell, "REGMODE_A", "NOREG") &&
              is(cell, "CSDECODE_A", "0b000"),
          "another mode of block RAM");
}

static void add_cell(const Cell *cell, const char *type) {
  const uint64_t select_by_third = 0xca;
  if (strcmp(type, "LUT4") == 0) {
    add_node(cell, NODE_GATE, "A B C D", "Z")->table = binary(cell, "INIT");
  } else if (strcmp(type, "PFUMX") == 0) {
    add_node(cell, NODE_GATE, "BLUT ALUT C0", "Z")->table = select_by_third;
  } else if (strcmp(type, "L6MUX21") == 0) {
    add_node(cell, NODE_GATE, "D0 D1 SD", "Z")->table = select_by_third;
  } else if (strcmp(type, "CCU2C") == 0) {
    add_carry(cell);
  } else if (strcmp(type, "TRELLIS_FF") == 0) {
    add_flop(cell);
  } else if (strcmp(type, "TRELLIS_DPR16X4") == 0) {
    add_lut_ram(cell);
  } else if (strcmp(type, "DP16KD") == 0) {
    add_block_ram(cell);
  } else if (strcmp(type, "MULT18X18D") == 0) {
    require(json_object_size(cell->parameters) == 0, "a multiplier with registers");
    add_node(cell, NODE_MULTIPLIER, "A:18 B:18 SIGNEDA SIGNEDB", "P:36");
  } else if (strcmp(type, "EHXPLLL") == 0) {
    add_node(cell, NODE_GATE, "", "LOCK")->table = 1;
  } else {
    // Nothing is connected to the SDRAM, the flash or JTAG, so what they would drive stays low.
    require(strstr(" $scopeinfo ODDRX1F TRELLIS_IO USRMCLK JTAGG ",
                   arena_printf(&cell->netlist->arena, " %s ", type)),
            type);
  }
}

void netlist_read(Netlist *netlist, const char *path, const char *top) {
  json_error_t error;
  json_t *file = json_load_file(path, 0, &error);
  cr_assert(file, "%s", error.text);
  json_t *module = json_object_get(json_object_get(file, "modules"), top);
  json_t *cells = json_object_get(module, "cells");
  cr_assert(cells, "%s has no module %s", path, top);

  *netlist = (Netlist){.ports = json_incref(json_object_get(module, "ports"))};
  netlist->spare_net = netlist->net_count = NETS_PER_CELL * (Net)json_object_size(cells);
  netlist->levels = ARENA_NEW(&netlist->arena, bool, netlist->net_count);
  netlist->readers = ARENA_NEW(&netlist->arena, Readers, netlist->net_count);
  netlist->sampled = ARENA_NEW(&netlist->arena, Node *, json_object_size(cells));
  netlist->levels[NET_HIGH] = true;

  const char *name;
  json_t *cell;
  json_object_foreach(cells, name, cell) {
    add_cell(
        &(Cell){netlist, json_object_get(cell, "parameters"), json_object_get(cell, "connections")},
        json_string_value(json_object_get(cell, "type")));
  }
  json_decref(file);
}

Net netlist_port(const Netlist *netlist, const char *name) {
  json_t *bits = json_object_get(json_object_get(netlist->ports, name), "bits");
  cr_assert(bits, "the netlist has no port %s", name);
  return net_of(netlist, json_array_get(bits, 0));
}
