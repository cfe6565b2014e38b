#include "tb/rtl/soc/chip.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>

enum { PATIENCE_CYCLES = 2000000, MOOD_CYCLES = 512, ALL_BYTES = 0xf };

// Takes a channel from due, through valid, to done. Returns whether its payload is free to change.
static bool offer(Chance *chance, bool *due, uint32_t *valid, bool ready) {
  if (*valid && !ready) return false;
  *valid = *due && chance_acts(chance);
  if (*valid) *due = false;
  return true;
}

static void clock_host(Chip *chip, const AxiLiteResponse *block, AxiLiteRequest *pins) {
  Chance *chance = &chip->chance;
  HostAccess *read = &chip->read, *write = &chip->write;
  if (block->rvalid && pins->rready)
    *read = (HostAccess){.failed = block->rresp, .data = block->rdata};
  if (block->bvalid && pins->bready) *write = (HostAccess){.failed = block->bresp};

  // A manager may wait for valid, so a subordinate must not wait for ready.
  pins->rready = (block->rvalid || !chip->waits_for_answers) && chance_acts(chance);
  pins->bready = (block->bvalid || !chip->waits_for_answers) && chance_acts(chance);

  if (offer(chance, &read->address_due, &pins->arvalid, block->arready)) {
    pins->araddr = pins->arvalid ? read->offset : chance_word(chance);
  }
  if (offer(chance, &write->address_due, &pins->awvalid, block->awready)) {
    pins->awaddr = pins->awvalid ? write->offset : chance_word(chance);
  }
  if (offer(chance, &write->data_due, &pins->wvalid, block->wready)) {
    pins->wdata = pins->wvalid ? write->data : chance_word(chance);
    pins->wstrb = pins->wvalid ? write->strobes : chance_word(chance);
  }
}

void chip_run(Chip *chip, unsigned cycles) {
  Rtl *rtl = &chip->rtl;
  for (; cycles > 0; cycles--) {
    if (chip->rules.cycle % MOOD_CYCLES == 0) {
      chip->chance.eagerness = 2 * (1 + chance_below(&chip->chance, 4));
      chip->waits_for_answers = chance_below(&chip->chance, 2);
    }
    axi_rules_check(&chip->rules, &(Pins){*rtl->in, *rtl->out});
    clock_host(chip, &rtl->out->s_axi, &rtl->in->s_axi);
    axi_responder_clock(&chip->responder, &chip->chance, &rtl->out->m_axi, &rtl->in->m_axi);
    rtl_tick(rtl);
  }
}

void chip_reset(Chip *chip, bool boot) {
  *chip->rtl.in = (RtlInputs){.host_reply = {.valid = true, .handled = true, .result = UINT32_MAX}};
  rtl_reset(&chip->rtl, boot);
  chip->read = chip->write = (HostAccess){0};
  chip->rules.last.in.rst = true;
  axi_responder_reset(&chip->responder);
}

void chip_begin_read(Chip *chip, uint32_t offset) {
  chip->read = (HostAccess){.pending = true, .address_due = true, .offset = offset};
}

void chip_begin_write(Chip *chip, uint32_t offset, uint32_t data, uint32_t strobes) {
  chip->write = (HostAccess){true, true, true, false, offset, data, strobes};
}

void chip_finish(Chip *chip) {
  for (unsigned n = 0; chip->read.pending || chip->write.pending; n++) {
    if (n == 1000) cr_assert_fail("the host's access is never answered");
    chip_run(chip, 1);
  }
}

static bool port_read(void *context, uint32_t offset, uint32_t *word) {
  Chip *chip = context;
  chip_begin_read(chip, offset);
  chip_finish(chip);
  *word = chip->read.data;
  return !chip->read.failed;
}

static bool port_write(void *context, uint32_t offset, uint32_t word, unsigned bytes) {
  Chip *chip = context;
  chip_begin_write(chip, offset, word, bytes);
  chip_finish(chip);
  return !chip->write.failed;
}

Chip *chip_open(void) {
  unsigned seed = test_setting("SEED", 1);
  Chip *chip = calloc(1, sizeof *chip);
  chip->chance = (Chance){.dice = {seed}};
  rtl_open(&chip->rtl, seed);
  chip_reset(chip, false);
  TrefoilPort port = {port_read, port_write, chip, chip->responder.outside,
                      RESPONDER_OUTSIDE_BYTES};
  ASSERT_OK(trefoil_host_open(&chip->host, port));
  return chip;
}

void chip_close(Chip *chip) {
  rtl_close(&chip->rtl);
  free(chip);
}

uint32_t chip_read(Chip *chip, uint32_t offset) {
  uint32_t word;
  if (!port_read(chip, offset, &word)) cr_assert_fail("reading %#x is refused", offset);
  return word;
}

void chip_write(Chip *chip, uint32_t offset, uint32_t data) {
  if (!port_write(chip, offset, data, ALL_BYTES)) cr_assert_fail("writing %#x is refused", offset);
}

void chip_refuses_read(Chip *chip, uint32_t offset) {
  uint32_t word;
  cr_expect_not(port_read(chip, offset, &word), "reading %#x is not refused", offset);
  cr_expect_eq(word, 0, "a refused read of %#x gives %#x", offset, word);
}

void chip_refuses_write(Chip *chip, uint32_t offset, uint32_t data, uint32_t strobes) {
  cr_expect_not(port_write(chip, offset, data, strobes), "writing %#x is not refused", offset);
}

uint32_t chip_await_mail(Chip *chip) {
  for (unsigned n = 0; !chip->rtl.out->irq; n++) {
    if (n == PATIENCE_CYCLES) cr_assert_fail("no mail; pc is %#x", chip->rtl.retirement->pc);
    chip_run(chip, 1);
  }
  uint32_t word;
  ASSERT_OK(trefoil_host_receive(&chip->host, &word));
  if (chip->rtl.out->irq) cr_assert_fail("the interrupt outlasts the mail");
  return word;
}

void chip_start_agent(Chip *chip) {
  size_t bytes;
  Words sources = WORDS("tb/rtl/soc/programs/agent.c", "tb/rtl/soc/programs/agent.loop");
  const char *program = file_contents(compile(sources), &bytes);
  ASSERT_OK(trefoil_host_load(&chip->host, program, bytes));
  ASSERT_OK(trefoil_host_start(&chip->host));
  chip->agent = chip_await_mail(chip);
}

void chip_order(Chip *chip, Order order) {
  ASSERT_OK(trefoil_host_write(&chip->host, chip->agent, &order, sizeof order));
  ASSERT_OK(trefoil_host_send(&chip->host, chip->mail = chance_word(&chip->chance)));
}

Answer chip_await_answer(Chip *chip) {
  Answer answer;
  ASSERT_OK(trefoil_host_read(&chip->host, chip_await_mail(chip), &answer, sizeof answer));
  if (answer.mail != chip->mail) cr_assert_fail("%#x came as %#x", chip->mail, answer.mail);
  return answer;
}

Answer chip_ask(Chip *chip, Order order) {
  chip_order(chip, order);
  return chip_await_answer(chip);
}

static uint32_t without_trap(Chip *chip, Order order) {
  Answer answer = chip_ask(chip, order);
  if (answer.cause != NO_TRAP) cr_assert_fail("cause %u at %#x", answer.cause, order.address);
  return answer.value;
}

uint32_t chip_core_load(Chip *chip, uint32_t address) {
  return without_trap(chip, (Order){ORDER_LOAD, address, 4});
}

void chip_core_store(Chip *chip, uint32_t address, uint32_t value) {
  without_trap(chip, (Order){ORDER_STORE, address, 4, value});
}
