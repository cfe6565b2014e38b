#include "tb/sw/compiler/random_loops/generator.h"
#include "tb/support/dice.h"
#include <string.h>

typedef struct {
  Arena *arena;
  Dice dice;
  unsigned variables;
  bool has_memory, has_exits, has_wide_values, is_nest;
  unsigned pointer_steps; // that may still be written
} Generator;

#define TEXT(...) arena_printf(generator->arena, __VA_ARGS__)
#define ONE_OF(...) one_of(generator, (const char *const[]){__VA_ARGS__, NULL})

static unsigned below(Generator *generator, unsigned range) {
  return dice_below(&generator->dice, range);
}

static const char *one_of(Generator *generator, const char *const *choices) {
  unsigned count = 0;
  while (choices[count]) count++;
  return choices[below(generator, count)];
}

static const char *expression(Generator *generator, unsigned depth);
static const char *condition(Generator *generator, unsigned depth);
static const char *block(Generator *generator, unsigned depth);

static const char *variable(Generator *generator) {
  return TEXT("v%u", below(generator, generator->variables));
}

// Within the driver's limits, given that i is below 48; in a nest, below 6 with j below 24.
static const char *subscript(Generator *generator, unsigned depth) {
  if (below(generator, 8) == 0) return TEXT("%s & 63", expression(generator, depth / 2));
  if (generator->is_nest) return ONE_OF("j", "i", "i + j", "i * columns + j", "j * 6 + i", "j + 1");
  return ONE_OF("i", "i", "i", "i", "i + 1", "i - 1", "i + 2", "i - 3", "i + 7", "2 * i",
                "2 * i + 1", "3 * i", "n + 40 - i", "i + (int)(x & 3)", "i / 2", "5");
}

static const char *place(Generator *generator, const char *array, unsigned depth) {
  if (below(generator, 12) == 0)
    return TEXT("((Record *)%s)[i].%s", array, ONE_OF("tag", "small", "half", "word"));
  return TEXT("%s[%s]", array, subscript(generator, depth));
}

static const char *leaf(Generator *generator) {
  switch (below(generator, generator->has_memory ? 8 : 5)) {
  case 0: return ONE_OF("x", "y", "(u32)i", generator->is_nest ? "(u32)j" : "(u32)n");
  case 1: return ONE_OF("1U", "3U", "10U", "255U", "4096U", "0xffffU", "(-7U)", "0x9e3779b9U");
  case 2:
  case 3:
  case 4: return variable(generator);
  default: return TEXT("(u32)%s", place(generator, ONE_OF("a", "a", "b", "b", "c"), 0));
  }
}

// Each takes up to two operands.
static const char *operation(Generator *generator) {
  switch (below(generator, 8)) {
  case 0:
    return ONE_OF("smallest(@, @)", "largest(@, @)", "distance(@, @)", "rotate(@, @)", "clamp(@)",
                  "add_saturating(@, @)", "rotate(@, 7)", "(u32)(s8)@", "(u32)(s16)@",
                  "(u32)(u16)@");
  case 1:
    return ONE_OF("(@ << 3)", "(@ >> 5)", "(u32)((s32)@ >> 9)", "(@ << (@ & 31))",
                  "(@ >> (@ & 31))", "(u32)((s32)@ >> (@ & 31))", "(@ >> 8 & 255)", "~@", "(-@)");
  case 2:
    return ONE_OF("(@ / 10)", "(@ % 7)", "(u32)((s32)@ / 3)", "(u32)((s32)@ % 8)",
                  "(u32)((s32)@ / -5)", "__builtin_bswap32(@)", "(u32)__builtin_popcount(@)",
                  "leading_zeros(@)", "trailing_zeros(@)", "(u32)((u64)@ * @ >> 32)",
                  "(u32)((s64)(s32)@ * (s32)@ >> 15)");
  default:
    return ONE_OF("(@ + @)", "(@ + @)", "(@ - @)", "(@ * @)", "(@ ^ @)", "(@ & @)", "(@ | @)");
  }
}

// In a pattern, @ stands for an expression, ? for a condition, $ for a variable and # for a block.
static const char *expand(Generator *generator, const char *pattern, unsigned depth) {
  size_t length = strcspn(pattern, "@?$#");
  const char *part;
  switch (pattern[length]) {
  case '@': part = expression(generator, depth); break;
  case '?': part = condition(generator, depth); break;
  case '$': part = variable(generator); break;
  case '#': part = block(generator, depth); break;
  default: return pattern;
  }
  return TEXT("%.*s%s%s", (int)length, pattern, part,
              expand(generator, pattern + length + 1, depth));
}

static const char *condition(Generator *generator, unsigned depth) {
  if (depth && below(generator, 6) == 0)
    return expand(generator, ONE_OF("(? && ?)", "(? || ?)"), 0);
  if (generator->has_wide_values && below(generator, 4) == 0)
    return expand(generator, ONE_OF("(wide < (u64)@ * @)", "((s64)wide > (s32)@)"), 0);
  return expand(generator,
                ONE_OF("(@ < @)", "((s32)@ <= (s32)@)", "(@ & 1)", "((s32)@ < 0)",
                       "((@ & 3) == (@ & 3))", "(@ > 200)"),
                depth / 2);
}

static const char *expression(Generator *generator, unsigned depth) {
  if (!depth || below(generator, 4) == 0) return leaf(generator);
  if (below(generator, 10)) return expand(generator, operation(generator), depth - 1);
  const char *test = condition(generator, 0);
  return TEXT("(%s ? %s)", test, expand(generator, "@ : @", depth - 1));
}

static const char *store(Generator *generator) {
  if (generator->pointer_steps && below(generator, 5) == 0) {
    generator->pointer_steps--;
    return expand(generator, ONE_OF("*p++ = @;", "$ += *p++;", "if (?) p++; else $ ^= *p;"), 1);
  }
  const char *target = place(generator, ONE_OF("a", "b", "c", "c", "c", "c"), 2);
  return TEXT("%s %s", target,
              expand(generator, ONE_OF("= @;", "= @;", "= @;", "^= @;", "|= 1;"), 2));
}

static const char *leave(Generator *generator) {
  const char *test =
      expand(generator, ONE_OF("(@ & 31) == 5", "@ % 64 == (x & 63)", "(s32)@ > 0x70000000"), 1);
  return TEXT("if (%s) %s", test,
              expand(generator, ONE_OF("break;", "break;", "return @;", "goto done;"), 1));
}

static const char *statement(Generator *generator, unsigned depth) {
  unsigned kind = below(generator, 16);
  if (kind < 6 && generator->has_memory) return store(generator);
  if (kind < 9 && generator->has_exits) return leave(generator);
  if (kind < 11 && generator->has_wide_values)
    return expand(generator,
                  ONE_OF("wide += (u64)@ * @;", "wide += (u64)((s64)(s32)@ * (s32)@);",
                         "wide -= @;", "wide = wide << 5 ^ wide >> 39 ^ @;",
                         "wide = wide * 0x100000001b3 + @;", "$ += (u32)((s64)wide >> (@ & 63));",
                         "wide ^= wide << (@ & 63);"),
                  1);
  if (kind >= 13 && depth)
    return expand(generator,
                  ONE_OF("if (?) { # }", "if (?) { # }", "if (?) { # } else { # }",
                         "if (?) { # continue; }",
                         "switch (@ & 3) { case 0: # break; case 1: # case 2: # }",
                         "for (int k = 0; k < 3; k++) $ += @ << k;"),
                  depth - 1);
  return expand(generator,
                ONE_OF("$ += @;", "$ += @;", "$ ^= @;", "$ = @;", "$ = @;", "$ = $;",
                       "v0 = smallest(v0, @);"),
                2);
}

static const char *block(Generator *generator, unsigned depth) {
  const char *text = statement(generator, depth);
  for (unsigned more = below(generator, 1 + depth); more; more--)
    text = TEXT("%s\n    %s", text, statement(generator, depth));
  return text;
}

static const char *skeleton(Generator *generator) {
  if (generator->is_nest)
    return ONE_OF(
        "for (int i = 0; i < rows; i++) for (int j = 0; j < columns; j++) {\n    #\n  }",
        "for (int i = 0; i < rows; i++) for (int j = i; j < columns; j++) {\n    #\n  }",
        "for (int i = 0; i < rows; i++) for (int j = 0; j <= 3 * i; j++) {\n    #\n  }",
        "for (int i = 0; i < rows; i++) for (int j = 0; j < i * (int)(x & 3); j++) {\n    #\n  }",
        "for (u32 i = 0; i < rows; i++) for (u32 j = i + 1; j < columns; j += 1 + (y & 1)) {\n    "
        "#\n  }",
        "for (int i = rows - 1; i >= 0; i--) for (int j = columns - 1; j > 2 * i; j--) {\n    #\n  "
        "}",
        "for (int i = 0; i < rows; i++) {\n    int j = 2 * i;\n"
        "    do { c[i] += a[j] * x; # } while (++j < columns);\n    v1 += j;\n  }",
        "for (int i = 0; i < rows; i++) {\n    v0 = b[i];\n"
        "    for (int j = 4 * i; j < 16 + (x & 7); j++) { v0 += a[j] * x; # }\n"
        "    c[i] = v0;\n  }",
        "for (int half = 1; half < rows; half *= 2) for (int i = 0; i < half; i++)\n"
        "  for (int j = i; j < 16; j += 2 * half) {\n"
        "    u32 low = c[j], high = c[j + half] * x;\n"
        "    c[j] = low + high; c[j + half] = low - high; #\n  }",
        "for (int i = 0; i < rows; i++) {\n    v0 = b[i];\n"
        "    for (int j = 0; j < columns; j++) { v0 += a[i * columns + j] * x; # }\n"
        "    c[i] = v0;\n  }",
        "for (int i = 0; i < rows - 2; i++)\n"
        "  for (int start = 0; start < 16; start += 2 << i)\n"
        "  for (int j = start; j < start + (1 << i); j++) {\n"
        "    u32 low = c[j], high = c[j + (1 << i)] * x;\n"
        "    c[j] = low + high; c[j + (1 << i)] = low - high; #\n  }");
  return ONE_OF(
      "for (int i = 0; i < n; i++) {\n    #\n  }", "for (int i = 0; i < n; i++) {\n    #\n  }",
      "for (int i = 0; i < n; i++) {\n    #\n  }", "for (int i = n - 1; i >= 0; i--) {\n    #\n  }",
      "for (int i = 1; i < n; i += 2) {\n    #\n  }", "for (int i = 0; i < 37; i++) {\n    #\n  }",
      "for (int i = n; i-- > 0; v0 = v1, v1 = v2, v2 += v0) {\n    #\n  }",
      "for (__auto_type q = a; q != a + n; q++) {\n    int i = q - a; v1 += *q; #\n  }",
      "for (u32 k = 0; k < n; k += 1 + (x & 1)) {\n    int i = k; #\n  }",
      "for (u32 k = x; k <= x + n / 2 && x < ~63U; k += 1 + (y & 1)) {\n    int i = k - x; #\n  }",
      "for (int i = 0; i < n; i++) {\n    c[i] = c[i - (int)(x % 3 + 2)] + @; #\n  }",
      "for (int i = 0; i < n; i++) {\n    v2 += c[i - 2]; #\n    c[i] = c[i - 3] * 5 + @;\n  }",
      "struct { u32 sum; u8 bytes[8]; u16 last; } s = {.sum = x};\n"
      "  for (int i = 0; i < n; i++) {\n    s.sum += s.last ^ @; s.last = s.sum >> 3; #\n  }\n"
      "  ((u8 *)&s)[y % 14] ^= 1; v0 += s.sum + s.last + s.bytes[x & 7];",
      "int i = 0;\n  do {\n    #\n  } while (++i < n);",
      "int i = -1;\n  while (++i < n && a[i] != (u8)y) {\n    #\n  }",
      "for (int i = n % 32, left = n; i != 9 && left--; i = a[i] & 31) {\n    #\n  }");
}

static const char *function(Arena *arena, uint32_t seed) {
  Generator *generator = &(Generator){.arena = arena, .dice = {seed}};
  generator->variables = below(generator, 16) ? 3 + below(generator, 2) : 30;
  generator->has_memory = below(generator, 10);
  generator->has_exits = below(generator, 4) == 0;
  generator->has_wide_values = below(generator, 7) == 0;
  generator->is_nest = below(generator, 4) == 0;
  generator->pointer_steps = generator->is_nest ? 0 : 2;

  const char *text =
      TEXT("static u32 loop_%u(void *pa, void *pb, void *pc, int n, u32 x, u32 y) {\n", seed);
  for (const char *array = "abc"; *array; array++)
    text = TEXT("%s  %s *%c = p%c;\n", text, ONE_OF("u8", "s8", "u16", "s16", "u32", "u32", "u32"),
                *array, *array);
  const char *result = "(u32)(wide ^ wide >> 29) + (u32)(p - c)", *crowd = "";
  for (unsigned v = 0; v < generator->variables; v++) {
    text = TEXT("%s  u32 v%u = x * %u + y;\n", text, v, v);
    result = TEXT("%s + v%u * %u", result, v, 2 * v + 1);
    if (v > 3) crowd = TEXT("%s v%u += v%u ^ (u32)i;", crowd, v, v - 1);
  }
  // With many variables, every one of them is live in the loop.
  const char *loop = skeleton(generator), *body = strchr(loop, '#');
  loop = expand(generator, TEXT("%.*s%s%s", (int)(body - loop), loop, crowd, body), 2);
  return TEXT("%s  __auto_type p = c;\n  u64 wide = (u64)x << 20 | y;\n"
              "  int rows = n %% 7, columns = n / 2;\n  %s\ndone:\n  return %s;\n}\n\n",
              text, loop, result);
}

const char *random_loops_program(Arena *arena, uint32_t first, uint32_t count) {
  const char *text = "#include \"driver.h\"\n\n", *calls = "";
  for (uint32_t seed = first; seed < first + count; seed++) {
    text = arena_printf(arena, "%s%s", text, function(arena, seed));
    calls = arena_printf(arena, "%s  try_loop(loop_%u, %u);\n", calls, seed, seed);
  }
  return arena_printf(arena, "%sint main(void) {\n%s}\n", text, calls);
}
