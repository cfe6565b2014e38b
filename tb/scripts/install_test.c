// An installation stands alone, and the source archive holds the whole project.
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

static const char *must(Words words) {
  Outcome outcome = command(words, NULL);
  cr_assert_eq(outcome.status, 0, "%s: %s", words[0], outcome.err);
  return text_of("%s%s", outcome.out, outcome.err);
}

static const char *moved_installation(void) {
  const char *first = scratch_path("first"), *prefix = scratch_path("moved prefix");
  must(WORDS("scripts/install/install.sh", BUILD_DIRECTORY, first));
  cr_assert_eq(rename(first, prefix), 0);
  return prefix;
}

Test(install, a_moved_tool_uses_only_its_own_files) {
  const char *prefix = moved_installation(), *link = scratch_path("link");
  must(WORDS("ln", "-s", text_of("%s/bin/trefoil", prefix), link));
  const char *source = scratch_text("main.c", "#include <stdio.h>\n#include <trefoil.h>\n"
                                              "int main(void) { puts(\"here\"); }\n");
  const char *commands =
      must(WORDS("env", "-C", "/", link, "cc", "-v", source, "-o", scratch_path("p")));
  cr_expect(strstr(commands, text_of("%s/lib/trefoil/libruntime.a", prefix)), "%s", commands);
  cr_expect_not(strstr(commands, BUILD_DIRECTORY "/lib"), "%s", commands);
  cr_expect_str_eq(must(WORDS("env", "-C", "/", link, "run", scratch_path("p"))), "here\n");
  must(WORDS("clang-19", "-fsyntax-only", "-I", text_of("%s/include", prefix), source));
}

Test(install, the_rtl_toolchain_file_and_man_page_come_too) {
  const char *prefix = moved_installation();
  must(WORDS("diff", "-r", "rtl", text_of("%s/share/trefoil/rtl", prefix)));
  must(WORDS("cmp", "sw/runtime/toolchain.cmake",
             text_of("%s/lib/trefoil/toolchain.cmake", prefix)));
  const char *page = file_contents(text_of("%s/share/man/man1/trefoil.1", prefix), NULL);
  for (Words part = WORDS(".SS cc\n", ".SS run\n", "\\-\\-max\\-cycles"); *part; part++)
    cr_expect(strstr(page, *part), "the man page lacks %s", *part);
}

Test(install, the_archive_holds_everything_but_what_was_built) {
  must(WORDS("scripts/install/pack.sh", "top", scratch_path("sources.tar.gz")));
  must(WORDS("tar", "-xf", scratch_path("sources.tar.gz"), "-C", scratch_path("")));
  for (Words part =
           WORDS("Makefile", "fusesoc.core", ".ci", "docs", "rtl", "scripts", "sim", "sw", "tb");
       *part; part++)
    must(WORDS("diff", "-r", *part, scratch_path(text_of("top/%s", *part))));
  cr_expect_neq(command(WORDS("test", "-e", scratch_path("top/build")), NULL).status, 0);
}
