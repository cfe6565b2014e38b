// abi.cpp: what compiled code calls, by the Itanium C++ ABI, and how the library gives up.
#include "runtime/system/host.h"
#include <__verbose_abort>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <sys/lock.h>
#include <utility>

namespace {

// The ABI defines only the first byte.
struct Guard {
  bool is_done, has_begun;
};

std::terminate_handler terminate_handler = abort;

} // namespace

// libc++ calls this where it would throw. It needs only %s, and printf() would be the largest
// part of a small program.
REPLACEABLE void std::__libcpp_verbose_abort(const char *format, ...) {
  va_list values;
  va_start(values, format);
  for (; *format; format++) {
    if (format[0] == '%' && format[1] == 's') {
      fputs(va_arg(values, const char *), stderr);
      format++;
    } else {
      fputc(*format, stderr);
    }
  }
  va_end(values);
  fputc('\n', stderr);
  abort();
}

void std::__throw_bad_alloc() { __libcpp_verbose_abort("bad_alloc: there is no memory left"); }

std::terminate_handler std::set_terminate(terminate_handler next) noexcept {
  return std::exchange(::terminate_handler, next ? next : abort);
}

std::terminate_handler std::get_terminate() noexcept { return ::terminate_handler; }

void std::terminate() noexcept {
  ::terminate_handler();
  abort();
}

int std::uncaught_exceptions() noexcept { return 0; }

extern "C" {

int __cxa_atexit(void (*destructor)(void *), void *object, void *library);

REPLACEABLE void __cxa_pure_virtual() {
  std::__libcpp_verbose_abort("a pure virtual function was called");
}

REPLACEABLE void __cxa_deleted_virtual() {
  std::__libcpp_verbose_abort("a deleted virtual function was called");
}

// There is one set of thread-local variables, which lasts as long as the program.
REPLACEABLE int __cxa_thread_atexit(void (*destructor)(void *), void *object, void *library) {
  return __cxa_atexit(destructor, object, library);
}

// A local static is constructed under the C library's lock, which an RTOS can make a real one.
REPLACEABLE int __cxa_guard_acquire(volatile Guard *guard) {
  if (guard->is_done) return false;
  __LIBC_LOCK();
  if (guard->is_done) {
    __LIBC_UNLOCK();
    return false;
  }
  if (guard->has_begun)
    std::__libcpp_verbose_abort("a static variable was used during its own construction");
  guard->has_begun = true;
  return true;
}

REPLACEABLE void __cxa_guard_release(volatile Guard *guard) {
  guard->is_done = true;
  __LIBC_UNLOCK();
}
}
