// Checks an image in the SRAM and copies it into the configuration memory and the directory.
//
// Contract: begin_i is a pulse, and image_i is held from the next cycle until loaded_o or
//           refused_o. cancel_i gives a load up at any time.
// Timing:   a cycle for each phase, context (cleared, since idle cells have no entry), row and
//           eviction, and three more, if the rows are granted at once.
module trefoil_loader
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
#(
  parameter int unsigned Contexts  = 512,
  parameter int unsigned SramRows  = 16384,
  parameter bit          HasGroups = 1'b1   // some cell has an operation with a sub-opcode
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  begin_i,
  input  logic                  cancel_i,
  input  image_t                image_i,
  output logic                  busy_o,
  output logic                  loaded_o,
  output logic                  refused_o,

  output logic                  row_valid_o,
  output image_t                row_index_o,
  input  logic                  row_ready_i,
  input  word_t                 row_data_i[NumBanks],

  output logic                  reserve_o,
  output logic [9:0]            contexts_o,
  input  logic                  reserved_i,
  input  logic [8:0]            base_i,
  output logic                  phase_write_o,
  output logic [2:0]            phase_index_o,
  output phase_record_t         phase_o,

  output logic                  clear_o,
  output logic [RowEntries-1:0] write_o,
  output image_entry_t          entries_o[RowEntries]  // with addresses for context numbers
);
  typedef enum logic [2:0] {Idle, AskHeader, TakeHeader, Reserve, Phases, Clear, Copy} state_e;

  state_e        state_q;
  logic [255:0]  row_q;
  logic          arriving_q, arrived_q;  // a row is on row_data_i; it is in row_q
  logic          clear_ends_q;           // within two cycles, which the first row takes to arrive
  logic [9:0]    contexts_q;
  logic [12:0]   rows_q, rows_asked_q;
  logic [11:0]   counted_q;              // contexts of the phases so far; then contexts cleared
  image_header_t header;
  phase_t        phase;
  logic [11:0]   counted;
  logic          bad_header, bad_phase, last_phase;

  assign header     = row_q;
  assign phase      = header.phases[phase_index_o];
  assign last_phase = phase_index_o + 1'b1 == header.phase_count;
  assign counted    = counted_q + 12'(phase.last_context) + 1'b1;

  logic asks_rows;
  assign asks_rows = state_q == Copy || state_q == Clear && clear_ends_q;

  logic knows_tag;

  assign knows_tag  = header.tag == ImageTag || HasGroups && header.tag == GroupedImageTag;
  assign bad_header = !knows_tag || header.phase_count == '0 ||
                      32'(header.contexts) > Contexts ||
                      32'(image_i) + 32'(header.rows) >= SramRows;
  assign bad_phase  = phase.end_context > phase.last_context ||
                      phase.loops_back && phase.back_target > phase_index_o ||
                      last_phase && counted != 12'(contexts_q);

  assign busy_o        = state_q != Idle;
  assign refused_o     = state_q == Reserve && bad_header || state_q == Phases && bad_phase;
  assign loaded_o      = state_q == Copy && !row_valid_o && !arriving_q;
  assign row_valid_o   = state_q == AskHeader || asks_rows && rows_asked_q != rows_q;
  assign row_index_o   = image_i + (asks_rows ? image_t'(rows_asked_q) + 1'b1 : '0);
  assign reserve_o     = state_q == Reserve && !bad_header;
  assign contexts_o    = state_q == Reserve ? header.contexts : contexts_q;
  assign phase_write_o = state_q == Phases;
  assign phase_o       = '{ends_chain: last_phase, address: base_i + counted_q[8:0], phase: phase};
  assign clear_o       = state_q == Clear;

  // While contexts are cleared, row_q is zero.
  for (genvar j = 0; j < RowEntries; j++) begin : g_entry
    image_entry_t entry;

    assign entry        = row_q[j*$bits(image_entry_t)+:$bits(image_entry_t)];
    assign write_o[j]   = state_q == Copy && arrived_q && 10'(entry.context_number) < contexts_q;
    assign entries_o[j] = '{
        group: entry.group,
        context_number: base_i + (clear_o ? counted_q[8:0] : entry.context_number),
        word: entry.word
    };
  end

  always_ff @(posedge clk_i) begin
    arriving_q <= row_valid_o && row_ready_i;
    arrived_q  <= arriving_q;
    clear_ends_q <= (state_q == Clear ? counted_q[9:0] + 10'd3 : 10'd2) >= contexts_q;
    if (state_q == Phases && last_phase) row_q <= '0;
    else if (arriving_q) for (int b = 0; b < NumBanks; b++) row_q[b*32+:32] <= row_data_i[b];

    case (state_q)
      Idle: if (begin_i) state_q <= AskHeader;
      AskHeader: if (row_ready_i) state_q <= TakeHeader;
      TakeHeader: state_q <= Reserve;
      Reserve: begin
        if (reserved_i) state_q <= Phases;
        contexts_q    <= header.contexts;
        rows_q        <= header.rows;
        rows_asked_q  <= '0;
        counted_q     <= '0;
        phase_index_o <= '0;
      end
      Phases: begin
        if (last_phase) state_q <= Clear;
        counted_q     <= last_phase ? '0 : counted;
        phase_index_o <= phase_index_o + 1'b1;
      end
      Clear: begin
        if (counted_q[9:0] + 1'b1 == contexts_q) state_q <= Copy;
        counted_q <= counted_q + 1'b1;
      end
      default: ;
    endcase
    if (asks_rows && row_valid_o && row_ready_i) rows_asked_q <= rows_asked_q + 1'b1;
    if (rst_i || cancel_i || refused_o || loaded_o) state_q <= Idle;
  end

`ifdef TREFOIL_ASSERT
  trefoil_hold_check #(.Width($bits(image_t))) u_row_is_held (
    .clk_i, .rst_i(rst_i || cancel_i), .valid_i(row_valid_o), .done_i(row_ready_i),
    .payload_i(row_index_o)
  );

  always_ff @(posedge clk_i) if (!rst_i) begin
    a_begins_only_when_idle: assert (!begin_i || !busy_o);
    a_one_outcome: assert (!(loaded_o && refused_o));
    a_rows_lie_in_the_sram: assert (!row_valid_o || 32'(row_index_o) < SramRows);
  end
`endif
endmodule
