#include "sim/model/peripherals.h"
#include "arch/address_map.h"

static uint32_t driven_levels(const Peripherals *peripherals) {
  return peripherals->gpio_out & peripherals->gpio_drive;
}

bool peripherals_load(Peripherals *peripherals, uint32_t address, uint32_t *value) {
  const PeripheralWires *wires = &peripherals->wires;
  switch (address) {
  case UART_SEND: *value = 0; return true;
  case UART_RECEIVE:
    *value = wires->receive ? wires->receive(wires->context) : UART_EMPTY;
    return true;
  case BOARD_HERTZ: *value = PERIPHERALS_HERTZ; return true;
  case GPIO_IN:
    *value = driven_levels(peripherals) | (peripherals->gpio_inputs & ~peripherals->gpio_drive);
    return true;
  case GPIO_OUT: *value = peripherals->gpio_out; return true;
  case GPIO_DRIVE: *value = peripherals->gpio_drive; return true;
  default: return false;
  }
}

bool peripherals_store(Peripherals *peripherals, uint32_t address, uint32_t value) {
  const PeripheralWires *wires = &peripherals->wires;
  const uint32_t levels = driven_levels(peripherals), drive = peripherals->gpio_drive;
  switch (address) {
  case UART_SEND:
    if (wires->send) wires->send(wires->context, (uint8_t)value);
    return true;
  case GPIO_OUT: peripherals->gpio_out = value; break;
  case GPIO_DRIVE: peripherals->gpio_drive = value; break;
  default: return false;
  }
  if (wires->show_gpio &&
      (levels != driven_levels(peripherals) || drive != peripherals->gpio_drive))
    wires->show_gpio(wires->context, driven_levels(peripherals), peripherals->gpio_drive);
  return true;
}
