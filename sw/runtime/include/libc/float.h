// The compiler's FLT_ROUNDS would not follow fesetround().
#pragma once
#include_next <float.h>

#ifdef __cplusplus
extern "C" int __rt_fenv_flt_rounds(void);
#else
int __rt_fenv_flt_rounds(void);
#endif
#undef FLT_ROUNDS
#define FLT_ROUNDS (__rt_fenv_flt_rounds())
