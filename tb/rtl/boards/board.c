#include "tb/rtl/boards/board.h"
#include "arch/address_map.h"
#include "sim/rtl/verilated_design.h"
#include "tb/support/dice.h"
#include "tb/support/sdram_model.h"
#include <criterion/criterion.h>
#include <fcntl.h>
#include <unistd.h>

// As the design was elaborated.
enum { CLOCKS_PER_BIT = 4, PERIOD_NS = 25, FLASH_OFFSET = 0x300000 };
enum { POWER_UP_CYCLES = 2, MAX_LINE_BYTES = 200, MAX_SILENT_BYTES = 100000 };

extern const VerilatedDesign trefoil_standalone;

Board board;

static Simulation *simulation;
static SdramModel sdram;
static uint64_t cycles, bytes_read;
static struct {
  uint8_t *clock, *reset, *power_up, *receive, *from_flash;
  const uint8_t *transmit, *flash_select_n, *flash_clock, *to_flash;
  uint16_t *from_sdram;
  const uint64_t *sdram;
} pins;

static void *pin(const char *name) {
  void *signal = trefoil_standalone.signal(simulation, "TOP", name, NULL);
  cr_assert(signal, "the board has no %s", name);
  return signal;
}

static bool cycle(void *design, bool receive, bool reset) {
  *pins.receive = receive;
  *pins.reset = reset;
  *pins.power_up = cycles++ < POWER_UP_CYCLES;
  for (*pins.clock = 0; *pins.clock < 2; ++*pins.clock) trefoil_standalone.evaluate(design);
  *pins.from_flash =
      flash_model_follow(&board.flash, *pins.flash_select_n, *pins.flash_clock, *pins.to_flash);
  if (cycles >= POWER_UP_CYCLES)
    *pins.from_sdram = sdram_model_edge(&sdram, sdram_model_pins(*pins.sdram));
  if (sdram.violation) cr_assert_fail("cycle %lu: the SDRAM objects: %s", cycles, sdram.violation);
  return *pins.transmit;
}

static const char *empty_contents(void) {
  scratch_text("code.hex", "0\n");
  for (unsigned bank = 0; bank < MAP_BANKS; bank++)
    scratch_text(text_of("bank%u.hex", bank), "0\n");
  return scratch_path(".");
}

void board_power_up(const char *contents, bool boots) {
  simulation = trefoil_standalone.open((unsigned)test_setting("SEED", 1));
  pins = (__typeof__(pins)){pin("clk_i"),           pin("rst_i"),         pin("power_up_i"),
                            pin("receive_i"),       pin("flash_data_i"),  pin("transmit_o"),
                            pin("flash_select_no"), pin("flash_clock_o"), pin("flash_data_o"),
                            pin("sdram_data_i"),    pin("sdram_o")};
  board = (Board){
      .gpio_in = pin("gpio_i"), .gpio_out = pin("gpio_o"), .gpio_drive = pin("gpio_drive_o")};
  board.tck = pin("tck_i"), board.tms = pin("tms_i"), board.tdo = pin("tdo_o");
  *board.tck = *(uint8_t *)pin("abort_i") = false;
  *(uint8_t *)pin("boot_i") = boots;
  sdram_model_open(&sdram, PERIOD_NS);

  const int tree = open(".", O_RDONLY | O_CLOEXEC);
  cr_assert_eq(chdir(contents ? contents : empty_contents()), 0);
  board.rig = board_rig_open(simulation, cycle, CLOCKS_PER_BIT);
  cr_assert(fchdir(tree) == 0 && close(tree) == 0);
}

void board_power_down(void) {
  if (!simulation) return;
  board_rig_close(&board.rig);
  sdram_model_close(&sdram);
  trefoil_standalone.close(simulation);
}

void board_needs_sdram(void) {
  if (!machine_built().outside_bytes) cr_skip_test("the machine has no outside memory");
}

void board_reset_with_flash(Contents image) {
  board.flash = (FlashModel){image.bytes, image.count, FLASH_OFFSET};
  board_rig_idle(&board.rig, 1); // the last stop bit
  cycle(simulation, true, true);
}

const char *board_read_line(void) {
  char line[MAX_LINE_BYTES] = {0};
  for (size_t length = 0; length == 0 || line[length - 1] != '\n'; length++, bytes_read++) {
    for (unsigned n = 0; board.rig.from_board.bytes == bytes_read; n++) {
      if (n == MAX_SILENT_BYTES) cr_assert_fail("the board is silent after '%s'", line);
      board_rig_idle(&board.rig, 1);
    }
    cr_assert(length + 1 < sizeof line && read(board.rig.slave, &line[length], 1) == 1, "%s", line);
  }
  return text_of("%s", line);
}
