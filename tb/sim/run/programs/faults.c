// Goes wrong in the way that its argument names. The comments mark the lines to be blamed.
// clang-format off
#include "arch/address_map.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// NOLINTBEGIN: these are the mistakes that the linter looks for
void fill(int *words, unsigned count);
void fill_start(int *words, unsigned count);
void fill_wait(void);
int sum(const int *words, unsigned count);
void store_junk(int *word);

int numbers[256];
static volatile unsigned zero;

static void *at(unsigned address) { return (void *)(address + zero); }

static int read_word(const volatile int *pointer) {
  return *pointer; // read
}

static void write_word(volatile int *pointer) {
  *pointer = 1; // write
}

static int recurse(volatile int *above) { // recurse
  volatile int frame[64];
  frame[0] = *above;
  return zero ? 0 : recurse(frame) + frame[1];
}

static void race(int *word, int writes) {
  fill_start(numbers, 200);
  if (writes)
    write_word(word);
  else
    read_word(word); // inlined
  fill_wait();
}

int main(int argc, char **argv) {
  const char *way = argv[argc - 1];
  puts("so far");
  fflush(stdout);
#define IF(name) if (strcmp(way, name) == 0)
  IF("null") return read_word(at(0));
  IF("wild") write_word(at(0x70000000));
  IF("misaligned") return read_word(at((unsigned)numbers + 2));
  IF("code") return read_word(at(MAP_CODE_BASE));
  IF("call") ((void (*)(void))at(0))();     // call
  IF("illegal") __asm__(".word 0xffffffff"); // illegal
  IF("ebreak") __asm__("ebreak");            // ebreak
  IF("sleep") __asm__("wfi");                // sleep
  IF("abort") abort();                       // abort
  IF("output") write(1, at(0x70000000), 4);  // output
  IF("stack") return recurse(numbers);
  IF("array-null") return sum(at(0), 4);
  IF("array-wild") fill(at(0x70000000), 4);
  IF("array-misaligned") return sum(at((unsigned)numbers + 1), 4);
  IF("array-junk") store_junk(numbers);
  IF("race-early") race(&numbers[0], 0);
  IF("race-late") race(&numbers[199], 1);
  IF("no-race") race(&numbers[200], 1);
  IF("spin") while (!zero) continue; // spin
  IF("input") return getchar();
  return 7;
}
// NOLINTEND
