#include "tb/support/programs.h"
#include <criterion/criterion.h>

Test(parameters, an_impossible_one_stops_elaboration_with_its_rule) {
  static const char *const cases[][2] = {
      {"SHAPE=1x2", "Rows and Columns must"},
      {"SHAPE=2x7", "Rows and Columns must"},
      {"REACH=0", "Reach must"},
      {"CONTEXTS=48", "Contexts must"},
      {"CONTEXTS=1024", "Contexts must"},
      {"BANK_KIB=128", "BankKib must"},
      {"BANK_KIB=24", "BankKib must"},
      {"CODE_KIB=6", "CodeKib must"},
      {"OUTSIDE_MIB=257", "OutsideMib must"},
      {"CACHE_KIB=48", "CacheKib must"},
      {"ZFINX=0", "Floats and FloatDividers must"},
  };
  unsetenv("MAKEFLAGS");
  for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
    // The last setting wins. A small array keeps this quick.
    Outcome make = command(
        WORDS("make", "lint-rtl", "SHAPE=2x2", "ZFINX=1", "FLOATS=2", "OUTSIDE_MIB=1", cases[n][0]),
        NULL);
    cr_expect_neq(make.status, 0, "%s is accepted", cases[n][0]);
    cr_expect(strstr(make.err, cases[n][1]), "%s: %.600s", cases[n][0], make.err);
  }
}
