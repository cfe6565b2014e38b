// format_print.c: printf. The C library's own rounds twice, and lacks wide strings and %n.
#include "runtime/system/format_print.h"
#include "runtime/system/host.h"
#include "runtime/system/stream.h"
#include <errno.h>
#include <limits.h>

// An argument's position counts from 1, as in POSIX's %2$d.
enum { NO_ARGUMENT = -1, NEXT_ARGUMENT = 0 };

typedef struct {
  Style style;
  bool pads_right;
  Size size;
  int width_from, precision_from, value_from;
} Conversion;

typedef union {
  int word;
  void *pointer;
  long long integer;
  long double real;
  uint16_t halves[sizeof(long double) / 2];
} Value;

typedef struct {
  Format format; // all of it
  va_list first, next;
} Arguments;

void __rt_format_repeat(Printer *printer, wint_t character, int count) {
  for (; count > 0 && printer->count >= 0; count--)
    printer->count = printer->sink->put(printer->sink, character) ? printer->count + 1 : -1;
}

static bool put_byte(Sink *sink, wint_t character) {
  FILE *file = sink->target;
  if (character > UCHAR_MAX) errno = EILSEQ;
  return character <= UCHAR_MAX && file->flags & __SWR &&
         file->put((char)character, file) != _FDEV_ERR;
}

// Once a file has taken the first byte, the others can go to it directly.
static void print_bytes(Printer *printer, const char *next, const char *end) {
  bool is_to_file = printer->sink->put == put_byte;
  while (next < end) {
    __rt_format_repeat(printer, (unsigned char)*next++, 1);
    if (is_to_file) break;
  }
  if (printer->count < 0) return;
  FILE *file = printer->sink->target;
  printer->count += (int)(end - next);
  while (next < end && file->put(*next, file) != _FDEV_ERR) next++;
  if (next < end) printer->count = -1;
}

int __rt_format_begin(Printer *printer, const Style *style, char sign, char base_letter,
                      int length) {
  if (!style->width && !sign && !base_letter) return 0;
  length += (sign != 0) + 2 * (base_letter != 0);
  if (!style->pads_with_zeros) __rt_format_repeat(printer, ' ', style->width - length);
  __rt_format_repeat(printer, sign, sign != 0);
  __rt_format_repeat(printer, '0', base_letter != 0);
  __rt_format_repeat(printer, base_letter, base_letter != 0);
  if (style->pads_with_zeros) __rt_format_repeat(printer, '0', style->width - length);
  return -style->width - length;
}

static int parse_position(Format *format) {
  Format rest = *format;
  int position = __rt_format_number(&rest);
  if (!format_accept(&rest, '$')) return NEXT_ARGUMENT;
  *format = rest;
  return position;
}

static int parse_amount(Format *format, int *amount) {
  if (format_accept(format, '*')) return parse_position(format);
  *amount = __rt_format_number(format);
  return NO_ARGUMENT;
}

static bool take_flag(Conversion *conversion, wint_t flag) {
  Style *style = &conversion->style;
  switch (flag) {
  case '-': return conversion->pads_right = true;
  case '+': return style->plus = '+';
  case ' ': return style->plus = style->plus ? style->plus : ' ';
  case '#': return style->is_alternative = true;
  case '0': return style->pads_with_zeros = true;
  default: return flag == '\''; // the C locale groups no digits
  }
}

// After the percent sign. An initialiser would call memset(), and bring its loop into every
// program.
static void parse(Conversion *conversion, Format *format) {
  Style *style = &conversion->style;
  conversion->pads_right = style->is_alternative = style->pads_with_zeros = style->plus = 0;
  style->width = 0;
  style->precision = -1;
  conversion->value_from = NEXT_ARGUMENT;
  conversion->width_from = conversion->precision_from = NO_ARGUMENT;
  if (format_peek(format) < 'A') { // most conversions have nothing but letters
    conversion->value_from = parse_position(format);
    while (take_flag(conversion, format_peek(format))) format_take(format);
    conversion->width_from = parse_amount(format, &style->width);
    if (format_accept(format, '.'))
      conversion->precision_from = parse_amount(format, &style->precision);
  }
  conversion->size = __rt_format_size(format);
  style->letter = (char)format_take(format);
}

static bool is_real(char letter) {
  letter |= SMALL_LETTER;
  return letter == 'a' || (letter >= 'e' && letter <= 'g');
}

// A double travels as a long long does.
static Size passed_size(const Conversion *conversion) {
  char letter = conversion->style.letter;
  if (is_real(letter))
    return conversion->size == SIZE_LONG_DOUBLE ? SIZE_LONG_DOUBLE : SIZE_LONG_LONG;
  return conversion->size >= SIZE_LONG_LONG && letter != 'n' ? SIZE_LONG_LONG : SIZE_INT;
}

// Only the conversion that names an argument knows how much room it takes.
static Size size_at(Format format, int position) {
  for (wint_t character; (character = format_take(&format));) {
    if (character != '%') continue;
    Conversion conversion;
    parse(&conversion, &format);
    if (conversion.value_from == position) return passed_size(&conversion);
  }
  return SIZE_INT;
}

static void take_next(Arguments *arguments, Size size, Value *value) {
  if (size == SIZE_LONG_DOUBLE)
    value->real = va_arg(arguments->next, long double);
  else if (size == SIZE_LONG_LONG)
    value->integer = va_arg(arguments->next, long long);
  else
    value->word = va_arg(arguments->next, int);
}

static void take(Arguments *arguments, int position, Size size, Value *value) {
  if (position != NEXT_ARGUMENT) va_copy(arguments->next, arguments->first);
  for (int n = 1; n < position; n++) take_next(arguments, size_at(arguments->format, n), value);
  take_next(arguments, size, value);
} // NOLINT(clang-analyzer-valist.Unterminated): __rt_format_print() ends it

static int take_amount(Arguments *arguments, int position, int written) {
  Value value;
  if (position == NO_ARGUMENT) return written;
  take(arguments, position, SIZE_INT, &value);
  return value.word;
}

// The core divides slowly, and only words. This is right for every word.
static uint32_t tenth(uint32_t word) { return (uint32_t)(word * 0xcccccccdULL >> 35); }

// Returns the remainder.
static unsigned divide_by_ten(uint64_t *number) {
  uint32_t high = (uint32_t)(*number >> 32), low = (uint32_t)*number;
  uint32_t middle = (high - 10 * tenth(high)) << 16 | low >> 16;
  uint32_t lowest = (middle - 10 * tenth(middle)) << 16 | (low & 0xffff);
  *number = (uint64_t)tenth(high) << 32 | tenth(middle) << 16 | tenth(lowest);
  return lowest - 10 * tenth(lowest);
}

// Writes backwards from `end`, and returns the first digit. Zero has none.
static char *write_digits(char *end, const Style *style, uint64_t number, unsigned base) {
  if (base != 10) {
    for (unsigned bits = base == 2 ? 1 : 2 + base / 8; number; number >>= bits)
      *--end = (char)format_digit(style, (unsigned)number & (base - 1));
    return end;
  }
  while (number > UINT32_MAX) *--end = (char)('0' + divide_by_ten(&number));
  for (uint32_t word = (uint32_t)number; word; word = tenth(word))
    *--end = (char)('0' + word - 10 * tenth(word));
  return end;
}

static int print_integer(Printer *printer, Conversion *conversion, const Value *value,
                         unsigned base) {
  Style *style = &conversion->style;
  bool is_signed = style->letter == 'd' || style->letter == 'i';
  uint64_t number = (uint64_t)value->integer;
  if (conversion->size < SIZE_LONG_LONG) {
    unsigned unused = conversion->size == SIZE_CHAR ? 24 : conversion->size == SIZE_SHORT ? 16 : 0;
    uint32_t top = (uint32_t)value->word << unused;
    number = is_signed ? (uint64_t)((int32_t)top >> unused) : top >> unused;
  }
  char sign = !is_signed ? '\0' : (int64_t)number < 0 ? '-' : style->plus;
  if (sign == '-') number = -number;

  char digits[CHAR_BIT * sizeof number], *end = digits + sizeof digits;
  int count = (int)(end - write_digits(end, style, number, base));
  int zeros = (style->precision < 0 ? 1 : style->precision) - count;
  if (zeros <= 0) zeros = style->is_alternative && base == 8;
  if (style->precision >= 0) style->pads_with_zeros = false;
  bool shows_base = style->is_alternative && count && (base == 2 || base == 16);
  int blanks =
      __rt_format_begin(printer, style, sign, shows_base ? style->letter : '\0', zeros + count);
  __rt_format_repeat(printer, '0', zeros);
  print_bytes(printer, end - count, end);
  return blanks;
}

static int print_text(Printer *printer, Conversion *conversion, const Value *value) {
  Style *style = &conversion->style;
  bool is_wide = conversion->size == SIZE_LONG;
  const void *start = style->letter == 'c' ? value : value->pointer;
  Format text = {is_wide ? NULL : start, is_wide ? start : NULL};
  if (!start) text.narrow = "(null)";
  int length = style->letter == 'c';
  for (Format rest = text;
       style->letter == 's' && length != style->precision && format_take(&rest);)
    length++;
  style->pads_with_zeros = false;
  int blanks = __rt_format_begin(printer, style, '\0', '\0', length);
  if (text.narrow) print_bytes(printer, text.narrow, text.narrow + length);
  while (!text.narrow && length--) __rt_format_repeat(printer, format_take(&text), 1);
  return blanks;
}

// 0 if the letter is not that of an integer.
static unsigned base_of(char letter) {
  if (letter == 'd' || letter == 'i' || letter == 'u') return 10;
  if (letter == 'o') return 8;
  letter |= SMALL_LETTER;
  return letter == 'x' ? 16 : letter == 'b' ? 2 : 0;
}

static void print_conversion(Printer *printer, Format *format, Arguments *arguments) {
  Conversion conversion;
  Style *style = &conversion.style;
  parse(&conversion, format);
  style->width = take_amount(arguments, conversion.width_from, style->width);
  style->precision = take_amount(arguments, conversion.precision_from, style->precision);
  if (conversion.pads_right && style->width > 0) style->width = -style->width;
  if (style->letter == 'p') style->letter = 'x', style->is_alternative = true;

  char letter = style->letter;
  bool is_text = letter == 's' || letter == 'c';
  if (!is_text && !base_of(letter) && !is_real(letter) && letter != 'n') {
    __rt_format_repeat(printer, '%', letter != '%');
    __rt_format_repeat(printer, letter, letter != 0);
    return;
  }
  Value value;
  take(arguments, conversion.value_from, passed_size(&conversion), &value);
  if (letter == 'n')
    __rt_format_store_count(value.pointer, conversion.size, printer->count);
  else if (is_real(letter))
    __rt_format_real(printer, style, value.halves, conversion.size == SIZE_LONG_DOUBLE ? 8 : 4);
  else
    __rt_format_repeat(printer, ' ',
                       is_text ? print_text(printer, &conversion, &value)
                               : print_integer(printer, &conversion, &value, base_of(letter)));
}

int __rt_format_print(Sink *sink, Format format, va_list values) {
  Printer printer = {sink, 0};
  Arguments arguments;
  arguments.format = format;
  va_copy(arguments.first, values);
  va_copy(arguments.next, values);
  for (wint_t character; printer.count >= 0 && (character = format_take(&format));) {
    if (character == '%')
      print_conversion(&printer, &format, &arguments);
    else
      __rt_format_repeat(&printer, character, 1);
  }
  va_end(arguments.first);
  va_end(arguments.next);
  return printer.count;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's are reserved
REPLACEABLE int vfprintf(FILE *file, const char *format, va_list values) {
  HOLD(lock_of(file));
  return __rt_format_print(&(Sink){put_byte, file}, (Format){.narrow = format}, values);
}
