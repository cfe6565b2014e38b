// The core's instruction set (sw/arch/isa.h), and what its stages hand to one another.
package trefoil_core_pkg;
  import trefoil_pkg::*;
  import trefoil_float_pkg::float_flags_t;

  localparam word_t CodeBase = 32'h1000_0000;

  localparam word_t OrderedHint = 32'h0050_0033;  // ntl.all
  localparam word_t LoadOfNothing = 32'h0000_2003;  // lw x0, 0(x0)

  localparam reg_index_t StackPointer = 5'd2;
  localparam reg_index_t A0 = 5'd10;
  localparam reg_index_t A1 = 5'd11;

  typedef enum logic [6:0] {
    OpcodeLoad   = 7'h03,
    OpcodeLoop   = 7'h0b,
    OpcodeFence  = 7'h0f,
    OpcodeOpImm  = 7'h13,
    OpcodeAuipc  = 7'h17,
    OpcodeStore  = 7'h23,
    OpcodeOp     = 7'h33,
    OpcodeLui    = 7'h37,
    OpcodeFmadd  = 7'h43,
    OpcodeFmsub  = 7'h47,
    OpcodeFnmsub = 7'h4b,
    OpcodeFnmadd = 7'h4f,
    OpcodeOpFp   = 7'h53,
    OpcodeBranch = 7'h63,
    OpcodeJalr   = 7'h67,
    OpcodeJal    = 7'h6f,
    OpcodeSystem = 7'h73
  } opcode_e;

  typedef enum logic [2:0] {
    Funct3Start   = 3'd0,
    Funct3Preload = 3'd1,
    Funct3Wait    = 3'd2,
    Funct3Claim   = 3'd3,
    Funct3Release = 3'd4
  } loop_funct3_e;

  localparam logic [4:0] WaitReleases = 5'd1;  // a wait's offset

  typedef enum logic [6:0] {
    Funct7Add         = 7'h00,
    Funct7Subtract    = 7'h04,
    Funct7Multiply    = 7'h08,
    Funct7Divide      = 7'h0c,
    Funct7Sign        = 7'h10,
    Funct7MinMax      = 7'h14,
    Funct7Sqrt        = 7'h2c,
    Funct7Compare     = 7'h50,
    Funct7ToInteger   = 7'h60,
    Funct7FromInteger = 7'h68,
    Funct7Class       = 7'h70
  } float_funct7_e;

  localparam logic [2:0] LastRounding = 3'd4;
  localparam logic [2:0] DynamicRounding = 3'd7;  // in funct3: take the mode from frm

  typedef struct packed {
    logic [6:0] funct7;  // or rs3 and the format
    reg_index_t rs2;
    reg_index_t rs1;
    logic [2:0] funct3;
    reg_index_t rd;
    logic [6:0] opcode;
  } instruction_t;

  typedef enum logic [11:0] {
    CsrFflags     = 12'h001,
    CsrFrm        = 12'h002,
    CsrFcsr       = 12'h003,
    CsrMstatus    = 12'h300,
    CsrMisa       = 12'h301,
    CsrMie        = 12'h304,
    CsrMtvec      = 12'h305,
    CsrMstatush   = 12'h310,
    CsrMscratch   = 12'h340,
    CsrMepc       = 12'h341,
    CsrMcause     = 12'h342,
    CsrMtval      = 12'h343,
    CsrMip        = 12'h344,
    CsrLoopAbort  = 12'h7c0,
    CsrStackLimit = 12'h7c1,
    CsrCache      = 12'h7c2,
    CsrOrderedStart = 12'h7c3,
    CsrOrderedEnd = 12'h7c4,
    CsrMcycle     = 12'hb00,
    CsrMinstret   = 12'hb02,
    CsrMcycleh    = 12'hb80,
    CsrMinstreth  = 12'hb82,
    CsrCycle      = 12'hc00,
    CsrTime       = 12'hc01,
    CsrInstret    = 12'hc02,
    CsrCycleh     = 12'hc80,
    CsrTimeh      = 12'hc81,
    CsrInstreth   = 12'hc82,
    CsrMvendorid  = 12'hf11,
    CsrMarchid    = 12'hf12,
    CsrMimpid     = 12'hf13,
    CsrMhartid    = 12'hf14,
    CsrMconfigptr = 12'hf15,
    CsrLoopStatus = 12'hfc0,
    CsrLoopFault  = 12'hfc1,
    CsrLoopImage  = 12'hfc2,
    CsrMachineId  = 12'hfc3
  } csr_e;

  // The causes that the core raises itself; the accelerator supplies its own.
  typedef enum logic [4:0] {
    CauseFetchMisaligned = 5'd0,
    CauseFetchAccess     = 5'd1,
    CauseIllegal         = 5'd2,
    CauseBreakpoint      = 5'd3,
    CauseLoadMisaligned  = 5'd4,
    CauseLoadAccess      = 5'd5,
    CauseStoreMisaligned = 5'd6,
    CauseStoreAccess     = 5'd7,
    CauseEcall           = 5'd11,
    CauseStackOverflow   = 5'd31
  } cause_e;

  typedef enum logic [4:0] {
    IrqTimer     = 5'd7,
    IrqExternal  = 5'd11,
    IrqLoopReady = 5'd16
  } irq_e;

  typedef enum logic [4:0] {
    KindEmpty,       // a bubble
    KindAlu,
    KindLui,
    KindAuipc,
    KindJal,
    KindJalr,
    KindBranch,
    KindFence,
    KindLoad,
    KindStore,
    KindUnit,        // for one of unit_e
    KindCsr,
    KindEcall,
    KindEbreak,
    KindMret,
    KindWfi,
    KindStart,       // or preload
    KindWait,        // or wait.release
    KindClaim,
    KindRelease,
    KindIllegal,
    KindFetchFault,
    KindFarFetch,    // no instruction, but the load of one from outside memory
    KindException,   // what execute makes of an instruction that it finds must trap
    KindInterrupt,   // likewise, of one that an interrupt displaces
    KindHalt,        // likewise, of one before which the core enters debug mode
    KindFloat,       // its result comes in write-back
    KindQuickFloat   // rounds nothing, and is as quick as the ALU
  } kind_e;

  // The units that take more than a cycle. Each takes a request while its reply says done, and lowers
  // that from the next cycle for as long as it works. Its result is there in the first cycle that is done.
  typedef enum logic [1:0] {UnitMultiplier, UnitDivider, UnitFloatDivider} unit_e;
  localparam int unsigned NumUnits = 3;

  typedef struct packed {
    logic       valid;
    logic [1:0] operation;  // the low bits of funct3
  } unit_request_t;

  typedef struct packed {
    logic  done;
    word_t result;
  } unit_reply_t;

  // A register that is not read or written is named as x0.
  typedef struct packed {
    kind_e      kind;
    unit_e      unit;
    reg_index_t rs1;
    reg_index_t rs2;
    reg_index_t rs3;
    reg_index_t rd;
    logic       reads_frm;
    logic       drains;     // write-back must be empty when it reaches commit
    word_t      immediate;
  } decoded_t;

  // An instruction on its way from execute to commit.
  typedef struct packed {
    kind_e        kind;
    logic         is_quick;     // surely retires at once. This and the next three follow from kind,
    logic         is_access;    //   but decoding it would lengthen the path to the memories
    logic         uses_unit;
    logic         is_float;
    unit_e        unit;
    reg_index_t   rd;
    logic [4:0]   cause;        // of KindException and KindInterrupt
    float_flags_t flags;        // of KindQuickFloat
    word_t        pc;
    instruction_t instruction;
    word_t        first;        // the result, an address, mtval, or else rs1
    word_t        second;       // rs2
  } executed_t;

  function automatic logic retires_at_once(kind_e kind);
    return kind inside {KindAlu, KindLui, KindAuipc, KindJal, KindJalr, KindBranch,
                        KindClaim, KindRelease, KindFloat, KindQuickFloat};
  endfunction

  function automatic logic uses_data_port(kind_e kind);
    return kind inside {KindLoad, KindStore, KindFence, KindFarFetch};
  endfunction

  // Whether the result is known only in commit or after, too late to be forwarded from execute.
  function automatic logic result_is_late(kind_e kind);
    return kind inside {KindLoad, KindUnit, KindCsr, KindEbreak, KindFloat};
  endfunction
endpackage
