#include "support/spelling.h"
#include <criterion/criterion.h>

static const char *suggest(const char *typed) {
  Suggestion suggestion = {.typed = typed};
  spelling_offer(&suggestion, "run");
  spelling_offer(&suggestion, "ranlib");
  spelling_offer(&suggestion, "report");
  return suggestion.best ? suggestion.best : "nothing";
}

Test(spelling, forgives_swaps_omissions_and_letter_case) {
  cr_expect_str_eq(suggest("rnu"), "run");
  cr_expect_str_eq(suggest("reprt"), "report");
  cr_expect_str_eq(suggest("RANLIB"), "ranlib");
}

Test(spelling, suggests_nothing_for_a_distant_word) {
  cr_expect_str_eq(suggest("synthesise"), "nothing");
  cr_expect_str_eq(suggest(""), "nothing");
}
