// link_map.h: the input sections of a linked program, from the linker's map.
#pragma once
#include "support/arena.h"
#include <stdint.h>

typedef struct {
  const char *file; // a member of an archive is ARCHIVE(MEMBER)
  const char *section;
  uint32_t address, bytes;
} InputSection;

typedef struct {
  InputSection *items;
  size_t count;
} LinkMap;

// Empty if the file cannot be read.
LinkMap link_map_read(Arena *arena, const char *path);
