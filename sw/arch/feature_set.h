// feature_set.h: what a machine has, or a program needs, beyond the machine's shape.
#pragma once
#include "arch/loop_image.h"

// All zeros is the empty set. There is room for every feature that this release knows.
typedef struct {
  unsigned count;
  Feature items[OP_COUNT];
} FeatureSet;

FeatureSet feature_set_of_machine(const Machine *machine);

// Adds what the words use, of all that the machine has; on it, any other operation is a nop.
void feature_set_add_loop(FeatureSet *set, const Machine *machine, const LoopConfig *config);

// `name` must be known.
void feature_set_add(FeatureSet *set, const char *name, uint64_t cells);
uint64_t feature_set_cells(const FeatureSet *set, const char *name);

// The first feature of `needs` that `has` falls short of, with the cells that lack it; with no
// cells if there is none.
Feature feature_set_find_missing(const FeatureSet *needs, const FeatureSet *has);

bool feature_set_is_within_first(const FeatureSet *set);

bool feature_is_known(const char *name);

// The number of a known feature's register.
unsigned feature_code(const char *name);

// "the feature 'ror' in C11, C12"
typedef struct {
  char text[32 + FEATURE_NAME_BYTES + 5 * MACHINE_MAX_CELLS];
} FeatureText;
FeatureText feature_text(const Machine *machine, const Feature *feature);
