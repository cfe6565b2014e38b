// A heap is a row of blocks up to its `top`, and untouched memory beyond. Each block starts with
// its size; a free one also ends with it, so that neighbours merge in constant time. No two free
// blocks touch, and none touches the top. Free blocks are listed by the power of two of their size.
#include "runtime/system/heap.h"
#include "arch/address_map.h"
#include "arch/isa.h"
#include "runtime/system/interrupts.h"
#include "runtime/system/tasks.h"
#include <stdint.h>

enum { GRAIN = 16, HEADER = sizeof(size_t), SIZE_CLASSES = 25, CLOSE_FITS_TRIED = 8 };
enum { FREE = 1, FOLLOWS_FREE = 2 };
enum { STACK_MARGIN = 2048 }; // left below a stack that has outgrown its share

typedef struct Block {
  size_t size_and_flags;
  struct Block *next, **link; // only while free
} Block;

typedef struct {
  uintptr_t top;
  uint32_t stocked; // a bit for each list that has not been found empty since it last got a block
  Block *free[SIZE_CLASSES];
} Heap;

extern char __heap_start[], __stack[], __stack_size[], __sram_end[] __attribute__((weak));
extern char __outside_heap_start[] __attribute__((weak)), __outside_end[] __attribute__((weak));

static Heap heaps[2];

static uintptr_t round_up(uintptr_t value, uintptr_t grain) { return (value + grain - 1) & -grain; }
static size_t size_of(const Block *block) { return block->size_and_flags & -(size_t)GRAIN; }
static Block *block_at(const void *start, size_t offset) {
  return (Block *)((uintptr_t)start + offset);
}
static Block *block_of(const void *data) { return (Block *)((uintptr_t)data - HEADER); }
static Heap *heap_of(const void *data) { return &heaps[(uintptr_t)data >= MAP_OUTSIDE_BASE]; }

static unsigned class_of(size_t size) {
  unsigned size_class = 0;
  for (size /= 2 * GRAIN; size; size /= 2) size_class++;
  return size_class;
}

// In the SRAM, the stack's limit follows the top, unless the stack lies below the data.
static bool move_top(Heap *heap, uintptr_t top) {
  uintptr_t end = (uintptr_t)__outside_end;
  if (heap == &heaps[HEAP_SRAM]) {
    uintptr_t below_stack = (uintptr_t)__builtin_frame_address(0) - STACK_MARGIN;
    end = (uintptr_t)__stack - (uintptr_t)__stack_size;
    if (below_stack < end && below_stack + STACK_MARGIN >= heap->top) end = below_stack;
    if ((uintptr_t)__stack < heap->top) end = (uintptr_t)__sram_end;
  }
  if (top > heap->top && top > end) return false;
  heap->top = top;
  if (heap != &heaps[HEAP_SRAM] || has_low_stack()) return true;

  // A program that runs on stacks of its own clears the limit, and then it stays clear.
  uintptr_t limit;
  __asm__ volatile("csrr %0, %1" : "=r"(limit) : "i"(CSR_STACK_LIMIT));
  if (limit) __asm__ volatile("csrw %0, %1" : : "i"(CSR_STACK_LIMIT), "r"(top));
  return true;
}

static void take_from_list(Block *block) {
  *block->link = block->next;
  if (block->next) block->next->link = block->link;
  block->size_and_flags &= ~(size_t)FREE;
  block_at(block, size_of(block))->size_and_flags &= ~(size_t)FOLLOWS_FREE;
}

static void release(Heap *heap, Block *block) {
  size_t size = size_of(block);
  if (block->size_and_flags & FOLLOWS_FREE) {
    size_t before = ((size_t *)block)[-1];
    block = block_at(block, -before);
    take_from_list(block);
    size += before;
  }
  Block *after = block_at(block, size);
  if ((uintptr_t)after == heap->top) {
    move_top(heap, (uintptr_t)block);
    return;
  }
  if (after->size_and_flags & FREE) {
    take_from_list(after);
    size += size_of(after);
    after = block_at(block, size);
  }

  unsigned size_class = class_of(size);
  Block **list = &heap->free[size_class];
  heap->stocked |= 1U << size_class;
  *block = (Block){size | FREE, *list, list};
  if (block->next) block->next->link = &block->next;
  *list = block;
  ((size_t *)after)[-1] = size;
  after->size_and_flags |= FOLLOWS_FREE;
}

// Cuts a block that is in use in two, and returns the second.
static Block *split(Block *block, size_t size) {
  Block *rest = block_at(block, size);
  rest->size_and_flags = size_of(block) - size;
  block->size_and_flags -= rest->size_and_flags;
  return rest;
}

static void trim(Heap *heap, Block *block, size_t size) {
  if (size_of(block) > size) release(heap, split(block, size));
}

static Block *reuse(Heap *heap, size_t size, unsigned tries) {
  unsigned size_class = class_of(size);
  for (uint32_t stocked = heap->stocked >> size_class; stocked; stocked >>= 1, size_class++) {
    if (!(stocked & 1)) continue;
    Block *block = heap->free[size_class];
    if (!block) heap->stocked &= ~(1U << size_class);
    for (unsigned tried = 0; block && tried < tries; block = block->next, tried++) {
      if (size_of(block) < size) continue;
      take_from_list(block);
      return block;
    }
  }
  return NULL;
}

static Block *extend(Heap *heap, size_t size) {
  Block *block = (Block *)heap->top;
  if (!move_top(heap, heap->top + size)) return NULL;
  block->size_and_flags = size;
  return block;
}

static uintptr_t bottom_of(HeapKind kind) {
  uintptr_t start = (uintptr_t)(kind == HEAP_SRAM ? __heap_start : __outside_heap_start);
  return round_up(start + HEADER, GRAIN) - HEADER;
}

static Heap *open_heap(HeapKind kind) {
  Heap *heap = &heaps[kind];
  if (!heap->top) heap->top = bottom_of(kind);
  return heap;
}

static void *allocate_untouched(size_t bytes) {
  if (bytes > MAP_REGION_BYTES) return NULL;
  Block *block = extend(open_heap(HEAP_SRAM), round_up(bytes + HEADER, GRAIN));
  return block ? block_at(block, HEADER) : NULL;
}

static void *allocate(HeapKind kind, size_t bytes, size_t alignment) {
  if (bytes > MAP_REGION_BYTES || alignment > MAP_REGION_BYTES) return NULL;
  Heap *heap = open_heap(kind);
  size_t size = round_up(bytes + HEADER, GRAIN);
  size_t padded = size + (alignment > GRAIN ? alignment - GRAIN : 0);
  Block *block = reuse(heap, padded, CLOSE_FITS_TRIED);
  if (!block) block = extend(heap, padded);
  if (!block) block = reuse(heap, padded, ~0U);
  if (!block) return NULL;

  size_t gap = -((uintptr_t)block + HEADER) & (alignment - 1);
  if (gap) {
    Block *padding = block;
    block = split(padding, gap);
    release(heap, padding);
  }
  trim(heap, block, size);
  return block_at(block, HEADER);
}

static bool resize(void *data, size_t bytes) {
  if (bytes > MAP_REGION_BYTES) return false;
  Heap *heap = heap_of(data);
  Block *block = block_of(data), *after = block_at(block, size_of(block));
  size_t size = round_up(bytes + HEADER, GRAIN);
  if (size > size_of(block)) {
    size_t lacking = size - size_of(block);
    if ((uintptr_t)after == heap->top) {
      if (!extend(heap, lacking)) return false;
    } else {
      if (!(after->size_and_flags & FREE) || size_of(after) < lacking) return false;
      take_from_list(after);
    }
    block->size_and_flags += size_of(after);
  }
  trim(heap, block, size);
  return true;
}

// Handlers and tasks share the heaps, so interrupts wait while one changes.

void *__rt_heap_extend(size_t bytes) {
  uint32_t enabled = mask_interrupts();
  void *data = allocate_untouched(bytes);
  unmask_interrupts(enabled);
  return data;
}

void *__rt_heap_allocate(HeapKind kind, size_t bytes, size_t alignment) {
  uint32_t enabled = mask_interrupts();
  void *data = allocate(kind, bytes, alignment);
  unmask_interrupts(enabled);
  return data;
}

void __rt_heap_release(void *data) {
  uint32_t enabled = mask_interrupts();
  release(heap_of(data), block_of(data));
  unmask_interrupts(enabled);
}

bool __rt_heap_resize(void *data, size_t bytes) {
  uint32_t enabled = mask_interrupts();
  bool is_resized = resize(data, bytes);
  unmask_interrupts(enabled);
  return is_resized;
}

size_t __rt_heap_capacity(const void *data) { return size_of(block_of(data)) - HEADER; }

bool __rt_heap_is_last(const void *data) {
  return (uintptr_t)block_of(data) + size_of(block_of(data)) == heap_of(data)->top;
}

bool __rt_heap_is_empty(HeapKind kind) { return heaps[kind].top <= bottom_of(kind); }

bool __rt_heap_has_room(HeapKind kind, size_t bytes) {
  uint32_t enabled = mask_interrupts();
  void *data = allocate(kind, bytes, 1);
  if (data) release(&heaps[kind], block_of(data));
  unmask_interrupts(enabled);
  return data;
}
