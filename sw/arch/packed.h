// packed.h: what the operations of the extensions mean, for the model and for the compiler's
// folding. docs/configuration.md defines them.
#pragma once
#include "arch/ops.h"
#include <stdint.h>

// For every operation that has an extension, except the loads and stores.
uint32_t packed_compute(Op op, uint32_t a, uint32_t b, uint32_t c);

// In a set of a packed access's bytes, bit n is the byte at its address plus n.
enum { PACKED_ALL_BYTES = 0xf };

// A packed access's tail edge is the trips before its word, plus this if a trip takes two bytes.
enum { PACKED_TAIL_HALVES = 16 };

// The bytes that the tail edge leaves, in an iteration that covers so many trips.
unsigned packed_bytes_before_tail(unsigned edge_arg, unsigned covered_trips);

// The bytes that the predicate leaves.
unsigned packed_bytes_of_predicate(uint32_t predicate, bool skip_on_zero);

// Whether the predicate says the same of all four.
bool packed_predicate_is_uniform(uint32_t predicate);

// 0xff in each byte of the set.
uint32_t packed_mask_of_bytes(unsigned bytes);
