#include "partner.h"
#include <trefoil/mailbox.h>

enum { PERIPHERAL = 0x40000000, EXTERNAL_INTERRUPT = 1 << 11 };

__attribute__((section(".bss.outside"))) static Shared shared;
static volatile Flags near_flags;

void native_await(const uint32_t *flag, uint32_t round);
void native_raise(uint32_t *flag, uint32_t round);
__asm__(".text\n"
        "native_await: lw t0, 0(a0); bne t0, a1, native_await; ret\n"
        "native_raise: sw a1, 0(a0); ret\n");

static void barrier(void) { __asm__ volatile("" ::: "memory"); }

static uint32_t load_word(const uint32_t *from) {
  uint32_t word;
  __asm__ volatile("lw %0, 0(%1)" : "=r"(word) : "r"(from));
  return word;
}

static volatile Flags *flags_of(unsigned way) {
  return way == WAY_SRAM         ? &near_flags
         : way == WAY_PERIPHERAL ? (Flags *)PERIPHERAL // NOLINT(performance-no-int-to-ptr)
                                 : &shared.flags;
}

// The calls order the accesses for the compiler, so that only each way's own means do for the
// cache.
__attribute__((noinline)) static void await_host(unsigned way, uint32_t round) {
  switch (way) {
  case WAY_MAILBOX: trefoil_mailbox_receive(); break;
  case WAY_BARRIER:
    do barrier();
    while (shared.flags.from_host != round);
    barrier();
    break;
  case WAY_ASSEMBLY:
    while (load_word(&shared.flags.from_host) != round) continue;
    break;
  case WAY_NATIVE: native_await(&shared.flags.from_host, round); break;
  case WAY_INTERRUPT: __asm__ volatile("csrw mie, %0; wfi" : : "r"(EXTERNAL_INTERRUPT)); break;
  default:
    while (flags_of(way)->from_host != round) continue;
  }
}

__attribute__((noinline)) static void answer_host(unsigned way, uint32_t round) {
  switch (way) {
  case WAY_MAILBOX:
  case WAY_INTERRUPT: trefoil_mailbox_send(round); break;
  case WAY_BARRIER:
    barrier();
    shared.flags.from_core = round;
    barrier();
    break;
  case WAY_ASSEMBLY:
    __asm__ volatile("sw %0, 0(%1)" : : "r"(round), "r"(&shared.flags.from_core));
    break;
  case WAY_NATIVE: native_raise(&shared.flags.from_core, round); break;
  default: flags_of(way)->from_core = round;
  }
}

__attribute__((noinline)) static void work(uint32_t *restrict output, const uint32_t *input) {
  for (unsigned n = 0; n < BLOCK_WORDS; n++) output[n] = partner_output(input, n);
}

// Brings the old input back into any cache, as the last thing before the wait.
__attribute__((noinline)) static uint32_t sum_of(const uint32_t *input) {
  uint32_t sum = 0;
  for (unsigned n = 0; n < BLOCK_WORDS; n++) sum += input[n];
  return sum;
}

int main(void) {
  uint32_t sums = 0;
  trefoil_mailbox_send((uintptr_t)&shared);
  trefoil_mailbox_send((uintptr_t)&near_flags);
  for (uint32_t round = 1; round <= WAYS * ROUNDS_OF_A_WAY; round++) {
    unsigned way = (round - 1) / ROUNDS_OF_A_WAY;
    sums += sum_of(shared.input);
    await_host(way, round);
    work(shared.output, shared.input);
    answer_host(way, round);
  }
  return sums == 1;
}
