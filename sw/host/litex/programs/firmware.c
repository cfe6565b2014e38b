// The LiteX example's program for the SoC's processor. It loads worker.elf into Trefoil through the
// host's driver, gives it samples in the SoC's memory, and checks what comes back.
#include "host/trefoil_host.h"
#include "sharing.h"
#include <stdio.h>

enum { UART_DATA, UART_IS_FULL, EVENT_STATUS = 0, MAX_POLLS = 20000 };

// simulate.py gives these their addresses. With LiteX's BIOS, <generated/mem.h> has them.
extern volatile uint32_t trefoil_port[], trefoil_events[], uart[], stop[];
extern uint32_t main_ram[];

extern const uint8_t worker[], worker_end[];
__asm__(
    ".pushsection .rodata\n.balign 4\nworker: .incbin \"worker.elf\"\nworker_end:\n.popsection");

static int put(char character, FILE *file) {
  (void)file;
  while (uart[UART_IS_FULL]) continue;
  return (int)(uart[UART_DATA] = (uint8_t)character);
}

// NOLINTNEXTLINE(cert-fio38-c,misc-non-copyable-objects): picolibc's way to make a stream
static FILE console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdout = &console;

static bool read_word(void *context, uint32_t offset, uint32_t *word) {
  (void)context;
  *word = trefoil_port[offset / 4];
  return true;
}

static bool write_word(void *context, uint32_t offset, uint32_t word, unsigned bytes) {
  (void)context;
  __asm__ volatile("" ::: "memory");
  if (bytes == 0xf) trefoil_port[offset / 4] = word;
  for (unsigned n = 0; n < 4 && bytes != 0xf; n++)
    if (bytes >> n & 1) ((volatile uint8_t *)trefoil_port)[offset + n] = (uint8_t)(word >> 8 * n);
  return true;
}

static TrefoilStatus receive(const TrefoilHost *host, uint32_t *word) {
  for (unsigned polls = 0; polls < MAX_POLLS; polls++)
    if (trefoil_events[EVENT_STATUS]) return trefoil_host_receive(host, word);
  return TREFOIL_AGAIN;
}

static TrefoilStatus lower_flag(const TrefoilHost *host, uint32_t address) {
  for (unsigned polls = 0; polls < MAX_POLLS; polls++) {
    uint32_t flag;
    TrefoilStatus status = trefoil_host_read(host, address, &flag, sizeof flag);
    if (status) return status;
    if (flag > 1) return TREFOIL_BUS_ERROR; // a LiteX bus that times out reads as all ones
    if (flag) return trefoil_host_write(host, address, &(uint32_t){0}, sizeof flag);
  }
  return TREFOIL_AGAIN;
}

static TrefoilStatus run_worker(uint32_t *sum, uint32_t *refused) {
  TrefoilHost host;
  uint32_t flag_address = 0;
  TrefoilPort port = {read_word, write_word, NULL, (uint8_t *)main_ram, 4 * SHARED_WORDS};
  TrefoilStatus status = trefoil_host_open(&host, port);
  if (!status) status = trefoil_host_load(&host, worker, (uintptr_t)worker_end - (uintptr_t)worker);
  if (!status) status = trefoil_host_start(&host);
  for (uint32_t n = 0; n < SAMPLES; n++) main_ram[n] = 3 * n + 1;
  if (!status) status = receive(&host, &flag_address);
  if (!status) status = trefoil_host_send(&host, SAMPLES);
  if (!status) status = lower_flag(&host, flag_address);
  if (!status) status = receive(&host, sum);
  if (!status) status = receive(&host, refused);
  return status;
}

static bool check(void) {
  uint32_t sum = 0, refused = 0, wanted_sum = 0, wrong = 0;
  TrefoilStatus status = run_worker(&sum, &refused);
  if (status) return printf("Trefoil: %s\n", trefoil_host_explain(status)), false;
  for (uint32_t n = 0; n < SAMPLES; n++) {
    uint32_t square = (3 * n + 1) * (3 * n + 1);
    wanted_sum += square;
    wrong += main_ram[n] != square || main_ram[SHARED_WORDS + n] != 0;
  }
  printf("Trefoil squared %d words of the SoC's memory, %lu of them wrongly.\n", SAMPLES,
         (unsigned long)wrong);
  printf("Their sum is %lu, and should be %lu.\n", (unsigned long)sum, (unsigned long)wanted_sum);
  printf("%lu of 2 transfers beyond its window were refused.\n", (unsigned long)refused);
  return !wrong && sum == wanted_sum && refused == 2;
}

int main(void) {
  puts(check() ? "All results are right." : "The example failed.");
  for (volatile unsigned n = 0; n < 100; n++) continue; // the UART empties
  stop[0] = 1;
  return 0;
}
