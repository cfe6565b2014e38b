// sbrk.c: the program break is the end of a block at the top of the SRAM's heap. As on Unix, calls
// give adjoining memory unless malloc() has moved the top between them.
#include "runtime/system/heap.h"
#include "runtime/system/host.h"
#include "runtime/system/tasks.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

static char *block;
static size_t used;

static void *refuse(void) {
  errno = ENOMEM;
  return (void *)-1;
}

REPLACEABLE void *sbrk(ptrdiff_t increment) {
  HOLD(&__rt_library_lock);
  if (increment >= 0 && (!block || !__rt_heap_is_last(block))) {
    char *fresh = __rt_heap_extend((size_t)increment);
    if (!fresh) return refuse();
    if (!increment) {
      __rt_heap_release(fresh); // only its place was wanted
      return fresh;
    }
    block = fresh;
    used = 0;
  }
  // Giving back too much wraps round to a size that no heap has.
  if (!block || !__rt_heap_resize(block, used + (size_t)increment)) return refuse();
  char *old_break = block + used;
  used += (size_t)increment;
  return increment > 0 ? memset(old_break, 0, (size_t)increment) : old_break;
}

REPLACEABLE int brk(void *end) {
  return sbrk((char *)end - (char *)sbrk(0)) == (void *)-1 ? -1 : 0;
}
