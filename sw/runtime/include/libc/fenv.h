// The floating-point environment of float and double, in place of the C library's empty one. The
// numbers are those of RISC-V's fcsr. A machine without Zfinx keeps the same state in memory.
#pragma once

#define FE_INEXACT 0x01
#define FE_UNDERFLOW 0x02
#define FE_OVERFLOW 0x04
#define FE_DIVBYZERO 0x08
#define FE_INVALID 0x10
#define FE_ALL_EXCEPT 0x1f

#define FE_TONEAREST 0
#define FE_TOWARDZERO 1
#define FE_DOWNWARD 2
#define FE_UPWARD 3
#define FE_TONEARESTFROMZERO 4

typedef __SIZE_TYPE__ fenv_t;
typedef __SIZE_TYPE__ fexcept_t;

#ifdef __cplusplus
extern "C" {
#endif

extern fenv_t _fe_dfl_env;
#define FE_DFL_ENV ((const fenv_t *)&_fe_dfl_env)

int feclearexcept(int flags);
int feraiseexcept(int flags);
int fetestexcept(int flags);
int fegetexceptflag(fexcept_t *saved, int flags);
int fesetexceptflag(const fexcept_t *saved, int flags);

int fegetround(void);
int fesetround(int mode);

int fegetenv(fenv_t *saved);
int feholdexcept(fenv_t *saved);
int fesetenv(const fenv_t *saved);
int feupdateenv(const fenv_t *saved);

// No exception can trap.
int feenableexcept(int flags);
int fedisableexcept(int flags);
int fegetexcept(void);

#ifdef __STDC_WANT_IEC_60559_BFP_EXT__
typedef struct {
  int round, except;
} femode_t;
#define FE_DFL_MODE ((femode_t *)0)

int fegetmode(femode_t *saved);
int fesetmode(femode_t *saved);
int fesetexcept(int flags);
#endif

// A program that only ever asks for the default mode does not count as one that changes it.
int __rt_fenv_round_to_nearest(void);
#define fesetround(mode)                                                                           \
  (__builtin_constant_p(mode) && (mode) == FE_TONEAREST ? __rt_fenv_round_to_nearest()             \
                                                        : (fesetround)(mode))

#ifdef __cplusplus
}
#endif
