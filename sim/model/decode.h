// decode.h: finds where in the array's state a context's words read and write. That depends only on
// the context and on how far the registers have rotated, so a resident loop keeps the answers.
#pragma once
#include "sim/model/array.h"

// One cell's operation. An operand that it does not use reads zero.
typedef struct {
  const Value *a, *b, *c;
  const Value *predicate, *if_skipped;
  uint32_t edges; // in an iteration with any of these traits, it must be decoded again
  uint8_t op, unit, cell, aux, stage, latency;
  uint8_t access_bytes;
  uint8_t packed_bytes; // those that the edges leave to a packed access
  bool skip_on_zero, is_stepping, is_signed, is_packed;
} Operation;

typedef struct {
  Value *target;
  const Value *source;
  bool always; // otherwise only if the stage's iteration is live
  uint8_t stage;
} RegisterWrite;

struct DecodedContext {
  unsigned plain_count, other_count, write_count;
  Value immediates[MACHINE_MAX_CELLS], constants[MACHINE_MAX_CELLS];
  Operation plain[MACHINE_MAX_CELLS];  // arithmetic with no predicate and no edge: the common case
  Operation others[MACHINE_MAX_CELLS]; // in the order of their cells
  RegisterWrite writes[MACHINE_MAX_CELLS];
};

// All of these speak of the array's next step.
void decode_context(Array *array, DecodedContext *context);
Operation decode_operation(Array *array, const DecodedContext *context, unsigned cell,
                           const Iteration *iteration);
const Value *decode_source(Array *array, const Value *immediate, unsigned cell, unsigned source);
