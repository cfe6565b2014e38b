// rtl.h: the Verilated top level, pin by pin. trefoil_bench.sv has the same words in the same
// order.
//
// Between ticks, `in` and `out` are the pins in the present cycle. A change to `in` acts like a
// register's: the design sees it from the next cycle. So look at both for handshakes, then change
// `in`, then tick.
#pragma once
#include "arch/address_map.h"
#include "arch/machine.h"
#include "sim/rtl/verilated_design.h"

typedef struct {
  uint32_t awvalid, awaddr, wvalid, wdata, wstrb, bready, arvalid, araddr, rready;
} AxiLiteRequest;

typedef struct {
  uint32_t awready, wready, bvalid, bresp, arready, rvalid, rdata, rresp;
} AxiLiteResponse;

typedef struct {
  uint32_t awvalid, awaddr, awlen, awsize, awburst, awprot, wvalid, wdata, wstrb, wlast, bready;
  uint32_t arvalid, araddr, arlen, arsize, arburst, arprot, rready;
} AxiRequest;

typedef struct {
  uint32_t awready, wready, bvalid, bresp, arready, rvalid, rdata, rresp, rlast;
} AxiResponse;

typedef struct {
  uint32_t tck, tms, tdi;
} JtagPins;

typedef struct {
  uint32_t rst, boot, abort, irq;
  struct {
    uint32_t valid, handled, result;
  } host_reply;
  AxiLiteRequest s_axi;
  AxiResponse m_axi;
  JtagPins jtag;
} RtlInputs;

typedef struct {
  uint32_t irq;
  struct {
    uint32_t valid, pc, operation, argument;
  } host_call;
  AxiLiteResponse s_axi;
  AxiRequest m_axi;
  uint32_t tdo;
} RtlOutputs;

enum {
  RETIREMENT_VALID = 1,
  RETIREMENT_TRAP = 2,
  RETIREMENT_INTERRUPT = 4,
  RETIREMENT_LOAD = 8,
  RETIREMENT_STORE = 16,
  RETIREMENT_HALT = 32,
  RETIREMENT_INJECTED = 64,
};

// As retirement_t.
typedef struct {
  uint8_t flags, rd, cause, float_flags;
  uint32_t pc, instruction, rd_value, address, store_data;
} RtlRetirement;

enum {
  PROBE_ADVANCES = 1, // the array took a step
  PROBE_STEP = 2,     // and an iteration was live in it
  PROBE_PUT = 4,
  PROBE_STALLED = 8,
  PROBE_OUTSIDE = 16, // a lane was waiting for outside memory
  PROBE_CORE_WAITS = 32,
  PROBE_ABORT = 64,
  PROBE_DMA_BUSY = 128,
  PROBE_CACHE_MISS = 256, // an access has begun a fill
  PROBE_RUNNING = 1 << 9, // the core was not stopped by the host, or by a debugger's reset
  PROBE_RESTARTS = 1 << 10,
  PROBE_HALTED = 1 << 11, // in debug mode
  PROBE_RESUMES = 1 << 12,
  PROBE_DEBUGGER_LOADED = 1 << 13,
};

// What the accelerator did in the cycle before.
typedef struct {
  uint32_t activity, flags;
  uint32_t image;
  uint32_t context, lanes; // of a step; bit n: lane n made an access
  uint32_t put_column, put_index, put_value;
  uint8_t overdue[2][MAP_BANKS]; // of a stall: by bank, the lanes late from two steps back, and
                                 // from three
} RtlProbe;

typedef struct {
  uint32_t address, data;
  uint8_t write, size, is_signed, packed;
} RtlLane;

typedef struct {
  RtlInputs *in;
  const RtlOutputs *out;
  const RtlRetirement *retirement;
  const RtlProbe *probe;
  const RtlLane *lanes;
  uint32_t *code, *banks[MAP_BANKS], *crf; // the memories' own words
  bool is_recording;

  Simulation *simulation;
  uint8_t *clock;
  uint64_t cycle;
} Rtl;

// The design as it powers up, with all inputs low. With a seed other than 0, every register and
// memory holds random bits; otherwise zeros.
void rtl_open(Rtl *rtl, unsigned seed);
void rtl_close(Rtl *rtl);

void rtl_tick(Rtl *rtl);

// Whether there is a retirement record, and it is not a debugger's doing.
static inline bool rtl_retires_for_program(const Rtl *rtl) {
  return (rtl->retirement->flags & (RETIREMENT_VALID | RETIREMENT_HALT | RETIREMENT_INJECTED)) ==
         RETIREMENT_VALID;
}

// Takes two ticks, and leaves the design in its first cycle after a reset of one.
void rtl_reset(Rtl *rtl, bool boot);

// The words of the trefoil_ram with this path below the top level, or NULL.
void *rtl_ram(const Rtl *rtl, const char *path);

// An FST waveform, of the ticks made while `is_recording`. Its time counts cycles from this call.
// False, with errno set, if the file cannot be written.
bool rtl_open_wave(Rtl *rtl, const char *path);
