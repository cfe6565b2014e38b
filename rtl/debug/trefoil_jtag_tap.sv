// An IEEE 1149.1 test access port with the instructions of RISC-V's debug transport.
//
// Timing: it samples its pins with clk_i, so there is no second clock. Each level of tck_i must last
//         four cycles or more. tdo_o changes within three cycles of a falling edge.
// Reset:  synchronous, to Test-Logic-Reset.
module trefoil_jtag_tap
  import trefoil_debug_pkg::*;
#(
  parameter logic [31:0] IdCode = 32'h17f0_1001
) (
  input  logic  clk_i,
  input  logic  rst_i,

  input  logic  tck_i,
  input  logic  tms_i,
  input  logic  tdi_i,
  output logic  tdo_o,

  output scan_t scan_o,
  input  logic  scan_bit_i
);
  typedef enum logic [3:0] {
    Reset, Idle,
    SelectDr, CaptureDr, ShiftDr, Exit1Dr, PauseDr, Exit2Dr, UpdateDr,
    SelectIr, CaptureIr, ShiftIr, Exit1Ir, PauseIr, Exit2Ir, UpdateIr
  } state_e;

  // Any other is BYPASS.
  localparam logic [4:0] IrIdCode = 5'h01;
  localparam logic [4:0] IrDtmcs = 5'h10;
  localparam logic [4:0] IrDmi = 5'h11;

  function automatic state_e following(state_e state, logic tms);
    unique case (state)
      Reset:                    return tms ? Reset : Idle;
      Idle, UpdateDr, UpdateIr: return tms ? SelectDr : Idle;
      SelectDr:                 return tms ? SelectIr : CaptureDr;
      CaptureDr, ShiftDr:       return tms ? Exit1Dr : ShiftDr;
      Exit1Dr:                  return tms ? UpdateDr : PauseDr;
      PauseDr:                  return tms ? Exit2Dr : PauseDr;
      Exit2Dr:                  return tms ? UpdateDr : ShiftDr;
      SelectIr:                 return tms ? Reset : CaptureIr;
      CaptureIr, ShiftIr:       return tms ? Exit1Ir : ShiftIr;
      Exit1Ir:                  return tms ? UpdateIr : PauseIr;
      PauseIr:                  return tms ? Exit2Ir : PauseIr;
      Exit2Ir:                  return tms ? UpdateIr : ShiftIr;
    endcase
  endfunction

  logic [2:0] tck_q;
  logic [1:0] tms_q, tdi_q;
  state_e     state_q;
  logic [4:0] instruction_q;
  logic [4:0] shift_q;  // an instruction, or the bypass bit
  logic       for_dtm;

  assign for_dtm = instruction_q inside {IrDtmcs, IrDmi};

  // IDCODE shifts like any register, so that a chain's other devices can be read through it.
  logic [31:0] id_q;

  always_ff @(posedge clk_i) begin
    tck_q  <= {tck_q[1:0], tck_i};
    tms_q  <= {tms_q[0], tms_i};
    tdi_q  <= {tdi_q[0], tdi_i};
    scan_o <= '0;

    if (tck_q[2:1] == 2'b01) begin
      state_q <= following(state_q, tms_q[1]);
      scan_o  <= '{
        reset:   state_q == Reset,
        capture: for_dtm && state_q == CaptureDr,
        shift:   for_dtm && state_q == ShiftDr,
        update:  for_dtm && following(state_q, tms_q[1]) == UpdateDr,
        is_dmi:  instruction_q == IrDmi,
        tdi:     tdi_q[1]
      };
      unique case (state_q)
        Reset:     instruction_q <= IrIdCode;
        CaptureIr: shift_q <= 5'b00001;
        ShiftIr:   shift_q <= {tdi_q[1], shift_q[4:1]};
        UpdateIr:  instruction_q <= shift_q;
        CaptureDr: {id_q, shift_q[0]} <= {IdCode, 1'b0};
        ShiftDr:   {id_q, shift_q[0]} <= {tdi_q[1], id_q[31:1], tdi_q[1]};
        default: ;
      endcase
    end

    if (tck_q[2:1] == 2'b10) begin
      if (state_q == ShiftIr)             tdo_o <= shift_q[0];
      else if (for_dtm)                   tdo_o <= scan_bit_i;
      else if (instruction_q == IrIdCode) tdo_o <= id_q[0];
      else                                tdo_o <= shift_q[0];
    end

    if (rst_i) begin
      state_q       <= Reset;
      instruction_q <= IrIdCode;
      tck_q         <= '1;
      scan_o        <= '0;
      tdo_o         <= 1'b0;
    end
  end
endmodule
