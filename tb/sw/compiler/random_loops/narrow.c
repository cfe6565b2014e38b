// narrow.c: the streams, sizes, saturation and requantisation of loops over 8- and 16-bit data.
#include "tb/sw/compiler/random_loops/narrow.h"
#include <sys/param.h>

static Element any_element(Writer *writer) { return (Element){ONE_IN(3) ? 2 : 1, ONE_IN(2)}; }

Elements narrow_elements(Writer *writer) {
  Element in = any_element(writer);
  Elements elements = {in, in, in};
  if (ONE_IN(4)) elements.other.is_signed = !in.is_signed;
  if (ONE_IN(10)) elements.other = any_element(writer);
  if (ONE_IN(4)) elements.out = any_element(writer);
  return elements;
}

int narrow_capacity(Elements elements) {
  return STREAM_BYTES / MAX(MAX(elements.in.bytes, elements.other.bytes), elements.out.bytes);
}

static const char *between(Writer *writer, int low, int high) {
  return TEXT("between(any + %u, %d, %d)", BELOW(1000), low, high);
}

const char *write_size(Writer *writer, int most) {
  if (!ONE_IN(3)) return between(writer, !ONE_IN(8), most);
  int size = most - (int)BELOW((most + 1) / 2);
  return TEXT("%d", size > 4 && ONE_IN(2) ? size & -4 : size);
}

const char *write_count(Writer *writer, int most) {
  if (ONE_IN(5) || most < SHORT_TRIPS + 3) return write_size(writer, MIN(most, 70));
  return TEXT("%d * n%s", MIN((most - 3) / SHORT_TRIPS, 5), ONE_IN(4) ? "" : " + (any >> 9 & 3)");
}

static const char *type_of(Writer *writer, Element element) {
  return TEXT("%c%d", element.is_signed ? 's' : 'u', 8 * element.bytes);
}

static const char *offset(Writer *writer) {
  return ONE_IN(2) ? TEXT("(any >> %u & 3)", BELOW(30)) : ONE_OF("0", "0", "1", "2", "3");
}

static const char *input(Writer *writer, const char *type, const char *array, bool is_like_out,
                         const char *extent) {
  const char *apart = TEXT("(const %s *)%s + %s", type, array, offset(writer));
  const char *output = TEXT("(const %s *)%s", type, is_like_out ? "out" : "c");
  switch (BELOW(16)) {
  case 0: return output;
  case 1: return TEXT("%s + %d", output, (int)BELOW(13) - 6);
  case 2:
    return TEXT("any & %u ? %s : %s + %s", 1 << BELOW(8), apart, output, between(writer, -9, 5));
  case 3:
  case 4: return TEXT("(const %s *)(table + MAX_ENTRIES) - (%s)", type, extent);
  default: return apart;
  }
}

const char *write_streams(Writer *writer, Elements elements, const char *in_extent,
                          const char *other_extent) {
  const char *out_offset = offset(writer);
  const char *in = input(writer, "In", "a", elements.in.bytes <= elements.out.bytes, in_extent);
  const char *other =
      input(writer, "Other", "b", elements.other.bytes <= elements.out.bytes, other_extent);
  return TEXT("typedef %s In; typedef %s Other; typedef %s Out;\n  Out *out = (Out *)c + %s;\n"
              "  const In *in = %s;\n  const Other *other = %s;\n  ",
              type_of(writer, elements.in), type_of(writer, elements.other),
              type_of(writer, elements.out), out_offset, in, other);
}

const char *write_clamp(Writer *writer, Element element) {
  int bits = 8 * MIN(element.bytes, 2) - ONE_IN(16);
  int least = element.is_signed ? -(1 << (bits - 1)) : 0, most = least + (1 << bits) - 1;
  const char *low = TEXT("%d", least), *high = TEXT("%d", most);
  switch (BELOW(16)) {
  case 0: low = TEXT("%d", least + (ONE_IN(2) ? 1 : -1)); break;
  case 1: high = TEXT("%d", most + (ONE_IN(2) ? 1 : -1)); break;
  case 2: low = ONE_OF("0", "zero"); break;
  case 3: low = "zero", high = "other_zero"; break;
  default: break;
  }
  return TEXT(
      "{ const int low = %s, high = %s; %s }", low, high,
      ONE_OF("if (value < low) value = low; if (value > high) value = high;",
             "if (value > high) value = high; else if (value < low) value = low;",
             "value = value > high ? high : value < low ? low : value;",
             "value = value <= low ? low : value >= high ? high : value;",
             "value = at_most(at_least(value, low), high);",
             "value = at_least(low, at_most(high, value));",
             "if ((u32)value - low > (u32)high - low) value = value < 0 ? low : high;",
             "if (value != (Out)value) value = value >> 31 ^ high;",
             "if (value & ~high) value = ~value >> 31 & high;",
             ONE_IN(2) ? "if (value > high) value = high;" : "value = at_least(value, low);"));
}

static int near_miss(Writer *writer) { return !ONE_IN(6) ? 0 : ONE_IN(2) ? 1 : -1; }

static const char *scaled(Writer *writer) {
  if (ONE_IN(5)) return TEXT("scale_once(sum, multiplier, shift, %d)", near_miss(writer));
  const char *value = "sum";
  if (!ONE_IN(3)) {
    const char *name = ONE_OF("wrapping", "clamped", "tested", "divided", "doubled", "halved");
    value = TEXT("high_%s(sum, multiplier, %d)", name, near_miss(writer));
  }
  if (ONE_IN(5)) return TEXT("(%s >> shift)", value);
  const char *name = ONE_OF("wide", "wrapping", "by_last_bit", "by_remainder", "by_remainder",
                            "by_magnitude", "to_even");
  return TEXT("shift_%s(%s, shift, %d)", name, value, near_miss(writer));
}

const char *write_requantisation(Writer *writer, Element element, const char *channel) {
  const char *multiplier = ONE_OF("key", "key", "1518500250", "key >> 2 | 1 << 30",
                                  TEXT("side[64 + %s]", channel), TEXT("side[64 + %s]", channel));
  // After a shift there is room to add the zero point without wrapping.
  bool may_not_shift = ONE_IN(3);
  const char *shift = may_not_shift ? ONE_OF("any >> 12 & 31", "any >> 12 & 7",
                                             TEXT("side[128 + %s] & 31", channel))
                                    : ONE_OF("7", "8", "15", "1 + (any >> 12 & 15)", "some_shift",
                                             TEXT("1 + (side[128 + %s] & 15)", channel));
  const char *value = scaled(writer);
  if (ONE_IN(2)) value = TEXT("%s + %sother_zero", value, may_not_shift ? "(u32)" : "");
  return TEXT("s32 multiplier = %s, shift = %s, value = %s; %s", multiplier, shift, value,
              ONE_IN(8) || element.bytes == 4 ? "" : write_clamp(writer, element));
}

const char *write_narrow_loop(Writer *writer) {
  static const char *(*const kinds[])(Writer *) = {
      write_narrow_map,    write_narrow_map,    write_narrow_map,     write_narrow_map,
      write_narrow_pixels, write_narrow_pixels, write_narrow_words,   write_narrow_table,
      write_narrow_sum,    write_narrow_sum,    write_narrow_product, write_narrow_product,
      write_narrow_filter, write_narrow_layer,  write_narrow_layer,   write_narrow_search};
  const char *zero = ONE_OF("(s8)key", "(u8)key", "128", "-3", "between(any, -128, 255)");
  const char *other_zero = ONE_OF("(s8)(key >> 8)", "(u8)(key >> 8)", "-128");
  const char *gain = ONE_OF("(s16)key", "(s16)key", "23170", "-32768");
  return TEXT("{ const u32 any = scramble(3 * x + y + n), key = extras->keys[any >> 27];\n"
              "  const int zero = %s, other_zero = %s, some_shift = between(~any, 1, 12);\n"
              "  const int alpha = key >> 24, gain = %s, other_gain = (s16)(key >> 16);\n"
              "  const s32 *side = d;\n  %s }",
              zero, other_zero, gain, kinds[BELOW(sizeof kinds / sizeof *kinds)](writer));
}
