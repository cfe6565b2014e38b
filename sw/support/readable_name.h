// readable_name.h: the short names by which C++ programmers know their functions and variables.
#pragma once
#ifdef __cplusplus
extern "C" {
#endif
#include "support/arena.h"

// A mangled symbol as `Image::blur` or `main::lambda`: with its scopes, and without parameters,
// template arguments or the suffix of a copy. Any other symbol is returned as it is.
const char *readable_name(Arena *arena, const char *symbol);

#ifdef __cplusplus
}
#endif
