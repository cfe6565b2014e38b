// new.cpp: operators new and delete, on malloc(). A program may replace any of them.
#include "runtime/system/host.h"
#include <cstdlib>
#include <new>
#include <type_traits>
#include <utility>

namespace {

std::new_handler handler;

// An alignment of 0 is malloc's own. NULL if there is no memory, and no handler to find some.
void *allocate(size_t bytes, std::align_val_t alignment) {
  if (!bytes) bytes = 1;
  for (auto multiple = static_cast<size_t>(alignment);; handler()) {
    void *data = multiple ? aligned_alloc(multiple, bytes) : malloc(bytes);
    if (data || !handler) return data;
  }
}

void *or_abort(void *data) {
  if (!data) std::__throw_bad_alloc();
  return data;
}

} // namespace

// The plain forms, under names that still mean these if the program has its own.
extern "C" void *__rt_new(size_t bytes) { return or_abort(allocate(bytes, {})); }
extern "C" void *__rt_new_array(size_t bytes) { return operator new(bytes); }
extern "C" void *__rt_new_aligned(size_t bytes, std::align_val_t alignment) {
  return or_abort(allocate(bytes, alignment));
}
extern "C" void *__rt_new_aligned_array(size_t bytes, std::align_val_t alignment) {
  return operator new(bytes, alignment);
}

template <class Function>
static bool is_same(Function *ours, std::type_identity_t<Function *> used) {
  return ours == used;
}

using std::align_val_t, std::nothrow_t;

const nothrow_t std::nothrow{};

std::new_handler std::set_new_handler(new_handler next) noexcept {
  return std::exchange(handler, next);
}

std::new_handler std::get_new_handler() noexcept { return handler; }

#define DEFAULTS_TO(name) __attribute__((weak, alias(#name)))
void *operator new(size_t) DEFAULTS_TO(__rt_new);
void *operator new[](size_t) DEFAULTS_TO(__rt_new_array);
void *operator new(size_t, align_val_t) DEFAULTS_TO(__rt_new_aligned);
void *operator new[](size_t, align_val_t) DEFAULTS_TO(__rt_new_aligned_array);

// The plain forms abort where they would throw, so these cannot be built on them. But they must
// call one that the program has replaced, whose operator delete will get the memory.
REPLACEABLE void *operator new(size_t bytes, const nothrow_t &) noexcept {
  return is_same(__rt_new, operator new) ? allocate(bytes, {}) : operator new(bytes);
}

REPLACEABLE void *operator new[](size_t bytes, const nothrow_t &tag) noexcept {
  return is_same(__rt_new_array, operator new[]) ? operator new(bytes, tag) : operator new[](bytes);
}

REPLACEABLE void *operator new(size_t bytes, align_val_t alignment, const nothrow_t &) noexcept {
  return is_same(__rt_new_aligned, operator new) ? allocate(bytes, alignment)
                                                 : operator new(bytes, alignment);
}

REPLACEABLE void *operator new[](size_t bytes, align_val_t alignment,
                                 const nothrow_t &tag) noexcept {
  return is_same(__rt_new_aligned_array, operator new[]) ? operator new(bytes, alignment, tag)
                                                         : operator new[](bytes, alignment);
}

REPLACEABLE void operator delete(void *data) noexcept { free(data); }
REPLACEABLE void operator delete(void *data, size_t) noexcept { operator delete(data); }
REPLACEABLE void operator delete[](void *data) noexcept { operator delete(data); }
REPLACEABLE void operator delete[](void *data, size_t) noexcept { operator delete[](data); }

REPLACEABLE void operator delete(void *data, const nothrow_t &) noexcept { operator delete(data); }

REPLACEABLE void operator delete[](void *data, const nothrow_t &) noexcept {
  operator delete[](data);
}

REPLACEABLE void operator delete(void *data, align_val_t) noexcept { free(data); }

REPLACEABLE void operator delete(void *data, size_t, align_val_t alignment) noexcept {
  operator delete(data, alignment);
}

REPLACEABLE void operator delete(void *data, align_val_t alignment, const nothrow_t &) noexcept {
  operator delete(data, alignment);
}

REPLACEABLE void operator delete[](void *data, align_val_t alignment) noexcept {
  operator delete(data, alignment);
}

REPLACEABLE void operator delete[](void *data, size_t, align_val_t alignment) noexcept {
  operator delete[](data, alignment);
}

REPLACEABLE void operator delete[](void *data, align_val_t alignment, const nothrow_t &) noexcept {
  operator delete[](data, alignment);
}
