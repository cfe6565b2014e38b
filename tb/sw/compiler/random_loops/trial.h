// trial.h: builds a program of random loops for Trefoil and for the host, and compares the two.
// A seed that fails is printed at once, with the cause and a file that holds it alone.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { PACKED_FEATURES = 6 };
extern const char *const packed_features[PACKED_FEATURES];

typedef struct {
  const char *tool;     // the `trefoil` command under test
  const char *rtl_tool; // one whose machine has at least the same features
  bool checks_loops;
  unsigned tried, on_array, on_rtl, failed; // seeds so far
  unsigned packed, with[PACKED_FEATURES];   // that ran a loop with any of these features, and each
} Trials;

// The seeds from `first` up to `end` must share their settings. All run on the model, and the first
// `on_rtl` of them on the RTL too.
void trials_run(Trials *trials, uint32_t first, uint32_t end, unsigned on_rtl);
