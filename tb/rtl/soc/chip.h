// chip.h: a chip round the block, with no debugger: a host on the AXI4-Lite port and a responder on
// the AXI4 port. Registers power up at random, and the AXI rules are checked in every cycle.
// SEED in the environment changes every random choice.
#pragma once
#include "host/trefoil_host.h"
#include "tb/rtl/soc/axi_responder.h"
#include "tb/rtl/soc/axi_rules.h"
#include "tb/rtl/soc/programs/agent.h"

// One transaction of the host's.
typedef struct {
  bool pending, address_due, data_due, failed;
  uint32_t offset, data, strobes;
} HostAccess;

typedef struct {
  Rtl rtl;
  Chance chance;
  AxiRules rules;
  AxiResponder responder;
  HostAccess read, write;
  bool waits_for_answers; // before it is ready for them
  TrefoilHost host;
  uint32_t agent; // where its Agent lies
  uint32_t mail;  // the word that announced the latest order
} Chip;

// After reset, with the core stopped and the driver open.
Chip *chip_open(void);
void chip_close(Chip *chip);
void chip_reset(Chip *chip, bool boot);
void chip_run(Chip *chip, unsigned cycles);

// A read and a write can be under way together. chip_finish() runs until both are answered.
void chip_begin_read(Chip *chip, uint32_t offset);
void chip_begin_write(Chip *chip, uint32_t offset, uint32_t data, uint32_t strobes);
void chip_finish(Chip *chip);

// Each fails the test on an error response, or if there is none, as its name says.
uint32_t chip_read(Chip *chip, uint32_t offset);
void chip_write(Chip *chip, uint32_t offset, uint32_t data);
void chip_refuses_read(Chip *chip, uint32_t offset);
void chip_refuses_write(Chip *chip, uint32_t offset, uint32_t data, uint32_t strobes);

// Sleeps until the block's interrupt, and receives its word.
uint32_t chip_await_mail(Chip *chip);

// Loads and starts programs/agent.c, which then does what agent.h describes.
void chip_start_agent(Chip *chip);
void chip_order(Chip *chip, Order order);
Answer chip_await_answer(Chip *chip);
Answer chip_ask(Chip *chip, Order order);

// Word accesses by the core, which must not trap.
uint32_t chip_core_load(Chip *chip, uint32_t address);
void chip_core_store(Chip *chip, uint32_t address, uint32_t value);

#define ASSERT_OK(call)                                                                            \
  do {                                                                                             \
    TrefoilStatus status_of_call = (call);                                                         \
    if (status_of_call) cr_assert_fail(#call ": %s", trefoil_host_explain(status_of_call));        \
  } while (0)
