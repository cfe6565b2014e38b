// partner.h: a program and its host trade blocks through outside memory, with no cache maintenance.
// The program mails the address of a Shared, and then that of its flags in the SRAM. In each round
// the host fills `input` and raises its flag to the round's number. The program writes `output`,
// and raises its own. The kind of flag changes every ROUNDS_OF_A_WAY rounds.
#pragma once
#include <stdint.h>

enum { BLOCK_WORDS = 150, ROUNDS_OF_A_WAY = 3 };

enum {
  WAY_MAILBOX,
  WAY_VOLATILE,
  WAY_BARRIER,    // plain accesses, between empty assembly statements
  WAY_ASSEMBLY,   // loads and stores in assembly statements
  WAY_NATIVE,     // in a function that is written in assembly
  WAY_SRAM,       // volatile
  WAY_PERIPHERAL, // its first two words
  WAY_INTERRUPT,  // from the host; the answer is mail
  WAYS
};

typedef struct {
  uint32_t from_host, from_core;
} Flags;

typedef struct {
  uint32_t input[BLOCK_WORDS];
  Flags flags;
  uint32_t output[BLOCK_WORDS];
} Shared;

static inline uint32_t partner_output(const uint32_t *input, unsigned n) {
  return 3 * input[n] + input[0];
}
