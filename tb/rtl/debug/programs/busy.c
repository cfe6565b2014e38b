// Does a little of everything that a halt must not disturb, and exits with 0 if all came out right.
#include "arch/address_map.h"
#include "arch/isa.h"
#include <trefoil.h>

enum { COUNT = 600, ROUNDS = 24, TICK_CYCLES = 300, TIMER_ENABLE = 1 << IRQ_TIMER };

int near[COUNT];
int *volatile far = near; // the test points it at outside memory, if there is any
volatile unsigned ticks;
trefoil_table *volatile table;

static void set_timer(void) {
  volatile uint32_t *compare = (volatile uint32_t *)MAP_MTIMECMP;
  compare[0] = *(volatile uint32_t *)MAP_TIMER_BASE + TICK_CYCLES;
  compare[1] = 0;
}

__attribute__((interrupt, aligned(4))) static void tick(void) {
  ticks++;
  set_timer();
}

__attribute__((noinline)) static int add_up(int *numbers, int count, int step) {
  int sum = 0;
  TREFOIL_OFFLOAD
  for (int i = 0; i < count; i++) sum += numbers[i] += step * i;
  return sum;
}

__attribute__((noinline)) void midway(void) { __asm__ volatile("wfi"); }

int main(void) {
  static const uint32_t entries[] = {11, 22, 33, 44};
  table = trefoil_table_create(entries, 4, sizeof *entries, 8);
  __asm__ volatile("csrsi %0, %1" : : "i"(CSR_CACHE), "i"(CACHE_ON));
  set_timer();
  __asm__ volatile("csrw mtvec, %0; csrw mie, %1; csrsi mstatus, 8"
                   :
                   : "r"(tick), "r"(TIMER_ENABLE));
  int *numbers = far, wrong = 0;
  volatile float real = 0;
  for (int round = 1; round <= ROUNDS; round++) {
    wrong |= add_up(numbers, COUNT, 3) / round != 3 * COUNT * (COUNT - 1) / 2;
    for (int n = 0; n < 20; n++) real = real / 2 + real / 2 + 1;
    midway();
  }
  __asm__ volatile("csrci mstatus, 8");
  return wrong || real != 20 * ROUNDS || ticks == 0;
}
