// Uses the host in the ways in which hosts differ. The last argument names a file to make.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void expect(int holds, const char *what) {
  if (holds) return;
  write(STDOUT_FILENO, what, strlen(what));
  _exit(1);
}

static char zeroed[64];

int main(int argc, char **argv) {
  for (size_t n = 0; n < sizeof zeroed; n++) expect(((volatile char *)zeroed)[n] == 0, "bss");
  const char *path = argv[argc - 1];
  expect(open(path, O_RDONLY) < 0 && errno == ENOENT, "missing");
  int file = open(path, O_RDWR | O_CREAT | O_EXCL, 0600);
  expect(file >= 0 && write(file, "abc", 3) == 3 && lseek(file, 1, SEEK_SET) == 1, "written");
  expect(read(file, zeroed, sizeof zeroed) == 2 && strcmp(zeroed, "bc") == 0, "read");
  expect(read(file, zeroed, sizeof zeroed) == 0, "end");
  expect(clock() > 0, "clock");
  expect(write(STDOUT_FILENO, "all is well\n", 12) == 12, "stdout");
  return 0;
}
