// More code than the instruction memory holds, which is CODE bytes. With an argument, a cold
// function faults.
#include <stdio.h>
#include <trefoil.h>

#define TEXT(words) #words
#define PAD(bytes) __asm__ volatile("j 1f\n.fill " TEXT(bytes) " / 16, 4, 0x13\n1:")
#define FUNCTION(name)                                                                             \
  static __attribute__((noinline)) int name(const int *x, int count) {                             \
    int sum = sizeof #name;                                                                        \
    PAD(CODE);                                                                                     \
    TREFOIL_OFFLOAD                                                                                \
    for (int i = 0; i < count; i++) sum += x[i];                                                   \
    return sum;                                                                                    \
  }

FUNCTION(first)
FUNCTION(second)
FUNCTION(third)
FUNCTION(fourth)
FUNCTION(hot)

int samples[300];

int main(int argc, char **argv) {
  (void)argv;
  int count = 299 + argc % 2, sum = 0;
  for (int i = 0; i < count; i++) samples[i] = i;
  for (int i = 0; i < 8; i++) sum += hot(samples + i % 2, count - i % 2);
  for (int i = 0; i < 2; i++)
    sum += first(samples + i, count - i) + second(samples + i, count - i) +
           third(samples + i, count - i);
  sum += fourth(argc > 1 ? NULL : samples, count);
  printf("%d\n", sum);
}
