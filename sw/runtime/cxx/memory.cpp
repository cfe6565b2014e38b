// memory.cpp: the counts of std::shared_ptr, and std::align(). Each count is one less than the
// number of its owners.
#include <memory>

_LIBCPP_BEGIN_NAMESPACE_STD

__shared_count::~__shared_count() = default;
__shared_weak_count::~__shared_weak_count() = default;

void __shared_weak_count::__release_weak() noexcept {
  if (__shared_weak_owners_-- == 0) __on_zero_shared_weak();
}

__shared_weak_count *__shared_weak_count::lock() noexcept {
  if (use_count() == 0) return nullptr;
  __add_shared();
  return this;
}

const void *__shared_weak_count::__get_deleter(const type_info &) const noexcept { return nullptr; }

void *align(size_t alignment, size_t bytes, void *&start, size_t &room) {
  size_t padding = -reinterpret_cast<uintptr_t>(start) & (alignment - 1);
  if (padding > room || bytes > room - padding) return nullptr;
  room -= padding;
  return start = static_cast<char *>(start) + padding;
}

_LIBCPP_END_NAMESPACE_STD
