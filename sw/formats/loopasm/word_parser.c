#include "formats/loopasm/word_parser.h"
#include "arch/packed.h"
#include "formats/graph.h"
#include "formats/loopasm/syntax.h"
#include <string.h>

enum { LAST_REGISTER = MACHINE_STATIC_REGISTERS + MACHINE_ROTATING_REGISTERS - 1 };

typedef struct {
  Scanner *scanner;
  const Machine *machine;
  bool owns_crf;
  unsigned cell;
  WordDraft *draft;
  ContextWord *word;
} WordParser;

unsigned word_parse_cell(Scanner *scanner, const Machine *machine) {
  const char *text = scanner->token.text;
  if (!scanner_sees_indexed(scanner, 'c') || strlen(text) != 3) {
    scanner_fail_expecting(scanner, "a cell, such as C11", NULL);
    return 0;
  }
  unsigned row = (unsigned)(text[1] - '1'), column = (unsigned)(text[2] - '1');
  if (row >= machine->rows || column >= machine->columns) {
    scanner_fail(scanner, scanner->token.place, "this array has no %s: its cells are C11 to C%u%u",
                 text, machine->rows, machine->columns);
    return 0;
  }
  scanner_advance(scanner);
  return row * machine->columns + column;
}

static int abi_register(const Scanner *scanner) {
  for (unsigned n = 0; n < GRAPH_CRF_REGISTERS; n++) {
    if (scanner_sees(scanner, syntax_crf_name(n))) return (int)n;
  }
  return -1;
}

unsigned word_parse_crf_register(Scanner *scanner) {
  int index = abi_register(scanner);
  if (index < 0)
    return scanner_indexed(scanner, 'x', "a register of the core: a0, t1 and so on, or", 31);
  scanner_advance(scanner);
  return (unsigned)index;
}

static void claim_imm(WordParser *parser, TextPlace place, int64_t value) {
  uint16_t imm = (uint16_t)(value & 0xfff);
  if (parser->draft->has_imm && parser->word->imm != imm) {
    scanner_fail(parser->scanner, place,
                 "a word has one field for its number, offset or register of the core, and it is "
                 "taken; keep one of the two in a register of the cell");
  }
  parser->draft->has_imm = true;
  parser->word->imm = imm;
}

static void need_crf(WordParser *parser, TextPlace place) {
  if (parser->cell >= parser->machine->columns) {
    scanner_fail(parser->scanner, place, "only row 1 reaches the core's registers");
  } else if (!parser->owns_crf) {
    scanner_fail(parser->scanner, place, "the core's registers need a phase that is marked 'crf'");
  }
}

static uint16_t parse_result(WordParser *parser) {
  TextPlace place = parser->scanner->token.place;
  const Machine *machine = parser->machine;
  unsigned other = word_parse_cell(parser->scanner, machine);
  if (other == parser->cell) return SRC_SELF;
  for (unsigned source = SRC_ROW; source < SRC_STATIC; source++) {
    if (machine_link(machine, parser->cell, source) == (int)other) return (uint16_t)source;
  }
  scanner_fail(parser->scanner, place,
               "%s cannot see %s: a cell sees results up to %u away along its row and column",
               machine_cell_name(machine, parser->cell).text,
               machine_cell_name(machine, other).text, machine->reach);
  return SRC_ZERO;
}

static uint16_t parse_register(WordParser *parser) {
  return (uint16_t)scanner_indexed(parser->scanner, 'r', "a register of the cell", LAST_REGISTER);
}

static int64_t parse_immediate(WordParser *parser) {
  return scanner_number(parser->scanner, "a number, except in a const,", CONTEXT_IMM_MIN,
                        CONTEXT_IMM_MAX);
}

static uint16_t parse_source(WordParser *parser) {
  Scanner *scanner = parser->scanner;
  TextPlace place = scanner->token.place;
  if (scanner_accept(scanner, "zero")) return SRC_ZERO;
  if (scanner_accept(scanner, "self")) return SRC_SELF;
  if (scanner_accept(scanner, "west")) return SRC_WEST;
  if (scanner_accept(scanner, "north")) return SRC_NORTH;
  if (scanner_sees_indexed(scanner, 'c')) return parse_result(parser);
  if (scanner_sees_indexed(scanner, 'r')) return SRC_STATIC + parse_register(parser);
  if (scanner_sees_number(scanner)) {
    int64_t value = parse_immediate(parser);
    if (value) claim_imm(parser, place, value);
    return value ? SRC_IMM : SRC_ZERO;
  }
  if (abi_register(scanner) < 0 && !scanner_sees_indexed(scanner, 'x')) {
    scanner_fail_expecting(scanner, "a source: a cell, a register, a number, self, west or north",
                           NULL);
  }
  need_crf(parser, place);
  claim_imm(parser, place, word_parse_crf_register(scanner));
  return SRC_CRF;
}

static uint16_t parse_small(WordParser *parser, const char *what, unsigned most) {
  return (uint16_t)scanner_number(parser->scanner, what, 0, most);
}

static void parse_arithmetic(WordParser *parser) {
  ContextWord *word = parser->word;
  unsigned reads = op_info(word->op)->reads;
  if (reads & READS_A) {
    word->a = parse_source(parser);
    scanner_expect(parser->scanner, ",");
  }
  word->b = parse_source(parser);
  const char *sign = syntax_shift_sign(word->op);
  if (sign && scanner_accept(parser->scanner, sign)) word->aux = parse_small(parser, "a shift", 31);
  if (reads & READS_C) {
    scanner_expect(parser->scanner, ",");
    word->c = parse_source(parser);
  }
}

static void parse_indexed_address(WordParser *parser) {
  Scanner *scanner = parser->scanner;
  scanner_expect(scanner, "[");
  parser->word->a = parse_source(parser);
  if (scanner_accept(scanner, "+") || scanner_sees(scanner, "-")) {
    parser->word->b = parse_source(parser);
    if (op_is_packed_access(parser->word->op) && scanner_sees(scanner, "<<"))
      scanner_fail(scanner, scanner->token.place, "a packed access cannot scale its index");
    if (scanner_accept(scanner, "<<")) parser->word->aux = parse_small(parser, "a scale", 3);
  }
  scanner_expect(scanner, "]");
}

static void parse_stepping_address(WordParser *parser) {
  Scanner *scanner = parser->scanner;
  parser->word->aux = (uint16_t)scanner_indexed(scanner, 'p', "a pointer", MACHINE_POINTERS - 1);
  scanner_expect(scanner, "from");
  parser->word->a = parse_source(parser);
  TextPlace place = scanner->token.place;
  bool has_offset = scanner_accept(scanner, "+") || scanner_sees(scanner, "-");
  claim_imm(parser, place, has_offset ? parse_immediate(parser) : 0);
  scanner_expect(scanner, "by");
  parser->word->b = parse_source(parser);
}

static void parse_port(WordParser *parser) {
  Scanner *scanner = parser->scanner;
  ContextWord *word = parser->word;
  TextPlace place = scanner->token.place;
  if (word->op == OP_PUT) {
    need_crf(parser, place);
    word->aux = (uint16_t)word_parse_crf_register(scanner);
    if (word->aux == CRF_SP) scanner_fail(scanner, place, "a loop must not change sp");
  } else {
    while (word->aux < COUNTER_REPEATS && !scanner_sees(scanner, syntax_counter_name(word->aux))) {
      word->aux++;
    }
    if (!scanner_accept(scanner, syntax_counter_name(word->aux))) {
      scanner_fail_expecting(scanner, "trips, rows or repeats", NULL);
    }
  }
  scanner_expect(scanner, ",");
  word->b = parse_source(parser);
}

static void parse_predicate(WordParser *parser) {
  Scanner *scanner = parser->scanner;
  ContextWord *word = parser->word;
  word->skip_on_zero = scanner_sees(scanner, "if");
  scanner_advance(scanner);
  TextPlace place = scanner->token.place;
  if (scanner_accept(scanner, "first")) {
    word->predicate = SRC_ROW_FIRST;
  } else if (scanner_accept(scanner, "last")) {
    word->predicate = SRC_ROW_LAST;
  } else {
    word->predicate = parse_source(parser);
    if (word->predicate != SRC_IMM && word->predicate != SRC_CRF) return;
    scanner_fail(scanner, place, "a predicate cannot be a number or a register of the core");
  }
}

static void parse_edge(WordParser *parser) {
  Scanner *scanner = parser->scanner;
  ContextWord *word = parser->word;
  if (scanner_accept(scanner, "tail")) {
    word->edge = EDGE_TAIL;
    bool is_packed = op_is_packed_access(word->op);
    word->edge_arg =
        parse_small(parser, "a number of trips", (is_packed ? PACKED_TAIL_HALVES : SRC_COUNT) - 1);
    if (is_packed && scanner_accept(scanner, "halves")) word->edge_arg |= PACKED_TAIL_HALVES;
    return;
  }
  EdgeMode of_a = scanner_sees(scanner, "first") ? EDGE_FIRST_A : EDGE_ROW_A;
  scanner_advance(scanner);
  int input = IN_A;
  while (input < IN_C && !scanner_sees(scanner, graph_input_name(input))) input++;
  if (!scanner_accept(scanner, graph_input_name(input))) {
    scanner_fail_expecting(scanner, "a, b or c", NULL);
  }
  scanner_expect(scanner, "=");
  word->edge = (uint16_t)((int)of_a + input);
  word->edge_arg = parse_source(parser);
}

static void parse_modifiers(WordParser *parser) {
  Scanner *scanner = parser->scanner;
  bool predicated = false, has_else = op_info(parser->word->op)->reads & READS_A;
  for (;;) {
    if (!predicated && (scanner_sees(scanner, "if") || scanner_sees(scanner, "unless"))) {
      parse_predicate(parser);
      predicated = true;
    } else if (!has_else && scanner_accept(scanner, "else")) {
      parser->word->a = parse_source(parser);
      has_else = true;
    } else if (scanner_sees(scanner, "first") || scanner_sees(scanner, "row") ||
               scanner_sees(scanner, "tail")) {
      if (parser->word->edge) {
        scanner_fail(scanner, scanner->token.place, "a word has one of first, row and tail");
      }
      parse_edge(parser);
    } else {
      return;
    }
  }
}

static const char *what_it_lacks(Op op) {
  switch (op_info(op)->unit) {
  case UNIT_LOAD:
  case UNIT_STORE: return "owns no memory lane";
  case UNIT_PORT: return "is not in row 1";
  case UNIT_MUL: return "has no multiplier";
  case UNIT_FLOAT: return "has no floating-point unit";
  case UNIT_FLOAT_DIV: return "has no floating-point divider";
  default: return "was built without that operation";
  }
}

static Op parse_mnemonic(WordParser *parser) {
  Scanner *scanner = parser->scanner;
  Op op = OP_NOP;
  while (op < OP_COUNT && !scanner_sees(scanner, op_info(op)->mnemonic)) op++;
  if (op == OP_COUNT) {
    Suggestion suggestion = {.typed = scanner->token.text};
    for (op = OP_NOP; op < OP_COUNT; op++) spelling_offer(&suggestion, op_info(op)->mnemonic);
    spelling_offer(&suggestion, "show");
    scanner_fail_expecting(scanner, "an operation", suggestion.best);
    return OP_NOP;
  }
  if (!machine_can_do(parser->machine, parser->cell, op)) {
    CellName cell = machine_cell_name(parser->machine, parser->cell);
    const OpInfo *info = op_info(op);
    if (op_extension(op) == EXTENSION_NONE) {
      scanner_fail(scanner, scanner->token.place, "%s cannot do %s: it %s", cell.text,
                   info->mnemonic, what_it_lacks(op));
    } else {
      scanner_fail(scanner, scanner->token.place, "%s cannot do %s: it lacks the feature '%s'",
                   cell.text, info->mnemonic, info->feature);
    }
  }
  scanner_advance(scanner);
  return op;
}

static uint16_t parse_stage(WordParser *parser) {
  return scanner_accept(parser->scanner, "@") ? parse_small(parser, "a stage", MACHINE_STAGES - 1)
                                              : 0;
}

static void parse_constant(WordParser *parser) {
  TextPlace place = parser->scanner->token.place;
  int64_t value = scanner_number(parser->scanner, "a constant", INT32_MIN, UINT32_MAX);
  claim_imm(parser, place, value);
  context_set_constant(parser->word, (uint32_t)value);
}

static void parse_operation(WordParser *parser) {
  ContextWord *word = parser->word;
  Op op = word->op = (uint16_t)parse_mnemonic(parser);
  if (op == OP_NOP) return;
  if (op == OP_CONST) {
    parse_constant(parser);
  } else if (op_info(op)->unit == UNIT_PORT) {
    parse_port(parser);
  } else if (op_is_stepping(op)) {
    parse_stepping_address(parser);
  } else if (op_is_memory(op)) {
    parse_indexed_address(parser);
  } else {
    parse_arithmetic(parser);
  }
  if (op_info(op)->unit == UNIT_STORE) {
    scanner_expect(parser->scanner, ",");
    word->c = parse_source(parser);
  }
  if (op != OP_CONST) parse_modifiers(parser);
  word->stage = parse_stage(parser);
}

static void parse_write(WordParser *parser) {
  ContextWord *word = parser->word;
  word->write_register = parse_register(parser);
  scanner_expect(parser->scanner, "<-");
  TextPlace place = parser->scanner->token.place;
  word->write_source = parse_source(parser);
  if (word->write_source >= SRC_STATIC) {
    scanner_fail(parser->scanner, place,
                 "a register cannot be written from another; mov it, then write self");
  } else if (word->write_source == SRC_ZERO) {
    claim_imm(parser, place, 0);
    word->write_source = SRC_IMM;
  }
  word->write_stage = parse_stage(parser);
}

static void parse_raw(WordParser *parser) {
  Scanner *scanner = parser->scanner;
  parser->draft->is_raw = true;
  while (scanner->token.kind != TOKEN_END_OF_LINE) {
    uint16_t *field = NULL;
    unsigned most = 0;
#define FIND_FIELD(name, width)                                                                    \
  if (scanner_sees(scanner, #name)) field = &parser->word->name, most = (1U << (width)) - 1;
    CONTEXT_FIELDS(FIND_FIELD)
#undef FIND_FIELD
    if (!field) {
      scanner_fail_expecting(scanner, "a field of the context word", NULL);
      return;
    }
    scanner_advance(scanner);
    scanner_expect(scanner, "=");
    *field = parse_small(parser, "the field's value", most);
  }
  *parser->word = context_from_stored(*parser->word);
}

static void only_once(WordParser *parser, bool seen, const char *what) {
  if (!seen && !parser->draft->is_raw) return;
  scanner_fail(parser->scanner, parser->scanner->token.place, "%s already has %s in this context",
               machine_cell_name(parser->machine, parser->cell).text, what);
}

static void parse_part(WordParser *parser) {
  Scanner *scanner = parser->scanner;
  WordDraft *draft = parser->draft;
  if (scanner_sees_indexed(scanner, 'r')) {
    only_once(parser, draft->word.write_source, "a write");
    parse_write(parser);
  } else if (scanner_accept(scanner, "show")) {
    only_once(parser, draft->has_show, "a register to show");
    draft->has_show = true;
    draft->word.show = parse_register(parser);
  } else {
    only_once(parser, draft->has_operation, "an operation");
    draft->has_operation = true;
    draft->has_node = scanner_sees_indexed(scanner, 'n');
    if (draft->has_node) {
      draft->node = scanner_indexed(scanner, 'n', "a node", SYNTAX_MAX_NODE);
      scanner_expect(scanner, "=");
    }
    if (scanner_accept(scanner, "raw")) {
      parse_raw(parser);
    } else {
      parse_operation(parser);
    }
  }
}

void word_parse(Scanner *scanner, const Machine *machine, bool owns_crf, unsigned cell,
                WordDraft *draft) {
  WordParser parser = {scanner, machine, owns_crf, cell, draft, &draft->word};
  do {
    parse_part(&parser);
  } while (scanner_accept(scanner, ";") && scanner->token.kind != TOKEN_END_OF_LINE);
}
