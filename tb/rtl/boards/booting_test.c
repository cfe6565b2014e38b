// Programs that start with no host: from the flash, and from the memories' initial values.
#include "sim/image/flash_image.h"
#include "tb/rtl/boards/board.h"
#include <criterion/criterion.h>
#include <string.h>

#define ALONE "tb/rtl/boards/programs/alone.c"

TestSuite(booting, .fini = board_power_down);

static const char *image_of(const char *program) {
  const Outcome outcome = trefoil(WORDS("image", program, "-o", scratch_path("image")));
  cr_assert_eq(outcome.status, 0, "%s", outcome.err);
  return scratch_path("image");
}

static void expect_line(const char *wanted) {
  const char *line = board_read_line();
  cr_assert_str_eq(line, wanted, "the board says '%s', not '%s'", line, wanted);
}

// What is typed looks like a damaged request, which must not be answered.
static void expect_program_runs(void) {
  *board.gpio_in = 0xa500;
  expect_line("1 argument, data 1234, zero 0\n");
  board_rig_send(&board.rig, (const uint8_t *)"a\xc0\xdb\n", 4);
  expect_line("typed a\xc0\xdb\n");
  expect_line("no files, and time passes\n");
  cr_expect(*board.gpio_drive == 0xff && *board.gpio_out == 0xa5, "%#x", *board.gpio_out);
}

// Without its segments, so that the image is short.
static Contents image_for_other_machine(Program *program) {
  Program other = {.machine = program->machine};
  other.machine.reach = other.machine.reach % 3 + 1;
  return flash_image_of(&program->arena, &other);
}

Test(booting, from_flash_after_refusing_other_images, .init = board_needs_sdram) {
  const char *path = compile(WORDS(ALONE, "-Os", "--no-offload", "-DOUTSIDE"));
  board_power_up(NULL, true);
  expect_line("boot: the flash holds no image\n");

  Program program;
  cr_assert_null(program_open(&program, path));
  const Contents other = image_for_other_machine(&program);
  board_reset_with_flash(other);
  const char *line = board_read_line();
  cr_assert(strstr(line, "boot: the image is for another machine: it needs "), "%s", line);

  board_reset_with_flash((Contents){other.bytes, other.count - 1});
  expect_line("boot: the image is damaged: wrong CRC\n");

  Contents image;
  image.bytes = file_contents(text_of("%s/flash.bin", image_of(path)), &image.count);
  board_reset_with_flash(image);
  expect_program_runs();
  program_close(&program);
}

// After a reset its variables would be stale.
Test(booting, from_initial_values_only_at_power_up) {
  board_power_up(image_of(compile(WORDS(ALONE, "-Os", "--no-offload"))), true);
  expect_program_runs();
  board_reset_with_flash((Contents){0});
  expect_line("boot: the flash holds no image\n");
}

Test(booting, reports_a_trap_on_the_uart) {
  const char *source = "int main(void) { return *(volatile int *)0x48000010; }\n";
  board_power_up(image_of(compile_text("trap.c", source, NULL)), true);
  const char *line = board_read_line();
  cr_expect(strstr(line, "trap: mcause 0x00000005") && strstr(line, "mtval 0x48000010"), "%s",
            line);
}

static void expect_host_takes_over(void) {
  const char *program = compile_text("seven.c", "int main(void) { return 7; }\n", WORDS("-Os"));
  const Outcome run = board_rig_run(&board.rig, program, NULL, NULL);
  cr_expect(run.status == 7 && !*run.out, "status %d: %s%s", run.status, run.out, run.err);
}

Test(booting, gives_way_to_a_host_while_a_program_floods_the_line) {
  const char *source =
      "#include <trefoil/board.h>\n"
      "int main(void) { for (unsigned n = 0;; n++) trefoil_uart_send(n % 3 ? n : 10); }\n";
  board_power_up(image_of(compile_text("flood.c", source, WORDS("-Os"))), true);
  board_read_line();
  expect_host_takes_over();
}

Test(booting, gives_way_to_a_host_while_it_reads_the_flash) {
  enum { WORDS_OF_NOTHING = FLASH_MAX_BYTES / 8 };
  Arena arena = {0};
  board_power_up(NULL, true);
  board_reset_with_flash(
      flash_image_seal(&arena, ARENA_NEW(&arena, uint32_t, WORDS_OF_NOTHING), WORDS_OF_NOTHING));
  expect_host_takes_over();
  cr_expect(board.flash.reads == 1 && board.flash.bits == 0, "the flash is still being read");
  arena_free(&arena);
}
