// Encodings that software shares (sw/arch), and the buses between the top level's parts.
package trefoil_pkg;
  localparam int unsigned NumBanks = 8;
  localparam int unsigned NumLanes = 8;
  localparam int unsigned NumCrfReads = 4;

  typedef logic [31:0] word_t;
  typedef logic [4:0] reg_index_t;

  // One load or store, from a lane or from the core. Store data is in the low bits.
  typedef struct packed {
    logic       write;
    logic [1:0] size;       // log2 of the bytes
    logic       is_signed;
    word_t      address;
    word_t      data;
  } access_t;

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
endpackage
