#include "tb/rtl/soc/axi_rules.h"
#include <criterion/criterion.h>
#include <inttypes.h>

enum { INCREMENTING = 1, EXCLUSIVE_OKAY = 1, BUS_SIZE = 2, PAGE_BYTES = 4096 };

// Criterion reports even the assertions that pass, which is too slow for every cycle.
#define RULE(holds, text)                                                                          \
  if (!(holds)) cr_assert_fail("cycle %" PRIu64 ": %s", rules->cycle, text)

// A channel that was valid but not ready shows the same again.
#define HELD_BY(sender, receiver, port, channel, member)                                           \
  RULE(!last->sender.port.channel##valid || last->receiver.port.channel##ready ||                  \
           last->sender.port.channel##member == now->sender.port.channel##member,                  \
       #port "_" #channel #member " changed before ready")
#define HELD(port, channel, member) HELD_BY(out, in, port, channel, member)
#define HELD_BY_PARTNER(port, channel, member) HELD_BY(in, out, port, channel, member)

static void check_held(const AxiRules *rules, const Pins *last, const Pins *now) {
  HELD(s_axi, b, valid);
  HELD(s_axi, b, resp);
  HELD(s_axi, r, valid);
  HELD(s_axi, r, data);
  HELD(s_axi, r, resp);
  HELD(m_axi, aw, valid);
  HELD(m_axi, aw, addr);
  HELD(m_axi, aw, len);
  HELD(m_axi, aw, size);
  HELD(m_axi, w, valid);
  HELD(m_axi, w, data);
  HELD(m_axi, w, strb);
  HELD(m_axi, w, last);
  HELD(m_axi, ar, valid);
  HELD(m_axi, ar, addr);
  HELD(m_axi, ar, len);
  HELD(m_axi, ar, size);
}

// The tests' own host and responder keep the same rule, or what they show would be worth little.
static void check_partners(const AxiRules *rules, const Pins *last, const Pins *now) {
  HELD_BY_PARTNER(s_axi, aw, valid);
  HELD_BY_PARTNER(s_axi, aw, addr);
  HELD_BY_PARTNER(s_axi, w, valid);
  HELD_BY_PARTNER(s_axi, w, data);
  HELD_BY_PARTNER(s_axi, w, strb);
  HELD_BY_PARTNER(s_axi, ar, valid);
  HELD_BY_PARTNER(s_axi, ar, addr);
  HELD_BY_PARTNER(m_axi, b, valid);
  HELD_BY_PARTNER(m_axi, b, resp);
  HELD_BY_PARTNER(m_axi, r, valid);
  HELD_BY_PARTNER(m_axi, r, data);
  HELD_BY_PARTNER(m_axi, r, resp);
  HELD_BY_PARTNER(m_axi, r, last);
}

static void check_burst(const AxiRules *rules, uint32_t address, uint32_t length, uint32_t size,
                        uint32_t burst, uint32_t protection) {
  RULE(burst == INCREMENTING && protection == 0, "not a plain incrementing burst");
  RULE(size <= BUS_SIZE, "a beat is wider than the bus");
  RULE(address % (1U << size) == 0, "a burst is misaligned");
  RULE(address % PAGE_BYTES + ((length + 1) << size) <= PAGE_BYTES, "a burst crosses 4 KiB");
}

static void check_answers(AxiRules *rules, const AxiLiteRequest *asks,
                          const AxiLiteResponse *says) {
  if (says->bvalid) {
    RULE(rules->addresses > 0 && rules->words > 0, "a write is answered before its handshakes");
    RULE(says->bresp != EXCLUSIVE_OKAY, "AXI4-Lite has no EXOKAY");
  }
  if (says->rvalid) {
    RULE(rules->reads > 0, "a read is answered before its handshake");
    RULE(says->rresp != EXCLUSIVE_OKAY, "AXI4-Lite has no EXOKAY");
  }
  bool written = says->bvalid && asks->bready;
  rules->addresses += (asks->awvalid && says->awready) - written;
  rules->words += (asks->wvalid && says->wready) - written;
  rules->reads += (asks->arvalid && says->arready) - (says->rvalid && asks->rready);
}

void axi_rules_check(AxiRules *rules, const Pins *now) {
  const AxiRequest *bus = &now->out.m_axi;
  if (rules->last.in.rst) {
    RULE(!bus->awvalid && !bus->wvalid && !bus->arvalid && !now->out.s_axi.bvalid &&
             !now->out.s_axi.rvalid,
         "a channel is valid after reset");
    rules->addresses = rules->words = rules->reads = 0;
  } else {
    check_held(rules, &rules->last, now);
    check_partners(rules, &rules->last, now);
  }
  if (bus->awvalid) {
    check_burst(rules, bus->awaddr, bus->awlen, bus->awsize, bus->awburst, bus->awprot);
  }
  if (bus->arvalid) {
    check_burst(rules, bus->araddr, bus->arlen, bus->arsize, bus->arburst, bus->arprot);
  }
  check_answers(rules, &now->in.s_axi, &now->out.s_axi);
  rules->last = *now;
  rules->cycle++;
}
