// Ways to share memory with a host. ordering_test.c reads the code of each function.
#include <stdatomic.h>
#include <stdint.h>
#include <trefoil.h>
#include <trefoil/mailbox.h>

#define KEPT __attribute__((used, retain, noinline))

typedef struct {
  uint32_t words[40];
} Record;

typedef struct __attribute__((packed)) {
  uint16_t half;
} Unaligned;

__attribute__((used)) int flag, data;

KEPT void bytes(volatile int8_t *p) { *p = *p; }
KEPT void halves(volatile uint16_t *p) { *p = *p; }
KEPT void words(volatile uint32_t *p) { *p = *p; }
KEPT void floats(volatile float *p) { *p = *p; }
KEPT void doubles(volatile double *p) { *p = *p; }
KEPT void unaligned(volatile Unaligned *p) { p->half = p->half; }
KEPT void record(Record *to, const volatile Record *from) { *to = *from; }
KEPT void outside(void) { *(volatile int *)0x50000000 = 1; }
KEPT void peripheral(void) { *(volatile int *)0x40000000 = 1; }
KEPT uint32_t window(trefoil_table *table) { return trefoil_table_get(table, 0, 1); }
KEPT void mailbox(void) { trefoil_mailbox_send(1); }

KEPT int local(int index) {
  volatile int cells[4];
  cells[index] = 1;
  return cells[0];
}

KEPT void lent(uintptr_t *address) {
  volatile int cell;
  *address = (uintptr_t)&cell;
  cell = 1; // NOLINT(clang-analyzer-core.StackAddressEscape): nobody uses it
}

// The two stores are the same instruction.
KEPT void either(int *p, int value, int shares) {
  if (shares)
    *(volatile int *)p = value;
  else
    *p = value;
}

KEPT void or_else(int *p, int value, int keeps) {
  if (keeps)
    *p = value;
  else
    *(volatile int *)p = value;
}

// The outliner would make one function of these.
#define REPEATED(name)                                                                             \
  KEPT void name(volatile int *p) {                                                                \
    p[1] = p[0];                                                                                   \
    p[3] = p[2];                                                                                   \
  }
REPEATED(repeated)
REPEATED(repeated_again)
REPEATED(repeated_once_more)

KEPT void streamed(int *p) {
  __builtin_nontemporal_store(1, p);
  *(volatile int *)(p + 1) = 1;
}

KEPT void signal_fence(void) { atomic_signal_fence(memory_order_acquire); }
KEPT void barrier(void) { __asm__ volatile("" ::: "memory"); }
KEPT uint64_t cycles(void) { return trefoil_cycles(); }
KEPT void arithmetic(void) { __asm__ volatile("1: csrr zero, mcycle # lw\n NOP"); }
KEPT void by_hand(const int *p) { __asm__ volatile("1%=: lw zero, 0(%0)" : : "r"(p)); }

KEPT int poll(void) {
  while (!flag) __asm__ volatile("" ::: "memory");
  return data;
}

KEPT void copy(int *to, const int *from, int count) {
  TREFOIL_OFFLOAD
  for (int i = 0; i < count; i++) to[i] = from[i] + 1;
}

KEPT int exchange(atomic_int *p) { return atomic_exchange(p, 1); }

int main(void) { return 0; }
