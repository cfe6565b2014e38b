// trefoil/board.h: the UART, the GPIO pins and the timer of a board, and of the simulator.
//
// A program that boots with no host has its standard streams on the UART, so printf() needs none of
// this. On a bare `trefoil` block, only the timer is there.
#ifndef TREFOIL_BOARD_H
#define TREFOIL_BOARD_H

#include <arch/address_map.h>
#include <stdint.h>

// NOLINTNEXTLINE(performance-no-int-to-ptr)
#define TREFOIL_REGISTER(address) (*(volatile uint32_t *)(address))

// Waits for the byte before, with interrupts left as they are.
static inline void trefoil_uart_send(uint8_t byte) {
  while (TREFOIL_REGISTER(UART_SEND)) continue;
  TREFOIL_REGISTER(UART_SEND) = byte;
}

// The next byte, with UART_LOST added if the queue of 16 has overflowed; or -1 if none has come.
static inline int trefoil_uart_receive(void) {
  uint32_t word = TREFOIL_REGISTER(UART_RECEIVE);
  return word & UART_EMPTY ? -1 : (int)word;
}

// Bit n is pin n. All start as inputs, with a level of 0 for when they are driven. An interrupt
// handler must not change pins while other code does.
static inline uint32_t trefoil_gpio_read(void) { return TREFOIL_REGISTER(GPIO_IN); }

static inline void trefoil_gpio_write(uint32_t pins, uint32_t levels) {
  TREFOIL_REGISTER(GPIO_OUT) = (TREFOIL_REGISTER(GPIO_OUT) & ~pins) | (levels & pins);
}

static inline void trefoil_gpio_make_outputs(uint32_t pins) {
  TREFOIL_REGISTER(GPIO_DRIVE) |= pins;
}
static inline void trefoil_gpio_make_inputs(uint32_t pins) {
  TREFOIL_REGISTER(GPIO_DRIVE) &= ~pins;
}

// The timer counts the clock's cycles from the program's start. The simulator's clock is 1 MHz.
static inline uint32_t trefoil_timer_hertz(void) { return TREFOIL_REGISTER(BOARD_HERTZ); }

static inline uint64_t trefoil_timer_now(void) {
  for (;;) {
    uint32_t high = TREFOIL_REGISTER(MAP_MTIME + 4), low = TREFOIL_REGISTER(MAP_MTIME);
    if (high == TREFOIL_REGISTER(MAP_MTIME + 4)) return (uint64_t)high << 32 | low;
  }
}

// The timer's interrupt is pending from this time on. No value on the way there raises it sooner.
static inline void trefoil_timer_set_alarm(uint64_t time) {
  TREFOIL_REGISTER(MAP_MTIMECMP) = UINT32_MAX;
  TREFOIL_REGISTER(MAP_MTIMECMP + 4) = (uint32_t)(time >> 32);
  TREFOIL_REGISTER(MAP_MTIMECMP) = (uint32_t)time;
}

// For at least this long, and without the alarm.
static inline void trefoil_timer_wait_us(uint32_t microseconds) {
  const uint64_t start = trefoil_timer_now(),
                 millionths = (uint64_t)microseconds * trefoil_timer_hertz();
  while ((trefoil_timer_now() - start) * 1000000 < millionths) continue;
}

#endif
