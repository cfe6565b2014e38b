// Two preemptive tasks print, allocate and open files at once, on stacks of the kind that is named.
//   sharing static|heap|main|outside|overflow|fault
#include "scheduler.h"
#include <errno.h>
#include <fcntl.h>
#include <picotls.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS = 24, BLOCK_WORDS = 48 };

static const char *own_path;
static uint32_t quantum, *from_heap[2];
static volatile int descriptors[2] = {-1, -1};
static _Thread_local int initialised = 7, zeroed;

static void require(bool holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "%s, with a quantum of %lu cycles\n", what, (unsigned long)quantum);
  exit(1);
}

static void print_line(char letter, unsigned round) {
  char text[] = "................\n";
  memset(text, letter, sizeof text - 2);
  switch (round % 4) {
  case 0: printf("%.8s%.8s\n", text, text); break;
  case 1: fputs(text, stdout); break;
  case 2: fwrite(text, 1, sizeof text - 1, stdout); break;
  default: text[sizeof text - 2] = '\0', puts(text);
  }
}

static void work(unsigned task) {
  for (unsigned round = 0; round < ROUNDS; round++) {
    volatile uint32_t *block = malloc((BLOCK_WORDS + round) * sizeof *block);
    require(block, "malloc failed");
    block[0] = block[BLOCK_WORDS - 1] = task;
    print_line((char)('a' + task), round);
    descriptors[task] = open(own_path, O_RDONLY);
    require(descriptors[task] >= 0 && descriptors[0] != descriptors[1], "one descriptor for two");
    int descriptor = descriptors[task];
    descriptors[task] = -1;
    close(descriptor);
    require(block[0] == task && block[BLOCK_WORDS - 1] == task, "one block for two");
    free((void *)block);
  }
}

static void first(void) { work(0); }
static void second(void) { work(1); }
static void stray(void) { *(volatile int *)8 = 1; }

static __attribute__((noinline)) void check_thread_locals(void) {
  require(initialised == 7 && zeroed == 0 && errno == 0, "a task inherits main's thread-locals");
}

static void switch_thread_locals(void) {
  *(volatile int *)&initialised = *(volatile int *)&zeroed = errno = 1;
  void *tls = memset(aligned_alloc(_tls_align(), _tls_size()), 0xff, _tls_size());
  _init_tls(tls);
  _set_tls(tls);
  check_thread_locals();
}

static unsigned recurse(const volatile unsigned *above) { // NOLINT(misc-no-recursion)
  volatile unsigned frame[64];
  frame[0] = *above + 1;
  return frame[0] ? recurse(frame) + frame[0] : 0;
}

int main(int count, char **words) {
  if (count != 2) return 2;
  own_path = words[0];
  switch_thread_locals();
  _Alignas(16) uint32_t within_main[STACK_WORDS];
  Schedule schedule = {.first = first, .delay = 100, .second = second};
  for (unsigned task = 0; task < 2 && !strcmp(words[1], "heap"); task++)
    schedule.stacks[task] = from_heap[task] = malloc(sizeof within_main);
  if (!strcmp(words[1], "main")) schedule.stacks[0] = within_main;
#ifdef OUTSIDE
  static _Alignas(16) uint32_t outside[STACK_WORDS] __attribute__((section(".bss.outside")));
  if (!strcmp(words[1], "outside")) schedule.stacks[0] = outside;
#endif
  if (!strcmp(words[1], "fault")) schedule.first = stray;
  for (quantum = 211; quantum < 500; quantum += 96) {
    schedule.quantum = quantum;
    scheduler_run(&schedule);
  }
  return strcmp(words[1], "overflow") ? 0 : (int)recurse(&(unsigned){1});
}
