// errors.cpp: the standard exception classes. Nothing throws them, but programs derive from them
// and pass them as values.
#include <cstring>
#include <new>
#include <stdexcept>
#include <string>

namespace std {

// Each object has its own copy of the text.
__libcpp_refstring::__libcpp_refstring(const char *text) {
  size_t bytes = strlen(text) + 1;
  __imp_ = static_cast<char *>(memcpy(new char[bytes], text, bytes));
}

__libcpp_refstring::__libcpp_refstring(const __libcpp_refstring &other) noexcept
    : __libcpp_refstring(other.__imp_) {}

__libcpp_refstring &__libcpp_refstring::operator=(const __libcpp_refstring &other) noexcept {
  if (this == &other) return *this;
  __libcpp_refstring copy(other);
  swap(__imp_, copy.__imp_);
  return *this;
}

__libcpp_refstring::~__libcpp_refstring() { delete[] __imp_; }

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a class
#define WITH_FIXED_TEXT(Error)                                                                     \
  Error::~Error() noexcept = default;                                                              \
  const char *Error::what() const noexcept { return "std::" #Error; }

#define WITH_GIVEN_TEXT(Error)                                                                     \
  Error::Error(const char *text) : __imp_(text) {}                                                 \
  Error::Error(const string &text) : __imp_(text.c_str()) {}                                       \
  Error::Error(const Error &) noexcept = default;                                                  \
  Error &Error::operator=(const Error &) noexcept = default;                                       \
  Error::~Error() noexcept = default;                                                              \
  const char *Error::what() const noexcept { return __imp_.c_str(); }
// NOLINTEND(bugprone-macro-parentheses)

WITH_FIXED_TEXT(exception)
WITH_FIXED_TEXT(bad_alloc)
WITH_GIVEN_TEXT(logic_error)
WITH_GIVEN_TEXT(runtime_error)

bad_alloc::bad_alloc() noexcept = default;
domain_error::~domain_error() noexcept = default;
invalid_argument::~invalid_argument() noexcept = default;
length_error::~length_error() noexcept = default;
out_of_range::~out_of_range() noexcept = default;
overflow_error::~overflow_error() noexcept = default;
range_error::~range_error() noexcept = default;
underflow_error::~underflow_error() noexcept = default;

void __throw_runtime_error(const char *text) { __libcpp_verbose_abort("runtime_error: %s", text); }

} // namespace std
