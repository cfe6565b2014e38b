// sdram_model.h: Micron's MT48LC16M16A2-75, edge by edge, with the rules of its data sheet. It has
// sequential bursts, and no auto precharge, power-down or self refresh.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { SDRAM_BYTES = 32 << 20, SDRAM_BANKS = 4, SDRAM_AHEAD = 16 };

// The levels of RAS#, CAS# and WE#.
typedef enum {
  SDRAM_LOAD_MODE,
  SDRAM_REFRESH,
  SDRAM_PRECHARGE,
  SDRAM_ACTIVATE,
  SDRAM_WRITE,
  SDRAM_READ,
  SDRAM_STOP_BURST,
  SDRAM_NOP
} SdramCommand;

typedef struct {
  unsigned clock_enable;
  SdramCommand command;
  unsigned bank, address, mask, drive;
  uint16_t data;
} SdramPins;

// Times are in edges.
typedef struct {
  bool is_open;
  unsigned row;
  int64_t activated, precharged, written;
} SdramBank;

// What the data pins are to carry at one edge.
typedef struct {
  SdramCommand command; // SDRAM_READ, SDRAM_WRITE or SDRAM_NOP
  unsigned bank, mask;
  uint32_t cell;
} SdramTransfer;

typedef struct {
  double period_ns;
  uint16_t *cells; // each as it differs from its noise at power-up
  int64_t now, enabled, refreshed, mode_loaded, driven;
  unsigned refreshes, latency, burst;
  bool is_precharged;
  SdramBank banks[SDRAM_BANKS];
  SdramTransfer ahead[SDRAM_AHEAD]; // by edge, modulo its length
  uint64_t transfers;
  const char *violation; // the first rule that was broken, or NULL
} SdramModel;

void sdram_model_open(SdramModel *sdram, double period_ns);
void sdram_model_close(SdramModel *sdram);

// From the bits of an sdram_pins_t.
SdramPins sdram_model_pins(uint64_t bits);

// Takes a rising edge of the part's clock, and returns its data pins until the next. They carry
// noise unless a word is due there.
uint16_t sdram_model_edge(SdramModel *sdram, SdramPins pins);
