// The block as its host sees it: the AXI4-Lite port, run control, interrupts, abort and reset.
#include "arch/address_map.h"
#include "arch/isa.h"
#include "arch/machine.h"
#include "host/host_map.h"
#include "tb/rtl/soc/chip.h"
#include <criterion/criterion.h>

enum { RUN = HOST_CONTROL + CONTROL_RUN, STOPPED = HOST_CONTROL + CONTROL_STOPPED };
static const uint32_t EXTERNAL_INTERRUPT = 0x80000000U | IRQ_EXTERNAL;

static Chip *chip;
static void open_chip(void) { chip = chip_open(); }
static void close_chip(void) { chip_close(chip); }
TestSuite(host_port, .init = open_chip, .fini = close_chip);

static uint32_t buffer(void) { return chip->agent + offsetof(Agent, buffer); }

static void expect_working_array(void) {
  const uint32_t words[] = {1, 20, 300, 4000, 50000};
  ASSERT_OK(trefoil_host_write(&chip->host, buffer(), words, sizeof words));
  Answer answer = chip_ask(chip, (Order){ORDER_ADD, buffer(), 5, 7});
  cr_assert_eq(answer.cause, NO_TRAP);
  cr_assert_eq(answer.value, 54321);
  cr_assert_eq(chip_core_load(chip, buffer() + 16), 50007);
}

Test(host_port, says_which_machine_it_is) {
  Machine machine = machine_built();
  cr_expect_eq(chip->host.machine_id, machine_id(&machine));
  cr_expect_eq(chip->host.code_bytes, machine.code_bytes);
  cr_expect_eq(chip->host.sram_bytes, machine_sram_bytes(&machine));
  cr_expect_eq(chip_read(chip, RUN), 0);
  cr_expect_eq(chip_read(chip, STOPPED), 1);
}

static uint32_t merged(uint32_t old, uint32_t data, unsigned strobes) {
  for (unsigned lane = 0; lane < 4; lane++) {
    if (strobes >> lane & 1) old ^= (old ^ data) & 0xffU << 8 * lane;
  }
  return old;
}

// The words lie at powers of two, and at each memory's end, so that a lost address bit shows.
Test(host_port, overlapping_reads_and_strobed_writes_reach_both_memories) {
  uint32_t offsets[64], words[64], count = 0;
  const uint32_t bases[] = {HOST_CODE, HOST_SRAM};
  const uint32_t sizes[] = {chip->host.code_bytes, chip->host.sram_bytes};
  for (unsigned memory = 0; memory < 2; memory++) {
    for (uint32_t at = 0; at < sizes[memory]; at = at ? 2 * at : 4) {
      offsets[count++] = bases[memory] + at;
    }
    offsets[count++] = bases[memory] + sizes[memory] - 4;
  }
  for (unsigned n = 0; n < count; n++) chip_write(chip, offsets[n], words[n] = n);

  Chance *chance = &chip->chance;
  for (unsigned round = 0; round < 3000; round++) {
    unsigned written = chance_below(chance, count), strobes = chance_below(chance, 16);
    unsigned read = (written + 1 + chance_below(chance, count - 1)) % count;
    uint32_t data = chance_word(chance);
    chip_begin_write(chip, offsets[written], data, strobes);
    chip_begin_read(chip, offsets[read]);
    chip_finish(chip);
    words[written] = merged(words[written], data, strobes);
    if (chip->read.failed || chip->write.failed || chip->read.data != words[read]) {
      cr_assert_fail("%#x holds %#x, want %#x", offsets[read], chip->read.data, words[read]);
    }
  }
}

Test(host_port, neither_reads_nor_writes_starve) {
  unsigned reads = 0, writes = 0;
  while (reads + writes < 60) {
    chip->chance.eagerness = 8;
    if (!chip->read.pending) chip_begin_read(chip, STOPPED), reads++;
    if (!chip->write.pending) chip_begin_write(chip, HOST_SRAM, 0, 0xf), writes++;
    chip_run(chip, 1);
  }
  cr_expect(reads >= 25 && writes >= 25, "%u reads and %u writes", reads, writes);
}

Test(host_port, refuses_what_is_not_there_and_changes_nothing) {
  chip_write(chip, HOST_CODE, 11);
  chip_write(chip, HOST_SRAM, 22);
  const uint32_t nowhere[] = {HOST_SRAM + chip->host.sram_bytes,
                              HOST_CONTROL + 0x1c,
                              RUN + 0x100,
                              HOST_MAILBOX + 0x0c,
                              HOST_MAILBOX + MAILBOX_SEND + 0x80000,
                              chip->host.code_bytes < HOST_SRAM ? chip->host.code_bytes
                                                                : RUN + 0x80};
  for (unsigned n = 0; n < sizeof nowhere / sizeof *nowhere; n++) {
    chip_refuses_read(chip, nowhere[n]);
    chip_refuses_write(chip, nowhere[n], 1, 0xf);
  }
  chip_refuses_write(chip, HOST_CONTROL + CONTROL_SIGNATURE, 1, 0xf);
  chip_refuses_write(chip, RUN, 1, 0x7);
  chip_refuses_write(chip, HOST_MAILBOX + MAILBOX_SEND, 1, 0x1);
  chip_refuses_write(chip, HOST_MAILBOX + MAILBOX_STATUS, 1, 0xf);
  chip_refuses_read(chip, HOST_MAILBOX + MAILBOX_RECEIVE);
  chip_refuses_read(chip, HOST_MAILBOX + MAILBOX_SEND);
  cr_expect_eq(chip_read(chip, HOST_CODE), 11);
  cr_expect_eq(chip_read(chip, HOST_SRAM), 22);
  cr_expect_eq(chip_read(chip, STOPPED), 1);
  cr_expect_eq(chip_read(chip, HOST_MAILBOX + MAILBOX_STATUS), 0);
}

Test(host_port, a_running_core_keeps_its_code_and_cannot_be_started_again) {
  chip_start_agent(chip);
  cr_expect_eq(chip_read(chip, RUN), 1);
  cr_expect_eq(chip_read(chip, STOPPED), 0);
  chip_refuses_read(chip, HOST_CODE);
  chip_refuses_write(chip, HOST_CODE, 0, 0xf);
  chip_refuses_write(chip, RUN, 1, 0xf);
  expect_working_array();
}

Test(host_port, the_mailbox_loses_no_word_and_a_start_empties_it) {
  chip_write(chip, HOST_MAILBOX + MAILBOX_SEND, 5);
  cr_expect_eq(chip_read(chip, HOST_MAILBOX + MAILBOX_STATUS), MAILBOX_STATUS_UNREAD);
  chip_refuses_write(chip, HOST_MAILBOX + MAILBOX_SEND, 6, 0xf);
  chip_start_agent(chip);
  chip_run(chip, 500);
  cr_assert_eq(chip_read(chip, HOST_MAILBOX + MAILBOX_STATUS), 0);

  for (uint32_t word = 0x5a5a5a5a, n = 0; n < 2; n++, word = ~word) {
    chip_order(chip, (Order){ORDER_STORE, MAP_MAILBOX_BASE + MAILBOX_SEND, 4, word});
    chip_run(chip, 500);
    cr_expect_eq(chip_read(chip, HOST_MAILBOX + MAILBOX_STATUS), MAILBOX_STATUS_HAS_MAIL);
    cr_expect_eq(chip_read(chip, HOST_MAILBOX + MAILBOX_RECEIVE), word);
    cr_expect_eq(chip_await_answer(chip).cause, NO_TRAP);
  }
}

static void put_to_sleep(void) {
  chip_order(chip, (Order){ORDER_SLEEP, .value = 1 << IRQ_EXTERNAL});
  chip_run(chip, 1000);
  cr_assert_not(chip->rtl.out->irq, "the core woke by itself");
}

Test(host_port, the_interrupt_input_and_mail_each_wake_the_core) {
  chip_start_agent(chip);
  put_to_sleep();
  chip->rtl.in->irq = true;
  cr_expect_eq(chip_await_answer(chip).cause, EXTERNAL_INTERRUPT);

  chip_core_store(chip, MAP_MTIMECMP, 0);
  chip_core_store(chip, MAP_MTIMECMP + 4, 0);
  Answer both = chip_ask(chip, (Order){ORDER_SLEEP, .value = UINT32_MAX});
  cr_expect_eq(both.cause, EXTERNAL_INTERRUPT, "the timer came first");
  chip->rtl.in->irq = false;

  put_to_sleep();
  ASSERT_OK(trefoil_host_send(&chip->host, 0));
  cr_expect_eq(chip_await_answer(chip).cause, EXTERNAL_INTERRUPT);
}

static void begin_endless_loop(uint32_t address) {
  chip_order(chip, (Order){ORDER_ENDLESS, address});
  chip_run(chip, 400 + chance_below(&chip->chance, 50));
}

Test(host_port, the_host_is_served_while_a_loop_stores) {
  chip_start_agent(chip);
  begin_endless_loop(buffer());
  uint32_t looped = HOST_SRAM + buffer() - MAP_SRAM_BASE, before = chip_read(chip, looped);
  for (uint32_t n = 16; n < 80; n++) chip_write(chip, looped + 4 * n, n);
  for (uint32_t n = 16; n < 80; n++) cr_assert_eq(chip_read(chip, looped + 4 * n), n);
  cr_expect_gt(chip_read(chip, looped), before, "the loop stood still");
}

Test(host_port, the_abort_input_traps_the_wait_and_leaves_a_working_machine) {
  chip_start_agent(chip);
  for (unsigned round = 0; round < 8; round++) {
    begin_endless_loop(round % 2 && machine_built().outside_bytes ? MAP_OUTSIDE_BASE : buffer());
    chip->rtl.in->abort = true;
    chip_run(chip, 1);
    chip->rtl.in->abort = false;
    cr_assert_eq(chip_await_answer(chip).cause, CAUSE_LOOP_ABORTED);
    expect_working_array();
  }
}

Test(host_port, a_stop_waits_for_the_bus_and_leaves_a_working_machine) {
  chip_start_agent(chip);
  const Order orders[] = {{ORDER_LOAD, MAP_PERIPHERAL_BASE, 4},
                          {ORDER_STORE, MAP_PERIPHERAL_BASE, 4},
                          {ORDER_ENDLESS, MAP_OUTSIDE_BASE}};
  for (unsigned n = 0; n < (machine_built().outside_bytes ? 3 : 2); n++) {
    chip->responder.frozen = true;
    chip_order(chip, orders[n]);
    chip_run(chip, 500);
    cr_assert_eq(trefoil_host_stop(&chip->host), TREFOIL_AGAIN, "order %u", n);
    chip_refuses_write(chip, RUN, 1, 0xf);
    chip->responder.frozen = false;
    chip_run(chip, 1000);
    ASSERT_OK(trefoil_host_start(&chip->host));
    cr_assert_eq(chip_await_mail(chip), chip->agent);
    expect_working_array();
  }
}

Test(host_port, a_reset_at_any_moment_keeps_the_memories_and_can_boot) {
  chip_start_agent(chip);
  for (unsigned round = 0; round < 12; round++) {
    bool outside = round % 2 && machine_built().outside_bytes;
    chip_order(chip, (Order){ORDER_ENDLESS, outside ? MAP_OUTSIDE_BASE : buffer()});
    chip_run(chip, chance_below(&chip->chance, 300));
    chip_begin_read(chip, HOST_SRAM);
    chip_run(chip, round);
    chip_reset(chip, true);
    cr_assert_eq(chip_await_mail(chip), chip->agent);
    expect_working_array();
  }
}
