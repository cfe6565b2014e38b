// Declares what the runtime adds to the C library's <stdio.h>.
#pragma once
#define fsetpos __rt_unused_fsetpos // the library's declaration lacks a const
#include_next <stdio.h>
#undef fsetpos

#define FOPEN_MAX 24
#define FILENAME_MAX 1024

_BEGIN_STD_C
int fsetpos(FILE *file, const fpos_t *position);

#if __POSIX_VISIBLE >= 200809
_ssize_t getdelim(char **line, size_t *room, int delimiter, FILE *file);
_ssize_t getline(char **line, size_t *room, FILE *file);
#endif
_END_STD_C
