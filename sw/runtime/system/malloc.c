// malloc.c: the C library's allocator. It fills the SRAM first, and then spills to outside memory.
// Where the SRAM is known to be short, a large block leaves it to smaller ones.
#include "arch/block_hint.h"
#include "runtime/system/heap.h"
#include "runtime/system/host.h"
#include "runtime/system/tasks.h"
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// A block is large if the SRAM has no room for this many times its size.
enum { LARGE_ONCE_SPILLED = 2, LARGE_IF_COLD = 4, MIN_LARGE_BYTES = 1024 };

uint32_t next_hint __asm__(BLOCK_HINT_NAME);

// Until the outside heap is empty again. A program whose blocks all fit is thus never slowed.
static bool has_spilled;

static __attribute__((noinline)) bool is_large(size_t bytes, BlockHint hint) {
  if (has_spilled && __rt_heap_is_empty(HEAP_OUTSIDE)) has_spilled = false;
  if (hint == BLOCK_HOT || (hint != BLOCK_COLD && !has_spilled)) return false;
  size_t times = hint == BLOCK_COLD ? LARGE_IF_COLD : LARGE_ONCE_SPILLED, room;
  return __builtin_mul_overflow(bytes, times, &room) || !__rt_heap_has_room(HEAP_SRAM, room);
}

static void *allocate(size_t bytes, size_t alignment) {
  HOLD(&__rt_library_lock);
  void *data = NULL;
  if (bytes >= MIN_LARGE_BYTES && is_large(bytes, (BlockHint)next_hint))
    data = __rt_heap_allocate(HEAP_OUTSIDE, bytes, alignment);
  next_hint = BLOCK_UNKNOWN;
  if (!data) data = __rt_heap_allocate(HEAP_SRAM, bytes, alignment);
  if (data) return data;
  data = __rt_heap_allocate(HEAP_OUTSIDE, bytes, alignment);
  if (data)
    has_spilled = true;
  else
    errno = ENOMEM;
  return data;
}

REPLACEABLE void *malloc(size_t bytes) { return allocate(bytes, 1); }

REPLACEABLE void free(void *data) {
  HOLD(&__rt_library_lock);
  if (data) __rt_heap_release(data);
}

REPLACEABLE void *calloc(size_t count, size_t size) {
  size_t bytes;
  void *data = malloc(__builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes);
  return data ? memset(data, 0, bytes) : NULL;
}

static bool resize(void *data, size_t bytes) {
  HOLD(&__rt_library_lock);
  return __rt_heap_resize(data, bytes);
}

REPLACEABLE void *realloc(void *data, size_t bytes) {
  if (!data) return malloc(bytes);
  if (resize(data, bytes)) return data;
  void *larger = malloc(bytes);
  if (!larger) return NULL;
  memcpy(larger, data, __rt_heap_capacity(data));
  free(data);
  return larger;
}

REPLACEABLE void *aligned_alloc(size_t alignment, size_t bytes) {
  if (alignment && !(alignment & (alignment - 1))) return allocate(bytes, alignment);
  errno = EINVAL;
  return NULL;
}

REPLACEABLE void *memalign(size_t alignment, size_t bytes) {
  return aligned_alloc(alignment, bytes);
}

REPLACEABLE size_t malloc_usable_size(void *data) { return data ? __rt_heap_capacity(data) : 0; }
