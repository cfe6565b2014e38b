// pointer_map.h: a hash table from pointers to pointers. Start with `PointerMap map = {0}`.
#pragma once
#include "support/arena.h"

typedef struct {
  const void *key;
  void *value;
} PointerMapEntry;

typedef struct {
  PointerMapEntry *entries;
  size_t count, capacity;
} PointerMap;

void *pointer_map_get(const PointerMap *map, const void *key); // NULL if absent
void pointer_map_put(Arena *arena, PointerMap *map, const void *key, void *value);
