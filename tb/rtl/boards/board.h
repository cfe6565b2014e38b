// board.h: the RTL of trefoil_standalone, with a serial line, an SDRAM and a flash.
#pragma once
#include "sim/image/memory_contents.h"
#include "tb/support/board_rig.h"
#include "tb/support/flash_model.h"

typedef struct {
  BoardRig rig;
  FlashModel flash;
  uint32_t *gpio_in;
  const uint32_t *gpio_out, *gpio_drive;
  uint8_t *tck, *tms;
  const uint8_t *tdo;
} Board;

extern Board board;

// `contents` is a folder from `trefoil image`, or NULL for empty memories. The flash is erased.
void board_power_up(const char *contents, bool boots);
void board_power_down(void);

void board_needs_sdram(void); // skips the test on a machine without outside memory

void board_reset_with_flash(Contents image);

// Runs until the line has carried a newline, and returns the text up to there.
const char *board_read_line(void);
