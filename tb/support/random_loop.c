#include "tb/support/random_loop.h"
#include "arch/packed.h"
#include "tb/support/random_float.h"

enum { SETUP_CONTEXTS = 2 };

static bool chance(Dice *dice, unsigned in_256) { return dice_below(dice, 256) < in_256; }

// Mostly up to `usual`, and now and then up to `most`.
static unsigned up_to(Dice *dice, unsigned usual, unsigned most) {
  return dice_below(dice, 1 + (chance(dice, 24) || most < usual ? most : usual));
}

LoopHabits random_loop_habits(Dice *dice) {
  static const unsigned exits[] = {0, 0, 2, 8, 32}, wild[] = {0, 0, 0, 8, 64, 256};
  return (LoopHabits){
      .busy = 32U << dice_below(dice, 4),
      .exits = exits[dice_below(dice, sizeof exits / sizeof *exits)],
      .wild = wild[dice_below(dice, sizeof wild / sizeof *wild)],
  };
}

uint32_t random_loop_value(Dice *dice) {
  if (chance(dice, 80)) return random_float(dice);
  if (chance(dice, 160)) return dice_word(dice);
  uint32_t near_power = (UINT32_C(1) << dice_below(dice, 32)) - dice_below(dice, 2);
  return chance(dice, 128) ? near_power : ~near_power;
}

static ContextWord wild_word(Dice *dice) {
  ContextWord word;
#define RANDOM_FIELD(name, width) word.name = (uint16_t)dice_below(dice, 1U << (width));
  CONTEXT_FIELDS(RANDOM_FIELD)
#undef RANDOM_FIELD
  return word;
}

static Op random_op(const Machine *machine, unsigned cell, Dice *dice, LoopHabits habits) {
  if (!chance(dice, habits.busy)) return OP_NOP;
  if (chance(dice, habits.exits)) return OP_EXIT_EQ + dice_below(dice, OP_MULADD - OP_EXIT_EQ);
  if (chance(dice, 32)) return OP_CONST;
  if (chance(dice, 32)) return OP_MULADD + dice_below(dice, OP_LB - OP_MULADD);
  if (machine_can_do(machine, cell, OP_FDIV) && chance(dice, 48))
    return OP_FDIV + dice_below(dice, 2);
  if (machine_can_do(machine, cell, OP_LP) && chance(dice, 24)) return OP_LP + dice_below(dice, 4);
  // A cell seldom gets a sub-opcode that it lacks, which would leave it idle.
  bool may_lack = chance(dice, 16), may_extend = chance(dice, 96);
  for (;;) {
    Op op = dice_below(dice, may_extend ? OP_COUNT : OP_FSQRT + 1);
    if (op_info(op)->unit == UNIT_EXIT) continue;
    if (!op_is_grouped(op) || machine_can_do(machine, cell, op)) return op;
    if (may_lack && machine_cells_that_do(machine, op)) return op;
  }
}

static void keep_address_in_bounds(Dice *dice, ContextWord *word) {
  word->a = SRC_STATIC + RANDOM_LOOP_BASE_REGISTER;
  word->b = SRC_IMM;
  word->imm = (uint16_t)((dice_below(dice, 9) - 4) * op_access_bytes(word->op) & 0xfff);
  if (op_is_packed_access(word->op)) word->imm = (uint16_t)((dice_below(dice, 33) - 16) & 0xfff);
  // Each alignment has its own pointers.
  if (op_is_stepping(word->op))
    word->aux = (uint16_t)(word->aux / 4 * 4 +
                           (op_is_packed_access(word->op) ? 3 : op_access_bytes(word->op) / 2));
  if (word->edge != EDGE_FIRST_C && word->edge != EDGE_ROW_C) word->edge = EDGE_TAIL;
}

static ContextWord tame_word(Dice *dice, LoopHabits habits, const Phase *phase, Op op) {
  ContextWord word = wild_word(dice);
  word.op = op;
  word.stage %= phase->stages;
  word.write_stage %= phase->stages;
  if (word.write_register == RANDOM_LOOP_BASE_REGISTER || !chance(dice, habits.busy))
    word.write_source = 0;
  if (chance(dice, 128)) word.predicate = word.skip_on_zero = 0;
  if (chance(dice, 96)) word.edge = EDGE_NONE;
  if (chance(dice, 32)) word.b = word.a;

  if (word.op == OP_CONST) context_set_constant(&word, random_loop_value(dice));
  if (op_is_memory(word.op)) keep_address_in_bounds(dice, &word);
  if (word.edge == EDGE_TAIL) word.edge_arg %= phase->step + 1;
  if (word.edge == EDGE_TAIL && op_is_packed_access(op) && chance(dice, 128))
    word.edge_arg |= PACKED_TAIL_HALVES;
  if (word.op == OP_SET) {
    word.b = SRC_IMM;
    word.imm %= 6;
    word.aux %= 4;
    word.edge = EDGE_NONE;
  }
  return word;
}

static Phase random_phase(Dice *dice, LoopHabits habits, unsigned index, unsigned room) {
  Phase phase = {
      .contexts = 1 + up_to(dice, 2, (room < 40 ? room : 40) - 1),
      .stages = 1 + up_to(dice, 3, MACHINE_STAGES - 1),
      .repeat = dice_below(dice, habits.exits ? 4 : 3),
      .step = 1 + up_to(dice, 2, LOOP_MAX_STEP - 1),
      .slack = chance(dice, 128),
      .owns_crf = chance(dice, 128),
      .loops_back = chance(dice, 64),
  };
  phase.end_context = dice_below(dice, phase.contexts);
  phase.back_target = dice_below(dice, phase.loops_back ? index + 1 : 8);
  return phase;
}

static void add_setup(const Machine *machine, Dice *dice, LoopConfig *config) {
  unsigned cells = machine_cells(machine);
  for (unsigned cell = 0; cell < cells; cell++) {
    config->words[cell] = (ContextWord){0};
    context_set_constant(&config->words[cell],
                         RANDOM_LOOP_DATA + RANDOM_LOOP_DATA_BYTES / 2 + 4 * dice_below(dice, 8));
    config->words[cells + cell] =
        (ContextWord){.write_source = SRC_SELF, .write_register = RANDOM_LOOP_BASE_REGISTER};
  }
  config->phases[config->phase_count++] = (Phase){
      .contexts = SETUP_CONTEXTS,
      .stages = 1,
      .end_context = SETUP_CONTEXTS - 1,
      .step = 1,
      .owns_crf = chance(dice, 192),
  };
  config->contexts = SETUP_CONTEXTS;
}

void random_loop(const Machine *machine, Dice *dice, LoopHabits habits, LoopConfig *config) {
  unsigned cells = machine_cells(machine), phases = 1 + dice_below(dice, LOOP_MAX_PHASES);
  config->phase_count = config->contexts = 0;
  if (chance(dice, 224)) add_setup(machine, dice, config);

  while (config->phase_count < phases && config->contexts < machine->contexts) {
    Phase phase =
        random_phase(dice, habits, config->phase_count, machine->contexts - config->contexts);
    ContextWord *words = &config->words[(size_t)config->contexts * cells];
    for (unsigned n = 0; n < phase.contexts * cells; n++) {
      bool wild = chance(dice, habits.wild) && chance(dice, habits.busy);
      Op op = random_op(machine, n % cells, dice, habits);
      words[n] = wild ? context_from_stored(wild_word(dice)) : tame_word(dice, habits, &phase, op);
    }
    config->phases[config->phase_count++] = phase;
    config->contexts += phase.contexts;
  }
}
