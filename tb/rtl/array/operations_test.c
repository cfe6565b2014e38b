// Every operation that computes, at the edges of its operands' ranges.
#include "formats/loopasm/syntax.h"
#include "loop_rig.h"
#include "sim/model/function_unit.h"
#include "tb/support/edge_words.h"
#include <criterion/criterion.h>

enum { IMAGE = MAP_SRAM_BASE, REGISTER_A = 1, REGISTER_RESULT = 4, OPERANDS = 3 };
enum { ISSUE = OPERANDS + 1, MAX_CONTEXTS = ISSUE + OPS_MAX_LATENCY + 1 };

static const uint32_t minus_1 = 0xffffffff, lowest = 0x80000000, highest = 0x7fffffff;

// The bits of floats.
static const uint32_t half = 0x3f000000, one = 0x3f800000, two = 0x40000000, three = 0x40400000;
static const uint32_t two_and_a_half = 0x40200000, minus = 0x80000000, no_number = 0x7fc00000;

static LoopRig *rig;

static void begin(void) {
  rig = loop_rig_open();
  rig->calm = true;
}

static void end(void) { loop_rig_close(rig); }

TestSuite(cell_operations, .init = begin, .fini = end);

// The source by which one cell sees another's result, or zero.
static unsigned link_to(unsigned from, unsigned to) {
  for (unsigned source = SRC_ROW; from != to && source < SRC_STATIC; source++) {
    if (machine_link(&rig->machine, from, source) == (int)to) return source;
  }
  return from == to ? SRC_SELF : SRC_ZERO;
}

// The first cell that can do it, and that the top of its column sees; otherwise -1.
static int cell_for(Op op) {
  for (unsigned cell = 0; cell < machine_cells(&rig->machine); cell++) {
    if (machine_can_do(&rig->machine, cell, op) && link_to(cell % rig->machine.columns, cell))
      return (int)cell;
  }
  return -1;
}

// The top of its column passes it three operands from the CRF. The cell operates, and so many steps
// later the top puts its result back.
static void configure_with_delay(Op op, unsigned aux, unsigned delay) {
  ContextWord words[MAX_CONTEXTS * MACHINE_MAX_CELLS] = {0};
  size_t cells = machine_cells(&rig->machine);
  unsigned cell = cell_for(op), top = cell % rig->machine.columns, contexts = ISSUE + delay + 1;
  for (unsigned n = 0; n < OPERANDS; n++)
    words[n * cells + top] = (ContextWord){.op = OP_MOV, .b = SRC_CRF, .imm = REGISTER_A + n};
  for (unsigned n = 0; n < OPERANDS; n++) {
    words[(n + 1) * cells + cell].write_source = link_to(cell, top);
    words[(n + 1) * cells + cell].write_register = n;
  }
  words[OPERANDS * cells + cell].op = OP_MOV; // the result is zero until the operation's arrives
  words[ISSUE * cells + cell] = (ContextWord){
      .op = op, .aux = aux, .a = SRC_STATIC, .b = SRC_STATIC + 1, .c = SRC_STATIC + 2};
  words[(ISSUE + delay) * cells + top] =
      (ContextWord){.op = OP_PUT, .aux = REGISTER_RESULT, .b = link_to(top, cell)};
  Phase phase = {
      .contexts = contexts, .stages = 1, .end_context = contexts - 1, .step = 1, .owns_crf = true};
  loop_rig_flush(rig);
  loop_rig_place(rig, IMAGE, &(LoopConfig){1, {phase}, contexts, words});
}

static void configure(Op op, unsigned aux) {
  configure_with_delay(op, aux, machine_latency(op, 0));
}

static uint32_t operate(uint32_t a, uint32_t b, uint32_t c) {
  loop_rig_set(rig, REGISTER_A, a);
  loop_rig_set(rig, REGISTER_A + 1, b);
  loop_rig_set(rig, REGISTER_A + 2, c);
  if (loop_rig_start(rig, IMAGE, 0) || loop_rig_wait(rig)) cr_assert_fail("the loop traps");
  return rig->crf[REGISTER_RESULT];
}

// Worked out from docs/configuration.md, so that RTL and model cannot agree on a mistake.
Test(cell_operations, give_what_the_manual_says) {
  const struct {
    Op op;
    uint32_t aux, a, b, c, result;
  } cases[] = {
      {OP_MOV, 7, 1, lowest, 3, lowest},
      {OP_ADD, 0, highest, 1, 0, lowest},
      {OP_ADD, 31, 5, 3, 0, 0x80000005},
      {OP_ADD_SHR, 31, 1, lowest, 0, 2},
      {OP_ADD_SRA, 31, 1, lowest, 0, 0},
      {OP_SUB, 4, 0, 1, 0, 0xfffffff0},
      {OP_AND, 8, 0xff0, minus_1, 0, 0xf00},
      {OP_AND_SHR, 24, minus_1, lowest, 0, 0x80},
      {OP_ANDN, 4, 0xfff, 0xf, 0, 0xf0f},
      {OP_OR, 16, 1, 0x18000, 0, 0x80000001},
      {OP_OR_SHR, 1, 1, lowest, 0, 0x40000001},
      {OP_XOR, 1, 3, minus_1, 0, 0xfffffffd},
      {OP_XOR_SHR, 28, 1, minus_1, 0, 0xe},
      {OP_XOR_ROR, 4, 1, 0x1f, 0, 0xf0000000},
      {OP_SHL, 0, 0, 3, 63, lowest},
      {OP_SHL, 0, 0, 3, 32, 3},
      {OP_SHR, 0, 0, lowest, 31, 1},
      {OP_SRA, 0, 0, lowest, 31, minus_1},
      {OP_ROR, 0, 0, 0x12345678, 8, 0x78123456},
      {OP_SEXT8, 9, 0, 0x180, 0, 0xffffff80},
      {OP_SEXT8, 0, 0, 0xffffff7f, 0, 0x7f},
      {OP_SEXT16, 0, 0, 0x18000, 0, 0xffff8000},
      {OP_SAT8, 1, 0, 511, 0, 255},
      {OP_SAT8, 1, 0, 512, 0, 255},
      {OP_SAT8, 1, 0, 508, 0, 254},
      {OP_SAT8, 31, 0, minus_1, 0, 0},
      {OP_MIN, 0, lowest, highest, 0, lowest},
      {OP_MAX, 0, lowest, highest, 0, highest},
      {OP_MINU, 0, lowest, highest, 0, highest},
      {OP_MAXU, 0, lowest, highest, 0, lowest},
      {OP_ABSDIFF, 0, lowest, highest, 0, minus_1},
      {OP_ABSDIFF, 0, 2, minus_1, 0, 3},
      {OP_EQ, 0, lowest, 0, 0, 0},
      {OP_NE, 0, lowest, 0, 0, 1},
      {OP_LT, 0, lowest, highest, 0, 1},
      {OP_GE, 0, lowest, lowest, 0, 1},
      {OP_LTU, 0, lowest, highest, 0, 0},
      {OP_GEU, 0, 0, minus_1, 0, 0},
      {OP_MULADD, 0, 7, minus_1, minus_1, 8},
      {OP_MULH, 0, 0, lowest, lowest, 0x40000000},
      {OP_MULH, 0, 0, minus_1, 1, minus_1},
      {OP_MULHU, 0, 0, minus_1, minus_1, 0xfffffffe},
      {OP_FADD, 0, two, half, 0, two_and_a_half},
      {OP_FSUB, 0, one, three, 0, minus | two},
      {OP_FMUL, 0, one, minus, two, minus},
      {OP_FMADD, 0, minus | (one + 2), one + 1, one + 1, 0x28800000}, // 2 ** -46, if it is fused
      {OP_FMSUB, 0, half, three, one, two_and_a_half},
      {OP_FNMSUB, 0, half, three, one, minus | two_and_a_half},
      {OP_ITOF, 0, 0, minus_1, 0, minus | one},
      {OP_UTOF, 0, 0, minus_1, 0, 0x4f800000},
      {OP_FTOI, 0, 0, minus | (three - 1), 0, -2},
      {OP_FTOI, 0, 0, minus | no_number, 0, highest},
      {OP_FTOU, 0, 0, 0x4f000000, 0, lowest},
      {OP_FTOU, 0, 0, minus | two, 0, 0},
      {OP_FTOI_NEAR, 0, 0, three - 1, 0, 3},
      {OP_FTOI_NEAR, 0, 0, two_and_a_half, 0, 2},
      {OP_FFLOOR, 0, 0, minus | (two + 1), 0, minus | three},
      {OP_FCEIL, 0, 0, two + 1, 0, three},
      {OP_FTRUNC, 0, 0, minus | (one - 1), 0, minus},
      {OP_FROUND, 0, 0, two_and_a_half, 0, three},
      {OP_FRINT, 0, 0, two_and_a_half, 0, two},
      {OP_FEQ, 0, minus, 0, 0, 1},
      {OP_FNE, 0, no_number, no_number, 0, 1},
      {OP_FLT, 0, minus | two, minus | one, 0, 1},
      {OP_FNLT, 0, one, no_number, 0, 1},
      {OP_FLE, 0, 0, minus, 0, 1},
      {OP_FNLE, 0, one, one, 0, 0},
      {OP_FMIN, 0, 0, minus, 0, minus},
      {OP_FMAX, 0, no_number, minus | one, 0, minus | one},
      {OP_FSGNJ, 0, highest, minus | one, 0, minus_1},
      {OP_FSGNJN, 0, two, one, 0, minus | two},
      {OP_FSGNJX, 0, minus | two, minus, 0, two},
      {OP_FDIV, 0, one, three, 0, 0x3eaaaaab},
      {OP_FSQRT, 0, 0, two, 0, 0x3fb504f3},
      {OP_FSQRT, 0, 0, minus | one, 0, no_number},
      {OP_PADD8, 0, 0xff7f80ff, 0x01018001, 0, 0x00800000},
      {OP_PADD16, 0, 0x7fffffff, 0x00010001, 0, 0x80000000},
      {OP_PSUB8, 0, 0x00800100, 0x01010101, 0, 0xff7f00ff},
      {OP_PSUB16, 0, 0x80000000, 0x00010001, 0, 0x7fffffff},
      {OP_PADDS8, 0, 0x7f80ff01, 0x01ff0101, 0, 0x7f800002},
      {OP_PADDS16, 0, 0x7fff8000, 0x0001ffff, 0, 0x7fff8000},
      {OP_PSUBS8, 0, 0x007f80ff, 0x80ff0180, 0, 0x7f7f807f},
      {OP_PSUBS16, 0, 0x00008000, 0x80000001, 0, 0x7fff8000},
      {OP_PADDUS8, 0, 0xff7f8000, 0x01018000, 0, 0xff80ff00},
      {OP_PADDUS16, 0, 0xffff7fff, 0x00010001, 0, 0xffff8000},
      {OP_PSUBUS8, 0, 0x0080ff01, 0x0101ff02, 0, 0x007f0000},
      {OP_PSUBUS16, 0, 0x00008000, 0x00010001, 0, 0x00007fff},
      {OP_PMIN8, 0, 0x807f00ff, 0x7f80ff00, 0, 0x8080ffff},
      {OP_PMIN16, 0, 0x80000000, 0x7fffffff, 0, 0x8000ffff},
      {OP_PMAX8, 0, 0x807f00ff, 0x7f80ff00, 0, 0x7f7f0000},
      {OP_PMAX16, 0, 0x80000000, 0x7fffffff, 0, 0x7fff0000},
      {OP_PMINU8, 0, 0x807f00ff, 0x7f80ff00, 0, 0x7f7f0000},
      {OP_PMINU16, 0, 0x80000000, 0x7fffffff, 0, 0x7fff0000},
      {OP_PMAXU8, 0, 0x807f00ff, 0x7f80ff00, 0, 0x8080ffff},
      {OP_PMAXU16, 0, 0x80000000, 0x7fffffff, 0, 0x8000ffff},
      {OP_PAVGU8, 0, 0xffff0001, 0xfffe0102, 0, 0xffff0102},
      {OP_PAVGU16, 0, 0xffff0000, 0xfffe0001, 0, 0xffff0001},
      {OP_PLT8, 0, 0x807f00ff, 0x7f800000, 0, 0xff0000ff},
      {OP_PLT16, 0, 0x80000000, 0x7fffffff, 0, 0xffff0000},
      {OP_PLTU8, 0, 0x807f00ff, 0x7f800000, 0, 0x00ff0000},
      {OP_PLTU16, 0, 0x80000000, 0x7fffffff, 0, 0x0000ffff},
      {OP_PEQ8, 0, 0x12345678, 0x12345778, 0, 0xffff00ff},
      {OP_PEQ16, 0, 0x12345678, 0x12345778, 0, 0xffff0000},
      {OP_PABSDIFFU8, 0, 0x00ff807f, 0xff007f7f, 0, 0xffff0100},
      {OP_PSHR16, 0, 0, 0x8001ffff, 17, 0x40007fff},
      {OP_PSRA16, 0, 0, 0x7fff8000, 15, 0x0000ffff},
      {OP_DOT4, 0, 1, 0x80808080, 0x80808080, 0x10001},
      {OP_DOT4U, 0, minus_1, minus_1, minus_1, 4 * 255 * 255 - 1},
      {OP_DOT4SU, 0, 0, 0x000000ff, 0x000000fe, -254},
      {OP_DOT2, 0, 0, 0x80008000, 0x80008000, lowest},
      {OP_DOT2U, 0, 0, minus_1, minus_1, 0xfffc0002},
      {OP_DOT2SU, 0, 2, 0xffff0000, 0xfffe0000, -65532},
      {OP_PMULADD16, 0, 0x0001ffff, 0x0002ffff, 0x0003ffff, 0x00070000},
      {OP_MULQ, 0, 0, lowest, lowest, lowest},
      {OP_MULQ, 0, 0, minus_1, 0x40000000, 0}, // a tie goes up
      {OP_MULQ_SAT, 0, 0, lowest, lowest, highest},
      {OP_MULQ_SAT, 0, 0, 1, 0x40000000, 1},
      {OP_SRA_ROUND, 0, 0, -3, 1, minus_1},
      {OP_SRA_ROUND, 0, 0, highest, 33, 0x40000000},
      {OP_SRA_AWAY, 0, 0, -3, 1, -2},
      {OP_SRA_AWAY, 0, 0, lowest, 0, lowest},
      {OP_SAT_S8, 0, 0, 256, 1, 127},
      {OP_SAT_S8, 0, 0, -129, 0, -128},
      {OP_SAT_S16, 0, 0, lowest, 15, -32768},
      {OP_SAT_S16, 0, 0, 0x8000, 0, 0x7fff},
      {OP_ADD_SAT, 0, highest, 1, 0, highest},
      {OP_SUB_SAT, 0, 0, lowest, 0, highest},
      {OP_SAD4, 0, minus_1, 0x00ff807f, 0xff007f7f, 510},
      {OP_PERM, 0, 0x33221100, 0x77665544, 07250, 0x77225500},
      {OP_WIDEN_S, 0, 0x33228100, 0x77665544, 071, 0x0077ff81},
      {OP_WIDEN_U, 0, 0x33228100, 0x77665544, 071, 0x00770081},
      {OP_BYTE_S, 0, 0, 0x77865544, 6, 0xffffff86},
      {OP_NARROW_S16, 0, 0x10000, -3, 1, 0xfffe7fff},
      {OP_NARROW_S8, 0, 0xfefe0100, 0x0004ffff, 1, 0x02ff807f},
      {OP_NARROW_U8, 0, 0x02000100, 0x0004ffff, 1, 0x0200ff80},
  };
  for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
    if (cell_for(cases[n].op) < 0) continue;
    configure(cases[n].op, cases[n].aux);
    uint32_t result = operate(cases[n].a, cases[n].b, cases[n].c);
    cr_expect_eq(result, cases[n].result, "case %zu, %s: %#x, but should be %#x", n,
                 op_info(cases[n].op)->mnemonic, result, cases[n].result);
  }
}

static bool computes(Op op) {
  return op_has_result(op) && op != OP_CONST && !op_is_memory(op) && cell_for(op) >= 0;
}

Test(cell_operations, agree_with_the_model_on_all_edge_values_of_the_operands_that_they_read) {
  const uint32_t floats[] = {0,
                             minus,
                             1,
                             minus | half,
                             one + 1,
                             two_and_a_half,
                             minus | (three - 1),
                             0x4f000000,
                             0x7f7fffff,
                             0x7f800000,
                             0xff800000,
                             0xff800001};
  const uint32_t integers[] = {0,     1,      31,      32,     0x7f,       0x80,
                               0x100, 0x8000, highest, lowest, 0xffff7fff, minus_1};
  const size_t count = sizeof integers / sizeof *integers;
  _Static_assert(sizeof floats == sizeof integers, "either may be the edges");
  for (Op op = OP_NOP; op < OP_COUNT; op++) {
    if (!computes(op)) continue;
    unsigned reads = op_info(op)->reads;
    const uint32_t *edges = op >= OP_FADD && op <= OP_FSQRT ? floats : integers;
    for (unsigned aux = syntax_shift_sign(op) ? 0 : 31; aux < 32; aux = aux == 0 ? 1 : aux + 15) {
      configure(op, aux);
      for (size_t n = 0; n < count * count * (reads == READS_ABC ? count : 1); n++) {
        // An operand that is not read takes yet another value, which must not matter.
        uint32_t b = edges[n % count], second = edges[n / count % count];
        uint32_t third = reads == READS_ABC ? edges[n / count / count] : dice_word(&rig->dice);
        uint32_t a = reads & READS_A ? second : third, c = reads & READS_A ? third : second;
        uint32_t result = operate(a, b, c), wanted = function_unit(op, a, b, c, aux);
        if (result != wanted)
          cr_assert_fail("%s of %#x, %#x, %#x with aux %u: %#x, but should be %#x",
                         op_info(op)->mnemonic, a, b, c, aux, result, wanted);
      }
    }
  }
}

Test(cell_operations, of_the_extensions_agree_with_the_model_at_the_edges_of_every_lane) {
  enum { CASES = 1500 };
  for (Op op = OP_NOP; op < OP_COUNT; op++) {
    if (!computes(op) || op_extension(op) == EXTENSION_NONE) continue;
    configure(op, 0);
    for (int n = 0; n < CASES; n++) {
      uint32_t a = edge_word(&rig->dice), b = edge_word(&rig->dice), c = edge_word(&rig->dice);
      uint32_t result = operate(a, b, c), wanted = function_unit(op, a, b, c, 0);
      if (result != wanted)
        cr_assert_fail("%s of %#x, %#x, %#x: %#x, but should be %#x", op_info(op)->mnemonic, a, b,
                       c, result, wanted);
    }
  }
}

Test(cell_operations, take_no_fewer_steps_than_the_table_says) {
  for (Op op = OP_NOP; op < OP_COUNT; op++) {
    if (!computes(op) || machine_latency(op, 0) == 1) continue;
    cr_assert_neq(function_unit(op, three, two, three, 0), 0, "choose other operands");
    configure_with_delay(op, 0, machine_latency(op, 0) - 1);
    cr_expect_eq(operate(three, two, three), 0, "%s comes early", op_info(op)->mnemonic);
  }
}
