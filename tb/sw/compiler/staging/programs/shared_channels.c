// Stages a loop while the program uses DMA too: with a failed transfer still unread, with one that
// runs across the loop, and from a handler. The handler also counts in the gaps between the rows.
#include <arch/address_map.h>
#include <stdint.h>
#include <stdio.h>

enum { ROWS = 40, COLUMNS = 201, STRIDE = 203, BLOCK_WORDS = 2000, PERIOD = 1500 };
enum { TIMER_INTERRUPT = 1 << 7, MSTATUS_MIE = 8 };

#define OUTSIDE __attribute__((section(".bss.outside")))
#define REGISTER(address) (*(volatile uint32_t *)(address))

static OUTSIDE uint8_t picture[ROWS][STRIDE];
static OUTSIDE uint32_t far_block[BLOCK_WORDS];
static uint32_t near_block[BLOCK_WORDS];
static volatile uint32_t ticks, word_in_handler, longest_wait;
static volatile int rows = ROWS, columns = COLUMNS, stride = STRIDE;

__attribute__((noinline)) static void brighten(uint8_t *pixels, int height, int width, int step) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) pixels[y * step + x] += 1;
}

static void set(uint32_t channel, const volatile void *outside, const volatile void *sram,
                uint32_t bytes) {
  REGISTER(channel + DMA_OUTSIDE) = (uint32_t)outside;
  REGISTER(channel + DMA_SRAM) = (uint32_t)sram;
  REGISTER(channel + DMA_ROW_BYTES) = bytes;
}

static uint32_t finish(uint32_t channel) {
  while (REGISTER(channel + DMA_STATUS) & DMA_STATUS_BUSY) continue;
  return REGISTER(channel + DMA_STATUS);
}

static uint32_t settings(void) {
  uint32_t hash = 0;
  for (uint32_t channel = DMA_INWARD; channel <= DMA_OUTWARD; channel += DMA_OUTWARD - DMA_INWARD)
    for (uint32_t offset = 0; offset <= DMA_STATUS; offset += 4)
      if (offset != DMA_ROWS) hash = hash * 33 + REGISTER(channel + offset);
  return hash;
}

static void set_timer(void) {
  REGISTER(MAP_MTIMECMP) = REGISTER(MAP_MTIME) + PERIOD;
  REGISTER(MAP_MTIMECMP + 4) = 0;
}

// As the channels' only user, it does not ask whether they are busy. It leaves a transfer running.
__attribute__((interrupt, aligned(4))) static void on_timer(void) {
  uint32_t wait = REGISTER(MAP_MTIME) - REGISTER(MAP_MTIMECMP);
  if (wait > longest_wait) longest_wait = wait;
  for (int y = 0; y < ROWS; y += 13) ((volatile uint8_t *)picture[y])[COLUMNS + y % 2]++;
  set(DMA_INWARD, &far_block[ticks], &word_in_handler, 4);
  REGISTER(DMA_INWARD + DMA_ROWS) = 1;
  ticks++;
  set_timer();
}

static int wrong_bytes(uint32_t brightness) {
  int wrong = 0;
  for (int y = 0; y < ROWS; y++)
    for (int x = 0; x < STRIDE; x++) {
      uint32_t counted = y % 13 == 0 && x == COLUMNS + y % 2 ? ticks : 0;
      wrong += picture[y][x] != (uint8_t)(x < COLUMNS ? brightness : counted);
    }
  return wrong;
}

int main(void) {
  for (int n = 0; n < BLOCK_WORDS; n++) far_block[n] = n + 1;
  for (uint32_t failing = DMA_INWARD; failing <= DMA_OUTWARD; failing += DMA_OUTWARD - DMA_INWARD) {
    set(DMA_INWARD, far_block, near_block, failing == DMA_INWARD ? 3 : 4);
    set(DMA_OUTWARD, far_block, near_block, failing == DMA_OUTWARD ? 3 : 0);
    REGISTER(DMA_INWARD + DMA_ROWS) = REGISTER(DMA_OUTWARD + DMA_ROWS) = 1;
    finish(DMA_INWARD);
    uint32_t before = settings();
    brighten(*picture, rows, columns, stride);
    printf("status %u %u, settings %s\n", (unsigned)finish(DMA_INWARD),
           (unsigned)finish(DMA_OUTWARD), settings() == before ? "kept" : "changed");
  }

  set(DMA_INWARD, far_block, near_block, sizeof near_block);
  REGISTER(DMA_INWARD + DMA_ROWS) = 1;
  brighten(*picture, rows, columns, stride);
  uint32_t status = finish(DMA_INWARD);
  printf("across: status %u, last word %u\n", (unsigned)status,
         (unsigned)((volatile uint32_t *)near_block)[BLOCK_WORDS - 1]);

  set_timer();
  __asm__ volatile("csrw mtvec, %0; csrw mie, %1; csrsi mstatus, %2"
                   :
                   : "r"(on_timer), "r"(TIMER_INTERRUPT), "i"(MSTATUS_MIE)
                   : "memory");
  brighten(*picture, rows, columns, stride);
  __asm__ volatile("csrci mstatus, %0" : : "i"(MSTATUS_MIE) : "memory");
  finish(DMA_INWARD);
  printf("handler: %s, %s word\n", ticks > 1 ? "ran" : "starved",
         word_in_handler == ticks ? "right" : "wrong");
  printf("%d wrong bytes\n", wrong_bytes(4));
  fprintf(stderr, "%u cycles for the slowest interrupt\n", (unsigned)longest_wait);
}
