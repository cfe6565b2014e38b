// broken_bus.h: what broken_bus.c computes, and where, from the address that it is sent.
#pragma once
#include <stdint.h>

enum { COUNT = 3000, INPUT = 0, LOW = 4097, HIGH = 8194, END = 12288 };

static inline uint8_t low_of(uint8_t byte) { return (byte & 15) + 1; }
static inline uint8_t high_of(uint8_t byte) { return (byte >> 4) + 1; }
