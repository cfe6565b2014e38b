#include "compiler/ir/parse.h"
#include "compiler/ir/scan.h"
#include "compiler/ir/syntax.h"
#include "compiler/ir/verify.h"
#include "support/pointer_map.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_CLASSES = 256 };

typedef struct {
  Scanner scanner;
  Nest *nest;
  Memory *memory;
  PointerMap values;
  unsigned char (*aliases)[MAX_CLASSES];
  unsigned class_count;
} Parser;

// One of the structures that a line's attributes go to.
typedef struct {
  const Field *fields;
  void *record;
} Target;

// NOLINTNEXTLINE(performance-no-int-to-ptr): it is only a key
static const void *key_of(unsigned value) { return (const void *)((uintptr_t)value + 1); }

static Expr *parse_operand(Parser *parser) {
  Scanner *scanner = &parser->scanner;
  unsigned number;
  if (scan_takes_numbered(scanner, 'v', &number)) {
    Expr *value = pointer_map_get(&parser->values, key_of(number));
    if (value) return value;
    scan_fail(scanner, arena_printf(scanner->arena, "v%u to be defined", number));
  }
  return nest_add(parser->nest, (Expr){EXPR_AFFINE, .term = scan_term(scanner)});
}

static const uint8_t *parse_contents(Scanner *scanner, unsigned bytes) {
  const char *digits = scan_name(scanner);
  if (strlen(digits) != 2 * (size_t)bytes) {
    scan_fail(scanner, "two digits for each byte to have ended");
    return NULL;
  }
  uint8_t *contents = arena_alloc(scanner->arena, bytes);
  for (unsigned i = 0; i < bytes; i++, digits += 2)
    contents[i] = (uint8_t)strtoul((char[]){digits[0], digits[1], 0}, NULL, 16);
  return contents;
}

static void parse_field(Parser *parser, const Field *field, void *record) {
  Scanner *scanner = &parser->scanner;
  void *member = (char *)record + field->offset;
  Range *range = member;
  switch (field->kind) {
  case FIELD_FLAG: *(bool *)member = true; break;
  case FIELD_NUMBER: *(unsigned *)member = (unsigned)scan_integer(scanner, 0, UINT32_MAX); break;
  case FIELD_LOOP: *(unsigned *)member = scan_loop(scanner); break;
  case FIELD_TERM: *(Term *)member = scan_term(scanner); break;
  case FIELD_VALUE: *(Expr **)member = parse_operand(parser); break;
  case FIELD_REAL: *(double *)member = scan_real(scanner); break;
  case FIELD_SCENARIOS:
    for (int i = 0; i < SCENARIOS; i++) ((double *)member)[i] = scan_real(scanner);
    break;
  case FIELD_RANGE:
    range->low = scan_integer(scanner, INT32_MIN, INT32_MAX);
    range->high = scan_integer(scanner, range->low, INT32_MAX);
    break;
  case FIELD_SECTION: *(Section *)member = (Section)scan_choice(scanner, SECTION_NAMES); break;
  case FIELD_CONTENTS: {
    MemoryClass *memory_class = record;
    memory_class->contents = parse_contents(scanner, memory_class->bytes);
    if (!scan_is_at_end(scanner)) scan_fail(scanner, "the line's end"); // the size must stay
  }
  }
}

static bool parse_attribute(Parser *parser, Target target) {
  for (const Field *field = target.fields; field && field->name; field++) {
    if (!scan_takes_word(&parser->scanner, field->name)) continue;
    parse_field(parser, field, target.record);
    return true;
  }
  return false;
}

static void parse_attributes(Parser *parser, const Target *targets, size_t count) {
  while (scan_takes(&parser->scanner, ',')) {
    size_t i = 0;
    while (i < count && !parse_attribute(parser, targets[i])) i++;
    if (i == count) scan_fail(&parser->scanner, "an attribute");
  }
}

static void parse_symbol(Parser *parser) {
  scan_expect(&parser->scanner, '%');
  Symbol symbol = {scan_name(&parser->scanner), .range = RANGE_ANY};
  parse_attributes(parser, &(Target){SYMBOL_FIELDS, &symbol}, 1);
  term_symbol(parser->nest->terms, symbol);
}

static unsigned parse_class_number(Parser *parser) {
  unsigned number = (unsigned)scan_integer(&parser->scanner, 0, MAX_CLASSES - 1);
  if (number >= parser->class_count) parser->class_count = number + 1;
  return number;
}

static void parse_class(Parser *parser) {
  parse_attributes(
      parser, &(Target){CLASS_FIELDS, &parser->memory->classes[parse_class_number(parser)]}, 1);
}

static void parse_alias(Parser *parser) {
  unsigned one = parse_class_number(parser), other = parse_class_number(parser);
  parser->aliases[one][other] = parser->aliases[other][one] =
      (unsigned char)scan_choice(&parser->scanner, ALIAS_NAMES);
}

static void parse_guard(Parser *parser) {
  Nest *nest = parser->nest;
  GuardKind kind = (GuardKind)scan_choice(&parser->scanner, GUARD_NAMES);
  ARENA_PUSH(nest->arena, nest->guards, nest->guard_count, {kind, scan_term(&parser->scanner)});
}

static void parse_table(Parser *parser) {
  Table table = {.window = scan_term(&parser->scanner)};
  parse_attributes(parser, &(Target){TABLE_FIELDS, &table}, 1);
  ARENA_PUSH(parser->nest->arena, parser->nest->tables, parser->nest->table_count, table);
}

static void parse_array_guard(Parser *parser) {
  ArrayGuard guard = {.start = scan_term(&parser->scanner), .within = RANGE_ANY};
  parse_attributes(parser, &(Target){ARRAY_GUARD_FIELDS, &guard}, 1);
  ARENA_PUSH(parser->nest->arena, parser->nest->array_guards, parser->nest->array_guard_count,
             guard);
}

static void parse_kernel(Parser *parser) {
  Nest *nest = parser->nest;
  if (nest->expr_count || nest->is_kernel) scan_fail(&parser->scanner, "no kernel");
  nest->trip_loop = scan_loop(&parser->scanner);
  parse_attributes(parser, &(Target){KERNEL_FIELDS, nest}, 1);
  if (nest->row_loop == nest->trip_loop) scan_fail(&parser->scanner, "two different loops");
  if (parser->scanner.error) return;
  nest->is_kernel = true;
  nest->loops[nest->trip_loop].parent = nest->row_loop;
}

static void parse_loop(Parser *parser) {
  Nest *nest = parser->nest;
  Expr begin = {EXPR_LOOP, .loop = scan_loop(&parser->scanner)};
  Loop *loop = &nest->loops[begin.loop];
  if (loop->begin) scan_fail(&parser->scanner, "a new loop");
  parse_attributes(parser, (Target[]){{LOOP_INPUT_FIELDS, &begin}, {LOOP_FIELDS, loop}}, 2);
  if (nest->is_kernel) return;
  scan_expect(&parser->scanner, '{');
  if (!parser->scanner.error) nest_add(nest, begin);
}

static void parse_next(Parser *parser) {
  Expr *phi = parse_operand(parser);
  if (phi->opcode != EXPR_PHI) scan_fail(&parser->scanner, "a phi to have been named");
  scan_expect(&parser->scanner, '=');
  phi->next = parse_operand(parser);
}

static void parse_result(Parser *parser) {
  ResultRole role = (ResultRole)scan_choice(&parser->scanner, RESULT_NAMES);
  nest_add_result(parser->nest, (Result){parse_operand(parser), .role = role});
}

// Returns NULL after an error.
static Expr *parse_operation(Parser *parser) {
  Scanner *scanner = &parser->scanner;
  Nest *nest = parser->nest;
  Expr expr = {.range = RANGE_ANY};
  if (!scan_takes_opcode(scanner, &expr.opcode) || expr.opcode == EXPR_AFFINE ||
      expr.opcode == EXPR_LOOP || expr.opcode == EXPR_END) {
    scan_fail(scanner, "an operation");
    return NULL;
  }
  if (expr.opcode == EXPR_PHI) expr.loop = nest->open_loop;
  Target targets[] = {{EXPR_FIELDS, &expr}, {0}, {0}};
  if (expr_has(&expr, IS_ACCESS)) {
    expr.access = ARENA_NEW(nest->arena, Access, 1);
    expr.access->bytes = scan_width(scanner, &expr.access->is_signed);
    expr.term = scan_term(scanner);
    targets[1] = (Target){ACCESS_INPUT_FIELDS, &expr};
    targets[2] = (Target){ACCESS_FIELDS, expr.access};
  }
  for (int i = 0; i < EXPR_INPUTS && !expr.access && opcode_info(expr.opcode)->inputs[i] != '-';
       i++) {
    if (i) scan_expect(scanner, ',');
    expr.in[i] = parse_operand(parser);
  }
  parse_attributes(parser, targets, sizeof targets / sizeof *targets);
  if (scanner->error) return NULL;
  Expr *added = nest_add(nest, expr);
  expr_confine(added, expr.range);
  return added;
}

static void parse_definition(Parser *parser, unsigned number) {
  Scanner *scanner = &parser->scanner;
  const char *stated = scan_takes(scanner, ':') ? scan_name(scanner) : NULL;
  scan_expect(scanner, '=');
  Expr *value = parse_operation(parser);
  if (!value) return;
  if (!value->type || (stated && strcmp(stated, type_name(value->type)) != 0))
    scanner->error =
        arena_printf(scanner->arena, "the type of v%u is %s", number, type_name(value->type));
  if (pointer_map_get(&parser->values, key_of(number)))
    scanner->error = arena_printf(scanner->arena, "v%u is defined twice", number);
  pointer_map_put(scanner->arena, &parser->values, key_of(number), value);
}

static void parse_line(Parser *parser) {
  static const struct {
    const char *keyword;
    void (*parse)(Parser *parser);
  } lines[] = {{"symbol", parse_symbol},       {"class", parse_class}, {"alias", parse_alias},
               {"guard", parse_guard},         {"table", parse_table}, {"kernel", parse_kernel},
               {"loop", parse_loop},           {"next", parse_next},   {"result", parse_result},
               {"elements", parse_array_guard}};
  Scanner *scanner = &parser->scanner;
  for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
    if (!scan_takes_word(scanner, lines[i].keyword)) continue;
    lines[i].parse(parser);
    return;
  }
  unsigned number;
  if (parser->nest->open_loop && scan_takes(scanner, '}'))
    nest_add(parser->nest, (Expr){.opcode = EXPR_END});
  else if (scan_takes_numbered(scanner, 'v', &number))
    parse_definition(parser, number);
  else if (!scan_is_at_end(scanner))
    parse_operation(parser);
}

static void finish(const Parser *parser) {
  Nest *nest = parser->nest;
  Memory *memory = parser->memory;
  unsigned count = memory->class_count = parser->class_count;
  memory->aliases = arena_alloc(nest->arena, (size_t)count * count);
  for (size_t i = 0; i < count; i++) memcpy(memory->aliases + i * count, parser->aliases[i], count);
  while (nest->loop_count > 1 && !nest->loops[nest->loop_count - 1].begin &&
         nest->loop_count - 1 != nest->trip_loop && nest->loop_count - 1 != nest->row_loop)
    nest->loop_count--;
  nest_count_uses(nest);
}

Nest *parse_nest(Arena *arena, const char *text, const char **error) {
  Memory *memory = ARENA_NEW(arena, Memory, 1);
  memory->classes = ARENA_NEW(arena, MemoryClass, MAX_CLASSES);
  Nest *nest = nest_create(arena, term_pool_create(arena), memory);
  while (nest->loop_count < MAX_NEST_LOOPS) nest_add_loop(nest, (Loop){0});
  Parser parser = {{arena, nest->terms, .at = text},
                   nest,
                   memory,
                   .class_count = 1,
                   .aliases = arena_alloc(arena, (size_t)MAX_CLASSES * MAX_CLASSES)};
  Scanner *scanner = &parser.scanner;
  for (unsigned line = 1; *scanner->at; line++) {
    nest->loc.line = line;
    parse_line(&parser);
    if (!scan_is_at_end(scanner)) scan_fail(scanner, "the line's end");
    if (scanner->error) {
      *error = arena_printf(arena, "line %u: %s", line, scanner->error);
      return NULL;
    }
    scanner->at += strcspn(scanner->at, "\n");
    scanner->at += *scanner->at == '\n';
  }
  finish(&parser);
  *error = verify_nest(nest);
  return *error ? NULL : nest;
}
