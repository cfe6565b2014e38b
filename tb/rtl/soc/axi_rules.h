// axi_rules.h: watches both AXI ports, and fails the test when the block breaks a rule.
#pragma once
#include "sim/rtl/rtl.h"

typedef struct {
  RtlInputs in;
  RtlOutputs out;
} Pins;

typedef struct {
  uint64_t cycle;
  Pins last;
  unsigned addresses, words, reads; // that the block has taken and not yet answered
} AxiRules;

// Call it for every cycle. The AXI4 rules that span a burst are in axi_responder.c.
void axi_rules_check(AxiRules *rules, const Pins *now);
