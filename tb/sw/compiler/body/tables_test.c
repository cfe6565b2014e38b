#include "tb/support/programs.h"
#include <criterion/criterion.h>

#define LOOK_UPS "tb/sw/compiler/body/programs/look_ups.c"

// Of the loop's first version, which is the one with copies if it has any.
static json_t *table_in(const char *program, const char *function) {
  return json_array_get(json_object_get(loop_in(remarks_of(program), function), "tables"), 0);
}

Test(automatic_tables, are_copied_where_that_pays_and_give_the_results_of_c) {
  const char *program = compile(WORDS(LOOK_UPS));
  cr_expect_str_eq(run_on_both(program, NULL).out, run_native(WORDS(LOOK_UPS), NULL).out);
  cr_expect_eq(number_at(table_in(program, "translate"), "copies"), 8);
  cr_expect_eq(number_at(table_in(program, "count"), "copies"), 8);
  cr_expect_eq(number_at(table_in(program, "rolling"), "copies"), 1);
  cr_expect_eq(number_at(table_in(program, "checksum"), "bytes"), 8 * 4 * 1024);

  // A load takes three steps. One more picks its index, and one adds what came early.
  json_t *loops = remarks_of(program);
  cr_expect_eq(number_at(loop_in(loops, "rolling"), "ii"),
               5 * number_at(loop_in(loops, "rolling"), "unroll"));
  // The rounds are unrolled, so that no block waits for the one before.
  cr_expect_eq(number_at(loop_in(loops, "encipher"), "recurrence_ii"), 1);
}

Test(automatic_tables, get_the_copies_that_are_asked_for) {
  const char *want = run_native(WORDS(LOOK_UPS), NULL).out;
  for (int copies = 1; copies <= 2; copies++) {
    const char *program = compile(WORDS(LOOK_UPS, "--table-copies", text_of("%d", copies)));
    cr_expect_str_eq(run_on(ON_MODEL, program, NULL).out, want);
    for (Words loop = WORDS("translate", "count", "checksum", "rolling"); *loop; loop++)
      cr_expect_eq(number_at(table_in(program, *loop), "copies"), copies, "%s", *loop);
  }
}
