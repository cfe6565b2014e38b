#include "compiler/ir/scan.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 100, MAX_TERM_SIZE = 1 << 14, SHOWN_CHARACTERS = 20 };

static void skip_blanks(Scanner *scanner) { scanner->at += strspn(scanner->at, " \t\r"); }

static size_t word_length(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
  return length;
}

void scan_fail(Scanner *scanner, const char *expected) {
  skip_blanks(scanner);
  size_t shown = strcspn(scanner->at, "\r\n");
  if (!scanner->error)
    scanner->error =
        arena_printf(scanner->arena, "expected %s at '%.*s'", expected,
                     shown < SHOWN_CHARACTERS ? (int)shown : SHOWN_CHARACTERS, scanner->at);
  scanner->at = "";
}

bool scan_takes(Scanner *scanner, char mark) {
  skip_blanks(scanner);
  if (*scanner->at != mark) return false;
  scanner->at++;
  return true;
}

bool scan_takes_word(Scanner *scanner, const char *word) {
  skip_blanks(scanner);
  size_t length = word_length(scanner->at);
  if (length != strlen(word) || strncmp(scanner->at, word, length) != 0) return false;
  scanner->at += length;
  return true;
}

bool scan_takes_numbered(Scanner *scanner, char letter, unsigned *number) {
  skip_blanks(scanner);
  if (*scanner->at != letter || !isdigit((unsigned char)scanner->at[1])) return false;
  scanner->at++;
  *number = (unsigned)scan_integer(scanner, 0, UINT16_MAX);
  return true;
}

bool scan_takes_opcode(Scanner *scanner, Opcode *opcode) {
  for (*opcode = 0; *opcode < EXPR_OPCODES; ++*opcode)
    if (scan_takes_word(scanner, opcode_info(*opcode)->name)) return true;
  return false;
}

bool scan_is_at_end(Scanner *scanner) {
  skip_blanks(scanner);
  return strchr(";\n", *scanner->at);
}

void scan_expect(Scanner *scanner, char mark) {
  if (!scan_takes(scanner, mark)) scan_fail(scanner, arena_printf(scanner->arena, "'%c'", mark));
}

const char *scan_name(Scanner *scanner) {
  skip_blanks(scanner);
  size_t length = word_length(scanner->at);
  const char *name = arena_printf(scanner->arena, "%.*s", (int)length, scanner->at);
  scanner->at += length;
  if (!length) scan_fail(scanner, "a name");
  return name;
}

unsigned scan_choice(Scanner *scanner, const char *const *words) {
  for (unsigned i = 0; words[i]; i++)
    if (scan_takes_word(scanner, words[i])) return i;
  scan_fail(scanner, arena_printf(scanner->arena, "a word such as '%s'", *words));
  return 0;
}

// The library would look for a number on the next line too.
static bool is_at_number(Scanner *scanner) {
  skip_blanks(scanner);
  return isdigit((unsigned char)scanner->at[*scanner->at == '-']);
}

int64_t scan_integer(Scanner *scanner, int64_t low, int64_t high) {
  char *end = NULL;
  long long value = is_at_number(scanner) ? strtoll(scanner->at, &end, 10) : low;
  if (!end || value < low || value > high) {
    scan_fail(scanner, arena_printf(scanner->arena, "a number from %lld to %lld", (long long)low,
                                    (long long)high));
    return low;
  }
  scanner->at = end;
  return value;
}

double scan_real(Scanner *scanner) {
  if (!is_at_number(scanner)) scan_fail(scanner, "a number");
  char *end;
  double value = strtod(scanner->at, &end);
  scanner->at = end;
  return value;
}

unsigned scan_loop(Scanner *scanner) {
  unsigned loop = 0;
  if (scan_takes_numbered(scanner, 'i', &loop) && loop && loop < MAX_NEST_LOOPS) return loop;
  scan_fail(scanner, "a loop such as i1");
  return 1;
}

unsigned scan_width(Scanner *scanner, bool *is_signed) {
  static const char *const widths[] = {"u8", "u16", "u32", "s8", "s16", NULL};
  scan_expect(scanner, '.');
  unsigned choice = scan_choice(scanner, widths);
  *is_signed = *widths[choice] == 's';
  return 1U << choice % 3;
}

static Term zero(const Scanner *scanner) { return term_constant(scanner->terms, 0); }

static Term scan_symbol(Scanner *scanner) {
  for (unsigned i = 0; i < term_symbol_count(scanner->terms); i++)
    if (scan_takes_word(scanner, term_symbol_at(scanner->terms, i)->symbol.name))
      return term_symbol_at(scanner->terms, i);
  scan_fail(scanner, "a symbol that is declared");
  return zero(scanner);
}

static Term scan_invariant(Scanner *scanner) {
  Term term = scan_term(scanner);
  if (term_is_invariant(term)) return term;
  scan_fail(scanner, "an invariant to have ended");
  return zero(scanner);
}

static Term scan_call(Scanner *scanner, Opcode opcode) {
  bool is_signed = false;
  unsigned bytes = opcode == EXPR_LOAD ? scan_width(scanner, &is_signed) : 0;
  Term in[EXPR_INPUTS] = {0};
  scan_expect(scanner, '(');
  in[0] = scan_invariant(scanner);
  for (int i = 1; i < EXPR_INPUTS && !bytes && opcode_info(opcode)->inputs[i] != '-'; i++) {
    scan_expect(scanner, ',');
    in[i] = scan_invariant(scanner);
  }
  scan_expect(scanner, ')');
  return bytes ? term_load(in[0], bytes, is_signed) : term_operation(opcode, in[0], in[1], in[2]);
}

static Term scan_factor(Scanner *scanner) {
  Opcode opcode;
  if (scan_takes(scanner, '%')) return scan_symbol(scanner);
  if (*scanner->at == 'i') return term_counter(scanner->terms, scan_loop(scanner));
  if (isdigit((unsigned char)*scanner->at))
    return term_constant(scanner->terms, (uint32_t)scan_integer(scanner, 0, UINT32_MAX));
  if (scan_takes_opcode(scanner, &opcode) &&
      (opcode == EXPR_LOAD ||
       (opcode_has(opcode, IS_ARITHMETIC) && !opcode_has(opcode, IS_PACKED))))
    return scan_call(scanner, opcode);
  scan_fail(scanner, "a term");
  return zero(scanner);
}

static Term scan_product(Scanner *scanner) {
  Term product = scan_factor(scanner);
  while (scan_takes(scanner, '*')) {
    Term factor = scan_factor(scanner);
    if (term_is_invariant(product) || term_is_invariant(factor))
      product = term_mul(product, factor);
    else
      scan_fail(scanner, "an affine term to have ended");
    if (product->size > MAX_TERM_SIZE) scan_fail(scanner, "a shorter term");
  }
  return product;
}

Term scan_term(Scanner *scanner) {
  if (scanner->depth++ == MAX_DEPTH) scan_fail(scanner, "fewer brackets");
  Term sum = zero(scanner);
  bool is_negative = scan_takes(scanner, '-');
  do {
    sum = (is_negative ? term_sub : term_add)(sum, scan_product(scanner));
    if (sum->size > MAX_TERM_SIZE) scan_fail(scanner, "a shorter term");
    is_negative = scan_takes(scanner, '-');
  } while (is_negative || scan_takes(scanner, '+'));
  scanner->depth--;
  return sum;
}
