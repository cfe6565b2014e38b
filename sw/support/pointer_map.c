#include "support/pointer_map.h"
#include <stdint.h>

static PointerMapEntry *slot_for(const PointerMap *map, const void *key) {
  size_t index = (size_t)((uintptr_t)key * 0x9e3779b97f4a7c15U >> 32);
  for (;; index++) {
    PointerMapEntry *entry = &map->entries[index & (map->capacity - 1)];
    if (!entry->key || entry->key == key) return entry;
  }
}

void *pointer_map_get(const PointerMap *map, const void *key) {
  return map->count ? slot_for(map, key)->value : NULL;
}

static void grow(Arena *arena, PointerMap *map) {
  PointerMap old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : 32;
  map->entries = ARENA_NEW(arena, PointerMapEntry, map->capacity);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].key) *slot_for(map, old.entries[i].key) = old.entries[i];
}

void pointer_map_put(Arena *arena, PointerMap *map, const void *key, void *value) {
  if (2 * map->count >= map->capacity) grow(arena, map);
  PointerMapEntry *entry = slot_for(map, key);
  map->count += !entry->key;
  *entry = (PointerMapEntry){key, value};
}
