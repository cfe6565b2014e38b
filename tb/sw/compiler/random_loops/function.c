// function.c: a function's features, its arrays and variables, and the function that it calls.
#include "tb/sw/compiler/random_loops/writer.h"

typedef enum { MAY_ALIAS, ONE_STRICT_TYPE, STRICT_TYPES, RESTRICT, STATIC, LOCAL } Arrays;

typedef struct {
  const char *open, *close;             // of the function
  const char *scope_open, *scope_close; // of the block that holds the loop
} Declarations;

static void choose_features(Writer *writer) {
  writer->variables = ONE_IN(24) ? 8 + BELOW(24) : 3 + BELOW(2);
  writer->keys = ONE_IN(12) ? 8 + BELOW(MAX_KEYS - 7) : 0;
  writer->loads = !ONE_IN(10);
  writer->stores = writer->loads && !ONE_IN(6);
  writer->has_exits = ONE_IN(6);
  writer->has_wide_values = ONE_IN(10);
  writer->has_setjmp = ONE_IN(20);
  writer->has_look_ups = ONE_IN(14);
  writer->has_histogram = ONE_IN(16);
  writer->retypes = !writer->has_histogram && ONE_IN(16);
  writer->has_null_pointers = ONE_IN(12);
  writer->has_floats = ONE_IN(writer->settings->float_period);

  writer->invites_overlap = !writer->has_exits && !writer->has_look_ups && !writer->has_histogram &&
                            !writer->retypes && !writer->has_null_pointers && ONE_IN(4);
  writer->has_paths = !writer->invites_overlap && ONE_IN(5);
  writer->has_callee = ONE_IN(writer->invites_overlap ? 4 : 30);

  bool has_table = writer->has_look_ups || writer->has_histogram;
  writer->needs = (Needs){.max_trips = ONE_IN(has_table ? 1 : 40) ? LONG_TRIPS : SHORT_TRIPS,
                          .list_bytes = ONE_IN(2) ? 1 : 2U << BELOW(2),
                          .entry_bytes = has_table ? 1U << BELOW(3) : 0,
                          .entries = 16U << 2 * BELOW(3)};
}

// The table is as long as an array, so that a stream can end where memory does.
static void make_narrow(Writer *writer) {
  writer->is_narrow = true;
  writer->has_look_ups = writer->has_histogram = writer->retypes = false;
  writer->needs.max_trips = SHORT_TRIPS;
  writer->needs.entry_bytes = 4;
  writer->needs.entries = MAX_ENTRIES;
  writer->needs.has_narrow_data = true;
}

static Arrays choose_arrays(Writer *writer) {
  static const Arrays kinds[] = {MAY_ALIAS, MAY_ALIAS, MAY_ALIAS, ONE_STRICT_TYPE, STRICT_TYPES,
                                 RESTRICT,  RESTRICT,  STATIC,    STATIC,          LOCAL};
  // Many inputs matter most where the frame takes registers too.
  Arrays arrays = writer->keys && ONE_IN(2) ? LOCAL : kinds[BELOW(sizeof kinds / sizeof *kinds)];
  if (writer->invites_overlap && arrays < RESTRICT) arrays = ONE_IN(2) ? RESTRICT : STATIC;
  bool is_strict =
      (arrays == ONE_STRICT_TYPE || arrays == STRICT_TYPES) && !writer->settings->ignores_types;
  writer->needs.is_static = arrays == STATIC;
  if (is_strict)
    writer->needs.overlapping = arrays == ONE_STRICT_TYPE ? 3 : 0;
  else if (arrays != RESTRICT)
    writer->needs.overlapping = writer->retypes ? 3 : 6;
  return arrays;
}

// The array is copied into the frame, and perhaps back.
static void declare_local(Writer *writer, Declarations *text, const char *type, char name) {
  const char *words = writer->needs.max_trips == LONG_TRIPS ? "LONG_WORDS" : "SHORT_WORDS";
  const char *sizes[] = {"extras->words - 8", TEXT("MARGIN + %s - 8", words)};
  const char *size = sizes[BELOW(2)], *alignment = ONE_OF("", "_Alignas(32) ", "_Alignas(128) ");
  const char *declaration =
      TEXT("  %su32 local_%c[%s];\n  memcpy(local_%c, (u32 *)p%c - MARGIN, sizeof local_%c);\n"
           "  %s *%c = (void *)(local_%c + MARGIN);\n",
           alignment, name, size, name, name, name, type, name, name);
  const char *copy_back =
      TEXT("  memcpy((u32 *)p%c - MARGIN, local_%c, sizeof local_%c);\n", name, name, name);
  if (name != 'c' && ONE_IN(3)) {
    text->open = TEXT("%s  %s *%c = p%c;\n", text->open, type, name, name);
    text->scope_open = TEXT("%s%s", text->scope_open, declaration);
    if (ONE_IN(4)) text->scope_close = TEXT("%s%s", text->scope_close, copy_back);
  } else {
    text->open = TEXT("%s%s", text->open, declaration);
    text->close = TEXT("%s%s", text->close, copy_back);
  }
}

static Declarations declare_arrays(Writer *writer, Arrays arrays) {
  Declarations text = {"", "", "", ""};
  const char *type = NULL;
  for (const char *names = "abc"; *names; names++) {
    char name = *names;
    if (arrays != ONE_STRICT_TYPE && arrays != STRICT_TYPES)
      type = writer->has_floats && ONE_IN(2)
                 ? "u32"
                 : ONE_OF("u8", "s8", "u16", "s16", "u32", "u32", "u32");
    else if (!type || arrays == STRICT_TYPES)
      type = ONE_OF("uint16_t", "int16_t", "uint32_t", "uint32_t");

    if (arrays == LOCAL && !ONE_IN(4))
      declare_local(writer, &text, type, name);
    else if (arrays == STATIC && !ONE_IN(8))
      text.open = TEXT("%s  %s *%c = (void *)(static_%c + MARGIN);\n", text.open, type, name, name);
    else
      text.open = TEXT("%s  %s *%c = p%c;\n", text.open, type, name, name);
  }
  return text;
}

static const char *declare_variables(Writer *writer) {
  const char *text = TEXT("  u64 wide = (u64)x << 20 | y;\n"
                          "  int last = %d, back = (int)(y %% 32) - 2;\n",
                          writer->needs.max_trips);
  for (unsigned v = 0; v < writer->variables; v++)
    text = TEXT("%s  u32 v%u = x * %u + y;\n", text, v, v);
  for (unsigned key = 0; key < writer->keys; key++)
    text = TEXT("%s  u32 key%u = extras->keys[%u];\n", text, key, key);
  return writer->has_floats ? TEXT("%s%s", text, write_float_variables(writer)) : text;
}

static const char *declare_extras(Writer *writer) {
  unsigned entry_bits = writer->needs.entry_bytes ? 8 * writer->needs.entry_bytes : 8;
  return TEXT("  void *d = extras->d, *e = extras->e;\n  const u%u *list = extras->list;\n"
              "  const %s%u *table = extras->table;\n  u%u *counts = d;\n"
              "  const s32 *limit = extras->limit, huge = *limit;\n"
              "  const u32 *first = extras->first, *rest = extras->rest;\n"
              "  const u32 *optional = extras->optional;\n",
              8 * writer->needs.list_bytes, ONE_OF("u", "s"), entry_bits, entry_bits);
}

static const char *sum_of_variables(Writer *writer) {
  const char *text = "(u32)(wide ^ wide >> 29)";
  for (unsigned v = 0; v < writer->variables; v++) text = TEXT("%s + v%u * %u", text, v, 2 * v + 1);
  return writer->has_floats ? TEXT("%s + %s", text, write_float_digest(writer)) : text;
}

// Compilers are free to move a call of a const or pure function, with the loop in it.
static const char *write_callee(Writer *caller, uint32_t seed) {
  Writer *writer = &(Writer){caller->arena,
                             {dice_word(&caller->dice)},
                             caller->settings,
                             .needs = caller->needs,
                             .variables = 3};
  writer->loads = ONE_IN(3);
  const char *body = writer_expand(writer, "v0 += (v1 ^ (u32)i) * @; #", 0);
  return TEXT("__attribute__((%s, noinline))\n"
              "static u32 callee_%u(const u32 *a, const u32 *b, const u32 *c, int n, u32 x, u32 y) "
              "{\n%s  for (int i = 0; i < n; i++) {\n    %s\n  }\n  return %s;\n}\n"
              "#undef CALLEE\n#define CALLEE(value) callee_%u(%s, n, value, y)\n\n",
              writer->loads ? "pure" : "const", seed, declare_variables(writer), body,
              sum_of_variables(writer), seed, writer->loads ? "pa, pb, pc" : "0, 0, 0");
}

// After a longjmp all is set up again, so no variable is read with an indeterminate value.
static void add_setjmp(Writer *writer, Declarations *text) {
  text->open = TEXT("  volatile int passes = 0;\n"
                    "  if (setjmp(landing) == GIVE_UP) return carried + y;\n%s",
                    text->open);
  text->close = TEXT("%s  if (!passes++ && x & 2) jump(ONCE_MORE, result);\n"
                     "  result += carried * 3;\n",
                     text->close);
}

static const char *write_any_loop(Writer *writer) {
  if (writer->is_narrow) return write_narrow_loop(writer);
  bool is_nest = !writer->retypes && writer->needs.max_trips == SHORT_TRIPS &&
                 ONE_IN(writer->invites_overlap ? 8 : 3 - writer->has_floats);
  return is_nest && !writer->invites_overlap && ONE_IN(6) ? write_signal_loop(writer)
         : is_nest    ? (ONE_IN(7) ? write_unrolled_nest : write_nest)(writer)
         : ONE_IN(14) ? write_idiom_loop(writer)
         : ONE_IN(12) ? write_arithmetic_loop(writer)
         : ONE_IN(40) ? write_straight_code(writer)
                      : write_loop(writer);
}

const char *write_function(Writer *writer, uint32_t seed) {
  choose_features(writer);
  if (ONE_IN(writer->settings->narrow_period)) make_narrow(writer);
  Arrays arrays = choose_arrays(writer);
  Declarations text = declare_arrays(writer, arrays);
  if (writer->has_setjmp) add_setjmp(writer, &text);
  const char *callee = writer->has_callee ? write_callee(writer, seed) : "";
  const char *extras = declare_extras(writer);

  const char *loop = write_any_loop(writer);
  loop = TEXT("{\n%s  p = c;\n  const u8 *maybe = x & 8 ? (const u8 *)a : 0;\n  %s\n%s  }",
              text.scope_open, loop, text.scope_close);
  const char *work = write_surroundings(writer, loop);

  const char *pointer = arrays == RESTRICT ? "void *restrict " : "void *";
  return TEXT(
      "%sstatic u32 loop_%u(%spa, %spb, %spc, int n, u32 x, u32 y, const Extras *extras) {\n"
      "%s%s%s  __auto_type p = c;\n  u32 z = y, early = %s;\n  %s\ndone:;\n"
      "  u32 result = %s + (u32)(p - c) + z;\n%s  return result;\n}\n\n",
      callee, seed, pointer, pointer, pointer, text.open, extras, declare_variables(writer),
      writer->has_callee ? "CALLEE(x)" : "x ^ y", work, sum_of_variables(writer), text.close);
}
