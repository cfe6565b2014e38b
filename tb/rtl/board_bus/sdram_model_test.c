// The model must object to each rule's breach, and to nothing an edge later.
#include "tb/support/sdram_model.h"
#include <criterion/criterion.h>
#include <ctype.h>
#include <stdlib.h>

// A letter is a command to bank 0, or to bank 1 if it is small; a number is so many idle edges.
// L loads a CAS latency of 2, and D only drives the data pins.
static const char *run_script(double period_ns, const char *script) {
  static const SdramPins steps[] = {
      ['P'] = {true, SDRAM_PRECHARGE, .address = 1 << 10},
      ['F'] = {true, SDRAM_REFRESH},
      ['L'] = {true, SDRAM_LOAD_MODE, .address = 0x21},
      ['A'] = {true, SDRAM_ACTIVATE},
      ['R'] = {true, SDRAM_READ},
      ['W'] = {true, SDRAM_WRITE, .drive = true},
      ['D'] = {true, SDRAM_NOP, .drive = true},
  };
  SdramModel sdram;
  sdram_model_open(&sdram, period_ns);
  for (char *next = (char *)script; *next;) {
    for (long idle = strtol(next, &next, 10); idle > 0; idle--)
      sdram_model_edge(&sdram, (SdramPins){true, SDRAM_NOP});
    if (!*next) break;
    SdramPins pins = steps[toupper(*next)];
    pins.bank = islower(*next++) != 0;
    sdram_model_edge(&sdram, pins);
  }
  sdram_model_close(&sdram);
  return sdram.violation;
}

#define START "10000P1F6F6L1"

Test(sdram_model, knows_each_rule_to_the_edge) {
  static const struct {
    const char *rule, *breach, *sound;
    double period_ns;
  } cases[] = {
      {"the pause at power-up", "9998P", "9999P", 10},
      {"initialisation", "10000F", "10000P1F", 10},
      {"initialisation", "10000P1F6L1A", START "A", 10},
      {"initialisation", "10000P1F6F6A", START "A", 10},
      {"tMRD", "10000P1F6F6LA", START "A", 10},
      {"tRFC", START "F5A", START "F6A", 10},
      {"tRCD", START "AR", START "A1R", 10},
      {"tRAS", START "A3P", START "A4P", 10},
      {"tRP", START "A9PA", START "A9P1A", 10},
      {"tRP", START "A9PF", START "A9P1F", 10},
      {"tRRD", START "Aa", START "A1a", 10},
      {"tRC", START "A4PA", START "A4P1A", 10},
      {"tWR", START "A9WDP", START "A9WD1P", 10},
      {"tHZ", START "A1R3D", START "A1R4D", 10},
      {"data for a write", START "A1W1", START "A1WD", 10},
      {"an open row", START "A1r", START "a1r", 10},
      {"all banks idle", START "A9F", START "A9P1F", 10},
      {"the refresh interval", START "F781F", START "F780F", 10},
      {"CAS latency", "20000P9F9F9L", "20000P9F9F", 9.9},
  };
  for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
    const char *found = run_script(cases[n].period_ns, cases[n].breach);
    cr_expect_str_eq(found ? found : "nothing", cases[n].rule, "%s breaks %s, not %s",
                     cases[n].breach, found, cases[n].rule);
    found = run_script(cases[n].period_ns, cases[n].sound);
    cr_expect_null(found, "%s breaks %s", cases[n].sound, found);
  }
}
