// arena.h: memory that is freed all at once. Start with `Arena arena = {0}`.
#pragma once
#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;
typedef struct {
  ArenaBlock *newest;
} Arena;

// Returns zeroed memory, and aborts if the host has none.
void *arena_alloc(Arena *arena, size_t bytes);
char *arena_printf(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
void arena_free(Arena *arena);

// Returns an array with room for one more than `count` items; it moves as count doubles.
void *arena_grow(Arena *arena, void *items, size_t count, size_t item_bytes);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))

// Appends to an array that began as NULL and has only ever been extended this way.
#define ARENA_PUSH(arena, items, count, ...)                                                       \
  do {                                                                                             \
    __typeof__(*(items)) arena_pushed = __VA_ARGS__;                                               \
    (items) = (__typeof__(items))arena_grow(arena, (void *)(items), count,                         \
                                            sizeof(__typeof__(arena_pushed)));                     \
    (items)[(count)++] = arena_pushed;                                                             \
  } while (0)
