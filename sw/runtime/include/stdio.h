// Declares what the runtime adds to the C library's <stdio.h>.
#pragma once
#include_next <stdio.h>

#if __POSIX_VISIBLE >= 200809
_ssize_t getdelim(char **line, size_t *room, int delimiter, FILE *file);
_ssize_t getline(char **line, size_t *room, FILE *file);
#endif
