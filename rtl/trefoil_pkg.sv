// Encodings that software shares (sw/arch), and the buses between the top level's parts.
package trefoil_pkg;
  localparam int unsigned NumBanks = 8;
  localparam int unsigned NumLanes = 8;
  localparam int unsigned NumCrfReads = 4;

  // How many of those, from the first, the core shares.
  function automatic int unsigned core_reads(bit zfinx);
    return zfinx ? 3 : 2;
  endfunction

  typedef logic [31:0] word_t;
  typedef logic [4:0] reg_index_t;

  localparam int unsigned MaxCells = 36;

  // Bit 36 * op + n says that cell n lacks the operation with that opcode. Users set these bits, so
  // the range is frozen: add to exit.geu.
  localparam int FirstOmittable = 3;
  localparam int LastOmittable = 38;
  typedef logic [(LastOmittable+1)*MaxCells-1:0] omitted_t;

  // What a cell has for narrow integers.
  typedef struct packed {
    logic dot;
    logic saturate;
    logic sad;
    logic elementwise;  // the feature "packed"
    logic shuffle;
    logic unaligned;
  } extensions_t;

  // The parameters of the top level, as the modules below it take them.
  typedef struct packed {
    omitted_t            omitted;
    logic [MaxCells-1:0] multipliers;
    int unsigned         rows;
    int unsigned         columns;
    int unsigned         reach;
    int unsigned         contexts;
    int unsigned         bank_kib;
    int unsigned         code_kib;
    int unsigned         outside_mib;
    int unsigned         cache_kib;
    logic                zfinx;
    logic [MaxCells-1:0] floats;
    logic [MaxCells-1:0] float_dividers;
    extensions_t [MaxCells-1:0] extensions;
  } machine_t;

  function automatic machine_t machine_of(
      int unsigned rows, int unsigned columns, int unsigned reach, logic [MaxCells-1:0] multipliers,
      int unsigned contexts, int unsigned bank_kib, int unsigned code_kib, int unsigned outside_mib,
      omitted_t omitted, int unsigned zfinx = 0, logic [MaxCells-1:0] floats = '0,
      logic [MaxCells-1:0] float_dividers = '0, dot = '0, saturate = '0, sad = '0, elementwise = '0,
      shuffle = '0, unaligned = '0, int unsigned cache_kib = 0);
    logic [MaxCells-1:0]        cells = ~({MaxCells{1'b1}} << rows * columns);
    extensions_t [MaxCells-1:0] extensions = '0;

    for (int n = 0; n < rows * columns && n < MaxCells; n++) begin
      extensions[n] = {dot[n] && multipliers[n], saturate[n] && multipliers[n], sad[n],
                       elementwise[n], shuffle[n], unaligned[n] && lane_of(n, columns) >= 0};
    end
    return {
      omitted, multipliers, rows, columns, reach, contexts, bank_kib, code_kib, outside_mib,
      outside_mib != 0 ? cache_kib : 32'd0, zfinx != 0, floats & cells, float_dividers & cells, extensions
    };
  endfunction

  function automatic extensions_t in_any_cell(extensions_t [MaxCells-1:0] extensions);
    in_any_cell = '0;
    for (int n = 0; n < MaxCells; n++) in_any_cell |= extensions[n];
  endfunction

  // Cells count row by row. The first eight on a chequerboard own the lanes; others get -1.
  function automatic int lane_of(int index, int columns);
    int lane = 0;
    for (int n = 0; n < index; n++) lane += int'((n / columns + n % columns) % 2 == 0);
    return (index / columns + index % columns) % 2 == 0 && lane < 8 ? lane : -1;
  endfunction

  function automatic logic [MaxCells-1:0] default_floats(int rows, int columns, int zfinx);
    default_floats = '0;
    for (int n = 0; n < rows * columns && n < MaxCells; n++) begin
      default_floats[n] = zfinx != 0 && lane_of(n, columns) < 0;
    end
  endfunction

  // The last cell that has floats.
  function automatic logic [MaxCells-1:0] default_dividers(int cells, logic [MaxCells-1:0] floats);
    default_dividers = '0;
    for (int n = 0; n < cells && n < MaxCells; n++) begin
      if (floats[n]) default_dividers = MaxCells'(1) << n;
    end
  endfunction

  localparam machine_t DefaultMachine = machine_of(
      4, 4, 3, '1, 512, 64, 256, 256, '0, 1, 'h5a5a, 'h4000, '1, '1, '1, '1, '1, '1, 64);

  // One load or store, from a lane or from the core. Store data is in the low bits.
  typedef struct packed {
    logic       is_packed;  // a word at any address; only from a lane
    logic [3:0] skipped;    // bit n: its byte n is left out. Zero unless it is packed
    logic       write;
    logic [1:0] size;       // log2 of the bytes
    logic       is_signed;
    word_t      address;
    word_t      data;
  } access_t;

  // How one of the core's accesses stands to the cache. A fence has no address.
  typedef enum logic [1:0] {OrderNone, OrderAccess, OrderFence} order_e;

  // A bus error that a lane's access met in the cache, when the array may have gone on.
  typedef struct packed {
    logic       valid;
    logic [1:0] age;    // in steps, before the last
    logic [2:0] lane;
    logic       write;
    word_t      address;
  } late_fault_t;

  typedef struct packed {
    logic       preload;
    word_t      image;
    word_t      trips;
  } loop_start_t;

  typedef struct packed {
    logic       valid;
    reg_index_t index;
    word_t      data;
  } crf_write_t;

  typedef struct packed {
    logic       valid;
    logic [4:0] cause;
    word_t      value;      // for mtval
  } trap_t;

  // An instruction that retired, or trapped instead. Whole words, so that C reads it as an array.
  typedef struct packed {
    word_t       store_data;   // word 5: in the low bits
    word_t       address;      // word 4: of a load or store; mtval for a trap
    word_t       rd_value;     // word 3
    word_t       instruction;  // word 2
    word_t       pc;           // word 1
    logic [7:0]  float_flags;  // word 0, bits 31:24: those of fflags that it raised
    logic [7:0]  cause;        //   23:16
    logic [7:0]  rd;           //   15:8, or zero if no register is written
    logic        spare;
    logic        is_injected;  //   6: the debug module's instruction, and not the program's
    logic        is_halt;      //   5: the trap enters debug mode, before this instruction
    logic        is_store;     //   4
    logic        is_load;      //   3
    logic        is_interrupt; //   2: the trap is an interrupt, taken before this instruction
    logic        trap;         //   1
    logic        valid;        //   0
  } retirement_t;

  // The core stands at an ebreak, with every older instruction complete, until it gets a reply.
  typedef struct packed {
    logic       valid;      // bit 96
    word_t      pc;         // word 2
    word_t      argument;   // word 1: a1
    word_t      operation;  // word 0: a0
  } host_call_t;

  // If it is not handled, the ebreak is a breakpoint and traps.
  typedef struct packed {
    logic       valid;      // bit 33
    logic       handled;    // bit 32
    word_t      result;     // for a0
  } host_reply_t;
endpackage
