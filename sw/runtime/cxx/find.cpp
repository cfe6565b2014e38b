// find.cpp: std::find() hands a search among words to wmemchr(). The C library's is compiled
// already, and so would stay on the core.
#include <cstddef>

extern "C" [[gnu::always_inline]] wchar_t *wmemchr(const wchar_t *words, wchar_t key,
                                                   size_t count) {
  for (const wchar_t *end = words + count; words != end; words++)
    if (*words == key) return const_cast<wchar_t *>(words);
  return nullptr;
}
