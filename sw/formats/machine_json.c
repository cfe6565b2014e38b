#include "formats/machine_json.h"
#include "arch/context.h"
#include "support/json.h"

static json_t *link_json(const Machine *machine, unsigned cell, unsigned source) {
  return json_string(
      machine_cell_name(machine, (unsigned)machine_link(machine, cell, source)).text);
}

static json_t *cell_json(const Machine *machine, unsigned cell) {
  json_t *results = json_array(), *units = json_pack("[s,s]", "alu", "exit");
  for (unsigned source = SRC_ROW; source < SRC_STATIC; source++) {
    if (machine_link(machine, cell, source) < 0) continue;
    json_array_append_new(results, link_json(machine, cell, source));
  }
  int lane = machine_lane_of(machine, cell);
  if (machine_can_do(machine, cell, OP_MULADD)) json_array_append_new(units, json_string("mul"));
  if (machine_can_do(machine, cell, OP_PUT)) json_array_append_new(units, json_string("port"));
  if (lane >= 0) json_array_append_new(units, json_string("memory"));
  if (machine_can_do(machine, cell, OP_FADD)) json_array_append_new(units, json_string("float"));
  if (machine_can_do(machine, cell, OP_FDIV))
    json_array_append_new(units, json_string("float.divider"));
  for (Extension extension = 0; extension < EXTENSION_COUNT; extension++) {
    if (machine->extensions[extension] >> cell & 1)
      json_array_append_new(units, json_string(op_extension_name(extension)));
  }
  json_t *lacks = json_array();
  for (Op op = OP_NOP; op < OP_COUNT; op++) {
    if (machine->omitted[op] >> cell & 1)
      json_array_append_new(lacks, json_string(op_info(op)->mnemonic));
  }
  return json_pack("{s:s,s:o,s:o,s:o,s:o,s:o,s:o}", "name", machine_cell_name(machine, cell).text,
                   "units", units, "lacks", lacks, "lane",
                   lane < 0 ? json_null() : json_integer(lane), "sees_results", results, "west",
                   link_json(machine, cell, SRC_WEST), "north",
                   link_json(machine, cell, SRC_NORTH));
}

static json_t *operations_json(void) {
  static const char *const units[] = {
      [UNIT_ALU] = "alu",      [UNIT_EXIT] = "exit",
      [UNIT_MUL] = "mul",      [UNIT_LOAD] = "memory",
      [UNIT_STORE] = "memory", [UNIT_PORT] = "port",
      [UNIT_FLOAT] = "float",  [UNIT_FLOAT_DIV] = "float.divider",
  };
  json_t *operations = json_object();
  for (Op op = OP_CONST; op < OP_COUNT; op++) {
    json_t *latency = op_has_result(op) ? json_integer(machine_latency(op, 0)) : json_null();
    json_object_set_new(
        operations, op_info(op)->mnemonic,
        json_pack("{s:s,s:o}", "unit", units[op_info(op)->unit], "latency", latency));
  }
  return operations;
}

static json_t *omitted_json(const Machine *machine) {
  json_t *masks = json_object();
  for (Op op = OP_NOP; op < OP_COUNT; op++) {
    if (machine->omitted[op]) json_set_integer(masks, op_info(op)->mnemonic, machine->omitted[op]);
  }
  return masks;
}

json_t *machine_features_json(const FeatureSet *features) {
  json_t *masks = json_object();
  for (unsigned n = 0; n < features->count; n++) {
    const Feature *feature = &features->items[n];
    if (feature->cells) json_set_integer(masks, feature->name, feature->cells);
  }
  return masks;
}

json_t *machine_json(const Machine *machine) {
  json_t *json = json_object(), *cells = json_array();
  json_set_integer(json, "id", machine_id(machine));
  json_set_integer(json, "rows", machine->rows);
  json_set_integer(json, "columns", machine->columns);
  json_set_integer(json, "reach", machine->reach);
  json_set_integer(json, "multipliers", machine->multipliers);
  json_object_set_new(json, "omitted", omitted_json(machine));
  FeatureSet features = feature_set_of_machine(machine);
  json_object_set_new(json, "features", machine_features_json(&features));
  json_set_integer(json, "contexts", machine->contexts);
  json_set_integer(json, "bank_bytes", machine->bank_bytes);
  json_set_integer(json, "code_bytes", machine->code_bytes);
  json_set_integer(json, "outside_bytes", machine->outside_bytes);
  json_set_integer(json, "cache_bytes", machine->cache_bytes);
  json_set_integer(json, "lanes", machine_lanes(machine));
  json_set_integer(json, "static_registers", MACHINE_STATIC_REGISTERS);
  json_set_integer(json, "rotating_registers", MACHINE_ROTATING_REGISTERS);
  json_set_integer(json, "pointers", MACHINE_POINTERS);
  json_set_integer(json, "stages", MACHINE_STAGES);
  json_set_integer(json, "crf_read_ports", MACHINE_CRF_READ_PORTS);
  json_set_integer(json, "exit_latency", MACHINE_EXIT_LATENCY);
  for (unsigned cell = 0; cell < machine_cells(machine); cell++) {
    json_array_append_new(cells, cell_json(machine, cell));
  }
  json_object_set_new(json, "cells", cells);
  json_object_set_new(json, "operations", operations_json());
  return json;
}

static uint64_t get_number(const json_t *json, const char *key, json_int_t least, json_int_t most,
                           bool *valid) {
  const json_t *member = json_object_get(json, key);
  json_int_t value = json_integer_value(member);
  if (!json_is_integer(member) || value < least || value > most) *valid = false;
  return (uint64_t)value;
}

static uint64_t cells_with(const json_t *features, Op op) {
  return (uint64_t)json_integer_at(features, op_info(op)->feature) &
         ((UINT64_C(1) << MACHINE_MAX_CELLS) - 1);
}

bool machine_from_json(const json_t *json, Machine *machine) {
  bool valid = true;
  machine->rows = (unsigned)get_number(json, "rows", 2, MACHINE_MAX_SIDE, &valid);
  machine->columns = (unsigned)get_number(json, "columns", 2, MACHINE_MAX_SIDE, &valid);
  machine->reach = (unsigned)get_number(json, "reach", 1, 3, &valid);
  machine->multipliers = get_number(json, "multipliers", 0, (1LL << MACHINE_MAX_CELLS) - 1, &valid);
  machine->contexts = (unsigned)get_number(json, "contexts", 32, 512, &valid);
  machine->bank_bytes = (uint32_t)get_number(json, "bank_bytes", 4 << 10, 64 << 10, &valid);
  machine->code_bytes = (uint32_t)get_number(json, "code_bytes", 4 << 10, 1 << 20, &valid);
  machine->outside_bytes = (uint32_t)get_number(json, "outside_bytes", 0, 256 << 20, &valid);
  machine->cache_bytes = (uint32_t)json_integer_at(json, "cache_bytes");
  const json_t *omitted = json_object_get(json, "omitted");
  const json_t *features = json_object_get(json, "features");
  machine->lacks_claim = !json_object_get(features, FEATURE_CLAIM);
  machine->zfinx = json_object_get(features, FEATURE_ZFINX);
  machine->outside_code = json_object_get(features, FEATURE_OUTSIDE_CODE);
  machine->floats = cells_with(features, OP_FADD);
  machine->float_dividers = cells_with(features, OP_FDIV);
  for (Op op = 0; op < OP_COUNT; op++) {
    const char *name = op_info(op)->mnemonic;
    bool is_named =
        op >= OPS_FIRST_OMITTABLE && op <= OPS_LAST_OMITTABLE && json_object_get(omitted, name);
    machine->omitted[op] =
        is_named ? get_number(omitted, name, 0, (1LL << MACHINE_MAX_CELLS) - 1, &valid) : 0;
    // The machine may be older than the operation.
    if (op_extension(op) != EXTENSION_NONE)
      machine->extensions[op_extension(op)] = cells_with(features, op);
    else if (op_is_grouped(op) && op_info(op)->unit == UNIT_ALU)
      machine->omitted[op] = ~cells_with(features, op) & ((UINT64_C(1) << MACHINE_MAX_CELLS) - 1);
  }
  return valid;
}
