// thread_locals.c: gives each task its own errno and other thread-locals, through <picotls.h>.
#include "runtime/system/host.h"
#include <picotls.h>
#include <stdlib.h>
#include <string.h>

extern char __tls_base[], __tdata_size[];

REPLACEABLE void _init_tls(void *tls) {
  size_t initialised = (uintptr_t)__tdata_size;
  memcpy(tls, __tls_base, initialised);
  memset((char *)tls + initialised, 0, _tls_size() - initialised);
}

// Other programs use the initial values in place. Here they must stay as they are for the tasks.
__attribute__((constructor(0))) static void give_main_a_copy(void) {
  void *tls = aligned_alloc(_tls_align(), _tls_size());
  if (!tls) abort();
  _init_tls(tls);
  _set_tls(tls);
}
