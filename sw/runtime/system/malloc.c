// malloc.c: the C library's allocator. It fills the SRAM first, and then spills to outside memory.
#include "runtime/system/heap.h"
#include "runtime/system/host.h"
#include "runtime/system/tasks.h"
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

static void *allocate(size_t bytes, size_t alignment) {
  HOLD(&__rt_library_lock);
  void *data = __rt_heap_allocate(HEAP_SRAM, bytes, alignment);
  if (!data) data = __rt_heap_allocate(HEAP_OUTSIDE, bytes, alignment);
  if (!data) errno = ENOMEM;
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
