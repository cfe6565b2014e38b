// What passes between a JTAG TAP, the transport module, the debug module and the core.
package trefoil_debug_pkg;
  import trefoil_pkg::*;

  // A TAP's work on the registers dtmcs and dmi. The first four last a cycle each.
  typedef struct packed {
    logic reset;
    logic capture;
    logic shift;
    logic update;
    logic is_dmi;
    logic tdi;
  } scan_t;

  localparam int unsigned DmiAddressBits = 7;

  typedef enum logic [DmiAddressBits-1:0] {
    DmData0      = 7'h04,
    DmControl    = 7'h10,
    DmStatus     = 7'h11,
    DmAbstractCs = 7'h16,
    DmCommand    = 7'h17,
    DmBusCs      = 7'h38,
    DmBusAddress = 7'h39,
    DmBusData    = 7'h3c,
    DmHaltSum    = 7'h40
  } dm_register_e;

  typedef struct packed {
    logic                      valid;
    logic                      write;
    logic [DmiAddressBits-1:0] address;
    word_t                     data;
  } dmi_request_t;

  // These exist only in debug mode.
  typedef enum logic [11:0] {
    CsrTselect   = 12'h7a0,
    CsrTdata1    = 12'h7a1,
    CsrTdata2    = 12'h7a2,
    CsrTinfo     = 12'h7a4,
    CsrDcsr      = 12'h7b0,
    CsrDpc       = 12'h7b1,
    CsrDebugData = 12'h7b2,
    CsrNoOffload = 12'h7c8
  } debug_csr_e;

  typedef enum logic [2:0] {
    HaltEbreak  = 3'd1,
    HaltTrigger = 3'd2,
    HaltRequest = 3'd3,
    HaltStep    = 3'd4
  } halt_cause_e;

  // From the debug module to the core.
  typedef struct packed {
    logic  halt;         // level
    logic  resume;       // for a cycle, while it is halted and idle
    logic  inject;       // likewise: it executes the instruction, which retires or traps
    logic  loaded;       // level: a debugger, and not the host, wrote the first instruction
    word_t instruction;
    word_t data;         // what CsrDebugData reads as
  } debug_request_t;

  typedef struct packed {
    logic halted;
    logic on_request;  // and for no cause of its own
  } debug_state_t;

  // From the core's debug registers to its pipeline.
  typedef struct packed {
    logic halts;       // before the next instruction
    logic has_stepped; // which is then the cause
    logic withdraws_wait;
    logic withdraws_call;
    logic masks_interrupts;
    logic halts_at_ebreak;
    logic refuses_claims;
    logic watches;     // a trigger is set on loads or stores
  } debug_control_t;

  typedef struct packed {
    logic        valid;
    logic [3:0]  write;  // by byte
    logic [19:2] address;
    word_t       data;
  } code_access_t;

  // An instruction for the halted core, and the registers that it borrows.
  typedef struct packed {
    logic  needs_address;  // in s0
    logic  needs_data;     // in s1, which also returns it
    word_t instruction;
  } debug_job_t;

  localparam reg_index_t AddressRegister = 5'd8;
  localparam reg_index_t DataRegister = 5'd9;

  function automatic word_t csrrw(reg_index_t rd, logic [11:0] csr, reg_index_t rs1);
    return {csr, rs1, 3'd1, rd, 7'h73};
  endfunction

  function automatic word_t csrr(reg_index_t rd, logic [11:0] csr);
    return {csr, 5'd0, 3'd2, rd, 7'h73};
  endfunction
endpackage
