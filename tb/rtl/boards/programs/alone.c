// Uses all that a program has without a host.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <time.h>
#include <trefoil/board.h>
#include <trefoil/dma.h>

enum { LEDS = 0xff, WAIT_US = 50 };

#ifdef OUTSIDE
TREFOIL_OUTSIDE volatile int data = 1234;
__attribute__((section(".bss.outside"))) volatile int zero;
#else
volatile int data = 1234, zero;
#endif

int main(int argc, char **argv) {
  printf("%d argument%s, data %d, zero %d\n", argc, argv[0], data, zero);
  char line[16];
  while (fgets(line, sizeof line, stdin) == NULL) {
    if (feof(stdin)) return 1;
  }
  printf("typed %s", line);

  trefoil_gpio_make_outputs(LEDS);
  trefoil_gpio_write(LEDS, trefoil_gpio_read() >> 8);

  const clock_t start = clock();
  trefoil_timer_wait_us(WAIT_US);
  const clock_t waited = clock() - start;
  const uint64_t cycles_per_us = trefoil_timer_hertz() / 1000000;
  if (open("file", O_RDONLY) == -1 && errno == ENOENT && waited >= WAIT_US &&
      clock() * cycles_per_us <= trefoil_timer_now())
    puts("no files, and time passes");
  return 3;
}
