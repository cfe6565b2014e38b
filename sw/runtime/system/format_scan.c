// format_scan.c: the scanf half of format.h.
#include "runtime/system/format.h"
#include "runtime/system/real_reader.h"
#include "runtime/system/stream.h"
#include <limits.h>

typedef struct {
  RealReader reader; // first
  Source *source;
  wint_t last;    // the latest character, which can be given back
  int count;      // characters taken
  int width_left; // of the field
} Scanner;

typedef enum { MATCHED, MISMATCHED, ENDED } Outcome;

static bool is_space(wint_t character) {
  return character == ' ' || character - '\t' <= '\r' - '\t';
}

static wint_t take(Scanner *scanner) {
  scanner->last = scanner->source->get(scanner->source);
  scanner->count += scanner->last != WEOF;
  return scanner->last;
}

static void give_back(Scanner *scanner) {
  if (scanner->last == WEOF) return;
  scanner->source->unget(scanner->source, scanner->last);
  scanner->count--;
}

static void skip_spaces(Scanner *scanner) {
  while (is_space(take(scanner))) continue;
  give_back(scanner);
}

static Outcome failure(const Scanner *scanner) {
  return scanner->last == WEOF ? ENDED : MISMATCHED;
}

// At the end of the field there is nothing to give back.
static int take_in_field(RealReader *reader) {
  Scanner *scanner = (Scanner *)reader;
  if (scanner->width_left-- > 0) return (int)take(scanner);
  scanner->last = WEOF;
  return EOF;
}

static Outcome scan_integer(Scanner *scanner, unsigned base, Size size, void *target) {
  RealReader *reader = &scanner->reader;
  int next = take_in_field(reader);
  bool is_negative = next == '-';
  if (is_negative || next == '+') next = take_in_field(reader);
  bool has_digit = next == '0';
  if (has_digit) next = take_in_field(reader);
  if (has_digit && (next | CASE_BIT) == 'x' && base % 16 == 0) {
    base = 16;
    next = take_in_field(reader);
  }
  if (!base) base = has_digit ? 8 : 10;
  uint64_t value = 0;
  for (; digit_of(next) < base; next = take_in_field(reader), has_digit = true)
    value = value * base + digit_of(next);
  give_back(scanner);
  if (!has_digit) return MISMATCHED;
  if (is_negative) value = -value;
  if (target && size >= SIZE_LONG_LONG) *(uint64_t *)target = value;
  if (target && size < SIZE_LONG_LONG) __rt_format_store_count(target, size, (int)value);
  return MATCHED;
}

static Outcome scan_real(Scanner *scanner, Size size, void *target) {
  RealReader *reader = &scanner->reader;
  union {
    Binary64 bits;
    double value;
  } number = {__rt_real_read(reader, size < SIZE_LONG ? PRECISION32 : PRECISION64).bits};
  give_back(scanner);
  // As on most hosts, a number may end in an unfinished exponent.
  if (!reader->valid || (reader->is_name && reader->valid < reader->taken)) return MISMATCHED;
  if (target && size < SIZE_LONG) *(Binary32 *)target = (Binary32)number.bits;
  if (target && size == SIZE_LONG) *(Binary64 *)target = number.bits;
  if (target && size > SIZE_LONG) *(long double *)target = number.value;
  return MATCHED;
}

static Outcome scan_number(Scanner *scanner, wint_t letter, Size size, void *target) {
  if (scanner->last == WEOF) return ENDED;
  switch (letter | CASE_BIT) {
  case 'i': return scan_integer(scanner, 0, size, target);
  case 'o': return scan_integer(scanner, 8, size, target);
  case 'd':
  case 'u': return scan_integer(scanner, 10, size, target);
  case 'p':
  case 'x': return scan_integer(scanner, 16, size, target);
  case 'a':
  case 'e':
  case 'f':
  case 'g': return scan_real(scanner, size, target);
  default: return MISMATCHED;
  }
}

// `set` begins after the bracket, and is left after the closing one.
static bool set_holds(Format *set, wint_t character) {
  bool is_inverted = format_accept(set, '^'), is_listed = false;
  do {
    wint_t low = format_take(set), high = low;
    Format range = *set;
    if (format_accept(&range, '-') && format_peek(&range) != ']') {
      high = format_take(&range);
      *set = range;
    }
    is_listed |= character >= low && character <= high;
  } while (format_peek(set) && !format_accept(set, ']'));
  return is_listed != is_inverted;
}

static void store_character(void *target, Size size, int index, wint_t character) {
  if (target && size == SIZE_LONG) ((wchar_t *)target)[index] = (wchar_t)character;
  if (target && size != SIZE_LONG) ((char *)target)[index] = (char)character;
}

static Outcome scan_text(Scanner *scanner, wint_t letter, Format set, Size size, void *target) {
  int length = 0;
  for (; length < scanner->width_left; length++) {
    wint_t character = take(scanner);
    Format members = set;
    bool fits =
        letter == '[' ? set_holds(&members, character) : letter == 'c' || !is_space(character);
    if (character == WEOF || !fits || (character > UCHAR_MAX && size != SIZE_LONG && target)) {
      give_back(scanner);
      break;
    }
    store_character(target, size, length, character);
  }
  if (!length) return failure(scanner);
  if (letter != 'c') store_character(target, size, length, 0);
  return MATCHED;
}

static Outcome scan_literal(Scanner *scanner, wint_t wanted) {
  if (take(scanner) == wanted) return MATCHED;
  give_back(scanner);
  return failure(scanner);
}

static Outcome scan_conversion(Scanner *scanner, Format *format, va_list *targets, int *assigned) {
  bool is_skipped = format_accept(format, '*');
  int width = __rt_format_number(format);
  Size size = __rt_format_size(format);
  wint_t letter = format_take(format);
  if (!letter) return MISMATCHED;
  if (letter != 'c' && letter != '[' && letter != 'n') skip_spaces(scanner);
  if (letter == '%') return scan_literal(scanner, letter);

  void *target = is_skipped ? NULL : va_arg(*targets, void *);
  if (letter == 'n') {
    if (target) __rt_format_store_count(target, size, scanner->count);
    return MATCHED;
  }
  scanner->width_left = width ? width : letter == 'c' ? 1 : INT_MAX;
  Outcome outcome = letter == 'c' || letter == 's' || letter == '['
                        ? scan_text(scanner, letter, *format, size, target)
                        : scan_number(scanner, letter, size, target);
  if (letter == '[') set_holds(format, 0);
  *assigned += outcome == MATCHED && target;
  return outcome;
}

int __rt_format_scan(Source *source, Format format, va_list targets) {
  Scanner scanner = {.reader.get = take_in_field, .source = source};
  Outcome outcome = MATCHED;
  int assigned = 0;
  for (wint_t character; outcome == MATCHED && (character = format_take(&format));) {
    if (is_space(character))
      skip_spaces(&scanner);
    else if (character == '%')
      outcome = scan_conversion(&scanner, &format, &targets, &assigned);
    else
      outcome = scan_literal(&scanner, character);
  }
  return outcome == ENDED && !assigned ? EOF : assigned;
}

static wint_t get_byte(Source *source) {
  int byte = fgetc(source->origin);
  return byte == EOF ? WEOF : (wint_t)byte;
}

static void unget_byte(Source *source, wint_t byte) { ungetc((int)byte, source->origin); }

REPLACEABLE int vfscanf(FILE *file, const char *format, va_list targets) {
  HOLD(lock_of(file));
  return __rt_format_scan(&(Source){get_byte, unget_byte, file}, (Format){.narrow = format},
                          targets);
}
