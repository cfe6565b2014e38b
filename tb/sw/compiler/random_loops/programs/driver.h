// driver.h: calls each generated function with edge trip counts and overlapping pointers, and
// prints a digest of its results and of memory.
//   program [FIRST_SEED LAST_SEED]
#pragma once
#include "floats.h"
#include "machine.h"
#include "quantised.h"
#include <setjmp.h>
#include <stdio.h>
#include <trefoil.h>

typedef struct {
  void *d, *e;
  const void *list; // n indices of the table, none of them 0, and then a 0
  const void *table;
  const s32 *limit;
  const u32 *first, *rest; // for the first trip and the later ones; null if there are none
  const u32 *optional;     // null unless x is odd
  int words;               // of each array, with its margin
  u32 keys[MAX_KEYS];
} Extras;

typedef u32 Function(void *a, void *b, void *c, int n, u32 x, u32 y, const Extras *extras);

typedef struct {
  u32 seed;
  Function *function;
  Needs needs;
} Trial;

extern const Trial trials[]; // up to one with no function

enum { REGIONS = 4, MAX_WORDS = MARGIN + LONG_WORDS, NOTES = 16 };
static u32 static_a[MAX_WORDS], static_b[MAX_WORDS], static_c[MAX_WORDS], notes[NOTES];
static u32 *heap_regions, first_seed, last_seed = ~0U, state;

static jmp_buf landing;
static volatile u32 carried;
enum { ONCE_MORE = 1, GIVE_UP };

__attribute__((noinline, noreturn)) static void jump(int why, u32 value) {
  carried = value;
  longjmp(landing, why);
}

static u32 any_word(void) {
  state = state * 1664525 + 1013904223;
  return state ^ state >> 15;
}

// Small values and extremes make comparisons go both ways.
static u32 any_value(void) {
  static const u32 masks[] = {~0U, ~0U, 0xff, 0x0f0f0f0f, 7, 0x80000001, 0xffff8003, 0x7fffffff};
  u32 word = any_word();
  return word & masks[word >> 29];
}

// Bytes or halves at and beside the ends of their ranges, in runs, so that extremes meet.
static u32 any_narrow_value(u32 before) {
  u32 kind = any_word() >> 29, word = any_word(), beside = word >> 1 & word >> 2;
  if (kind < 2) return before;
  if (kind == 2) return (word & 0x80808080 | (word & 0x01010101) * 0x7f) ^ beside & 0x01010101;
  if (kind == 3) return (word & 0x80008000 | (word & 0x00010001) * 0x7fff) ^ beside & 0x00010001;
  return kind == 4 ? word & 0x80008000 : word;
}

// Times the size of an element, most of these wrap to a small number.
static s32 any_huge(int n) {
  u32 word = any_word();
  return word % 4 ? (s32)(0x40000000 >> word % 3) + n / (1 + (int)(word >> 30)) : INT32_MAX;
}

__attribute__((noinline)) static void fill(u32 *words, int count, const Needs *needs) {
  u32 word = 0;
  TREFOIL_NO_OFFLOAD
  for (int i = 0; i < count; i++)
    words[i] = word = needs->has_narrow_data ? any_narrow_value(word) : any_value();
}

__attribute__((noinline)) static u32 digest_of(u32 digest, const u32 *words, int count) {
  TREFOIL_NO_OFFLOAD
  for (const u32 *at = words; at < words + count; at += 4)
    digest = (((digest + at[0]) * 69069 + at[1]) * 69069 + at[2]) * 69069 + at[3];
  return digest ^ digest >> 16;
}

static const void *make_list(u8 *end, const Needs *needs, int n) {
  u8 *list = end - (n + 1) * needs->list_bytes;
  TREFOIL_NO_OFFLOAD
  for (int i = 0; i <= n; i++) {
    u32 index = i < n ? 1 + (any_word() % 4096 * (needs->entries - 1) >> 12) : 0;
    if (needs->list_bytes == 1) list[i] = index;
    if (needs->list_bytes == 2) ((u16 *)list)[i] = index;
    if (needs->list_bytes == 4) ((u32 *)list)[i] = index;
  }
  return list;
}

static const s32 *make_limit(Limit kind, u32 *c, u32 *d, int n) {
  static u32 apart;
  u32 *limit = &apart, choice = any_word();
  if (kind == LIMIT_IN_C) limit = c + choice % (n + 8);
  if (kind == LIMIT_CUT_SHORT) limit = d + n - choice % (n / 2 + 1);
  bool is_exact = kind == LIMIT_EXACT || (kind == LIMIT_IN_C && choice >> 31);
  *limit = is_exact ? n : any_huge(n);
  return (s32 *)limit;
}

static u32 call(const Trial *trial, u32 *const *regions, Extras extras, unsigned number,
                u8 *list_end) {
  static const u8 short_trips[] = {SHORT_TRIPS, 0, 33, 1, 2, 47, 7, 16, 40};
  static const u16 long_trips[] = {LONG_TRIPS, 1, 333};
  const Needs *needs = &trial->needs;
  int n = needs->max_trips == LONG_TRIPS ? long_trips[number] : short_trips[number];

  u32 *at[6];
  TREFOIL_NO_OFFLOAD
  for (u32 k = 0; k < 6; k++) {
    u32 choice = any_word(), region = k < REGIONS ? k : REGIONS - 1;
    if (k < needs->overlapping && number % 3 == 2 && choice & 8) region = 0;
    at[k] = regions[region] + MARGIN + choice % (number % 2 ? 8 : 2);
  }
  u32 x = any_value(), y = any_value();
  extras.d = at[3], extras.e = any_word() & 4 ? at[3] : at[4];
  if (needs->overlapping == 6 && number % 3 == 2) extras.table = at[5];
  if (needs->list_bytes) extras.list = make_list(list_end, needs, n);
  extras.limit = make_limit(needs->limit, at[2], at[3], n);
  extras.first = n > 0 ? &extras.keys[0] : NULL;
  extras.rest = n > 1 ? &extras.keys[1] : NULL;
  extras.optional = x & 1 ? at[4] : NULL;

  Function *volatile function = trial->function;
  carried = 0;
  machine_before_call(any_word());
  u32 result = function(at[0], at[1], at[2], n, x, y, &extras);
  const char *trouble = machine_after_call();
  if (!trouble) return result;
  fputs(trouble, stderr);
  exit(1);
}

__attribute__((noinline)) static u32 run_trial(const Trial *trial) {
  const Needs *needs = &trial->needs;
  bool is_long = needs->max_trips == LONG_TRIPS;
  Extras extras = {.words = MARGIN + (is_long ? LONG_WORDS : SHORT_WORDS)};
  u32 *regions[REGIONS] = {static_a, static_b, static_c};
  state = trial->seed;
  TREFOIL_NO_OFFLOAD
  for (int k = 0; k < REGIONS; k++) {
    if (!needs->is_static || !regions[k]) regions[k] = heap_regions + k * extras.words;
    fill(regions[k], extras.words, needs);
  }
  fill(extras.keys, MAX_KEYS, needs);
  u32 table_edge = any_word() % EDGES, table_words = needs->entries * needs->entry_bytes / 4;
  u32 *table = (u32 *)edge(table_edge) - table_words;
  fill(table, (int)table_words, needs);
  extras.table = table;

  u32 digest = 0;
  TREFOIL_NO_OFFLOAD
  for (unsigned number = 0; number < (is_long ? 3 : 9); number++) {
    u8 *list_end = edge((table_edge + 1 + any_word() % (EDGES - 1)) % EDGES);
    digest += call(trial, regions, extras, number, list_end);
    TREFOIL_NO_OFFLOAD
    for (int k = 0; k < REGIONS; k++) digest = digest_of(digest, regions[k], extras.words);
    // No pointer to the notes is ever taken, so the compiler knows that no loop reaches them.
    TREFOIL_NO_OFFLOAD
    for (int k = 0; k < NOTES; k++) digest = digest * 69069 + notes[k], notes[k] = 0;
  }
  return digest;
}

static void run_trials(void) {
  heap_regions = malloc(sizeof(u32) * REGIONS * MAX_WORDS);
  for (const Trial *trial = trials; trial->function; trial++)
    if (trial->seed >= first_seed && trial->seed <= last_seed)
      printf("loop_%lu %08lx\n", (unsigned long)trial->seed, (unsigned long)run_trial(trial));
  exit(0);
}

int main(int count, char **words) {
  if (count == 3) first_seed = atoi(words[1]), last_seed = atoi(words[2]);
  machine_start(run_trials);
}
