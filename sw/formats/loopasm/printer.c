#include "formats/loopasm/printer.h"
#include "arch/packed.h"
#include "formats/graph_export.h"
#include "formats/loopasm/syntax.h"
#include "formats/loopasm/word_parser.h"
#include <stdarg.h>
#include <string.h>

enum { COMMENT_COLUMN = 56 };

// One word's text.
typedef struct {
  const Machine *machine;
  unsigned cell;
  const ContextWord *word;
  char text[512];
  size_t length;
} Line;

__attribute__((format(printf, 2, 3))) static void add(Line *line, const char *format, ...) {
  va_list values;
  va_start(values, format);
  line->length += (size_t)vsnprintf(line->text + line->length, sizeof line->text - line->length,
                                    format, values);
  va_end(values);
}

static void add_source(Line *line, const char *before, unsigned source) {
  static const char *const names[SRC_ROW] = {"0", NULL, NULL, "self", "west", "north"};
  int link = machine_link(line->machine, line->cell, source);
  add(line, "%s", before);
  if (source == SRC_IMM) {
    add(line, "%d", (int32_t)context_imm(line->word));
  } else if (source == SRC_CRF) {
    add(line, "%s", syntax_crf_name(line->word->imm));
  } else if (source < SRC_ROW) {
    add(line, "%s", names[source]);
  } else if (source >= SRC_STATIC) {
    add(line, "r%u", source - SRC_STATIC);
  } else {
    add(line, "%s", link < 0 ? "?" : machine_cell_name(line->machine, (unsigned)link).text);
  }
}

static void add_address(Line *line) {
  const ContextWord *word = line->word;
  if (op_is_stepping(word->op)) {
    int32_t offset = (int32_t)context_imm(word);
    add(line, " p%u", word->aux);
    add_source(line, " from ", word->a);
    if (offset) add(line, " %c %d", offset < 0 ? '-' : '+', offset < 0 ? -offset : offset);
    add_source(line, " by ", word->b);
    return;
  }
  add_source(line, " [", word->a);
  if (word->b || word->aux) add_source(line, " + ", word->b);
  if (word->aux) add(line, " << %u", word->aux);
  add(line, "]");
}

static void add_operands(Line *line) {
  const ContextWord *word = line->word;
  unsigned reads = op_info(word->op)->reads;
  if (op_is_memory(word->op)) {
    add_address(line);
  } else if (op_info(word->op)->unit == UNIT_PORT) {
    add(line, " %s",
        word->op == OP_PUT ? syntax_crf_name(word->aux)
                           : syntax_counter_name(word->aux % (COUNTER_REPEATS + 1)));
    add_source(line, ", ", word->b);
  } else {
    if (reads & READS_A) add_source(line, " ", word->a);
    add_source(line, reads & READS_A ? ", " : " ", word->b);
    const char *sign = syntax_shift_sign(word->op);
    if (sign && word->aux) add(line, " %s %u", sign, word->aux);
  }
  if (reads & READS_C) add_source(line, ", ", word->c);
}

static void add_modifiers(Line *line) {
  const ContextWord *word = line->word;
  const char *condition = word->skip_on_zero ? " if " : " unless ";
  if (word->predicate == SRC_ROW_FIRST || word->predicate == SRC_ROW_LAST) {
    add(line, "%s%s", condition, word->predicate == SRC_ROW_FIRST ? "first" : "last");
  } else if (word->predicate || word->skip_on_zero) {
    add_source(line, condition, word->predicate);
  }
  if (word->a && !(op_info(word->op)->reads & READS_A)) add_source(line, " else ", word->a);
  if (word->edge == EDGE_TAIL && op_is_packed_access(word->op) &&
      word->edge_arg & PACKED_TAIL_HALVES) {
    add(line, " tail %u halves", word->edge_arg % PACKED_TAIL_HALVES);
  } else if (word->edge == EDGE_TAIL) {
    add(line, " tail %u", word->edge_arg);
  } else if (word->edge) {
    add(line, " %s %s", word->edge < EDGE_ROW_A ? "first" : "row",
        graph_input_name((word->edge - EDGE_FIRST_A) % (EDGE_ROW_A - EDGE_FIRST_A)));
    add_source(line, " = ", word->edge_arg);
  }
}

static void add_readable(Line *line, bool is_shown) {
  const ContextWord *word = line->word;
  if (word->op == OP_CONST) {
    uint32_t value = context_constant(word);
    add(line, context_fits_imm(value) ? "const %d" : "const %#x", value);
  } else if (word->op != OP_NOP) {
    add(line, "%s", op_info(word->op)->mnemonic);
    add_operands(line);
    add_modifiers(line);
  }
  if (word->stage) add(line, " @%u", word->stage);
  if (word->write_source) {
    add(line, "%sr%u", line->length ? "; " : "", word->write_register);
    add_source(line, " <- ", word->write_source);
    if (word->write_stage) add(line, " @%u", word->write_stage);
  }
  if (word->show || is_shown) add(line, "%sshow r%u", line->length ? "; " : "", word->show);
}

static void add_raw(Line *line) {
  const ContextWord stored = context_to_stored(*line->word);
  add(line, "raw");
#define ADD_FIELD(name, width)                                                                     \
  if (stored.name) add(line, " " #name "=%u", stored.name);
  CONTEXT_FIELDS(ADD_FIELD)
#undef ADD_FIELD
}

static bool reads_back(const Line *line, const Phase *phase) {
  Arena scratch = {0};
  Scanner scanner = scanner_new(&scratch, "", line->text, line->length);
  WordDraft draft = {0};
  if (scanner_next_line(&scanner)) {
    word_parse(&scanner, line->machine, phase->owns_crf, line->cell, &draft);
  }
  scanner_next_line(&scanner);
  arena_free(&scratch);
  return !scanner.error && memcmp(&draft.word, line->word, sizeof draft.word) == 0;
}

// Register 0 is shown by default; the text says so only where a neighbour looks.
static bool is_watched(const Machine *machine, const ContextWord *words, unsigned cell) {
  unsigned columns = machine->columns;
  unsigned east = cell - cell % columns + (cell + 1) % columns;
  unsigned south = (cell + columns) % machine_cells(machine);
  return syntax_reads_source(&words[east], SRC_WEST) ||
         syntax_reads_source(&words[south], SRC_NORTH);
}

// Whether the parser would take the word for a mistake, given what surrounds it.
static bool looks_mistaken(const Phase *phase, const ContextWord *words, unsigned context,
                           unsigned cell, unsigned columns) {
  const ContextWord *word = &words[cell];
  unsigned last_step = (phase->stages - 1) * phase->contexts + phase->end_context;
  if (word->stage >= phase->stages || word->write_stage >= phase->stages) return true;
  if (op_info(word->op)->unit == UNIT_EXIT &&
      word->stage * phase->contexts + context >= last_step) {
    return true;
  }
  for (unsigned lower = 0; cell < columns && lower < cell; lower++) {
    const ContextWord *other = &words[lower];
    if (op_info(word->op)->unit == UNIT_PORT && op_info(other->op)->unit == UNIT_PORT &&
        other->stage == word->stage && !other->predicate && !word->predicate) {
      return true;
    }
    if (lower == cell % MACHINE_CRF_READ_PORTS && context_names_crf(word) &&
        context_names_crf(other) && (word->imm ^ other->imm) % 32) {
      return true;
    }
  }
  return false;
}

const char *printer_word_text(Arena *arena, const Machine *machine, const ContextWord *words,
                              unsigned cell) {
  Line line = {.machine = machine, .cell = cell, .word = &words[cell]};
  add_readable(&line, is_watched(machine, words, cell));
  return arena_printf(arena, "%s", line.text);
}

static void write_context(FILE *out, const Machine *machine, const WrittenLoop *loop,
                          const Phase *phase, unsigned base, unsigned context) {
  unsigned cells = machine_cells(machine), first = (base + context) * cells;
  const ContextWord *words = &loop->config.words[first];
  fprintf(out, "  context %u\n", context);
  for (unsigned cell = 0; cell < cells; cell++) {
    Line line = {.machine = machine, .cell = cell, .word = &words[cell]};
    add_readable(&line, is_watched(machine, words, cell));
    if (!reads_back(&line, phase) ||
        looks_mistaken(phase, words, context, cell, machine->columns)) {
      line.length = 0;
      add_raw(&line);
    }
    if (line.length == 0) continue;
    int width = fprintf(out, "    %s: ", machine_cell_name(machine, cell).text);
    int node = loop->node_of_word ? loop->node_of_word[first + cell] : -1;
    if (node >= 0) width += fprintf(out, "n%d = ", node);
    width += fprintf(out, "%s", line.text);
    unsigned source_line = loop->line_of_word ? loop->line_of_word[first + cell] : 0;
    if (source_line) {
      fprintf(out, "%*s # line %u", width < COMMENT_COLUMN ? COMMENT_COLUMN - width : 0, "",
              source_line);
    }
    fputc('\n', out);
  }
}

// The usual chain gets the usual names.
const char *printer_phase_name(const LoopConfig *config, unsigned index) {
  static const char *const numbered[LOOP_MAX_PHASES] = {"one",  "two", "three", "four",
                                                        "five", "six", "seven"};
  unsigned last = config->phase_count - 1, kernel = 0, kernels = 0;
  for (unsigned n = 0; n <= last; n++) {
    if (config->phases[n].owns_crf && config->phases[n].repeat == REPEAT_ONCE) continue;
    kernel = n;
    kernels++;
  }
  if (kernels != 1 || kernel > 1 || last > kernel + 1) return numbered[index];
  return index < kernel ? "init" : index == kernel ? "kernel" : "final";
}

static void write_phase_line(FILE *out, const LoopConfig *config, unsigned index) {
  const Phase *phase = &config->phases[index];
  fprintf(out, "phase %s %s", printer_phase_name(config, index), graph_repeat_name(phase->repeat));
  if (phase->owns_crf) fputs(" crf", out);
  if (phase->step > 1) fprintf(out, " step %u", phase->step);
  if (phase->slack) fprintf(out, " slack %u", phase->slack);
  fprintf(out, " stages %u", phase->stages);
  if (phase->end_context + 1 < phase->contexts) fprintf(out, " end %u", phase->end_context);
  if (phase->loops_back) fprintf(out, " back %s", printer_phase_name(config, phase->back_target));
  fputc('\n', out);
}

void printer_write_array(FILE *out, const Machine *machine) {
  fprintf(out, "array %ux%u\n", machine->rows, machine->columns);
}

void printer_write_loop(FILE *out, const Machine *machine, const WrittenLoop *loop) {
  fprintf(out, "loop %s", loop->name);
  if (loop->trips_register) fprintf(out, " trips %s", syntax_crf_name(loop->trips_register));
  fputc('\n', out);
  for (unsigned index = 0, base = 0; index < loop->config.phase_count; index++) {
    const Phase *phase = &loop->config.phases[index];
    write_phase_line(out, &loop->config, index);
    for (unsigned n = 0; n < phase->contexts; n++)
      write_context(out, machine, loop, phase, base, n);
    base += phase->contexts;
  }
}
