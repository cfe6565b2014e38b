#include "legal_loop.h"
#include <criterion/criterion.h>
#include <string.h>

enum { MAX_STEPS = 3000, MAX_TRIALS = 24, MAX_INDEX = 256 };

typedef enum { TRIAL_CLEAN, TRIAL_REPAIRED, TRIAL_ENDLESS } Trial;

void workshop_open(Workshop *workshop, Dice *dice) {
  *workshop = (Workshop){.machine = machine_built(), .dice = dice};
  cr_assert(memory_open(&workshop->memory, &workshop->machine));
  workshop->array = array_create(&workshop->machine, &workshop->memory, workshop->crf);
  for (size_t offset = 0; offset < sizeof workshop->data; offset += 4) {
    uint32_t value = dice_one_in(dice, 2) ? random_loop_value(dice) : 4 * dice_below(dice, 16);
    memcpy(workshop->data + offset, &value, sizeof value);
  }
}

void workshop_close(Workshop *workshop) {
  array_destroy(workshop->array);
  memory_close(&workshop->memory);
}

uint32_t legal_loop_window(Dice *dice, uint32_t rows) {
  uint32_t copies = dice_below(dice, 4), size = dice_below(dice, 3);
  return WINDOW_BASE | copies << WINDOW_COPIES_SHIFT | size << WINDOW_SIZE_SHIFT |
         (rows - MAP_SRAM_BASE) * 4 >> (copies + size);
}

// Sends some cells to tables or to outside memory, and gives some accesses an index from the data.
static void vary_accesses(Workshop *workshop, LegalLoop *loop) {
  Dice *dice = workshop->dice;
  const uint32_t middle = RANDOM_LOOP_DATA + RANDOM_LOOP_DATA_BYTES / 2;
  bool uses_tables = dice_one_in(dice, 2);
  unsigned cells = machine_cells(&workshop->machine);
  for (unsigned n = 0; n < loop->config.contexts * cells; n++) {
    ContextWord *word = &loop->config.words[n];
    if (op_is_memory(word->op) && dice_one_in(dice, 3))
      word->b = SRC_SELF + dice_below(dice, SRC_COUNT - SRC_SELF);
    if (n >= cells || word->op != OP_CONST || context_constant(word) - middle >= MAP_ROW_BYTES)
      continue;
    if (loop->uses_outside && dice_one_in(dice, 4)) {
      context_set_constant(word, middle - MAP_SRAM_BASE + MAP_OUTSIDE_BASE);
    } else if (uses_tables && !dice_one_in(dice, 4)) {
      context_set_constant(word, legal_loop_window(dice, middle) |
                                     (dice_word(dice) & (WINDOW_PRIVATE | WINDOW_SWITCHED)));
    }
  }
}

// Turns the operation of a cell that sees `maker`, and is not itself loading, into a store of that
// cell's result.
static void store_result(Workshop *workshop, ContextWord *context, unsigned maker, unsigned stage) {
  const Machine *machine = &workshop->machine;
  for (unsigned cell = 0; cell < machine_cells(machine); cell++) {
    ContextWord *word = &context[cell];
    if (machine_lane_of(machine, cell) < 0 || op_info(word->op)->unit == UNIT_LOAD) continue;
    for (unsigned source = SRC_SELF; source < SRC_STATIC; source++) {
      if (source == SRC_WEST || source == SRC_NORTH ||
          machine_link(machine, cell, source) != (int)maker)
        continue;
      *word = (ContextWord){.op = OP_SW,
                            .a = SRC_STATIC + RANDOM_LOOP_BASE_REGISTER,
                            .b = SRC_IMM,
                            .imm = 4 * dice_below(workshop->dice, 16),
                            .c = source,
                            .stage = stage};
      return;
    }
  }
}

// The checker sees stores and live-outs, not results, and by chance few loads, floats or packed
// values would reach either.
static void store_results(Workshop *workshop, LoopConfig *config) {
  const unsigned cells = machine_cells(&workshop->machine);
  ContextWord *words = config->words;
  for (Phase *phase = config->phases; phase < config->phases + config->phase_count; phase++) {
    for (unsigned n = 0; n < phase->contexts * cells; n++) {
      const OpUnit unit = op_info(words[n].op)->unit;
      const bool is_later = op_is_grouped(words[n].op) && op_has_result(words[n].op);
      if (!(unit == UNIT_LOAD || (is_later && dice_one_in(workshop->dice, 3))) ||
          !machine_can_do(&workshop->machine, n % cells, words[n].op))
        continue;
      const unsigned arrival = n / cells + machine_latency(words[n].op, phase->slack);
      const unsigned stage = words[n].stage + arrival / phase->contexts;
      if (stage >= MACHINE_STAGES) continue;
      if (stage >= phase->stages) phase->stages = stage + 1;
      store_result(workshop, &words[(size_t)(arrival % phase->contexts) * cells], n % cells, stage);
    }
    words += (size_t)phase->contexts * cells;
  }
}

static void spare_driver_registers(const Machine *machine, LoopConfig *config) {
  for (unsigned n = 0; n < config->contexts * machine_cells(machine); n++) {
    ContextWord *word = &config->words[n];
    if (n % machine_cells(machine) >= machine->columns) continue;
    if (word->imm % 32 >= JOB_REGISTERS) word->imm -= 8;
    if (word->op == OP_PUT) word->aux %= JOB_REGISTERS;
  }
}

// Returns true if it had to change the source. Junk counts as more than any limit.
static bool keep_within(Workshop *workshop, unsigned cell, uint16_t *source, unsigned sources,
                        uint32_t limit) {
  if (*source <= SRC_IMM || array_peek(workshop->array, cell, *source) <= limit) return false;
  for (unsigned tries = 0; tries < 8; tries++) {
    *source = SRC_SELF + dice_below(workshop->dice, sources - SRC_SELF);
    if (array_peek(workshop->array, cell, *source) <= limit) return true;
  }
  *source = SRC_IMM;
  return true;
}

static bool repair_sources(Workshop *workshop, unsigned cell, ContextWord *word) {
  const Sequencer *sequencer = &workshop->array->sequencer;
  bool changed = false;
  if (sequencer_iteration(sequencer, word->write_stage)->live)
    changed |= keep_within(workshop, cell, &word->write_source, SRC_STATIC, UINT32_MAX);
  if (word->op == OP_NOP || word->op == OP_CONST ||
      !sequencer_iteration(sequencer, word->stage)->live)
    return changed;
  changed |= keep_within(workshop, cell, &word->a, SRC_COUNT, UINT32_MAX);
  changed |= keep_within(workshop, cell, &word->b, SRC_COUNT,
                         op_is_memory(word->op) ? MAX_INDEX : UINT32_MAX);
  changed |= keep_within(workshop, cell, &word->c, SRC_COUNT, UINT32_MAX);
  changed |= keep_within(workshop, cell, &word->predicate, SRC_COUNT, UINT32_MAX);
  if (word->edge != EDGE_TAIL)
    changed |= keep_within(workshop, cell, &word->edge_arg, SRC_COUNT, UINT32_MAX);
  return changed;
}

static bool is_allowed(const Workshop *workshop, const LegalLoop *loop, const ArrayAccess *access) {
  MemoryPlaces places;
  if (memory_locate(&workshop->memory, access->request, access->write, &places) != MEMORY_OK)
    return loop->may_fault;
  for (unsigned n = 0; n < places.count; n++) {
    bool is_outside =
        loop->uses_outside && places.addresses[n] - MAP_OUTSIDE_BASE < RANDOM_LOOP_DATA_BYTES;
    if (!is_outside && places.addresses[n] - RANDOM_LOOP_DATA >= RANDOM_LOOP_DATA_BYTES)
      return false;
  }
  return true;
}

// Each call gives up a little more.
static void rein_in(ContextWord *word) {
  if (word->b != SRC_IMM)
    word->b = SRC_IMM;
  else if (word->imm % 4 != 0)
    word->imm = word->imm % 4 * 4;
  else if (word->imm != 0)
    word->imm = 0;
  else
    word->op = OP_NOP;
}

static bool try_step(Workshop *workshop, LegalLoop *loop) {
  Array *array = workshop->array;
  ContextWord *words =
      &loop->config
           .words[(array->sequencer.base_context + array->sequencer.context) * array->cell_count];
  bool changed = false;
  for (unsigned cell = 0; cell < array->cell_count; cell++)
    changed |= repair_sources(workshop, cell, &words[cell]);
  array_step(array);

  const ArrayEffects *effects = &array->effects;
  for (unsigned n = 0; n < effects->access_count; n++) {
    if (is_allowed(workshop, loop, &effects->accesses[n])) continue;
    rein_in(&words[effects->accesses[n].cell]);
    changed = true;
  }
  bool puts_junk = effects->put.valid && effects->put.value & VALUE_JUNK;
  if (puts_junk) words[effects->put.cell].op = OP_NOP;
  if (array->undefined.valid) words[array->undefined.cell].op = OP_NOP;
  changed |= puts_junk || array->undefined.valid;
  array->undefined.valid = false;
  return changed;
}

static Trial try_loop(Workshop *workshop, LegalLoop *loop) {
  Memory *memory = &workshop->memory;
  memcpy(memory->sram, workshop->data, sizeof workshop->data);
  if (loop->uses_outside) memcpy(memory->outside, workshop->data, sizeof workshop->data);
  memcpy(memory->switches, loop->switches, sizeof loop->switches);
  memcpy(workshop->crf, loop->registers, sizeof loop->registers);
  array_start(workshop->array, &loop->config, loop->trips);
  bool changed = false;
  for (unsigned steps = 0; !array_ended(workshop->array); steps++) {
    if (steps == MAX_STEPS) return TRIAL_ENDLESS;
    if (array_prepare(workshop->array)) changed |= try_step(workshop, loop);
  }
  return changed ? TRIAL_REPAIRED : TRIAL_CLEAN;
}

static void sketch(Workshop *workshop, LegalLoop *loop) {
  Dice *dice = workshop->dice;
  LoopHabits habits = random_loop_habits(dice);
  habits.wild = 0;
  random_loop(&workshop->machine, dice, habits, &loop->config);
  loop->trips = dice_below(dice, dice_one_in(dice, 2) ? 8 : 100);
  loop->may_fault = dice_one_in(dice, 8);
  loop->uses_outside = workshop->machine.outside_bytes > 0 && dice_one_in(dice, 12);
  for (unsigned n = 0; n < JOB_REGISTERS; n++) loop->registers[n] = n ? random_loop_value(dice) : 0;
  for (unsigned n = 0; n < MAP_BANKS; n++)
    loop->switches[n] = dice_one_in(dice, 2) ? UINT8_MAX : dice_word(dice);
  vary_accesses(workshop, loop);
  if (!dice_one_in(dice, 4)) store_results(workshop, &loop->config);
  spare_driver_registers(&workshop->machine, &loop->config);
}

void legal_loop_make(Workshop *workshop, LegalLoop *loop) {
  Trial trial;
  do {
    sketch(workshop, loop);
    trial = TRIAL_REPAIRED;
    for (unsigned n = 0; n < MAX_TRIALS && trial == TRIAL_REPAIRED; n++)
      trial = try_loop(workshop, loop);
  } while (trial != TRIAL_CLEAN);
}
