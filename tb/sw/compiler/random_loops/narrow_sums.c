// narrow_sums.c: dot products, differences and extremes of narrow data, alone and in the nests of
// matrix products, filters, the layers of networks and block matching.
#include "tb/sw/compiler/random_loops/narrow.h"
#include <string.h>
#include <sys/param.h>

typedef enum { PRODUCTS, DIFFERENCES, POOL } Kind;

// No sum has more than a thousand terms, nor more than half as many of 16 bits.
typedef struct {
  Elements elements;
  bool is_tamed;    // `other` is a copy with small values, so that an int can hold the sum
  const char *type; // of `sum`
  const char *step; // takes s and t into it
} Sum;

static bool has_bytes_only(Elements elements) {
  return elements.in.bytes == 1 && elements.other.bytes == 1;
}

static const char *product(Writer *writer, const Sum *sum) {
  const char *left =
      ONE_IN(2) ? "s" : ONE_OF("(s - zero)", "(s + zero)", "(s - 128)", "(In)(s - zero)");
  if (sum->is_tamed) return TEXT("%s * t", left);
  const char *right = !ONE_IN(4) ? "t" : ONE_OF("(t + other_zero)", "(t - 1)", "s", "other_zero");
  bool is_plain = strcmp(left, "s") == 0 && strcmp(right, "t") == 0;
  if (ONE_IN(16)) left = right = "(s - t)", is_plain = false;
  bool fits = has_bytes_only(sum->elements) ||
              (is_plain && (sum->elements.in.is_signed || sum->elements.other.is_signed));
  const char *text =
      TEXT("%s%s * %s", fits && !ONE_IN(8) ? "" : ONE_OF("(s64)", "(u32)"), left, right);
  if (ONE_IN(12)) return TEXT(ONE_IN(2) ? "(%s >> 3)" : "(s16)(%s)", text);
  return text;
}

static const char *term(Writer *writer, const Sum *sum, Kind kind) {
  if (kind == PRODUCTS) return product(writer, sum);
  if (kind == POOL) return ONE_OF("s", "s", "(s - zero)", "(s > zero)");
  return ONE_OF("abs(s - t)", "abs(s - t)", "(s > t ? s - t : t - s)", "abs(t - s)",
                "(at_least(s, t) - at_most(s, t))", "distance(s, t)", "abs(s - zero)", "abs(s)",
                "abs((s8)(s - t))", "abs(s - t + 1)", "(s > t ? s - t : 0)", "(s != t)");
}

static Sum choose_sum(Writer *writer, Kind kind) {
  Sum sum = {narrow_elements(writer)};
  if (kind != POOL && ONE_IN(3)) sum.elements.out.bytes = 4;
  if (kind == POOL && !ONE_IN(3)) {
    sum.type = ONE_OF("In", "In", "s32", "Out");
    sum.step = ONE_OF("if (s > sum) sum = s;", "sum = at_least(sum, s);",
                      "sum = sum < s ? sum : s;", "sum = at_least(sum, abs(s));", "sum |= s;");
    return sum;
  }
  sum.is_tamed = kind == PRODUCTS && sum.elements.other.bytes == 2 && ONE_IN(2);
  bool fits =
      kind != PRODUCTS || sum.is_tamed || has_bytes_only(sum.elements) || writer->settings->wraps;
  sum.type = ONE_IN(4)            ? ONE_OF("s64", "s64", "u64", "s16", "u16", "u8")
             : fits && !ONE_IN(4) ? "s32"
                                  : "u32";
  const char *added = term(writer, &sum, kind);
  switch (BELOW(20)) {
  case 0: sum.step = TEXT("sum -= %s%s;", fits ? "" : "(s64)", added); break;
  case 1: sum.step = TEXT("if (%s) sum += %s;", ONE_OF("t", "s > zero"), added); break;
  case 2: sum.step = TEXT("sum = add_by_signs(sum, %s);", added); break;
  default: sum.step = TEXT("sum += %s;", added);
  }
  return sum;
}

static const char *streams(Writer *writer, const Sum *sum, const char *in_extent,
                           const char *other_extent) {
  const char *text = write_streams(writer, sum->elements, in_extent, other_extent);
  if (!sum->is_tamed) return text;
  return TEXT("%sOther tamed[%d];\n  TREFOIL_NO_OFFLOAD\n"
              "  for (int k = 0; k < %s; k++) tamed[k] = other[k] >> 11;\n  other = tamed;\n  ",
              text, STREAM_BYTES / 2, other_extent);
}

static const char *start(Writer *writer, const Sum *sum, const char *channel) {
  return TEXT("%s sum = %s;", sum->type,
              ONE_OF("0", "0", "-128", "1 << 14", TEXT("side[%s] >> 16", channel)));
}

static const char *step(Writer *writer, const Sum *sum, const char *s, const char *t) {
  return TEXT("{ int s = %s, t = %s; %s }", s, t, sum->step);
}

static const char *finish(Writer *writer, const Sum *sum, const char *place, const char *channel) {
  Element out = sum->elements.out;
  if (out.bytes == 4 || ONE_IN(6))
    return TEXT("%s %s;", place, ONE_OF("= sum", "= sum", "+= (u32)sum", "= (u64)sum >> 15"));
  if (ONE_IN(4))
    return TEXT("s64 value = sum %s; %s %s = value;", ONE_OF(">> 15", ">> 7", "/ 9", ""),
                write_clamp(writer, out), place);
  return TEXT("%s %s = value;", write_requantisation(writer, out, channel), place);
}

const char *write_narrow_sum(Writer *writer) {
  Sum sum = choose_sum(writer, ONE_IN(2) ? PRODUCTS : ONE_IN(2) ? DIFFERENCES : POOL);
  const char *count = write_count(writer, narrow_capacity(sum.elements) / 2), *loop;
  const char *extent = "count", *next = step(writer, &sum, "*in++", "*other++");
  switch (BELOW(8)) {
  case 0: loop = TEXT("for (int left = count; left > 0; left--) %s", next); break;
  case 1:
    loop = TEXT("for (int left = count >> 2; left; left--) { %1$s %1$s %1$s %1$s }\n"
                "  for (int left = count & 3; left; left--) %1$s",
                next);
    break;
  case 2:
    extent = "2 * count - 1";
    loop = TEXT("for (int i = 0; i < count; i++) %s",
                step(writer, &sum, "in[2 * i]", ONE_OF("other[i]", "other[2 * i]")));
    break;
  default:
    loop = step(writer, &sum, "in[i]", ONE_IN(4) ? "other[count - 1 - i]" : "other[i]");
    loop = TEXT("for (int i = 0; i < count; i++) { %s %s }", loop,
                ONE_IN(3) ? ONE_OF("v1 += in[i];", "v1 ^= sum;", "out[i] = sum;", "out[i] = in[i];",
                                   "if ((s32)sum > 200000) break;", "if (other[i] == 77) break;")
                          : "");
  }
  const char *declared = streams(writer, &sum, extent, extent);
  return TEXT("const int count = %s;\n  %s%s\n  %s\n  wide += sum;", count, declared,
              start(writer, &sum, "0"), loop);
}

const char *write_narrow_product(Writer *writer) {
  Sum sum = choose_sum(writer, ONE_IN(8) ? DIFFERENCES : PRODUCTS);
  bool is_wide = ONE_IN(2), is_transposed = ONE_IN(2);
  const char *rows = ONE_IN(5) ? "1" : write_size(writer, 7);
  const char *columns = write_size(writer, is_wide ? 28 : 12);
  const char *depth = write_size(writer, is_wide ? 12 : 32);
  const char *text =
      TEXT("const int rows = %s, columns = %s, depth = %s, pitch = %s + %s;\n  ", rows, columns,
           depth, is_transposed ? "depth" : "columns", ONE_OF("0", "0", "(any >> 20 & 3)"));
  text = TEXT(
      "%s%s", text,
      streams(writer, &sum, "rows * depth",
              is_transposed ? "(columns - 1) * pitch + depth" : "(depth - 1) * pitch + columns"));
  const char *term = step(writer, &sum, "in[i * depth + k]",
                          is_transposed ? "other[j * pitch + k]" : "other[k * pitch + j]");
  const char *over_i = "for (int i = 0; i < rows; i++)",
             *over_j = "for (int j = 0; j < columns; j++)";
  const char *over_k = "for (int k = 0; k < depth; k++)", *place = "out[i * columns + j]";
  if (ONE_IN(6))
    return TEXT("%s%s %s %s {\n    u32 sum = %s; %s %s = sum; }", text, over_i, over_k, over_j,
                place, term, place);
  bool by_columns = ONE_IN(5);
  const char *first = start(writer, &sum, "j");
  return TEXT("%s%s %s {\n    %s\n    %s %s\n    %s }", text, by_columns ? over_j : over_i,
              by_columns ? over_i : over_j, first, over_k, term, finish(writer, &sum, place, "j"));
}

const char *write_narrow_filter(Writer *writer) {
  Sum sum = choose_sum(writer, ONE_IN(8) ? POOL : PRODUCTS);
  const char *count = write_count(writer, 100), *taps = write_size(writer, ONE_IN(3) ? 5 : 24);
  const char *hop = ONE_OF("1", "1", "1", "2", "1 + (any >> 20 & 3)");
  const char *declared = streams(writer, &sum, "(count - 1) * hop + taps", "taps");
  bool is_clipped = ONE_IN(8);
  const char *s =
      is_clipped ? "in[i - k]" : ONE_OF("in[i * hop + k]", "in[i * hop + taps - 1 - k]");
  const char *term = step(writer, &sum, s, ONE_IN(4) ? "other[taps - 1 - k]" : "other[k]");
  const char *first = start(writer, &sum, "0");
  return TEXT("const int count = %s, taps = %s, hop = %s;\n  %sfor (int i = 0; i < count; i++) {\n"
              "    %s\n    for (int k = 0; k < taps%s; k++) %s\n    %s }",
              count, taps, hop, declared, first, is_clipped ? " && k <= i" : "", term,
              finish(writer, &sum, "out[i]", "0"));
}

// Runs `body` for each row i and column j of the window that is within the picture.
static const char *over_window(Writer *writer, bool is_padded, const char *body) {
  if (is_padded && ONE_IN(2))
    return TEXT("for (int i = at_least(0, -top); i < at_most(window, height - top); i++)\n"
                "      for (int j = at_least(0, -left); j < at_most(window, width - left); j++) %s",
                body);
  return TEXT(
      "for (int i = 0; i < window; i++) for (int j = 0; j < window; j++) {\n      %s%s }",
      is_padded
          ? "if (top + i < 0 || top + i >= height || (u32)(left + j) >= width) continue;\n      "
          : "",
      body);
}

// A convolution, a depthwise one or a pooling, with the channels innermost in memory.
const char *write_narrow_layer(Writer *writer) {
  unsigned shape = BELOW(3);
  bool is_full = shape == 0, is_padded = ONE_IN(2);
  Sum sum = choose_sum(writer, shape == 2 ? POOL : PRODUCTS);
  int most = is_full ? narrow_capacity((Elements){sum.elements.in, sum.elements.other}) / 45
                     : MIN(narrow_capacity(sum.elements) / 20, 26);
  const char *height = write_size(writer, is_full ? 3 : 4),
             *width = write_size(writer, is_full ? 4 : 5);
  const char *channels = write_size(writer, most), *window = write_size(writer, 3);
  const char *filters = is_full ? write_size(writer, 5) : "channels";
  const char *text =
      TEXT("const int height = %s, width = %s, channels = %s, filters = %s;\n"
           "  const int window = at_least(%s, 1), hop = %s, padding = %s;\n  ",
           height, width, channels, filters, window, ONE_OF("1", "1", "2", "1 + (any >> 20 & 1)"),
           is_padded ? "(window - 1) / 2" : "0");
  text = TEXT(
      "%s%s", text,
      streams(writer, &sum, "height * width * channels",
              is_full ? "filters * window * window * channels" : "window * window * channels"));
  const char *body =
      is_full ? TEXT("for (int k = 0; k < channels; k++) %s",
                     step(writer, &sum, "in[((top + i) * width + left + j) * channels + k]",
                          "other[((f * window + i) * window + j) * channels + k]"))
              : step(writer, &sum, "in[((top + i) * width + left + j) * channels + f]",
                     "other[(i * window + j) * channels + f]");
  const char *first = start(writer, &sum, "f"), *terms = over_window(writer, is_padded, body);
  return TEXT(
      "%sfor (int top = -padding; top + window <= height + padding; top += hop)\n"
      "  for (int left = -padding; left + window <= width + padding; left += hop, out += filters)\n"
      "  for (int f = 0; f < filters; f++) {\n    %s\n    %s\n    %s }",
      text, first, terms, finish(writer, &sum, "out[f]", "f"));
}

// Block matching, or a correlation of planes.
const char *write_narrow_search(Writer *writer) {
  Sum sum = choose_sum(writer, ONE_IN(4) ? PRODUCTS : DIFFERENCES);
  const char *height = write_size(writer, 8), *width = write_size(writer, 17);
  const char *range = write_size(writer, 5), *pitch = ONE_OF("24", "23", "22 + (any >> 20 & 3)");
  const char *declared = streams(writer, &sum, "(height + range - 2) * pitch + width + range - 1",
                                 "(height - 1) * pitch + width");
  const char *first = start(writer, &sum, "dx");
  const char *term = step(writer, &sum, "in[(dy + i) * pitch + dx + j]", "other[i * pitch + j]");
  return TEXT("const int height = %s, width = %s, range = %s, pitch = %s;\n  %su32 best = ~0U;\n"
              "  for (int dy = 0; dy < range; dy++) for (int dx = 0; dx < range; dx++) {\n    %s\n"
              "    for (int i = 0; i < height; i++) for (int j = 0; j < width; j++) %s\n    %s }\n"
              "  v0 += best;",
              height, width, range, pitch, declared, first, term,
              ONE_IN(2) ? "if ((u32)sum < best) best = sum, v1 = dy, v2 = dx;"
                        : finish(writer, &sum, "out[dy * range + dx]", "dx"));
}
