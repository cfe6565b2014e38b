// Holds the RTL's packages against sw/arch. Each test writes what the C headers say as conditions
// on the packages' names, and Verilator evaluates them.
#include "arch/address_map.h"
#include "arch/isa.h"
#include "arch/loop_image.h"
#include "host/host_map.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static FILE *checks;
static char *check_text;
static size_t check_bytes;

static void begin(void) { checks = open_memstream(&check_text, &check_bytes); }

static void same(const char *rtl, uint32_t value) {
  fprintf(checks, "if (32'(%s) != 32'h%x) $error(\"%s is %%0h, but %x in C\", %s);\n", rtl, value,
          rtl, value, rtl);
}

static void evaluate(void) {
  fclose(checks);
  const char *module = text_of("module checks import trefoil_pkg::*, trefoil_array_pkg::*,\n"
                               "  trefoil_operations_pkg::*, trefoil_extensions_pkg::*,\n"
                               "  trefoil_core_pkg::*, trefoil_memory_pkg::*, trefoil_soc_pkg::*;\n"
                               "();\n%sendmodule\n",
                               check_text);
  free(check_text);
  Outcome verilator =
      command(WORDS("verilator", "--lint-only", "-Wno-lint", "-Wno-ENUMVALUE", "rtl/trefoil_pkg.sv",
                    "rtl/float/trefoil_float_pkg.sv", "rtl/array/trefoil_array_pkg.sv",
                    "rtl/array/trefoil_operations_pkg.sv", "rtl/array/trefoil_extensions_pkg.sv",
                    "rtl/core/trefoil_core_pkg.sv", "rtl/memory/trefoil_memory_pkg.sv",
                    "rtl/soc/trefoil_soc_pkg.sv", scratch_text("checks.sv", module)),
              NULL);
  cr_assert_eq(verilator.status, 0, "%s", verilator.err);
}

TestSuite(packages, .init = begin);

// ADD_SHR becomes AddShr.
static const char *camel_case(const char *name) {
  const char *text = "";
  for (const char *letter = name; *letter; letter++) {
    bool begins_word = letter == name || letter[-1] == '_';
    if (*letter != '_') text = text_of("%s%c", text, begins_word ? *letter : tolower(*letter));
  }
  return text;
}

// Compares, say, SrcWest with SRC_WEST.
#define SAME_NAME(name) same(camel_case(#name), name)

// Users' own designs hold these bits.
Test(packages, keep_the_bits_of_omitted) {
  same("$bits(omitted_t)", 1404);
  same("omitted_by(omitted_t'(1) << 36 * 18 + 5, 5) >> OpRor", 1);
  evaluate();
  Outcome digits = command(WORDS("scripts/omitted.sh", "add:1 exit.geu:800000000"), NULL);
  cr_expect_eq(strcspn(digits.out, " "), 1404 / 4);
  cr_expect_eq(strspn(digits.out + 1, "0"), 1404 / 4 - 36 * 3 / 4 - 2);
  cr_expect(digits.out[0] == '8' && digits.out[1404 / 4 - 36 * 3 / 4 - 1] == '1', "%s", digits.out);
}

Test(packages, agree_on_operations_sources_and_modes) {
#define CHECK_OP(name, mnemonic, opcode, sub_opcode, ...)                                          \
  same(camel_case("OP_" #name), OPS_CODE(opcode, sub_opcode));
  OPS(CHECK_OP)
  fputs("localparam op_e Op = OpNop;\n", checks);
  same("Op.num()", OPS_FIRST_GROUP);
  same("NumCodes", FEATURE_CODES);
  same("FirstOmittable", OPS_FIRST_OMITTABLE);
  same("LastOmittable", OPS_LAST_OMITTABLE);

  SAME_NAME(SRC_IMM), SAME_NAME(SRC_CRF), SAME_NAME(SRC_SELF), SAME_NAME(SRC_WEST);
  SAME_NAME(SRC_NORTH), SAME_NAME(SRC_ROW), SAME_NAME(SRC_COLUMN), SAME_NAME(SRC_STATIC);
  same("1 << $bits(source_t)", SRC_COUNT);
  SAME_NAME(EDGE_NONE), SAME_NAME(EDGE_TAIL);
  SAME_NAME(EDGE_FIRST_A), SAME_NAME(EDGE_FIRST_B), SAME_NAME(EDGE_FIRST_C);
  SAME_NAME(EDGE_ROW_A), SAME_NAME(EDGE_ROW_B), SAME_NAME(EDGE_ROW_C);
  SAME_NAME(REPEAT_ONCE), SAME_NAME(REPEAT_COUNTED), SAME_NAME(REPEAT_ROWS);
  SAME_NAME(REPEAT_ENDLESS);
  SAME_NAME(COUNTER_TRIPS), SAME_NAME(COUNTER_ROWS), SAME_NAME(COUNTER_REPEATS);

  same("NumBanks", MAP_BANKS);
  same("NumLanes", MACHINE_LANES);
  same("NumCrfReads", MACHINE_CRF_READ_PORTS);
  same("NumStages", MACHINE_STAGES);
  same("MaxPhases", LOOP_MAX_PHASES);
  evaluate();
}

// Only this field is set, to all ones, in a value of the type that holds just those bits.
static void field_lies_at(const char *type, const char *field, unsigned shift, unsigned width) {
  const char *name = text_of("%s_%s", type, field);
  fprintf(checks, "localparam %s %s = '{%s: '1, default: '0};\n", type, name, field);
  same(text_of("%s >> %u", name, shift), (1U << width) - 1);
  same(text_of("$bits(%s.%s)", name, field), width);
}

Test(packages, agree_on_every_field_of_a_context_word) {
  unsigned shift = 0;
#define CHECK_FIELD(name, width)                                                                   \
  field_lies_at("context_word_t", strcmp(#name, "edge") ? #name : "edge_mode", shift, width);      \
  shift += (width);
  CONTEXT_FIELDS(CHECK_FIELD)
  same("$bits(context_word_t)", CONTEXT_BITS);
  evaluate();
}

static void declare_row(const char *type, const char *name, const uint8_t *row) {
  fprintf(checks, "localparam %s %s = 256'h", type, name);
  for (unsigned n = MAP_ROW_BYTES; n-- > 0;) fprintf(checks, "%02x", row[n]);
  fputs(";\n", checks);
}

static void same_phase(unsigned n, const Phase *phase) {
  fprintf(checks, "localparam phase_t Phase%u = Header.phases[%u];\n", n, n);
#define SAME_MEMBER(member, value) same(text_of("Phase%u." member, n), value)
  SAME_MEMBER("last_context", phase->contexts - 1);
  SAME_MEMBER("end_context", phase->end_context);
  SAME_MEMBER("last_stage", phase->stages - 1);
  SAME_MEMBER("repeat_mode", phase->repeat);
  SAME_MEMBER("step_minus_1", phase->step - 1);
  SAME_MEMBER("slack", phase->slack);
  SAME_MEMBER("owns_crf", phase->owns_crf);
  SAME_MEMBER("loops_back", phase->loops_back);
  SAME_MEMBER("back_target", phase->back_target);
}

Test(packages, agree_on_every_field_of_a_stored_image) {
  enum { CONTEXTS = 512, CELL = 35, CONTEXT = 0x1a5, ENTRIES = 3 };
  static ContextWord words[CONTEXTS * MACHINE_MAX_CELLS];
  const Machine machine = {.rows = 6, .columns = 6, .contexts = CONTEXTS};
  LoopConfig config = {.phase_count = LOOP_MAX_PHASES, .words = words};
  for (unsigned n = 0; n < LOOP_MAX_PHASES; n++) {
    unsigned contexts = 256 >> n;
    config.phases[n] =
        (Phase){contexts, 16 - n, contexts - 2, n % 4, 10 + n, n & 1, n & 2, n & 4, n};
    config.contexts += contexts;
  }
  words[CONTEXT * MACHINE_MAX_CELLS + CELL] = (ContextWord){.op = OP_MULH, .show = 9};
  uint8_t image[2][MAP_ROW_BYTES];
  cr_assert_eq(loop_image_size(&machine, &config), sizeof image);
  loop_image_encode(&machine, &config, (uint8_t *)image);

  declare_row("image_header_t", "Header", image[0]);
  same("$bits(Header)", 8 * MAP_ROW_BYTES);
  same("ImageTag", LOOP_IMAGE_TAG);
  same("GroupedImageTag", LOOP_IMAGE_GROUPED_TAG);
  same("Header.tag", LOOP_IMAGE_TAG);
  same("Header.phase_count", LOOP_MAX_PHASES);
  same("Header.contexts", config.contexts);
  same("Header.rows", 1);
  for (unsigned n = 0; n < LOOP_MAX_PHASES; n++) same_phase(n, &config.phases[n]);

  declare_row("image_entry_t [RowEntries-1:0]", "Row", image[1]);
  fprintf(checks, "localparam image_entry_t Entry = Row[%u];\n", CELL % ENTRIES);
  same("Entry.group", CELL / ENTRIES);
  same("Entry.context_number", CONTEXT);
  same("Entry.word.op", OP_MULH);
  same("Entry.word.show", 9);
  evaluate();
}

Test(packages, agree_on_instructions_registers_and_causes) {
  same("OpcodeLoop", ISA_OPCODE_LOOP);
  same("Funct3Start", ISA_FUNCT3_START);
  same("Funct3Preload", ISA_FUNCT3_PRELOAD);
  same("Funct3Wait", ISA_FUNCT3_WAIT);
  same("Funct3Claim", ISA_FUNCT3_CLAIM);
  same("Funct3Release", ISA_FUNCT3_RELEASE);
  same("WaitReleases", ISA_WAIT_RELEASES);
  SAME_NAME(CSR_LOOP_STATUS), SAME_NAME(CSR_LOOP_FAULT), SAME_NAME(CSR_LOOP_IMAGE);
  SAME_NAME(CSR_MACHINE_ID), SAME_NAME(CSR_LOOP_ABORT), SAME_NAME(CSR_STACK_LIMIT);
  SAME_NAME(CSR_CACHE), SAME_NAME(CSR_ORDERED_START), SAME_NAME(CSR_ORDERED_END);
  same("OrderedHint", ISA_ORDERED_HINT);
  SAME_NAME(IRQ_TIMER), SAME_NAME(IRQ_EXTERNAL), SAME_NAME(IRQ_LOOP_READY);
  SAME_NAME(CAUSE_LOOP_BUSY), SAME_NAME(CAUSE_LOOP_IMAGE), SAME_NAME(CAUSE_LOOP_ABORTED);
  SAME_NAME(CAUSE_STACK_OVERFLOW);
  same("CauseArrayAccess - CauseLoadMisaligned", CAUSE_ARRAY_OFFSET);
  evaluate();
}

static void register_is(const char *device, const char *index, uint32_t address) {
  same(text_of("{RegionDevice, %s, 6'(%s), 2'b0}", device, index), address);
}

static void window_field_is(const char *field, uint32_t mask) {
  field_lies_at("window_t", field, __builtin_ctz(mask), __builtin_popcount(mask));
}

Test(packages, agree_on_the_address_map) {
  same("CodeBase", MAP_CODE_BASE);
  same("RegionSram", MAP_SRAM_BASE / MAP_REGION_BYTES);
  same("RegionPeripheral", MAP_PERIPHERAL_BASE / MAP_REGION_BYTES);
  same("RegionOutside", MAP_OUTSIDE_BASE / MAP_REGION_BYTES);
  register_is("DeviceTimer", "TimerTime", MAP_MTIME);
  register_is("DeviceTimer", "TimerCompare", MAP_MTIMECMP);
  register_is("DeviceSwitches", "0", MAP_SWITCH_BASE);
  register_is("DeviceGenerator", "0", MAP_GENERATOR_BASE);
  register_is("DeviceDma", "0", DMA_INWARD);
  register_is("DeviceDma", "1 << $bits(dma_register_e)", DMA_OUTWARD);
  register_is("DeviceMailbox", "0", MAP_MAILBOX_BASE);

#define SAME_OFFSET(name) same(camel_case(#name), (name) / 4)
  SAME_OFFSET(DMA_OUTSIDE), SAME_OFFSET(DMA_OUTSIDE_STRIDE), SAME_OFFSET(DMA_SRAM);
  SAME_OFFSET(DMA_SRAM_STRIDE), SAME_OFFSET(DMA_ROW_BYTES), SAME_OFFSET(DMA_ROWS);
  SAME_OFFSET(DMA_STATUS);
  SAME_OFFSET(MAILBOX_STATUS), SAME_OFFSET(MAILBOX_RECEIVE), SAME_OFFSET(MAILBOX_SEND);
  SAME_OFFSET(CONTROL_SIGNATURE), SAME_OFFSET(CONTROL_MACHINE_ID), SAME_OFFSET(CONTROL_RUN);
  SAME_OFFSET(CONTROL_CODE_BYTES), SAME_OFFSET(CONTROL_SRAM_BYTES), SAME_OFFSET(CONTROL_STOPPED);
  SAME_OFFSET(CONTROL_REFUSED_STORE);

#define SAME_REGION(name) same(camel_case(#name), (name) / HOST_REGION_BYTES)
  SAME_REGION(HOST_CODE), SAME_REGION(HOST_SRAM), SAME_REGION(HOST_CONTROL);
  SAME_REGION(HOST_MAILBOX);
  SAME_NAME(HOST_SIGNATURE), SAME_NAME(CONTROL_FEATURES);
  SAME_NAME(FEATURE_CODE_CLAIM), SAME_NAME(FEATURE_CODE_ZFINX);

  window_field_is("is_window", WINDOW_BASE);
  window_field_is("copies", 3U << WINDOW_COPIES_SHIFT);
  window_field_is("size", 3U << WINDOW_SIZE_SHIFT);
  window_field_is("is_private", WINDOW_PRIVATE);
  window_field_is("switched", WINDOW_SWITCHED);
  window_field_is("names_lane", WINDOW_NAMED_LANE);
  window_field_is("lane", 7U << WINDOW_LANE_SHIFT);
  window_field_is("position", WINDOW_OFFSET_MASK & ~3U);
  evaluate();
}
