// `trefoil image`, and its flash image under the loader's RTL.
#include "arch/address_map.h"
#include "host/host_map.h"
#include "sim/board/boot_protocol.h"
#include "tb/fuzz/flash_rig.h"
#include "tb/fuzz/targets.h"
#include "tb/support/dice.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

enum { MEMORY_BYTES = 64, NOISE = 0x5a };

typedef struct {
  Machine machine;
  uint8_t code[MEMORY_BYTES], sram[MEMORY_BYTES], outside[MEMORY_BYTES];
  unsigned writes;
  bool misreads; // the last word of the records, in the second pass
} Target;

static uint32_t read_feature(const Machine *machine, uint32_t offset) {
  const FeatureSet has = feature_set_of_machine(machine);
  for (const Feature *feature = has.items; feature < has.items + has.count; feature++) {
    if (feature_code(feature->name) == offset / 8)
      return (uint32_t)(feature->cells >> offset % 8 * 8);
  }
  return 0;
}

static bool serve(void *context, bool write, uint32_t address, uint32_t *word) {
  Target *target = context;
  if (write) {
    uint8_t *memory = address >= MAP_OUTSIDE_BASE ? target->outside
                      : address >= HOST_SRAM      ? target->sram
                                                  : target->code;
    cr_assert_lt(address % HOST_REGION_BYTES, MEMORY_BYTES);
    memcpy(memory + address % HOST_REGION_BYTES, word, sizeof *word);
    target->writes++;
    return true;
  }
  switch (address) {
  case HOST_CONTROL + CONTROL_MACHINE_ID: *word = machine_id(&target->machine); break;
  case HOST_CONTROL + CONTROL_CODE_BYTES: *word = target->machine.code_bytes; break;
  case BOOT_OUTSIDE_BYTES: *word = target->machine.outside_bytes; break;
  default: *word = read_feature(&target->machine, address - HOST_CONTROL - CONTROL_FEATURES);
  }
  return true;
}

static Machine large_machine(void) {
  Machine machine = machine_built();
  machine.rows = machine.columns = 6;
  machine.code_bytes = machine.outside_bytes = MEMORY_BYTES;
  machine.omitted[OP_ROR] = 0;
  return machine;
}

// Its segments begin and end within words, and two share one.
static FlashOutcome boot(Target *target) {
  const uint8_t *text = (const uint8_t *)"abcdefghijklmnop";
  Segment segments[] = {{MAP_CODE_BASE, 8, text, 8},
                        {MAP_SRAM_BASE + 10, 4, text + 8, 3},
                        {MAP_SRAM_BASE, 10, text, 5},
                        {MAP_OUTSIDE_BASE + 1, MEMORY_BYTES - 1, text, 2}};
  Program program = {.machine = large_machine(), .segments = segments, .segment_count = 4};
  feature_set_add(&program.needs, "ror", UINT64_C(1) << 35 | 2);
  memset(target->code, NOISE, MEMORY_BYTES);
  memset(target->sram, NOISE, MEMORY_BYTES);
  memset(target->outside, NOISE, MEMORY_BYTES);
  FlashTrial trial = {flash_image_of(&program.arena, &program), .access = serve, .machine = target,
                      .seed = 1};
  if (target->misreads) {
    trial.second_image = flash_image_of(&program.arena, &program);
    ((uint8_t *)trial.second_image.bytes)[trial.image.count - 5] ^= 1;
  }
  const FlashOutcome outcome = flash_rig_boot(&trial);
  arena_free(&program.arena);
  return outcome;
}

Test(flash_image, loads_every_byte_of_its_segments) {
  Target target = {large_machine()};
  const FlashOutcome outcome = boot(&target);
  cr_assert(outcome.started, "%s", outcome.text);
  cr_expect_arr_eq(target.code, "abcdefghZ", 9);
  cr_expect_arr_eq(target.sram, "abcde\0\0\0\0\0ijk\0\0\0Z", 17);
  cr_expect_arr_eq(target.outside, (char[MEMORY_BYTES]){"\0ab"}, MEMORY_BYTES);
}

Test(flash_image, does_not_start_if_it_is_misread_after_its_check) {
  const FlashOutcome outcome = boot(&(Target){large_machine(), .misreads = true});
  cr_expect(!outcome.started && strstr(outcome.text, "damaged"), "%s", outcome.text);
}

static void expect_refusal(Target target, const char *need) {
  const FlashOutcome outcome = boot(&target);
  cr_expect(!outcome.started && target.writes == 0, "%s", need);
  cr_expect_str_eq(outcome.text,
                   text_of("boot: the image is for another machine: it needs %s\n", need));
}

Test(flash_image, names_the_need_that_a_machine_does_not_meet) {
  const Target fit = {large_machine()};
  Target other = fit;
  other.machine.columns = 5;
  expect_refusal(other,
                 text_of("6x6 cells, reach %u, %u contexts and %u KiB of SRAM", fit.machine.reach,
                         fit.machine.contexts, fit.machine.bank_bytes / 128));
  for (unsigned cell = 1; cell <= 35; cell += 34) {
    other = fit;
    other.machine.omitted[OP_ROR] = UINT64_C(1) << cell;
    expect_refusal(other, "the feature 'ror' in C12, C66");
  }
  other = fit;
  other.machine.code_bytes = 4;
  expect_refusal(other, "8 bytes of instruction memory");
  other = fit;
  other.machine.outside_bytes--;
  expect_refusal(other, "64 bytes of outside memory");
}

// The fuzzer's target, on seeded inputs. It aborts at a fault.
Test(flash_image, is_carried_out_or_refused_as_the_format_says) {
  Dice dice = {test_setting("SEED", 1)};
  for (unsigned n = 0; n < 200; n++) {
    uint8_t input[24];
    for (size_t i = 0; i < sizeof input; i++) input[i] = (uint8_t)dice_word(&dice);
    fuzz_flash_image(input, dice_below(&dice, sizeof input));
  }
}

static const char *small_program(void) {
  return compile_text("small.c", "int main(void) { return 0; }\n", WORDS("--no-offload"));
}

Test(image, writes_whole_memories_and_leaves_no_stale_file) {
  const char *program = small_program(), *folder = scratch_path("two words");
  cr_assert_eq(trefoil(WORDS("image", program, "-o", folder)).status, 0);
  const char *stale = scratch_text("two words/outside.bin", "of another program");
  cr_assert_eq(trefoil(WORDS("image", "--output", folder, program)).status, 0);
  cr_expect_neq(access(stale, F_OK), 0);
  const size_t line_bytes = sizeof "01234567";
  cr_expect_eq(strlen(file_contents(text_of("%s/code.hex", folder), NULL)),
               machine_built().code_bytes / 4 * line_bytes);
  cr_expect_eq(strlen(file_contents(text_of("%s/bank7.hex", folder), NULL)),
               machine_built().bank_bytes / 4 * line_bytes);
}

static void expect_error(Words words, const char *cause) {
  const Outcome outcome = trefoil(words);
  cr_expect(outcome.status != 0 && strstr(outcome.err, cause), "'%s' is missing from: %s", cause,
            outcome.err);
}

Test(image, refuses_bad_input_and_writes_nothing) {
  const char *program = small_program(), *folder = scratch_path("out"),
             *text = scratch_text("text", "kept");
  expect_error(WORDS("image", program), "-o DIR");
  expect_error(WORDS("image", program, "-o"), "-o DIR");
  expect_error(WORDS("image", program, "--outptu", folder), "did you mean '--output'");
  expect_error(WORDS("image", text, "-o", folder), "not an ELF file");
  expect_error(WORDS("image", program, "-o", text), "Not a directory");
  cr_expect_str_eq(file_contents(text, NULL), "kept");
  cr_expect_neq(access(folder, F_OK), 0);

  size_t bytes;
  const char *contents = file_contents(program, &bytes);
  expect_error(WORDS("image", scratch_bytes("flash.bin", contents, bytes), "-o", scratch_path(".")),
               "would destroy the input");
}
