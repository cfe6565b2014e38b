#include "support/arena.h"
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// AddressSanitizer sees an overrun only if each allocation is a block of its own, and of its size.
#ifdef ARENA_SEPARATES
enum { BLOCK_BYTES = 0, GRAIN_BYTES = 1 };
#else
enum { BLOCK_BYTES = 32768, GRAIN_BYTES = alignof(max_align_t) };
#endif

enum { FIRST_CAPACITY = 4 };

struct ArenaBlock {
  ArenaBlock *older;
  size_t used, capacity;
  alignas(max_align_t) char bytes[];
};

void *arena_alloc(Arena *arena, size_t bytes) {
  bytes = (bytes + GRAIN_BYTES - 1) & -(size_t)GRAIN_BYTES;
  ArenaBlock *block = arena->newest;
  if (!block || block->capacity - block->used < bytes) {
    size_t capacity = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
    block = calloc(1, sizeof *block + capacity);
    if (!block) abort();
    block->older = arena->newest;
    block->capacity = capacity;
    arena->newest = block;
  }
  block->used += bytes;
  return block->bytes + block->used - bytes;
}

char *arena_printf(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = arena_alloc(arena, bytes);
  va_start(arguments, format);
  vsnprintf(text, bytes, format, arguments);
  va_end(arguments);
  return text;
}

void *arena_grow(Arena *arena, void *items, size_t count, size_t item_bytes) {
  if (!items) return arena_alloc(arena, FIRST_CAPACITY * item_bytes);
  if (count < FIRST_CAPACITY || (count & (count - 1)) != 0) return items;
  return memcpy(arena_alloc(arena, 2 * count * item_bytes), items, count * item_bytes);
}

void arena_free(Arena *arena) {
  while (arena->newest) {
    ArenaBlock *older = arena->newest->older;
    free(arena->newest);
    arena->newest = older;
  }
}
