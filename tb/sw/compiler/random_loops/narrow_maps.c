// narrow_maps.c: loops that make each narrow result from a few elements.
#include "tb/sw/compiler/random_loops/narrow.h"
#include <sys/param.h>

static const char *average(Writer *writer) {
  return ONE_OF("(s + t + 1) >> 1", "(s + t + 1) / 2", "(s | t) - ((s ^ t) >> 1)", "(s + t) >> 1",
                "(s & t) + ((s ^ t) >> 1)", "(s >> 1) + (t >> 1) + ((s | t) & 1)",
                "(s + t + 2) >> 1", "(In)(s + t + 1) >> 1", "(3 * s + t + 2) >> 2");
}

static const char *choice(Writer *writer) {
  return ONE_OF("s < t ? s : t", "s >= t ? s : t", "at_least(s, zero)", "at_most(s, 100)",
                "(u32)s < (u32)t ? s : t", "abs(s - t)", "s > t ? s - t : t - s",
                "s > t ? s - t : 0", "at_least(s, t) - at_most(s, t)", "abs(s)", "abs((In)(s - t))",
                "s > zero ? 255 : 0", "s == t ? alpha : s", "-(s <= t)", "s != 0", "t ? t : s",
                "(In)(s + t) < s ? -1 : s + t", "s < 0 ? s >> 3 : s");
}

static const char *blend(Writer *writer) {
  return ONE_OF("(s * alpha + t * (256 - alpha)) >> 8", "t + ((s - t) * alpha >> 8)",
                "(s * alpha + t * (255 - alpha) + 127) / 255", "(s * (u8)t + 128) * 257LL >> 16",
                "(s * gain + 16384) >> 15", "(s * (gain >> 1) + t * (other_gain >> 1)) >> 14",
                "(s32)((u32)(s * gain) + (u32)(t * other_gain)) >> 15",
                "((s64)s * gain + (s64)t * other_gain + 16384) >> 15", "s * (s16)t >> 15",
                "s * (u8)t / 255", "(77 * s + 150 * t + 128) >> 8", "s * (s8)t + zero");
}

static const char *combination(Writer *writer) {
  switch (BELOW(7)) {
  case 0: return average(writer);
  case 1:
  case 2: return choice(writer);
  case 3: return blend(writer);
  case 4:
    return ONE_OF("s", "s & t", "s ^ t ^ zero", "~s | t", "s >> 2", "s >> some_shift", "s * 4",
                  "-s", "(u32)s << (any & 7)", "(s & 15) * 16 + (t >> 4 & 15)", "s + i", "alpha");
  default: return ONE_OF("s + t", "s + t", "s - t", "s - t", "s + zero", "s - 100", "2 * s - t");
  }
}

// Statements that declare s, t and `value`.
static const char *computation(Writer *writer, Elements elements, const char *s, const char *t) {
  const char *type = ONE_IN(12) ? "s64" : "int";
  const char *text = TEXT("int s = %s, t = %s; %s value = %s;", s, t, type, combination(writer));
  for (unsigned stage = 0; stage < 2 && ONE_IN(4); stage++) {
    const char *clamp = ONE_IN(2) ? write_clamp(writer, elements.in) : "";
    text = TEXT("%s %s s = (In)value; value = %s;", text, clamp, combination(writer));
  }
  return ONE_IN(2) ? TEXT("%s %s", text, write_clamp(writer, elements.out)) : text;
}

static const char *store(Writer *writer, const char *place) {
  switch (BELOW(12)) {
  case 0:
  case 1:
    return TEXT(
        "if (%s) %s = value;",
        ONE_OF("t", "s > t", "s != zero", "t & 1", "value < 0", "i & 2", "any & 64", "i > 4"),
        place);
  case 2: return TEXT("if (s < t) %1$s = value; else if (s & 1) %1$s = t;", place);
  case 3: return TEXT("%s %s= (u32)value;", place, ONE_OF("+", "^", "|"));
  default: return TEXT("%s = value;", place);
  }
}

// What else a trip does: a reduction, an exit, or a value for the next trip or for after the loop.
static const char *beside(Writer *writer) {
  if (!ONE_IN(4)) return "";
  return ONE_OF("v0 += value;", "v0 ^= (Out)value;", "v0 |= s;", "v1 += s > t;", "v2 = (Out)value;",
                "if (s > peak) peak = s;", "if ((In)value < peak) peak = value;",
                "if (s > peak) peak = s, v1 = i;", "v0 = v0 * 3 + s;", "before = s;",
                "if (s == 77) break;", "if ((u8)value == 0x55) goto done;");
}

static const char *counting(Writer *writer) {
  return ONE_IN(8) ? "for (int i = count - 1; i >= 0; i--)" : "for (int i = 0; i < count; i++)";
}

const char *write_narrow_map(Writer *writer) {
  Elements elements = narrow_elements(writer);
  if (ONE_IN(12)) elements.out.bytes = 4;
  bool has_rows = ONE_IN(4);
  int most = narrow_capacity(elements) / (has_rows ? 6 : 1) - 4;
  const char *count = write_count(writer, most);
  const char *rows = has_rows ? write_size(writer, 6) : "1";
  const char *gap = ONE_OF("0", "1", "(any >> 20 & 3)");
  const char *t = ONE_IN(3)
                      ? ONE_OF("other[count - 1 - i]", "other[i / 2]", "in[i + 1]", "in[i + 3]",
                               "(In)out[i]", "(In)out[i - 1]", "(In)out[i - 4]", "before", "*other")
                      : "other[i]";
  const char *extent = "(rows - 1) * pitch + count";
  const char *streams =
      write_streams(writer, elements, *t == 'i' ? TEXT("%s + 3", extent) : extent, extent);
  const char *body = computation(writer, elements, ONE_IN(8) ? "in[count - 1 - i]" : "in[i]", t);
  const char *extra = beside(writer);
  const char *stored =
      *extra && ONE_IN(3) ? "" : store(writer, ONE_IN(10) ? "out[count - 1 - i]" : "out[i]");
  bool stores_first = ONE_IN(2);
  return TEXT("const int count = %s, rows = %s, pitch = count + %s;\n  %s"
              "In peak = key, before = 0;\n"
              "  for (int row = 0; row < rows; row++, in += pitch, other += pitch, out += pitch)\n"
              "    %s { %s %s %s }\n  v2 += peak;",
              count, rows, gap, streams, counting(writer), body, stores_first ? stored : extra,
              stores_first ? extra : stored);
}

typedef struct {
  const char *element, *extent;
} Source;

// Channel k takes its own channel of the input, the next, its mirror image, or the last.
static Source source_of(Writer *writer, const char *stream, unsigned stride, unsigned channels,
                        bool takes_own) {
  unsigned steps[] = {1, 1, stride - 1, 0}, kind = takes_own ? 0 : 1 + BELOW(3);
  unsigned step = steps[kind], first = kind < 2 ? kind : stride - 1, highest = 0;
  for (unsigned k = 0; k < channels; k++) highest = MAX(highest, (first + step * k) % stride);
  const char *channel =
      takes_own && channels <= stride ? "k" : TEXT("(%u + %u * k) %% %u", first, step, stride);
  return (Source){TEXT("%s[%u * i + %s]", stream, stride, channel),
                  TEXT("%u * (count - 1) + %u", stride, highest + 1)};
}

// Interleaved channels, which are kept, shuffled, dropped, spread or left as they were.
const char *write_narrow_pixels(Writer *writer) {
  Elements elements = narrow_elements(writer);
  unsigned stride = 2 + BELOW(3);
  unsigned in_stride = ONE_IN(3) ? 1 + BELOW(4) : stride,
           out_stride = ONE_IN(4) ? 1 + BELOW(4) : stride;
  unsigned channels = out_stride - (out_stride > 1 && ONE_IN(4));
  const char *count = write_count(writer, narrow_capacity(elements) / 4);
  bool reads_one = ONE_IN(2);
  Source s = source_of(writer, "in", in_stride, channels, !ONE_IN(3));
  Source t =
      source_of(writer, reads_one ? "in" : "other", in_stride, channels, !reads_one && !ONE_IN(3));
  const char *streams =
      write_streams(writer, elements,
                    reads_one ? TEXT("at_least(%s, %s)", s.extent, t.extent) : s.extent, t.extent);
  const char *body = "", *stores = "", *step = NULL;
  bool are_alike = !ONE_IN(4), loads_first = ONE_IN(2);
  for (unsigned k = 0; k < channels; k++) {
    const char *place = loads_first ? "pixel[k]" : TEXT("out[%u * i + k]", out_stride);
    if (!step || !are_alike) {
      step = computation(writer, elements, s.element, t.element);
      step = TEXT("%s %s", step, loads_first ? "pixel[k] = value;" : store(writer, place));
    }
    body = TEXT("%s\n    { const int k = %u; %s }", body, k, step);
    if (loads_first) stores = TEXT("%s out[%u * i + %u] = pixel[%u];", stores, out_stride, k, k);
  }
  if (ONE_IN(3)) body = TEXT("\n    for (int k = 0; k < %u; k++) { %s }", channels, step);
  return TEXT("const int count = %s;\n  %s%s {\n    Out pixel[4];%s\n   %s }", count, streams,
              counting(writer), body, stores);
}

// Words are requantised, or added with saturation.
const char *write_narrow_words(Writer *writer) {
  Elements elements = narrow_elements(writer);
  elements.in = elements.other = (Element){4, true};
  if (ONE_IN(3)) elements.out.bytes = 4;
  const char *count = write_count(writer, narrow_capacity(elements));
  const char *streams = write_streams(writer, elements, "count", "count");
  const char *sum = ONE_IN(2) ? ONE_OF("s", "s >> 12")
                              : ONE_OF("add_by_signs(s, t)", "subtract_checked(s, t)",
                                       "to_word((s64)s + t)", "to_word((s64)s - t)",
                                       "to_word((s64)s + t + 1)", "to_word((s64)s + (u32)t)",
                                       "high_tested(s, t, 0)", "high_clamped(s, t, 0)");
  const char *scaling = elements.out.bytes == 4 && ONE_IN(2)
                            ? "s32 value = sum;"
                            : write_requantisation(writer, elements.out, "(i & 63)");
  return TEXT("const int count = %s;\n  %s%s {\n    s32 s = in[i], t = other[i], sum = %s;\n"
              "    %s out[i] = value; }",
              count, streams, counting(writer), sum, scaling);
}

// Long enough to pay for copies of the table.
const char *write_narrow_table(Writer *writer) {
  Elements elements = narrow_elements(writer);
  const char *count = TEXT("%d * n + (any & 3)", (narrow_capacity(elements) - 3) / SHORT_TRIPS);
  const char *streams = write_streams(writer, elements, "count", "count");
  const char *index = elements.in.bytes == 2
                          ? ONE_OF("(u16)in[i] >> 8", "in[i] & 255", "(in[i] >> 4) & 63")
                      : ONE_IN(2) ? elements.in.is_signed ? "in[i] + 128" : "in[i]"
                                  : ONE_OF("(u8)in[i]", "(u8)in[i] >> 4", "(u8)(in[i] + other[i])",
                                           "(u8)in[count - 1 - i]");
  const char *entry = ONE_OF("u8", "s8", "u16", "u32", "u32");
  const char *body =
      ONE_IN(2) ? ONE_OF("out[i] = entries[index];", "out[i] = entries[index];",
                         "out[i] = entries[index] + (u32)other[i];", "v0 += entries[index];",
                         "if (other[i] > zero) out[i] = entries[index];")
                : ONE_OF("bins[index]++;", "bins[index]++;", "bins[index] += other[i];",
                         "if (other[i] & 1) bins[index]++;");
  return TEXT("const int count = %s;\n  %sconst %s *entries = (const void *)%s;\n"
              "  %s *bins = (void *)c;\n  %s { int index = %s; %s }",
              count, streams, entry, ONE_OF("table", "b"), entry, counting(writer), index, body);
}
