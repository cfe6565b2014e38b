// The host's driver and its example, against the RTL.
#include "arch/address_map.h"
#include "host/example/client.h"
#include "host/host_map.h"
#include "tb/rtl/soc/chip.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <elf.h>

static Chip *chip;
static void open_chip(void) { chip = chip_open(); }
static void close_chip(void) { chip_close(chip); }
TestSuite(host_driver, .init = open_chip, .fini = close_chip);

static const char *worker(size_t *bytes) {
  return file_contents(compile(WORDS("sw/host/example/worker.c")), bytes);
}

Test(host_driver, the_example_hands_jobs_to_a_block_that_was_busy) {
  enum { COUNT = 2 * JOB_MAX_SAMPLES + 3 };
  size_t bytes;
  const char *file = worker(&bytes);
  Client client;
  chip_start_agent(chip);
  ASSERT_OK(client_open(&client, chip->host.port, file, bytes));

  const int16_t gains[] = {100, -700};
  for (unsigned job = 0; job < 2; job++) {
    int16_t samples[COUNT], wanted[COUNT];
    uint32_t peak, wanted_peak = 0;
    for (unsigned n = 0; n < COUNT; n++) {
      samples[n] = (int16_t)chance_word(&chip->chance);
      int scaled = samples[n] * gains[job] >> JOB_GAIN_SHIFT;
      wanted[n] = (int16_t)(abs(scaled) <= INT16_MAX ? scaled : scaled / abs(scaled) * INT16_MAX);
      if ((uint32_t)abs(wanted[n]) > wanted_peak) wanted_peak = abs(wanted[n]);
    }
    ASSERT_OK(client_scale(&client, samples, COUNT, gains[job], &peak));
    cr_expect_arr_eq(samples, wanted, sizeof wanted);
    cr_expect_eq(peak, wanted_peak);
  }
}

Test(host_driver, copies_bytes_at_any_alignment_and_spares_their_neighbours) {
  for (uint32_t offset = 0; offset < 4; offset++) {
    for (size_t count = 0; count < 10; count++) {
      char wanted[16], got[16] = {0};
      memset(wanted, '.', sizeof wanted);
      ASSERT_OK(trefoil_host_write(&chip->host, MAP_SRAM_BASE, wanted, sizeof wanted));
      memcpy(wanted + offset, "abcdefghi", count);
      ASSERT_OK(trefoil_host_write(&chip->host, MAP_SRAM_BASE + offset, "abcdefghi", count));
      ASSERT_OK(trefoil_host_read(&chip->host, MAP_SRAM_BASE, got, offset));
      ASSERT_OK(trefoil_host_read(&chip->host, MAP_SRAM_BASE + offset, got + offset, 16 - offset));
      cr_assert_arr_eq(got, wanted, sizeof got, "%zu bytes at %u: %.16s", count, offset, got);
    }
  }
}

Test(host_driver, says_why_it_cannot_act) {
  const TrefoilHost *host = &chip->host;
  uint32_t word = 0;
  cr_expect_eq(trefoil_host_read(host, 0, &word, 1), TREFOIL_BAD_ADDRESS);
  cr_expect_eq(trefoil_host_write(host, MAP_SRAM_BASE + host->sram_bytes - 3, &word, 4),
               TREFOIL_BAD_ADDRESS);
  cr_expect_eq(trefoil_host_read(host, MAP_SRAM_BASE + 8, &word, SIZE_MAX), TREFOIL_BAD_ADDRESS);
  cr_expect_eq(trefoil_host_receive(host, &word), TREFOIL_AGAIN);
  cr_expect_eq(trefoil_host_send(host, 1), TREFOIL_OK);
  cr_expect_eq(trefoil_host_send(host, 2), TREFOIL_AGAIN);

  size_t bytes;
  const char *file = worker(&bytes);
  ASSERT_OK(trefoil_host_load(host, file, bytes));
  ASSERT_OK(trefoil_host_start(host));
  cr_expect_eq(trefoil_host_start(host), TREFOIL_RUNNING);
  cr_expect_eq(trefoil_host_load(host, file, bytes), TREFOIL_RUNNING);
  cr_expect_eq(trefoil_host_read(host, MAP_CODE_BASE, &word, 4), TREFOIL_RUNNING);
}

Test(host_driver, refuses_a_bad_program_before_it_writes) {
  size_t bytes;
  const char *file = worker(&bytes);
  chip_write(chip, HOST_CODE, 77);
  const size_t cuts[] = {0, 20, sizeof(Elf32_Ehdr), bytes / 2, bytes - 1};
  for (unsigned n = 0; n < sizeof cuts / sizeof *cuts; n++) {
    cr_expect_eq(trefoil_host_load(&chip->host, file, cuts[n]), TREFOIL_BAD_PROGRAM);
  }
  size_t native_bytes;
  const char *native = file_contents("/bin/sh", &native_bytes);
  cr_expect_eq(trefoil_host_load(&chip->host, native, native_bytes), TREFOIL_BAD_PROGRAM);

  TrefoilHost other = chip->host, small = chip->host;
  other.machine_id ^= 1;
  small.sram_bytes = 64;
  cr_expect_eq(trefoil_host_load(&other, file, bytes), TREFOIL_OTHER_MACHINE);
  cr_expect_eq(trefoil_host_load(&small, file, bytes), TREFOIL_BAD_ADDRESS);
  cr_expect_eq(chip_read(chip, HOST_CODE), 77);
}

Test(host_driver, a_program_without_a_debugger_has_no_arguments_and_no_files) {
  const char *program = compile_text("alone.c",
                                     "#include <fcntl.h>\n#include <unistd.h>\n"
                                     "#include <trefoil/mailbox.h>\n"
                                     "int main(int argc, char **argv) {\n"
                                     "  trefoil_mailbox_send(argc + argv[0][0]);\n"
                                     "  trefoil_mailbox_send(open(\"file\", O_RDONLY));\n"
                                     "  trefoil_mailbox_send(write(1, \"text\", 4));\n"
                                     "}\n",
                                     NULL);
  size_t bytes;
  const char *file = file_contents(program, &bytes);
  ASSERT_OK(trefoil_host_load(&chip->host, file, bytes));
  ASSERT_OK(trefoil_host_start(&chip->host));
  cr_expect_eq(chip_await_mail(chip), 1);
  cr_expect_eq(chip_await_mail(chip), UINT32_MAX);
  cr_expect_eq(chip_await_mail(chip), UINT32_MAX);
}

Test(host_driver, loads_code_and_variables_into_outside_memory_only_if_it_is_mapped) {
  if (!machine_built().outside_bytes) cr_skip_test("this machine has no outside memory");
  const char *program =
      compile_text("far.c",
                   "#include <trefoil/mailbox.h>\n"
                   "__attribute__((section(\".outside\"))) volatile int set = 40;\n"
                   "__attribute__((section(\".bss.outside\"))) volatile int clear;\n"
                   "__attribute__((section(\".outside.code\"), noinline)) int far(void) { return "
                   "set + clear; }\n"
                   "int main(void) { trefoil_mailbox_send(far() + 2); }\n",
                   NULL);
  size_t bytes;
  const char *file = file_contents(program, &bytes);
  TrefoilHost unmapped = chip->host;
  unmapped.port.outside = NULL;
  cr_expect_eq(trefoil_host_load(&unmapped, file, bytes), TREFOIL_BAD_ADDRESS);
  memset(chip->responder.outside, 0xff, RESPONDER_OUTSIDE_BYTES);
  ASSERT_OK(trefoil_host_load(&chip->host, file, bytes));
  ASSERT_OK(trefoil_host_start(&chip->host));
  cr_expect_eq(chip_await_mail(chip), 42);
}
