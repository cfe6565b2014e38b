#include "arch/feature_set.h"
#include <assert.h>
#include <stdio.h>
#include <string.h>

static bool is_of_core(const char *name) {
  return strcmp(name, FEATURE_CLAIM) == 0 || strcmp(name, FEATURE_ZFINX) == 0 ||
         strcmp(name, FEATURE_OUTSIDE_CODE) == 0;
}

// The first operation that needs it, or OP_COUNT.
static Op operation_of(const char *name) {
  Op op = OP_NOP;
  while (op < OP_COUNT && (!op_info(op)->feature || strcmp(op_info(op)->feature, name) != 0)) op++;
  return op;
}

static unsigned index_of(const FeatureSet *set, const char *name) {
  unsigned n = 0;
  while (n < set->count && strcmp(set->items[n].name, name) != 0) n++;
  return n;
}

bool feature_is_known(const char *name) {
  return is_of_core(name) || operation_of(name) < OP_COUNT;
}

unsigned feature_code(const char *name) {
  if (strcmp(name, FEATURE_CLAIM) == 0) return FEATURE_CODE_CLAIM;
  if (strcmp(name, FEATURE_ZFINX) == 0) return FEATURE_CODE_ZFINX;
  if (strcmp(name, FEATURE_OUTSIDE_CODE) == 0) return FEATURE_CODE_OUTSIDE_CODE;
  assert(operation_of(name) < OP_COUNT);
  const OpInfo *info = op_info(operation_of(name));
  return (unsigned)OPS_CODE(info->opcode, info->sub_opcode);
}

void feature_set_add(FeatureSet *set, const char *name, uint64_t cells) {
  unsigned n = index_of(set, name);
  if (n == set->count) {
    assert(feature_is_known(name) && strlen(name) < FEATURE_NAME_BYTES);
    snprintf(set->items[set->count++].name, FEATURE_NAME_BYTES, "%s", name);
  }
  set->items[n].cells |= cells;
}

uint64_t feature_set_cells(const FeatureSet *set, const char *name) {
  unsigned n = index_of(set, name);
  return n < set->count ? set->items[n].cells : 0;
}

FeatureSet feature_set_of_machine(const Machine *machine) {
  FeatureSet set = {0};
  if (!machine->lacks_claim) feature_set_add(&set, FEATURE_CLAIM, 1);
  if (machine->zfinx) feature_set_add(&set, FEATURE_ZFINX, 1);
  if (machine->outside_code) feature_set_add(&set, FEATURE_OUTSIDE_CODE, 1);
  for (Op op = OP_NOP; op < OP_COUNT; op++) {
    uint64_t cells = machine_cells_that_do(machine, op);
    if (op_info(op)->feature && cells) feature_set_add(&set, op_info(op)->feature, cells);
  }
  return set;
}

void feature_set_add_loop(FeatureSet *set, const Machine *machine, const LoopConfig *config) {
  unsigned cells = machine_cells(machine);
  for (unsigned n = 0; n < config->contexts * cells; n++) {
    Op op = config->words[n].op;
    if (op_info(op)->feature && machine_can_do(machine, n % cells, op))
      feature_set_add(set, op_info(op)->feature, UINT64_C(1) << n % cells);
  }
}

Feature feature_set_find_missing(const FeatureSet *needs, const FeatureSet *has) {
  for (unsigned n = 0; n < needs->count; n++) {
    Feature missing = needs->items[n];
    missing.cells &= ~feature_set_cells(has, missing.name);
    if (missing.cells) return missing;
  }
  return (Feature){0};
}

bool feature_set_is_within_first(const FeatureSet *set) {
  for (const Feature *feature = set->items; feature < set->items + set->count; feature++) {
    if (feature->cells && (is_of_core(feature->name) || op_is_grouped(operation_of(feature->name))))
      return false;
  }
  return true;
}

FeatureText feature_text(const Machine *machine, const Feature *feature) {
  FeatureText out;
  char *end = out.text + sprintf(out.text, "the feature '%s'", feature->name);
  const char *separator = " in ";
  for (unsigned cell = 0; !is_of_core(feature->name) && cell < machine_cells(machine); cell++) {
    if (!(feature->cells >> cell & 1)) continue;
    end += sprintf(end, "%s%s", separator, machine_cell_name(machine, cell).text);
    separator = ", ";
  }
  return out;
}
