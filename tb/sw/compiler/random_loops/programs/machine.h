// machine.h: what surrounds the generated functions on Trefoil, and its stand-in on the host.
//   -DTICKING          a timer interrupt that only counts
//   -DBUSY_HANDLER     one that is entered from assembly, and runs loops
//   -DOWN_ALLOCATOR    the program has its own malloc
//   -DSCARCE_SRAM      most images must lie in outside memory, and take turns in the SRAM
//   -DRESERVED=N       xN is the program's, and must keep its value
#pragma once
#include "contract.h"
#include "operations.h"
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { EDGE_WORDS = LONG_TRIPS + 16, EDGES = 3 };

static struct {
  u32 words[EDGE_WORDS];
  volatile u32 ticks;
} beside_handler;

#ifndef __TREFOIL__

static u8 *edge(unsigned which) {
  static u32 rooms[EDGES][EDGE_WORDS];
  return (u8 *)(rooms[which] + EDGE_WORDS);
}

static void machine_start(void (*run)(void)) { run(); }
static void machine_before_call(u32 chance) { (void)chance; }
static const char *machine_after_call(void) { return NULL; }

#else

#define MTIME ((volatile u32 *)0x30000000)
#define MTIMECMP ((volatile u32 *)0x30000008)
#define QUOTED(text) #text
#define REGISTER(number) "x" QUOTED(number)

extern u8 __heap_start[], __sram_end[], __outside_end[];

static const char *volatile complaint;
static volatile u32 period;

// The end of room for data. What follows is the handler's, or is no memory at all.
static u8 *edge(unsigned which) {
  u8 *const ends[EDGES] = {(u8 *)&beside_handler.ticks, __sram_end, __outside_end};
  u8 *volatile hidden = ends[which];
  return hidden;
}

// Nothing uses it, so the linker drops it, but only after the compiler has shared out the rest.
#ifdef SCARCE_SRAM
__attribute__((section(".bss.ballast"))) u8 __trefoil_ballast[450 * 1024];
#endif

#ifdef OWN_ALLOCATOR
void *malloc(size_t bytes) {
  static size_t used;
  void *block = __heap_start + used;
  used += (bytes + 15) & -16;
  return block;
}

void free(void *block) { (void)block; }
#endif

// A fault is a trap too, and is the runtime's to report.
static void pass_faults_on(void) {
  s32 cause;
  __asm__ volatile("csrr %0, mcause" : "=r"(cause));
  if (cause >= 0) __asm__ volatile("tail __trefoil_unhandled_trap");
}

static void tick(void) {
  beside_handler.ticks++;
  MTIMECMP[0] = MTIME[0] + period;
}

#ifdef BUSY_HANDLER
__attribute__((used)) void on_interrupt(void) {
  pass_faults_on();
  static u32 sent[40], received[40];
  static volatile u32 hidden_count = 40;
  u32 count = hidden_count, first = beside_handler.ticks, sum = 0;
  for (u32 i = 0; i < count; i++) sent[i] = first + 2 * i;
  memcpy(received, sent, count * sizeof *sent);
  for (u32 i = 0; i < count; i++) sum += received[i];
  if (sum != count * (first + count - 1)) complaint = "the handler's sum is wrong";
  tick();
}

#define CALLER_SAVED(instruction)                                                                  \
  ".irp n, 1,5,6,7,10,11,12,13,14,15,16,17,28,29,30,31\n" instruction " x\\n, 4*\\n(sp)\n.endr\n"

__attribute__((naked, aligned(4))) static void trap_entry(void) {
  __asm__("addi sp, sp, -128\n" CALLER_SAVED("sw") "call on_interrupt\n" //
          CALLER_SAVED("lw") "addi sp, sp, 128\n mret");
}
#else
__attribute__((interrupt, aligned(4))) static void trap_entry(void) {
  pass_faults_on();
  tick();
}
#endif

// Gives up the top of the stack, so that data can end where the SRAM does. `run` must not return.
static void machine_start(void (*run)(void)) {
  // The link would take a plain move for a switch of stacks.
  __asm__ volatile("sub t0, sp, %1\n sub sp, sp, t0\n jalr %0" ::"r"(run),
                   "r"(__sram_end - 4 * EDGE_WORDS)
                   : "t0", "memory");
  __builtin_unreachable();
}

static void machine_before_call(u32 chance) {
  period = 60 + chance % 700;
#ifdef RESERVED
  __asm__ volatile("mv " REGISTER(RESERVED) ", %0" ::"r"(period) : "memory");
#endif
#if defined TICKING || defined BUSY_HANDLER
  MTIMECMP[1] = 0;
  MTIMECMP[0] = MTIME[0] + (chance >> 16) % 300;
  __asm__ volatile("csrw mtvec, %0\n csrw mie, %1\n csrsi mstatus, 8" ::"r"(trap_entry), "r"(1 << 7)
                   : "memory");
#endif
}

// Returns what went wrong, or NULL.
static const char *machine_after_call(void) {
  __asm__ volatile("csrci mstatus, 8" ::: "memory");
#ifdef RESERVED
  u32 value;
  __asm__ volatile("mv %0, " REGISTER(RESERVED) : "=r"(value) : : "memory");
  if (value != period) return "the reserved register has changed";
#endif
  return complaint;
}

#endif
