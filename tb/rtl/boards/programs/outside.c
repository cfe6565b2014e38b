// Has the host reach outside memory, streams through it, and ends with a load from past 32 MiB.
#include <trefoil/board.h>
#include <trefoil/dma.h>
#include <unistd.h>

enum { WORDS = 200, MIB = 1 << 20 };

TREFOIL_OUTSIDE char loaded[] = ", loaded\n";
__attribute__((section(".bss.outside"))) unsigned counts[WORDS];
unsigned copies[WORDS];

static __attribute__((noinline)) void count_up(unsigned *words, unsigned count) {
  for (unsigned n = 0; n < count; n++) words[n] += n;
}

int main(int argc, char **argv) {
  (void)argv;
  char *across = (char *)MAP_OUTSIDE_BASE + 8 * MIB - 5;
  across[0] = '?'; // which the cache must not keep
  const ssize_t count = read(STDIN_FILENO, across, 64);
  if (across[0] == '?') return 1;
  write(STDOUT_FILENO, across, (size_t)count);
  trefoil_uart_send(0xc0);
  trefoil_uart_send(0xdb);

  count_up(counts, WORDS * (unsigned)argc);
  trefoil_dma_start((trefoil_dma_transfer){copies, 0, counts, 0, sizeof counts, 1});
  if (!trefoil_dma_wait()) return 2;
  for (unsigned n = 0; n < WORDS; n++) {
    if (((volatile unsigned *)copies)[n] != n) return 3;
  }
  write(STDOUT_FILENO, loaded, sizeof loaded - 1);
  return (int)TREFOIL_REGISTER(MAP_OUTSIDE_BASE + 32 * MIB);
}
