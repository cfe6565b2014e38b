#include "sim/session/wires.h"
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { PINS = 32 };

static void send(void *context, uint8_t byte) {
  Run *run = context;
  if (semihosting_show(&run->host, STDOUT_FILENO, &byte, 1) != 1)
    run_end(run, RUN_FAULT, "cannot write the UART's output: %s", strerror(errno));
}

static uint32_t receive(void *context) {
  (void)context;
  uint8_t byte;
  if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) <= 0) return UART_EMPTY;
  return read(STDIN_FILENO, &byte, 1) == 1 ? byte : UART_EMPTY | UART_ENDED;
}

static void show_gpio(void *context, uint32_t levels, uint32_t drive) {
  Run *run = context;
  char pins[PINS + 1] = {0}, line[2 * PINS + sizeof "gpio"];
  for (unsigned n = 0; n < PINS; n++)
    pins[PINS - 1 - n] = "-01"[(drive >> n & 1) + (levels >> n & 1)];
  int length = snprintf(line, sizeof line, "gpio %s at %" PRIu64 "\n", pins, run->counters.cycles);
  semihosting_show(&run->host, STDERR_FILENO, line, (size_t)length);
}

void wires_connect_uart(Run *run) {
  run->model->peripherals.wires = (PeripheralWires){run, send, receive, NULL};
}

void wires_connect_gpio(Run *run, uint32_t inputs) {
  run->model->peripherals.wires.show_gpio = show_gpio;
  run->model->peripherals.gpio_inputs = inputs;
}
