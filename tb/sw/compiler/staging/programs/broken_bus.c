// For each word of mail, runs a loop with two outputs in outside memory. Answers with the address
// of its trap, or 0.
#include "broken_bus.h"
#include <arch/isa.h>
#include <setjmp.h>
#include <trefoil/mailbox.h>

static jmp_buf recovery;
static volatile uint32_t bad_address;

__attribute__((aligned(4))) static _Noreturn void on_trap(void) {
  __asm__ volatile("csrr %0, mtval" : "=r"(bad_address));
  __asm__ volatile("csrwi %0, 1; .insn s %1, %2, x0, 0(x0)"
                   :
                   : "i"(CSR_LOOP_ABORT), "i"(ISA_OPCODE_LOOP), "i"(ISA_FUNCT3_RELEASE));
  longjmp(recovery, 1);
}

__attribute__((noinline)) static void split(uint8_t *low, uint8_t *high, const uint8_t *in,
                                            int count) {
  for (int i = 0; i < count; i++) {
    low[i] = low_of(in[i]);
    high[i] = high_of(in[i]);
  }
}

int main(void) {
  __asm__ volatile("csrw mtvec, %0" : : "r"(on_trap));
  for (;;) {
    uint8_t *volatile base = (uint8_t *)trefoil_mailbox_receive();
    static volatile int count = COUNT;
    bad_address = 0;
    if (!setjmp(recovery)) split(base + LOW, base + HIGH, base + INPUT, count);
    trefoil_mailbox_send(bad_address);
  }
}
