// Each function uses one 64-bit constant in two blocks, which invites the code generator to share
// it.
#include <stdint.h>
#include <stdio.h>

static volatile uint64_t input = 0x9e3779b97f4a7c15, early;

#define CONSTANTS(X)                                                                               \
  X(0x12345ffff0000) X(0x7fffff000000) X(0xfffff000) X(0xffff000012345678) X(0x1234500010000)

#define DEFINE(constant)                                                                           \
  __attribute__((noinline)) static uint64_t times_##constant(int again) {                          \
    early = input * UINT64_C(constant);                                                            \
    return again ? (input + early) * UINT64_C(constant) : 0;                                       \
  }
CONSTANTS(DEFINE)

int main(void) {
#define PRINT(constant) printf("%llx\n", (unsigned long long)times_##constant(input != 0));
  CONSTANTS(PRINT)
}
