// The C library has no <uchar.h>. As in its "C" locale, a byte is the character of that number.
#pragma once
#include <wchar.h>

#ifndef __cplusplus
typedef __CHAR16_TYPE__ char16_t;
typedef __CHAR32_TYPE__ char32_t;
#endif

_BEGIN_STD_C
size_t mbrtoc16(char16_t *__restrict wide, const char *__restrict text, size_t bytes,
                mbstate_t *__restrict state);
size_t mbrtoc32(char32_t *__restrict wide, const char *__restrict text, size_t bytes,
                mbstate_t *__restrict state);
size_t c16rtomb(char *__restrict text, char16_t wide, mbstate_t *__restrict state);
size_t c32rtomb(char *__restrict text, char32_t wide, mbstate_t *__restrict state);
_END_STD_C
