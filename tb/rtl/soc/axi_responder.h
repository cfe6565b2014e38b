// axi_responder.h: outside memory and a peripheral, as awkward as AXI4 allows. Every channel stalls
// at random, data may be taken before its address, and idle signals carry noise.
#pragma once
#include "sim/rtl/rtl.h"
#include "tb/rtl/soc/chance.h"

enum { RESPONDER_OUTSIDE_BYTES = 1 << 16, RESPONDER_PERIPHERAL_BYTES = 64, AXI_MAX_BEATS = 256 };

typedef struct {
  bool taken;
  uint32_t address, beats, size;
} Burst;

typedef struct {
  // Each lies at the start of its region. Any other address is answered DECERR.
  uint8_t outside[RESPONDER_OUTSIDE_BYTES], peripheral[RESPONDER_PERIPHERAL_BYTES];
  uint32_t broken_word; // its address; answered SLVERR
  bool frozen;          // takes and answers nothing new
  unsigned bursts;      // so far
  unsigned longest_burst;
  Burst latest;

  Burst read, write;
  struct {
    uint32_t data, strobes;
  } beats[AXI_MAX_BEATS];
  unsigned beat_count;
  bool has_last_beat, waits_for_address, waits_for_both;
} AxiResponder;

// One clock edge: `pins` holds what it drove before, and gets what it drives after.
void axi_responder_clock(AxiResponder *responder, Chance *chance, const AxiRequest *request,
                         AxiResponse *pins);

void axi_responder_reset(AxiResponder *responder);
