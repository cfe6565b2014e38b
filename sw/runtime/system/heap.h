// heap.h: two heaps, one in the SRAM and one in outside memory. Blocks are 16-byte aligned.
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef enum { HEAP_SRAM, HEAP_OUTSIDE } HeapKind;

// `alignment` is a power of two. Returns NULL if that heap has no room. free() takes the result.
void *__rt_heap_allocate(HeapKind kind, size_t bytes, size_t alignment);
// The same from the untouched SRAM, which is quick because it searches no list.
void *__rt_heap_extend(size_t bytes);
void __rt_heap_release(void *data);

// Grows or shrinks a block where it lies, if it can.
bool __rt_heap_resize(void *data, size_t bytes);
size_t __rt_heap_capacity(const void *data);

// Whether only untouched memory follows the block.
bool __rt_heap_is_last(const void *data);

bool __rt_heap_is_empty(HeapKind kind);
bool __rt_heap_has_room(HeapKind kind, size_t bytes); // in one piece
