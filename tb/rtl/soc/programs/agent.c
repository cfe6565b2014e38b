#include "agent.h"
#include <setjmp.h>
#include <trefoil/mailbox.h>

enum { MSTATUS_MIE = 8 };

// In agent.loop.
uint32_t add(uint32_t *words, uint32_t count, uint32_t value);
void stamp(uint32_t *words, uint32_t count, uint32_t rounds);

static Agent agent;
static jmp_buf recovery;

__attribute__((aligned(4))) static _Noreturn void on_trap(void) {
  __asm__ volatile("csrr %0, mcause; csrr %1, mtval; csrw mie, zero"
                   : "=r"(agent.answer.cause), "=r"(agent.answer.value));
  longjmp(recovery, 1);
}

static uint32_t load(uint32_t address, uint32_t bytes) {
  if (bytes == 1) return *(volatile uint8_t *)address;
  return bytes == 2 ? *(volatile uint16_t *)address : *(volatile uint32_t *)address;
}

static void store(uint32_t address, uint32_t bytes, uint32_t value) {
  if (bytes == 1) *(volatile uint8_t *)address = (uint8_t)value;
  if (bytes == 2) *(volatile uint16_t *)address = (uint16_t)value;
  if (bytes == 4) *(volatile uint32_t *)address = value;
}

static _Noreturn void sleep_until(uint32_t interrupts) {
  __asm__ volatile("csrw mie, %0; csrsi mstatus, %1" : : "r"(interrupts), "i"(MSTATUS_MIE));
  for (;;) __asm__ volatile("wfi");
}

__attribute__((noinline)) static uint32_t carry_out(Order order) {
  switch (order.kind) {
  case ORDER_LOAD: return load(order.address, order.count);
  case ORDER_STORE: store(order.address, order.count, order.value); return 0;
  case ORDER_ADD: return add((uint32_t *)order.address, order.count, order.value);
  case ORDER_ENDLESS: stamp((uint32_t *)order.address, 16, UINT32_MAX); return 0;
  default: sleep_until(order.value);
  }
}

int main(void) {
  __asm__ volatile("csrw mtvec, %0" : : "r"(on_trap));
  trefoil_mailbox_send((uintptr_t)&agent);
  for (;;) {
    const volatile uint32_t mail = trefoil_mailbox_receive();
    if (!setjmp(recovery)) agent.answer = (Answer){NO_TRAP, .value = carry_out(agent.order)};
    agent.answer.mail = mail;
    trefoil_mailbox_send((uintptr_t)&agent.answer);
  }
}
