// memory_contents.h: what the memories hold when a program starts.
#pragma once
#include "sim/program/program.h"

typedef struct {
  const void *bytes;
  size_t count;
} Contents;

// Zeros wherever the program has nothing.
Contents memory_contents_at(Arena *arena, const Program *program, uint32_t address, uint32_t count);

// For $readmemh: every `stride`-th word of the range, one to a line.
Contents memory_contents_as_hex(Arena *arena, const Program *program, uint32_t address,
                                uint32_t count, unsigned stride);

// How far the program reaches into the memory that begins at `base`.
uint32_t memory_contents_extent(const Program *program, uint32_t base);
