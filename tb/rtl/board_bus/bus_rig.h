// bus_rig.h: bus_bench.sv with the SDRAM's model, which fails the test if a rule is broken.
#pragma once
#include "sim/rtl/verilated_design.h"
#include "tb/support/sdram_model.h"

typedef struct {
  uint32_t reset, power_up, clock_hz, sdram_data;
  uint32_t awvalid, awaddr, awlen, awsize, wvalid, wdata, wstrb, bready;
  uint32_t arvalid, araddr, arlen, arsize, rready;
  struct {
    uint32_t valid, write, bytes, address, data;
  } loader;
  uint32_t sent, received, received_byte, gpio;
} BusInputs;

typedef struct {
  uint32_t awready, wready, bvalid, bresp, arready, rvalid, rdata, rresp, rlast;
  struct {
    uint32_t done, error, data;
  } loader;
  uint32_t sends, byte, gpio, gpio_drive;
} BusOutputs;

typedef struct {
  Simulation *simulation;
  uint8_t *clock;
  BusInputs *in;
  const BusOutputs *out;
  const uint64_t *sdram_pins;
  SdramModel sdram;
  unsigned divider;
} BusRig;

// At 600 MHz / divider, from random state, up to the end of the SDRAM's initialisation.
void bus_rig_open(BusRig *rig, unsigned divider, unsigned seed);
void bus_rig_close(BusRig *rig);

// Takes the design through one cycle with its present inputs. Returns that cycle's outputs.
BusOutputs bus_rig_cycle(BusRig *rig);

// One burst, with no pause on the manager's side. Each returns false for an error response.
bool bus_rig_write(BusRig *rig, uint32_t address, unsigned size, const uint32_t *words,
                   unsigned count);
bool bus_rig_read(BusRig *rig, uint32_t address, unsigned size, uint32_t *words, unsigned count);
