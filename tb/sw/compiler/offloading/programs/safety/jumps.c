// Stores that a longjmp() follows, to objects which the function that jumps cannot reach.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf landing;
static volatile int always = 1, limit = 5;

__attribute__((noinline, noreturn)) static void give_up(void) { longjmp(landing, 1); }

__attribute__((noinline)) static void give_up_at(int n) {
  if (n == limit) give_up();
}

__attribute__((noinline)) static void overwritten_later(int *restrict word, int fails) {
  *word = 1;
  if (fails) give_up();
  *word = 9;
}

__attribute__((noinline)) static void kept_in_a_register(int *restrict count, int end) {
  for (int n = 0; n < end; n++) {
    ++*count;
    give_up_at(n);
  }
}

// NOLINTBEGIN(clang-analyzer-unix.Malloc): the fault needs blocks that no other function sees.
__attribute__((noinline)) static int on_the_heap(void) {
  int *word = calloc(1, sizeof *word);
  if (setjmp(landing)) return *word;
  *word = 3;
  give_up();
}

__attribute__((noinline)) static int through_a_structure(void) {
  struct {
    int size, *words;
  } list = {1, calloc(1, sizeof(int))};
  if (setjmp(landing)) return list.words[0];
  list.words[0] = 4;
  give_up();
}
// NOLINTEND(clang-analyzer-unix.Malloc)

int main(void) {
  static int word, count;
  int *volatile some_word = &word, *volatile some_count = &count;
  if (!setjmp(landing)) overwritten_later(some_word, always);
  if (!setjmp(landing)) kept_in_a_register(some_count, 2 * limit);
  printf("%d %d %d %d\n", word, count, on_the_heap(), through_a_structure());
}
