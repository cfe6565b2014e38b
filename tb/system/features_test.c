// What a program records of its needs, and what `trefoil run` and the link make of them.
#include "compiler/driver/info.h"
#include "formats/loopasm/loopasm.h"
#include "sim/program/program.h"
#include "support/json.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

#define TURN "tb/stored/programs/turn.loop" // does a ror in C12
#define CALLS_TURN "unsigned turn(unsigned, unsigned);\nint main(void) { return turn(0, 1); }\n"
#define MAIN_DOES(code)                                                                            \
  "int main(void) { asm volatile(\"" code "\" ::: \"t0\", \"a0\", \"memory\"); }\n"

enum { C12 = 2 };

static Program program;

static void begin(void) {
  Machine machine = machine_built();
  if (!machine_can_do(&machine, 1, OP_ROR)) cr_skip_test("C12 cannot rotate");
}

static void end(void) { program_close(&program); }

TestSuite(features, .init = begin, .fini = end);

static const FeatureSet *needs_of(const char *path) {
  program_close(&program);
  const char *refusal = program_open(&program, path);
  cr_assert_null(refusal, "%s", refusal);
  return &program.needs;
}

static void expect_only_turns(const char *path) {
  const FeatureSet *needs = needs_of(path);
  cr_expect(needs->count == 1 && feature_set_cells(needs, "ror") == C12, "%u features, first '%s'",
            needs->count, needs->items[0].name);
}

static void expect_text(const char *text, const char *part) {
  cr_expect(text && strstr(text, part), "'%s' is missing from: %s", part, text ? text : "nothing");
}

Test(features, of_a_written_loop_count_only_if_it_is_linked) {
  const char *object = scratch_path("turn.o"), *archive = scratch_path("libturn.a");
  cr_assert_eq(trefoil(WORDS("cc", "-c", TURN, "-o", object)).status, 0);
  cr_assert_eq(trefoil(WORDS("ar", "rcs", archive, object)).status, 0);
  expect_only_turns(compile_text("main.c", CALLS_TURN, WORDS("--no-offload", archive)));
  expect_only_turns(compile_text("main.c", CALLS_TURN, WORDS("--no-offload", archive, "-Wl,-s")));
  cr_expect_eq(
      needs_of(compile_text("idle.c", "int main(void) {}", WORDS("--no-offload", object)))->count,
      0);
}

Test(features, of_an_image_in_plain_data_count) {
  const char *source =
      "asm(\".data; .balign 32; image: .incbin \\\"tb/stored/0.1.0/turn.image\\\"; "
      ".text\");\n" MAIN_DOES("la t0, image; .insn s 0x0b, 0, x0, 0(t0)");
  expect_only_turns(compile_text("main.c", source, WORDS("--no-offload")));
}

Test(features, of_an_image_that_is_made_at_run_time_are_all_that_the_cells_have) {
  const char *const sources[] = {
      MAIN_DOES(".insn s 0x0b, 0, x0, 0(a0)"),
      MAIN_DOES(".lcomm room, 128; la t0, room; .insn s 0x0b, 0, x0, 0(t0)"),
      MAIN_DOES("bnez a0, 1f; la t0, turn_image; 1: .insn s 0x0b, 0, x0, 0(t0)"),
  };
  Machine machine = machine_built();
  machine.lacks_claim = true;
  machine.outside_code = false;
  FeatureSet all = feature_set_of_machine(&machine);
  for (size_t n = 0; n < sizeof sources / sizeof *sources; n++) {
    const FeatureSet *needs =
        needs_of(compile_text("main.c", sources[n], WORDS("--no-offload", TURN)));
    cr_expect(!feature_set_find_missing(&all, needs).cells && needs->count == all.count, "%s",
              sources[n]);
  }
}

Test(features, of_compiled_loops_are_those_of_their_words) {
  Machine machine = machine_built();
  if (!machine.multipliers) cr_skip_test("no cell multiplies");
  const FeatureSet *needs =
      needs_of(compile(WORDS("tb/stored/programs/main.c", "tb/stored/programs/weigh.c", TURN)));
  machine.multipliers = feature_set_cells(needs, "multiplier");
  machine.omitted[OP_SAT8] = machine_all_cells(&machine);
  cr_expect_neq(machine.multipliers, 0);
  cr_expect_null(program_check_fit(&program, &machine));
  machine.multipliers &= machine.multipliers - 1;
  expect_text(program_check_fit(&program, &machine), "it needs the feature 'multiplier' in C");
}

Test(features, are_compared_cell_by_cell_within_one_shape) {
  needs_of(compile_text("main.c", CALLS_TURN, WORDS("--no-offload", TURN)));
  Machine least = machine_built();
  least.multipliers = 0;
  least.lacks_claim = true;
  for (Op op = OP_NOP; op < OP_COUNT; op++)
    least.omitted[op] = op_info(op)->feature ? UINT64_MAX : 0;
  expect_text(program_check_fit(&program, &least),
              "it needs the feature 'ror' in C12, which this machine lacks");
  least.omitted[OP_ROR] = ~(uint64_t)C12;
  cr_expect_null(program_check_fit(&program, &least));
  least.reach = least.reach % 3 + 1;
  expect_text(program_check_fit(&program, &least), "it was built for another machine");
}

Test(features, of_a_float_operation_are_its_cell_and_a_tag_that_other_loaders_refuse) {
  Machine machine = {.rows = 2, .columns = 2, .contexts = 32, .floats = C12, .float_dividers = C12};
  ContextWord words[32 * 4] = {[1] = {.op = OP_FSQRT}};
  LoopConfig config = {1, {{.contexts = 1, .stages = 1, .step = 1}}, 1, words};
  FeatureSet needs = {0};
  feature_set_add_loop(&needs, &machine, &config);
  cr_expect(needs.count == 1 && feature_set_cells(&needs, "float.divider") == C12);
  cr_expect_not(feature_set_is_within_first(&needs));

  uint8_t image[64];
  loop_image_encode(&machine, &config, image);
  cr_expect_eq(image[0] % 64, LOOP_IMAGE_GROUPED_TAG);
  cr_expect_null(loop_image_decode(&machine, image, sizeof image, &config));
  cr_expect_eq(words[1].op, OP_FSQRT);
  machine.floats = machine.float_dividers = 0;
  expect_text(loop_image_decode(&machine, image, sizeof image, &config), "tag");
}

static bool holds(const char *path, const char *text) {
  size_t bytes;
  const char *file = file_contents(path, &bytes);
  return memmem(file, bytes, text, strlen(text));
}

// That is all that a loader reads which does not compare features.
static uint32_t identity_in_note(const char *path) {
  size_t bytes;
  const char *file = file_contents(path, &bytes);
  const char head[] = "\10\0\0\0\4\0\0\0\1\0\0\0Trefoil";
  const char *note = memmem(file, bytes, head, sizeof head);
  cr_assert(note);
  uint32_t id;
  memcpy(&id, note + sizeof head, sizeof id);
  return id;
}

Test(features, include_the_claim_with_any_of_its_instructions_which_shuts_older_loaders_out) {
  const char *const sources[] = {
      MAIN_DOES(".insn i 0x0b, 3, t0, x0, 0"), MAIN_DOES(".insn s 0x0b, 4, x0, 0(x0)"),
      MAIN_DOES(".insn s 0x0b, 2, x0, 1(x0)"), MAIN_DOES(".insn s 0x0b, 2, x0, 0(x0)")};
  Machine machine = machine_built();
  for (size_t n = 0; n < sizeof sources / sizeof *sources; n++) {
    bool claims = n < 3;
    const char *path = compile_text("main.c", sources[n], WORDS("--no-offload"));
    cr_expect_eq(feature_set_cells(needs_of(path), FEATURE_CLAIM), claims, "%s", sources[n]);
    cr_expect_eq(identity_in_note(path), claims ? 0 : machine_id(&machine));
    cr_expect_eq(holds(path, FEATURE_INFO_SECTION), !claims);
  }
}

Test(features, that_this_release_does_not_know_are_refused_by_name) {
  size_t bytes;
  char *file = (char *)file_contents(
      compile_text("main.c", CALLS_TURN, WORDS("--no-offload", TURN)), &bytes);
  char *name = memmem(file, bytes, &(Feature){"ror", C12}, sizeof(Feature));
  cr_assert(name);
  memcpy(name, "later\33", sizeof "later\33");
  const char *path = scratch_bytes("later", file, bytes);
  for (Engine engine = ON_RTL; engine <= ON_MODEL; engine++) {
    Outcome run = run_on(engine, path, NULL);
    cr_expect_eq(run.status, 125);
    expect_text(run.err, "it needs the feature 'later?', which this release does not know");
  }
}

Test(features, are_on_show_in_the_machine_command) {
  json_t *json = json_loads(trefoil(WORDS("machine")).out, 0, NULL);
  json_t *features = json_object_get(json, "features");
  Machine machine = machine_built();
  cr_expect_eq(number_at(features, "claim"), 1);
  cr_expect_eq((uint64_t)json_integer_at(features, "multiplier"), machine.multipliers);
  cr_expect_eq((uint64_t)number_at(features, "ror"),
               machine_all_cells(&machine) & ~machine.omitted[OP_ROR]);
  json_decref(json);
}

// Links what `trefoil cc -S` makes of the loop on that machine, with one key of its record
// replaced.
static Outcome link_foreign_loop(const Machine *machine, const char *key, json_t *value) {
  const char *assembly;
  json_t *loops = json_array();
  cr_assert_null(loopasm_translate(&program.arena, machine, TURN, &assembly, loops));
  if (key)
    json_object_set_new(json_object_get(json_array_get(loops, 0), "assembled_for"), key, value);
  const char *text = text_of("%s\n%s", assembly, info_of_written_loops(&program.arena, loops));
  json_decref(loops);
  return trefoil(WORDS("cc", scratch_text("main.c", CALLS_TURN), scratch_text("turn.s", text), "-o",
                       scratch_path("foreign")));
}

Test(features, of_loop_assembly_for_another_machine_are_checked_by_the_link) {
  Machine other = machine_built();
  other.columns = other.columns == 2 ? 3 : 2;
  expect_text(link_foreign_loop(&other, NULL, NULL).err,
              "turn.loop:1: the loop turn was assembled for another machine: it is for");
  other = machine_built();
  expect_text(link_foreign_loop(&other, "features", json_pack("{si}", "later", 1)).err,
              "'later', which this release does not know");
  json_t *beyond = json_pack("{sI}", "ror", (json_int_t)machine_all_cells(&other) + 1);
  expect_text(link_foreign_loop(&other, "features", beyond).err, "it needs the feature 'ror'");
  expect_text(link_foreign_loop(&other, "reach", json_integer(other.reach + 1)).err,
              "it needs a reach of");
  cr_expect_neq(access(scratch_path("foreign"), F_OK), 0);

  other.multipliers = 0;
  other.reach = other.reach % 3 + 1;
  Outcome suits = link_foreign_loop(&other, NULL, NULL);
  cr_expect_eq(suits.status, 0, "%s", suits.err);
}
