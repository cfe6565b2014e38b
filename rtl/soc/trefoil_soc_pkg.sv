// The machine's identity, the system's trace, the devices' registers (sw/arch/address_map.h) and the
// host's map (sw/host/host_map.h).
package trefoil_soc_pkg;
  import trefoil_pkg::*;

  // As machine_id() in sw/arch/machine.c. The memories that no loop image depends on take no part.
  /* verilator lint_off UNUSEDSIGNAL */
  function automatic word_t machine_id(machine_t machine);
    /* verilator lint_on UNUSEDSIGNAL */
    int unsigned cells = machine.rows * machine.columns;
    logic [47:0] multiplying = 48'(machine.multipliers) & ~({48{1'b1}} << cells);
    word_t       hash = '0;
    for (int op = FirstOmittable; op <= LastOmittable; op++) begin
      for (int n = 0; n < cells; n++) begin
        if (machine.omitted[MaxCells*op+n]) hash = (hash + 64 * op + n) * 32'h9e37_79b1;
      end
    end
    return {multiplying[47:32] ^ multiplying[31:16] ^ multiplying[15:0] ^ hash[31:16],
            4'($clog2(machine.bank_kib)), 4'($clog2(machine.contexts)), 2'(machine.reach),
            3'(machine.columns), 3'(machine.rows)};
  endfunction

  typedef struct packed {
    logic [22:0] unused;
    access_t     access;
  } lane_trace_t;

  // What the system does in this cycle, for checkers and statistics. It drives no logic. The wide
  // fields lie on whole words, which a simulator copies faster.
  typedef struct packed {
    trefoil_array_pkg::loop_trace_t    loop;
    logic                              advances;    // the array takes a step, live or not
    logic                              core_waits;  // in a start or a wait
    logic                              aborts;
    logic                              dma_busy;
    logic                              cache_missed;
    logic                              running;     // the host has not stopped the core
    logic                              restarts;
    logic                              halted;      // in debug mode
    logic                              resumes;
    logic                              debugger_loaded;
    crf_write_t                        put;
    logic [NumLanes-1:0]               lanes;       // that make an access
    trefoil_memory_pkg::memory_trace_t memory;
    lane_trace_t [NumLanes-1:0]        accesses;
  } trace_t;

  // Bits 27:8 of a device register's address.
  typedef enum logic [19:0] {
    DeviceTimer   = 20'h0,
    DeviceDma     = 20'h3,
    DeviceMailbox = 20'h4
  } device_e;

  // A whole-word access to one of a device's 64 registers, answered in the same cycle.
  typedef struct packed {
    logic       valid;
    logic       write;
    logic [5:0] index;
    word_t      data;
  } register_access_t;

  typedef struct packed {
    logic  error;
    word_t data;
  } register_reply_t;

  typedef enum logic [5:0] {
    TimerTime,
    TimerTimeHigh,
    TimerCompare,
    TimerCompareHigh
  } timer_register_e;

  typedef enum logic [5:0] {
    MailboxStatus,
    MailboxReceive,
    MailboxSend
  } mailbox_register_e;

  // Each DMA channel has eight registers: the inward one first, then the outward one.
  typedef enum logic [2:0] {
    DmaOutside,
    DmaOutsideStride,
    DmaSram,
    DmaSramStride,
    DmaRowBytes,
    DmaRows,
    DmaStatus
  } dma_register_e;

  // Bits 21:20 of an address on the host's port.
  typedef enum logic [1:0] {
    HostCode,
    HostSram,
    HostControl,
    HostMailbox
  } host_region_e;

  typedef enum logic [5:0] {
    ControlSignature,
    ControlMachineId,
    ControlCodeBytes,
    ControlSramBytes,
    ControlRun,
    ControlStopped,
    ControlRefusedStore
  } control_register_e;

  localparam word_t HostSignature = 32'h4c46_5254;  // "TRFL"
  localparam logic [19:0] ControlFeatures = 20'h800;  // the offset of the feature registers
  localparam logic [7:0] FeatureCodeClaim = 64;
  localparam logic [7:0] FeatureCodeZfinx = 65;
  localparam logic [7:0] FeatureCodeOutsideCode = 66;

  typedef struct packed {
    logic        write;
    logic [3:0]  bytes;    // of a write
    logic [21:2] address;
    word_t       data;
  } host_access_t;
endpackage
