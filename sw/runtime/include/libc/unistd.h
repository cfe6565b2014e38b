// Declares what the runtime adds to the C library's <unistd.h>.
#pragma once
#include_next <unistd.h>

#if __BSD_VISIBLE
_BEGIN_STD_C
int brk(void *end);
_END_STD_C
#endif
