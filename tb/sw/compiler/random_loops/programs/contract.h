// contract.h: what the generator and the driver of its functions agree on.
#pragma once

enum {
  SHORT_TRIPS = 48, // n is at most one of these two
  LONG_TRIPS = 640,
  MAX_NEST_TRIPS = 256,
  MARGIN = 40,       // words that may be touched below each array
  SHORT_WORDS = 272, // and from its start
  LONG_WORDS = 3 * LONG_TRIPS + 40,
  MAX_ENTRIES = 256, // of a table
  MAX_KEYS = 32,
};

// Where *limit lies, and what it holds.
typedef enum {
  LIMIT_EXACT,    // n, where nothing is stored
  LIMIT_HUGE,     // much more, in the same place
  LIMIT_IN_C,     // either, among the words of c
  LIMIT_CUT_SHORT // a huge number, in one of the first n + 1 words of d
} Limit;

// What a function asks of its arguments.
typedef struct {
  int max_trips;
  unsigned overlapping; // how many of a, b, c, d, e and the table may meet; d and e always may
  unsigned is_static;   // a, b and c lie in static_a, static_b and static_c
  unsigned list_bytes, entry_bytes, entries; // of the list's and the table's elements; 0 if unused
  Limit limit;
  unsigned has_narrow_data; // rich in the extremes of bytes and halves
} Needs;
