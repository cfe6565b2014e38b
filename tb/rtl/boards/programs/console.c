// Copies its input to its output, names its argument on stderr, and ends as that argument says.
#include <string.h>
#include <unistd.h>

enum { NO_FILE = 99 };

int main(int argc, char **argv) {
  if (argc != 2 || close(NO_FILE) != -1) return 1;
  write(STDERR_FILENO, argv[1], strlen(argv[1]));
  char bytes[64];
  for (ssize_t count; (count = read(STDIN_FILENO, bytes, sizeof bytes)) > 0;) {
    write(STDOUT_FILENO, bytes, (size_t)count);
  }

  if (strcmp(argv[1], "spin") == 0) __asm__ volatile("1: j 1b");
  if (strcmp(argv[1], "break") == 0) __asm__ volatile("ebreak");
  if (strcmp(argv[1], "peripheral") == 0)
    __asm__ volatile("lui a0, 0x40000; lw a0, 0(a0)" ::: "a0");
  return 42;
}
