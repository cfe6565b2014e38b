// The UART's and the GPIO's registers, in the RTL and in the simulator's model of them.
#include "arch/address_map.h"
#include "sim/model/peripherals.h"
#include "tb/rtl/board_bus/bus_rig.h"
#include "tb/support/dice.h"
#include <criterion/criterion.h>

enum { DIVIDER = 128, WORD_SIZE = 2, QUEUE_BYTES = 16 };

static BusRig rig;

static void open_rig(void) { bus_rig_open(&rig, DIVIDER, 1); }
static void close_rig(void) { bus_rig_close(&rig); }

TestSuite(peripherals, .init = open_rig, .fini = close_rig);

static uint32_t load(uint32_t address) {
  uint32_t word;
  cr_assert(bus_rig_read(&rig, address, WORD_SIZE, &word, 1), "%#x cannot be read", address);
  return word;
}

static void store(uint32_t address, uint32_t word) {
  cr_assert(bus_rig_write(&rig, address, WORD_SIZE, &word, 1), "%#x cannot be written", address);
}

static void type(unsigned first, unsigned count) {
  rig.in->received = 1;
  for (rig.in->received_byte = first; count-- > 0; rig.in->received_byte++) bus_rig_cycle(&rig);
  rig.in->received = 0;
}

Test(peripherals, the_uart_queues_sixteen_bytes_and_tells_of_a_loss) {
  type(0xf0, QUEUE_BYTES);
  for (unsigned n = 0; n < QUEUE_BYTES; n++) cr_assert_eq(load(UART_RECEIVE), 0xf0 + n);
  cr_assert_eq(load(UART_RECEIVE), UART_EMPTY);
  type(0, QUEUE_BYTES + 1);
  for (unsigned n = 0; n < QUEUE_BYTES; n++) cr_assert_eq(load(UART_RECEIVE), n ? n : UART_LOST);
  cr_assert_eq(load(UART_RECEIVE), UART_EMPTY);
}

Test(peripherals, a_byte_to_send_waits_for_the_one_before) {
  cr_assert_eq(load(UART_SEND), 0);
  store(UART_SEND, 'a');
  cr_assert_eq(load(UART_SEND), 1);
  rig.in->awvalid = rig.in->wvalid = 1, rig.in->wdata = 'b';
  for (unsigned n = 0; n < 20; n++) {
    const BusOutputs out = bus_rig_cycle(&rig);
    rig.in->awvalid &= !out.awready;
    cr_assert(!out.wready && out.sends && out.byte == 'a');
  }
  rig.in->sent = 1;
  bus_rig_cycle(&rig);
  rig.in->sent = 0;
  cr_assert(bus_rig_cycle(&rig).wready && rig.out->sends && rig.out->byte == 'b');
}

// The pins that are driven read back, as they do through a pad.
Test(peripherals, take_and_refuse_what_the_simulators_do) {
  static const uint32_t addresses[] = {
      UART_RECEIVE,   BOARD_HERTZ + 4,     GPIO_IN,           GPIO_OUT, GPIO_DRIVE,
      GPIO_DRIVE + 4, MAP_PERIPHERAL_BASE, GPIO_OUT ^ 1 << 20};
  Dice dice = {test_setting("SEED", 1)};
  Peripherals model = {.gpio_inputs = dice_word(&dice)};
  for (unsigned n = 0; n < 400; n++) {
    rig.in->gpio =
        (rig.out->gpio & rig.out->gpio_drive) | (model.gpio_inputs & ~rig.out->gpio_drive);
    bus_rig_cycle(&rig);
    const uint32_t address = addresses[dice_below(&dice, sizeof addresses / sizeof *addresses)];
    const unsigned size = dice_one_in(&dice, 8) ? dice_below(&dice, WORD_SIZE) : WORD_SIZE;
    uint32_t word = dice_word(&dice), wanted = word;
    const bool writes = dice_one_in(&dice, 2);
    const bool is_taken =
        size == WORD_SIZE && (writes ? peripherals_store(&model, address, word)
                                     : peripherals_load(&model, address, &wanted));
    cr_assert_eq(writes ? bus_rig_write(&rig, address, size, &word, 1)
                        : bus_rig_read(&rig, address, size, &word, 1),
                 is_taken, "at %#x", address);
    cr_assert(!is_taken || word == wanted, "%#x reads as %#x, not %#x", address, word, wanted);
  }
}
