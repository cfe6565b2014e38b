// Outside memory and the DMA engine under the checker.
#include "arch/machine.h"
#include "subject.h"

static const char source[] =
    "#include <stdio.h>\n"
    "#include <trefoil/dma.h>\n"
    "void fill(int *words, unsigned count);\n"
    "int sum(const int *words, unsigned count);\n"
    "extern int __outside_end[];\n"
    "static volatile int near[1000];\n"
    "int main(int argc, char **argv) {\n"
    "  int *far = __outside_end - 1000;\n"
    "  fill(far, 1000);\n"
    "  trefoil_dma_start((trefoil_dma_transfer){(int *)near, 0, far, 0, sizeof near, 1});\n"
    "  if (argc > 1) return near[999];\n"
    "  trefoil_dma_wait();\n"
    "  printf(\"%d %d\", sum(far, 1000), sum((int *)near, 1000));\n"
    "}\n";

static const char *program(void) {
  if (machine_built().outside_bytes == 0) cr_skip_test("the machine has no outside memory");
  return compile_text("outside.c", source, WORDS(SUBJECT_LOOPS));
}

Test(outside, loops_and_dma_reach_its_last_word) {
  Outcome run = run_on_both(program(), NULL);
  cr_expect_str_eq(run.out, "4000 4000");
  const int bursts = machine_built().cache_bytes ? 999 / 64 : 999;
  cr_expect_geq(loop_counter(&run, "fill", "outside_cycles"), 20 * bursts);
  cr_expect_eq(loop_counter(&run, "fill", "conflict_cycles"), 0);
}

Test(outside, reading_ahead_of_a_transfer_is_the_programs_fault) {
  Outcome run = run_on(ON_RTL, program(), WORDS("early"));
  cr_expect_eq(run.status, 125);
  expect_text(run.err, "fault in cycle");
  expect_text(run.err, "(near + 3996): it is read while a DMA transfer writes it");
  expect_text(run.err, "outside.c:11, in main");
}
