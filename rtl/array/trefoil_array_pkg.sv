// The configuration format (docs/configuration.md), and the buses inside the accelerator.
package trefoil_array_pkg;
  localparam int unsigned NumStages = 16;
  localparam int unsigned MaxPhases = 7;
  localparam int unsigned RowEntries = 3;
  localparam logic [5:0] ImageTag = 6'h29;

  // verilog_format: off
  typedef enum logic [5:0] {
    OpNop, OpConst, OpMov,
    OpAdd, OpAddShr, OpAddSra, OpSub,
    OpAnd, OpAndShr, OpAndn, OpOr, OpOrShr, OpXor, OpXorShr, OpXorRor,
    OpShl, OpShr, OpSra, OpRor, OpSext8, OpSext16, OpSat8,
    OpMin, OpMax, OpMinu, OpMaxu, OpAbsdiff,
    OpEq, OpNe, OpLt, OpGe, OpLtu, OpGeu,
    OpExitEq, OpExitNe, OpExitLt, OpExitGe, OpExitLtu, OpExitGeu,
    OpMuladd, OpMulh, OpMulhu,
    OpPut, OpSet,
    OpLb, OpLbu, OpLh, OpLhu, OpLw, OpSb, OpSh, OpSw,
    OpLbStep, OpLbuStep, OpLhStep, OpLhuStep, OpLwStep, OpSbStep, OpShStep, OpSwStep
  } op_e;

  typedef enum logic [2:0] {
    EdgeNone, EdgeFirstA, EdgeFirstB, EdgeFirstC, EdgeRowA, EdgeRowB, EdgeRowC, EdgeTail
  } edge_e;

  typedef enum logic [1:0] {RepeatOnce, RepeatCounted, RepeatRows, RepeatEndless} repeat_e;
  // verilog_format: on

  typedef logic [4:0] source_t;
  localparam source_t SrcZero = 0;
  localparam source_t SrcImm = 1;  // as a predicate: the first iteration of a row
  localparam source_t SrcCrf = 2;  // as a predicate: the last iteration of a row
  localparam source_t SrcSelf = 3;
  localparam source_t SrcWest = 4;
  localparam source_t SrcNorth = 5;
  localparam source_t SrcRow = 6;
  localparam source_t SrcColumn = 11;
  localparam source_t SrcStatic = 16;

  localparam logic [4:0] CounterTrips = 0;
  localparam logic [4:0] CounterRows = 1;
  localparam logic [4:0] CounterRepeats = 2;

  typedef logic [3:0] stage_t;
  typedef logic [NumStages-1:0] stage_set_t;

  typedef struct packed {
    logic [3:0]  show;
    stage_t      write_stage;
    logic [3:0]  write_register;
    logic [3:0]  write_source;
    source_t     edge_arg;
    edge_e       edge_mode;
    stage_t      stage;
    logic        skip_on_zero;
    source_t     predicate;
    source_t     c;
    source_t     b;
    source_t     a;
    logic [4:0]  aux;
    logic [11:0] imm;
    logic [5:0]  op;              // an op_e, or a code that is none and acts as OpNop
  } context_word_t;

  typedef struct packed {
    logic [2:0] back_target;
    logic       loops_back;
    logic       owns_crf;
    logic       slack;
    logic [3:0] step_minus_1;
    repeat_e    repeat_mode;
    stage_t     last_stage;
    logic [7:0] end_context;
    logic [7:0] last_context;
  } phase_t;

  // The first row of an image.
  typedef struct packed {
    phase_t [MaxPhases-1:0] phases;
    logic [12:0]            rows;
    logic [9:0]             contexts;
    logic [2:0]             phase_count;
    logic [5:0]             tag;
  } image_header_t;

  // Each further row of an image holds RowEntries of these.
  typedef struct packed {
    logic [3:0]    group;
    logic [8:0]    context_number;
    context_word_t word;
  } image_entry_t;

  // What the accelerator does in this cycle, for checkers and statistics. It drives no logic.
  typedef enum logic [2:0] {
    ActivityIdle,
    ActivityLoad,    // fetching an image
    ActivityInit,    // in a start instruction, with the image resident
    ActivityKernel,  // in a phase that does not own the CRF
    ActivityReady,   // only the wait is missing
    ActivityFinal    // in a wait instruction, with the kernel over
  } activity_e;

  typedef struct packed {
    activity_e  activity;
    logic       stalled;         // by the memory
    logic       step;            // the array executes a context; the rest is valid only then
    logic       new_iteration;   // the first step of an iteration of a repeating phase
    logic [4:0] trips;           // how many that iteration covers
    logic       owns_crf;
    logic [2:0] phase;
    logic [8:0] context_number;  // within the image
    logic [2:0] put_column;      // of the cell whose put is on the CRF's write port
  } loop_trace_t;
endpackage
