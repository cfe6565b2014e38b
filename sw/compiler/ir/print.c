#include "compiler/ir/print.h"
#include "compiler/ir/syntax.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  FILE *out;
  const Nest *nest;
  unsigned *names; // by id: 1 + the value's number, once it is printed
  unsigned name_count, depth;
} Printer;

static bool is_plain_name(const char *name) {
  if (!name || !(isalpha((unsigned char)*name) || *name == '_')) return false;
  while (isalnum((unsigned char)*name) || *name == '_') name++;
  return !*name;
}

// By its number, unless it has a name that is plain text and its own.
static void print_symbol(FILE *out, Term symbol) {
  bool is_named = is_plain_name(symbol->symbol.name);
  for (unsigned i = 0; is_named && i < symbol->number; i++) {
    const char *other = term_symbol_at(symbol->pool, i)->symbol.name;
    is_named = !other || strcmp(other, symbol->symbol.name) != 0;
  }
  if (is_named)
    fprintf(out, "%%%s", symbol->symbol.name);
  else
    fprintf(out, "%%%u", symbol->number);
}

static void print_sum(FILE *out, Term sum) {
  for (unsigned i = 0; i <= sum->part_count; i++) {
    bool is_constant = i == sum->part_count;
    int64_t coefficient = (int32_t)(is_constant ? sum->constant : sum->parts[i].coefficient);
    if (is_constant && !coefficient && i) return;
    fputs(coefficient < 0 ? (i ? " - " : "-") : (i ? " + " : ""), out);
    if (is_constant || llabs(coefficient) != 1)
      fprintf(out, "%lld%s", llabs(coefficient), is_constant ? "" : "*");
    if (!is_constant) print_term(out, sum->parts[i].factor);
  }
}

void print_term(FILE *out, Term term) {
  switch (term->kind) {
  case TERM_SYMBOL: print_symbol(out, term); return;
  case TERM_COUNTER: fprintf(out, "i%u", term->number); return;
  case TERM_SUM: print_sum(out, term); return;
  case TERM_LOAD: fprintf(out, "load.%c%u(", term->is_signed ? 's' : 'u', 8 * term->number); break;
  case TERM_OPERATION: fprintf(out, "%s(", opcode_info(term->opcode)->name); break;
  case TERM_PRODUCT: break;
  }
  for (unsigned i = 0; i < term->in_count; i++) {
    if (i) fputs(term->kind == TERM_PRODUCT ? "*" : ", ", out);
    print_term(out, term->in[i]);
  }
  if (term->kind != TERM_PRODUCT) fputc(')', out);
}

static void print_operand(const Printer *printer, const Expr *expr) {
  if (expr->opcode == EXPR_AFFINE)
    print_term(printer->out, expr->term);
  else
    fprintf(printer->out, "v%u", printer->names[expr->id] - 1);
}

static bool is_absent(FieldKind kind, const void *member) {
  switch (kind) {
  case FIELD_FLAG: return !*(const bool *)member;
  case FIELD_NUMBER:
  case FIELD_LOOP:
  case FIELD_SECTION: return !*(const unsigned *)member;
  case FIELD_REAL:
  case FIELD_SCENARIOS: return *(const double *)member == 0;
  case FIELD_RANGE:
    return ((const Range *)member)->high - ((const Range *)member)->low == UINT32_MAX;
  default: return !*(const void *const *)member;
  }
}

static void print_field(const Printer *printer, const Field *field, const void *record) {
  FILE *out = printer->out;
  const void *member = (const char *)record + field->offset;
  const Range *range = member;
  const MemoryClass *memory_class = record;
  fprintf(out, ", %s%s", field->name, field->kind == FIELD_FLAG ? "" : " ");
  switch (field->kind) {
  case FIELD_FLAG: break;
  case FIELD_NUMBER: fprintf(out, "%u", *(const unsigned *)member); break;
  case FIELD_LOOP: fprintf(out, "i%u", *(const unsigned *)member); break;
  case FIELD_TERM: print_term(out, *(const Term *)member); break;
  case FIELD_VALUE: print_operand(printer, *(Expr *const *)member); break;
  case FIELD_REAL: fprintf(out, "%.3g", *(const double *)member); break;
  case FIELD_SCENARIOS:
    for (int i = 0; i < SCENARIOS; i++)
      fprintf(out, "%s%g", i ? " " : "", ((const double *)member)[i]);
    break;
  case FIELD_RANGE: fprintf(out, "%lld %lld", (long long)range->low, (long long)range->high); break;
  case FIELD_SECTION: fputs(SECTION_NAMES[*(const Section *)member], out); break;
  case FIELD_CONTENTS:
    for (unsigned i = 0; i < memory_class->bytes; i++)
      fprintf(out, "%02x", memory_class->contents[i]);
  }
}

static void print_fields(const Printer *printer, const Field *fields, const void *record) {
  for (; fields->name; fields++)
    if (!is_absent(fields->kind, (const char *)record + fields->offset))
      print_field(printer, fields, record);
}

static void indent(const Printer *printer) {
  fprintf(printer->out, "%*s", 2 * (int)printer->depth, "");
}

// Without what the rest of its line, or its place, says already.
static void print_attributes(const Printer *printer, Expr expr) {
  Range natural = expr_natural_range(&expr);
  if (expr.range.low == natural.low && expr.range.high == natural.high) expr.range = RANGE_ANY;
  if (expr.opcode != EXPR_LAST && !(printer->nest->is_kernel && expr.opcode == EXPR_PHI))
    expr.loop = 0;
  if (expr_has(&expr, IS_ACCESS)) {
    print_fields(printer, ACCESS_INPUT_FIELDS, &expr);
    print_fields(printer, ACCESS_FIELDS, expr.access);
    expr.term = NULL;
  }
  print_fields(printer, EXPR_FIELDS, &expr);
}

static void define(Printer *printer, const Expr *expr) {
  if (!expr || expr->opcode == EXPR_AFFINE || printer->names[expr->id]) return;
  for (int i = 0; i < EXPR_INPUTS; i++) define(printer, expr->in[i]);
  FILE *out = printer->out;
  indent(printer);
  printer->names[expr->id] = expr->type ? ++printer->name_count : UINT32_MAX;
  if (expr->type) fprintf(out, "v%u: %s = ", printer->name_count - 1, type_name(expr->type));
  fputs(opcode_info(expr->opcode)->name, out);
  if (expr_has(expr, IS_ACCESS)) {
    fprintf(out, ".%c%u ", expr->access->is_signed ? 's' : 'u', 8 * expr->access->bytes);
    print_term(out, expr->term);
  }
  for (int i = 0; i < EXPR_INPUTS && expr->in[i] && !expr_has(expr, IS_ACCESS); i++) {
    fputs(i ? ", " : " ", out);
    print_operand(printer, expr->in[i]);
  }
  print_attributes(printer, *expr);
  if (expr_has(expr, IS_ACCESS) && printer->nest->dependences)
    fprintf(out, " ; access %u", expr->access->number);
  fputc('\n', out);
}

static bool is_phi_of(const Expr *expr, unsigned loop) {
  return expr->opcode == EXPR_PHI && expr->uses && expr->loop == loop;
}

static void open_loop(Printer *printer, const Expr *begin) {
  for (int i = 0; i < EXPR_INPUTS; i++) define(printer, begin->in[i]);
  EACH_EXPR(phi, printer->nest) {
    if (is_phi_of(phi, begin->loop)) define(printer, phi->in[0]);
  }
  indent(printer);
  fprintf(printer->out, "loop i%u", begin->loop);
  print_fields(printer, LOOP_INPUT_FIELDS, begin);
  print_fields(printer, LOOP_FIELDS, &printer->nest->loops[begin->loop]);
  fputs(" {\n", printer->out);
  printer->depth++;
  EACH_EXPR(phi, printer->nest) {
    if (is_phi_of(phi, begin->loop)) define(printer, phi);
  }
}

// In the order of their names, which the parser will give them as their ids.
static void close_phis(Printer *printer, unsigned loop) {
  for (unsigned name = 1; name <= printer->name_count; name++) {
    EACH_EXPR(phi, printer->nest) {
      if (printer->names[phi->id] != name || phi->opcode != EXPR_PHI) continue;
      if (!printer->nest->is_kernel && phi->loop != loop) continue;
      define(printer, phi->next);
      indent(printer);
      fprintf(printer->out, "next v%u = ", name - 1);
      print_operand(printer, phi->next);
      fputc('\n', printer->out);
    }
  }
}

static void close_loop(Printer *printer, unsigned loop) {
  EACH_EXPR(last, printer->nest) {
    if (last->opcode == EXPR_LAST && last->uses && last->loop == loop) define(printer, last->in[0]);
  }
  close_phis(printer, loop);
  printer->depth--;
  indent(printer);
  fputs("}\n", printer->out);
}

static void print_memory(const Printer *printer) {
  const Memory *memory = printer->nest->memory;
  if (!memory->class_count) fputs("class 0\n", printer->out); // the parser always has it
  for (unsigned i = 0; i < memory->class_count; i++) {
    fprintf(printer->out, "class %u", i);
    print_fields(printer, CLASS_FIELDS, &memory->classes[i]);
    fputc('\n', printer->out);
  }
  for (unsigned i = 0; i < memory->class_count; i++) {
    for (unsigned j = i; j < memory->class_count; j++) {
      Alias alias = (Alias)memory->aliases[i * memory->class_count + j];
      if (alias != ALIAS_MAY) fprintf(printer->out, "alias %u %u %s\n", i, j, ALIAS_NAMES[alias]);
    }
  }
}

static void print_declarations(const Printer *printer) {
  const Nest *nest = printer->nest;
  FILE *out = printer->out;
  for (unsigned i = 0; i < term_symbol_count(nest->terms); i++) {
    fputs("symbol ", out);
    print_symbol(out, term_symbol_at(nest->terms, i));
    print_fields(printer, SYMBOL_FIELDS, &term_symbol_at(nest->terms, i)->symbol);
    fputc('\n', out);
  }
  print_memory(printer);
  for (unsigned i = 0; i < nest->guard_count; i++) {
    fprintf(out, "guard %s ", GUARD_NAMES[nest->guards[i].kind]);
    print_term(out, nest->guards[i].holds);
    fputc('\n', out);
  }
  for (unsigned i = 0; i < nest->array_guard_count; i++) {
    fputs("elements ", out);
    print_term(out, nest->array_guards[i].start);
    print_fields(printer, ARRAY_GUARD_FIELDS, &nest->array_guards[i]);
    fputc('\n', out);
  }
  for (unsigned i = 0; i < nest->table_count; i++) {
    fputs("table ", out);
    print_term(out, nest->tables[i].window);
    print_fields(printer, TABLE_FIELDS, &nest->tables[i]);
    fputc('\n', out);
  }
}

static void print_kernel_heading(const Printer *printer) {
  const Nest *nest = printer->nest;
  fprintf(printer->out, "kernel i%u", nest->trip_loop);
  print_fields(printer, KERNEL_FIELDS, nest);
  for (int is_inner = !nest->row_loop; is_inner < 2; is_inner++) {
    unsigned loop = is_inner ? nest->trip_loop : nest->row_loop;
    fprintf(printer->out, "\nloop i%u", loop);
    print_fields(printer, LOOP_FIELDS, &nest->loops[loop]);
  }
  fputc('\n', printer->out);
}

void print_nest(FILE *out, const Nest *nest) {
  Printer printer = {out, nest, .names = calloc(nest->expr_count + 1, sizeof(unsigned))};
  print_declarations(&printer);
  if (nest->is_kernel) print_kernel_heading(&printer);
  EACH_STATEMENT(statement, nest) {
    if (statement->opcode == EXPR_LOOP)
      open_loop(&printer, statement);
    else if (statement->opcode == EXPR_END)
      close_loop(&printer, statement->loop);
    else if (statement->uses)
      define(&printer, statement);
  }
  for (unsigned i = 0; i < nest->result_count; i++) define(&printer, nest->results[i].value);
  if (nest->is_kernel) close_phis(&printer, 0);
  for (unsigned i = 0; i < nest->result_count; i++) {
    fprintf(out, "result %s ", RESULT_NAMES[nest->results[i].role]);
    print_operand(&printer, nest->results[i].value);
    fputc('\n', out);
  }
  free(printer.names);
}
