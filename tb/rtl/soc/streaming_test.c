// The DMA engine through <trefoil/dma.h>, against the same C on the host.
#include "arch/machine.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>

static void needs_outside_memory(void) {
  if (!machine_built().outside_bytes) cr_skip_test("this machine has no outside memory");
}

TestSuite(streaming, .init = needs_outside_memory);

// The heights give one row, a whole strip, and strips with a remainder.
Test(streaming, the_sobel_example_matches_the_host) {
  Words source = WORDS("sw/examples/sobel_stream.c");
  const char *program = compile(source);
  for (Words height = WORDS("3", "18", "37"); *height; height++) {
    Outcome run = run_on_both(program, WORDS(*height));
    cr_expect_str_eq(run.out, run_native(source, WORDS(*height)).out);
  }
}

// Only the first fetch and the last store show, which is less than a fifth at this height.
Test(streaming, the_sobel_example_hides_its_transfers_behind_its_kernel) {
  Outcome run = run_on(ON_RTL, compile(WORDS("sw/examples/sobel_stream.c")), WORDS("258"));
  cr_assert_eq(run.status, 0, "%s", run.err);
  json_int_t cycles = strtoll(run.err, NULL, 10);
  json_int_t kernel = loop_counter(&run, "filter_row", "kernel_cycles");
  // A larger array leaves the banks idle too seldom, but must still hide every other word moved.
  enum { WORDS_MOVED = 2 * 258 * 1920 / 4 };
  Machine machine = machine_built();
  json_int_t allowance = machine_cells(&machine) <= 16 ? kernel / 5 : WORDS_MOVED / 2;
  cr_expect(kernel <= cycles && cycles <= kernel + allowance,
            "%lld cycles, %lld of them in the kernel", cycles, kernel);
}

Test(streaming, any_copy_is_right_and_a_failure_is_reported_once) {
  const char *source = "tb/rtl/soc/programs/copies.c";
  const char *program = compile(WORDS(source));
  cr_expect_str_eq(run_on_both(program, NULL).out, run_native(WORDS(source), NULL).out);
  cr_expect_str_eq(run_on_both(program, WORDS("fail")).out, "0 1\n");
}
