#include "tb/rtl/board_bus/bus_rig.h"
#include <criterion/criterion.h>

extern const VerilatedDesign bus_bench;

enum { PLL_MHZ = 600, MAX_CYCLES = 100000 };

static void *pin(const BusRig *rig, const char *name, size_t expected_bytes) {
  size_t bytes = 0;
  void *signal = bus_bench.signal(rig->simulation, "TOP", name, &bytes);
  cr_assert(signal && bytes == expected_bytes, "bus_rig.h and the bench disagree on %s", name);
  return signal;
}

static BusOutputs tick(BusRig *rig) {
  *rig->clock = 0;
  bus_bench.evaluate(rig->simulation);
  const BusOutputs out = *rig->out;
  *rig->clock = 1;
  bus_bench.evaluate(rig->simulation);
  return out;
}

BusOutputs bus_rig_cycle(BusRig *rig) {
  const BusOutputs out = tick(rig);
  rig->in->sdram_data = sdram_model_edge(&rig->sdram, sdram_model_pins(*rig->sdram_pins));
  if (rig->sdram.violation || rig->sdram.now > MAX_CYCLES) {
    cr_assert_fail("divider %u, cycle %ld: %s", rig->divider, rig->sdram.now,
                   rig->sdram.violation ? rig->sdram.violation : "the bus hangs");
  }
  return out;
}

void bus_rig_open(BusRig *rig, unsigned divider, unsigned seed) {
  *rig = (BusRig){.simulation = bus_bench.open(seed), .divider = divider};
  rig->clock = pin(rig, "clk_i", 1);
  rig->in = pin(rig, "words_i", sizeof *rig->in);
  rig->out = pin(rig, "words_o", sizeof *rig->out);
  rig->sdram_pins = pin(rig, "sdram_o", sizeof *rig->sdram_pins);
  sdram_model_open(&rig->sdram, 1000.0 * divider / PLL_MHZ);

  *rig->in = (BusInputs){.reset = 1, .power_up = 1, .clock_hz = PLL_MHZ * 1000000 / divider};
  for (unsigned n = 0; n < 2; n++) tick(rig);
  rig->in->reset = rig->in->power_up = 0;
  while (!rig->sdram.burst) bus_rig_cycle(rig);
}

void bus_rig_close(BusRig *rig) {
  sdram_model_close(&rig->sdram);
  bus_bench.close(rig->simulation);
}

bool bus_rig_write(BusRig *rig, uint32_t address, unsigned size, const uint32_t *words,
                   unsigned count) {
  BusInputs *in = rig->in;
  in->awvalid = in->bready = 1, in->awaddr = address, in->awlen = count - 1, in->awsize = size;
  in->wstrb = 0xf;
  for (unsigned done = 0;;) {
    in->wvalid = done < count;
    if (in->wvalid) in->wdata = words[done];
    const BusOutputs out = bus_rig_cycle(rig);
    in->awvalid &= !out.awready;
    done += in->wvalid && out.wready;
    if (out.bvalid) return out.bresp == 0;
  }
}

bool bus_rig_read(BusRig *rig, uint32_t address, unsigned size, uint32_t *words, unsigned count) {
  BusInputs *in = rig->in;
  in->arvalid = in->rready = 1, in->araddr = address, in->arlen = count - 1, in->arsize = size;
  bool is_sound = true;
  for (unsigned done = 0; done < count;) {
    const BusOutputs out = bus_rig_cycle(rig);
    in->arvalid &= !out.arready;
    if (out.rvalid) words[done++] = out.rdata, is_sound &= out.rresp == 0;
  }
  return is_sound;
}
