// atexit.c: the handlers that exit() calls. The C library keeps 32, and would silently drop the
// destructors of a C++ program's further static objects.
#include "runtime/system/host.h"
#include <stdlib.h>
#include <sys/lock.h>

enum { HANDLERS_PER_BLOCK = 32 };

// One of the three functions is set.
typedef struct {
  void (*plain)(void);
  void (*with_object)(void *object);
  void (*with_status)(int status, void *object);
  void *object;
} Handler;

typedef struct Block {
  struct Block *older;
  unsigned count;
  Handler handlers[HANDLERS_PER_BLOCK];
} Block;

static Block first, *newest = &first;

static int add(Handler handler) {
  __LIBC_LOCK();
  Block *block = newest->count < HANDLERS_PER_BLOCK ? newest : malloc(sizeof *block);
  if (block && block != newest) {
    block->older = newest;
    block->count = 0;
    newest = block;
  }
  if (block) block->handlers[block->count++] = handler;
  __LIBC_UNLOCK();
  return block ? 0 : -1;
}

REPLACEABLE int atexit(void (*function)(void)) { return add((Handler){.plain = function}); }

REPLACEABLE int on_exit(void (*function)(int, void *), void *object) {
  return add((Handler){.with_status = function, .object = object});
}

REPLACEABLE int __cxa_atexit(void (*destructor)(void *), void *object, void *library) {
  (void)library;
  return add((Handler){.with_object = destructor, .object = object});
}

// A handler may register others, which then come first.
void __call_exitprocs(int status, void *library) {
  (void)library;
  for (;;) {
    while (!newest->count && newest->older) newest = newest->older;
    if (!newest->count) return;
    Handler handler = newest->handlers[--newest->count];
    if (handler.plain) handler.plain();
    if (handler.with_object) handler.with_object(handler.object);
    if (handler.with_status) handler.with_status(status, handler.object);
  }
}
