// Prints the most cycles that a timer interrupt waits during each kind of work: from the moment
// at which mtime reaches mtimecmp to the handler's first instruction. Interrupts come so densely
// that one falls due as each long instruction begins.
//   trefoil cc interrupt_latency.c -o latency && trefoil run latency
#include <arch/address_map.h>
#include <arch/isa.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <trefoil.h>

enum { COUNT = 256, SUMS = 12, LARGE_TABLE = 4096, OUTSIDE_WORDS = 32768, GAPS = 16 };
enum { STRIDE = OUTSIDE_WORDS / COUNT }; // so that every access evicts a line of the cache
enum { HANDLER_CYCLES = 14 }; // from reading the time for the next interrupt to mret, or less

static uint32_t words[LARGE_TABLE], table[COUNT], results[SUMS];
static uint32_t outside[OUTSIDE_WORDS] __attribute__((section(".bss.outside")));
static volatile uint32_t count = COUNT, result;

// The handler finds this through mscratch, and saves two registers in it.
static volatile struct {
  uint32_t worst, gap, t1, t2;
} timing;

__attribute__((naked, aligned(4))) static void on_timer(void) {
  __asm__("csrrw t0, mscratch, t0\n sw t1, 8(t0)\n csrr t1, time\n sw t2, 12(t0)\n"
          "li t2, %0\n lw t2, 0(t2)\n sub t1, t1, t2\n"
          "lw t2, 0(t0)\n bgeu t2, t1, 1f\n sw t1, 0(t0)\n"
          "1: lw t2, 4(t0)\n csrr t1, time\n add t1, t1, t2\n li t2, %0\n sw t1, 0(t2)\n"
          "lw t1, 8(t0)\n lw t2, 12(t0)\n csrrw t0, mscratch, t0\n mret"
          :
          : "i"(MAP_MTIMECMP));
}

static void on_core(void) {
  TREFOIL_NO_OFFLOAD
  for (uint32_t i = 0; i < COUNT; i++) result = words[i] * i;
}

static void division(void) {
  for (uint32_t i = 0; i < SUMS; i++) result = UINT32_MAX / count;
}

static void resident_loop(void) {
  uint32_t sum = 0;
  for (uint32_t i = 0, n = count; i < n; i++) sum += words[i] * words[i];
  result = sum;
}

static void many_results(void) {
  uint32_t sums[SUMS] = {0};
  for (uint32_t i = 0, n = count; i < n; i++) {
#pragma unroll
    for (uint32_t k = 0; k < SUMS; k++) sums[k] = (sums[k] ^ words[i]) * (2 * k + 3);
  }
#pragma unroll
  for (uint32_t k = 0; k < SUMS; k++) ((volatile uint32_t *)results)[k] = sums[k];
}

static void forget_images(void) {
  __asm__ volatile("csrwi %0, %1" : : "i"(CSR_LOOP_ABORT), "i"(LOOP_FLUSH) : "memory");
}

static void small_image(void) { forget_images(), resident_loop(); }

static void large_image(void) {
  forget_images();
  TREFOIL_OFFLOAD
  for (uint32_t i = 0, n = count; i < n; i++) {
    uint32_t x = words[i];
#pragma unroll
    for (uint32_t k = 0; k < 64; k++) x = (x ^ x >> (k % 13 + 3)) * (2 * k + 5) + k;
    table[i] = x;
  }
}

static void look_ups(void) {
  uint32_t sum = 0;
  for (uint32_t i = 0, n = 8 * count; i < n; i++)
    sum += table[words[i] % COUNT] ^ table[words[i] >> 24];
  result = sum;
}

static void large_table(void) {
  trefoil_table_destroy(trefoil_table_create(words, LARGE_TABLE, sizeof *words, 8));
}

static void loop_outside(void) {
  for (uint32_t i = 0, n = count; i < n; i++) outside[STRIDE * i] += words[i];
}

static void core_outside(void) {
  TREFOIL_NO_OFFLOAD
  for (uint32_t i = 0; i < COUNT; i++) outside[STRIDE * i] += i;
}

static void flush(void) {
  TREFOIL_NO_OFFLOAD
  for (uint32_t i = 0; i < OUTSIDE_WORDS; i += STRIDE / 4)
    outside[i] = outside[i + STRIDE / 4 - 1] = i;
  __asm__ volatile("fence" ::: "memory");
}

static void allocation(void) {
  void *volatile blocks[] = {malloc(100), aligned_alloc(256, 1024), malloc(50)};
  free(blocks[0]), free(blocks[2]), free(blocks[1]);
}

static uint32_t worst_during(void (*work)(void)) {
  volatile uint32_t *compare = (volatile uint32_t *)MAP_MTIMECMP;
  timing.worst = 0;
  work(); // makes its images resident
  for (uint32_t gap = 0; gap < GAPS; gap++) {
    timing.gap = HANDLER_CYCLES + gap;
    compare[0] = *(volatile uint32_t *)MAP_MTIME + timing.gap;
    compare[1] = 0;
    __asm__ volatile("csrsi mstatus, 8" ::: "memory");
    work();
    __asm__ volatile("csrci mstatus, 8" ::: "memory");
  }
  return timing.worst - 3; // the cycles of the handler's first two instructions
}

int main(void) {
  static const struct {
    const char *name;
    void (*work)(void);
  } kinds[] = {
      {"code on the core", on_core},
      {"a division", division},
      {"a resident loop", resident_loop},
      {"a loop with 12 results", many_results},
      {"loading a small image", small_image},
      {"loading a large image", large_image},
      {"a loop's table of 256 words", look_ups},
      {"creating a table of 4,096 words", large_table},
      {"the core in outside memory", core_outside},
      {"a loop in outside memory", loop_outside},
      {"a flush after many stores", flush},
      {"malloc and free", allocation},
  };
  for (uint32_t i = 0; i < LARGE_TABLE; i++) words[i] = i * 2654435761U;
  __asm__ volatile("csrw mscratch, %0\n csrw mtvec, %1\n csrw mie, %2"
                   :
                   : "r"(&timing), "r"(on_timer), "r"(1 << IRQ_TIMER));
  for (size_t n = 0; n < sizeof kinds / sizeof *kinds; n++)
    printf("%6lu  %s\n", (unsigned long)worst_during(kinds[n].work), kinds[n].name);
  return 0;
}
