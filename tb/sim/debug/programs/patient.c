// What the debuggers' tests look at. A comment at the end of a line marks it for them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <trefoil.h>

enum { COUNT = 200 };

int squares[COUNT], calls;
volatile int goes_on = 1;
struct {
  char before[3], name[6], after[7];
} __attribute__((aligned(16))) record;

__attribute__((noinline)) void fill(int *numbers, int count, int offset) {
  TREFOIL_OFFLOAD
  for (int i = 0; i < count; i++) {
    numbers[i] = i * i + offset; // store
  }
  calls++; // after
}

__attribute__((noinline)) int read_at(const volatile int *pointer) {
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference)
  return *pointer; // load
}

int twice(int number) { return 2 * number; }

__attribute__((noinline)) static void mark_record(void) {
  ((volatile char *)record.before)[2] = 1;
  ((volatile char *)record.after)[0] = 2;
  ((volatile char *)record.name)[4] = 'x'; // name
}

int main(int argc, char **argv) {
  int (*volatile kept)(int) = twice; // for GDB to call
  (void)kept;
  const char *wish = argc > 1 ? argv[1] : "";
  fill(squares, COUNT, argc);                           // first
  mark_record();                                        // second
  if (strcmp(wish, "trap") == 0) __builtin_debugtrap(); // trap
  if (strcmp(wish, "null") == 0) calls = read_at(NULL);
  if (strcmp(wish, "wild") == 0) fill((int *)0x70000000, COUNT, 0);
  if (strcmp(wish, "abort") == 0) abort(); // abort
  while (strcmp(wish, "spin") == 0 && goes_on) fill(squares, COUNT, argc);
  fill(squares, COUNT, squares[3]);
  puts(squares[COUNT - 1] == (COUNT - 1) * (COUNT - 1) + 9 + argc ? "right" : "changed");
  return calls;
}
