// peripherals.h: the UART and the GPIO registers of a board. This UART takes no time.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { PERIPHERALS_HERTZ = 1000000 };

typedef struct {
  void *context;
  void (*send)(void *context, uint8_t byte);
  uint32_t (*receive)(void *context);                                // as UART_RECEIVE reads
  void (*show_gpio)(void *context, uint32_t levels, uint32_t drive); // optional; when they change
} PeripheralWires;

// All zeros is their state after reset, with nothing connected.
typedef struct {
  PeripheralWires wires;
  uint32_t gpio_inputs; // the levels of pins that are not driven
  uint32_t gpio_out, gpio_drive;
} Peripherals;

// Of whole words. False if no register takes the access.
bool peripherals_load(Peripherals *peripherals, uint32_t address, uint32_t *value);
bool peripherals_store(Peripherals *peripherals, uint32_t address, uint32_t value);
