// The parser's and the verifier's refusals, and the text that real programs give.
#include "compiler/ir/parse.h"
#include "compiler/plan/trace.h"
#include "tb/support/nests.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

static Arena arena;

static void expect_refused(const char *text, const char *message) {
  const char *error = "nothing";
  cr_expect_null(parse_nest(&arena, text, &error), "%s", text);
  cr_expect(error && strstr(error, message), "'%s' lacks '%s'", error, message);
}

Test(ir_parser, line_ends_tabs_blank_lines_and_comments_change_nothing) {
  const char *clean = nest_text(
      nest_from("loop i1, trips %n {\nv0 = load.u8 %a + i1\nstore.u8 %b + i1, value v0\n}\n"));
  const char *untidy =
      "\r\n; a copy\r\nloop\ti1 ,trips %n{\r\n\r\n\tv7\t=\tload.u8 i1+%a ; a byte\r\n"
      " \t store.u8 %b + i1,\tvalue v7  \r\n}";
  cr_expect_str_eq(nest_text(nest_from(untidy)), clean);
}

Test(ir_parser, errors_give_their_line_and_cause) {
  expect_refused("\r\n\r\nv0 = frobnicate 1\r\n",
                 "line 3: expected an operation at 'frobnicate 1'");
  expect_refused("\nv0 = add %q, 1", "line 2: expected a symbol that is declared at 'q, 1'");
  expect_refused("v0 = add v1, 1", "line 1: expected v1 to be defined");
  expect_refused("v0 = add 1\n2", "line 1: expected ','");
  expect_refused("v0 = add 1, 2\nv0 = add 1, 3", "line 2: v0 is defined twice");
  expect_refused("v0: i1 = load.u8 4", "line 1: the type of v0 is i32");
  expect_refused("v0 = load.u24 4", "line 1: expected a word such as 'u8'");
  expect_refused("v0 = load.u8 4, shiny", "line 1: expected an attribute at 'shiny'");
  expect_refused("v0 = load.u8 4294967296", "line 1: expected a number from 0 to 4294967295");
  expect_refused("loop i1 {\nv0 = load.u8 i1*i1", "line 2: expected an affine term");
  expect_refused("loop i64 {\n}", "line 1: expected a loop such as i1");
  expect_refused("loop i1 {\n}\nloop i1 {\n}", "line 3: expected a new loop");
  expect_refused("class 0, bytes 2, contents 00", "line 1: expected two digits for each byte");
  expect_refused("}", "line 1: expected an operation");
}

Test(ir_verifier, refuses_wrong_types_scopes_and_shapes) {
  expect_refused("v0 = load.u8 4\nstore.u8 8, value 1, if v0", "'store' of line 2 needs an i1");
  expect_refused("store.u8 8", "lacks an input");
  expect_refused("v0 = load.u8 4, value 1\nresult at_exit v0", "has an input too many");
  expect_refused("store.u8 8, value 1, class 3", "names no class");
  expect_refused("kernel i1\nloop i1, trips 2\nv0 = udiv 7, 2\nresult at_exit v0",
                 "is not for the array");
  expect_refused("v0 = row_first\nresult at_exit v0", "has no place in a tree");
  expect_refused("kernel i1\nhoisted.u8 4", "has no place in a kernel");
  expect_refused("loop i1 {\nv0 = load.u8 i1\n}\nstore.u8 8, value v0", "a value outside its loop");
  expect_refused("loop i1 {\n}\nstore.u8 i1, value 1", "a counter outside its loop");
  expect_refused("loop i1 {\nv0 = load.u8 i1\n}\nresult at_exit v0", "a result is used outside");
  expect_refused("loop i1 {\nv0 = phi 0\nstore.u8 8, value v0\n}", "lacks its next value");
  expect_refused("loop i1, trips 4 {\nexit 1\n}", "leaves a counted loop");
  expect_refused("loop i1, room 4 {\n}", "both room and stride");
  expect_refused("loop i1 {\nloop i2, trips i1 {\n}\n}", "trips are not invariant");
  expect_refused("symbol %n\nguard count %n", "no invariant condition");
  expect_refused("loop i1 {", "loop");
}

static const char PROGRAM[] =
    "#include <trefoil.h>\nunsigned char bytes[900]; unsigned table[256], out[900];\n"
    "unsigned kernel(unsigned *a, const int *size, int n, int p) {\n  unsigned s = p;\n"
    "  for (int i = 0; i < n; i++)\n    for (int j = 0; j < *size; j++) a[i] += out[j * n + i];\n"
    "  for (int i = 0; i < n; i++)\n    for (int j = 0; j < p; j++) a[j] ^= out[i * p + j];\n"
    "  for (int i = 0; i < n; i++) a[i] += a[i - p];\n"
    "  for (int i = 0; i < n; i++) s = table[(s ^ bytes[i]) & 255] ^ s >> 8;\n"
    "  for (int i = 0; i < n; i++)\n    for (int j = 0; j < (bytes[i] & 3); j++) s += a[i + j];\n"
    "  for (int i = 0; i < n; i++)\n"
    "    for (int j = 0; j < size[i]; j++) out[a[i] + j] = out[a[i] + j] * 0.5F;\n"
    "  for (int c = 0; c < n; c++) {\n    unsigned t = 0;\n    for (int i = 0; i < p; i++)\n"
    "      for (int j = 0; j < p; j++) t += bytes[(i * 8 + j) * n + c];\n    a[c] = t;\n  }\n"
    "  for (int f = 0; f < n; f++) {\n    unsigned t = 0;\n    for (int i = 0; i < p; i++)\n"
    "      for (int j = 0; j < n; j++) t += bytes[i * n + j] * bytes[(f * p + i) * n + j];\n"
    "    a[f] = t;\n  }\n"
    "  for (int i = 0; bytes[i] != p; i++) s += i;\n  return s;\n}\n"
    "unsigned (*volatile run)(unsigned *, const int *, int, int) = kernel;\n"
    "int main(int argc, char **argv) {\n  table[argc] = bytes[argc] = argc;\n"
    "  return run(out, &argc, argc, argc);\n}\n";

Test(ir_parser, reads_what_is_printed_of_a_program_after_every_pass) {
  const char *source = scratch_text("loops.c", PROGRAM), *object = scratch_path("loops.o");
  cr_assert_eq(trefoil(WORDS("cc", "-c", source, "-o", object)).status, 0);
  for (Pass pass = 0; pass < PASSES; pass++) {
    Outcome built = trefoil(WORDS("cc", "--quick-mapping", object, "-o", scratch_path("loops"),
                                  text_of("--print-after=%s", trace_pass_name(pass))));
    const char *text = strstr(text_of("%s%s", built.out, built.err), "; after ");
    cr_assert(!built.status && text, "%s: %s", trace_pass_name(pass), built.err);
    for (const char *end; (end = strstr(text, "\n\n")); text = end + 2)
      expect_round_trip(text_of("%.*s", (int)(end - text), text));
  }
}
