// Does one thing to outside memory, as the host's mail says; then mails how that ended.
#include "storer.h"
#include <arch/isa.h>
#include <trefoil/dma.h>
#include <trefoil/mailbox.h>

__attribute__((section(".bss.outside"), aligned(256))) static uint32_t words[STORER_WORDS];
static uint32_t near_words[STORER_WORDS];

__attribute__((aligned(4))) static _Noreturn void on_trap(void) {
  uint32_t cause, value;
  __asm__ volatile("csrr %0, mcause; csrr %1, mtval" : "=r"(cause), "=r"(value));
  trefoil_mailbox_send(cause);
  trefoil_mailbox_send(value);
  for (;;) continue;
}

__attribute__((noinline)) static void count_on_core(uint32_t *to, uint32_t first) {
#pragma clang loop pipeline(disable)
  for (uint32_t n = 0; n < STORER_WORDS; n++) to[n] = first + n;
}

__attribute__((noinline)) static void count_on_array(uint32_t *to, uint32_t first) {
#pragma clang loop pipeline_initiation_interval(1)
  for (uint32_t n = 0; n < STORER_WORDS; n++) to[n] = first + n;
}

__attribute__((noinline)) static uint32_t sum_on_core(const uint32_t *from) {
  uint32_t sum = 0;
#pragma clang loop pipeline(disable)
  for (uint32_t n = 0; n < STORER_WORDS; n++) sum += from[n];
  return sum;
}

__attribute__((noinline)) static uint32_t find_on_array(const uint32_t *from) {
  uint32_t n = 0;
#pragma clang loop pipeline_initiation_interval(1)
  while (from[n] != STORER_MARK) n++;
  return n;
}

static void copy_by_dma(uint32_t *to, const uint32_t *from) {
  trefoil_dma_start((trefoil_dma_transfer){to, 0, from, 0, sizeof words, 1});
}

// The second copy's target is read while it is under way, which leaves old words in the cache.
static uint32_t copy_to_and_fro(void) {
  count_on_core(words, 1);
  copy_by_dma(near_words, words);
  trefoil_dma_wait();
  count_on_core(near_words, sum_on_core(near_words));
  copy_by_dma(words, near_words);
  near_words[0] |= words[STORER_WORDS - 1] == STORER_MARK;
  trefoil_dma_wait();
  return words[STORER_WORDS - 1];
}

static uint32_t carry_out(uint32_t task) {
  if (task >= STORER_UNCACHED) __asm__ volatile("csrw %0, zero" : : "i"(CSR_CACHE));
  switch (task % STORER_UNCACHED) {
  case STORER_COUNT_FOR_EVER:
    for (uint32_t first = 1;; first += STORER_WORDS) count_on_core(words, first);
  case STORER_COUNT_ON_CORE: count_on_core(words, 1); return 0;
  case STORER_COUNT_ON_ARRAY: count_on_array(words, 1); return 0;
  case STORER_SUM_ON_CORE: return sum_on_core(words);
  case STORER_FIND_ON_ARRAY: return find_on_array(words);
  default: return copy_to_and_fro();
  }
}

int main(void) {
  __asm__ volatile("csrw mtvec, %0" : : "r"(on_trap));
  trefoil_mailbox_send((uintptr_t)words);
  uint32_t result = carry_out(trefoil_mailbox_receive());
  trefoil_mailbox_send(STORER_NO_TRAP);
  trefoil_mailbox_send(result);
}
