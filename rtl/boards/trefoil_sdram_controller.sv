// Starts an SDRAM, refreshes it, and reads and writes its words. One row stays open, and within it
// a word moves every two cycles, which is all that 16 data pins carry.
//
// Contract: an access is taken in a cycle with ready_o, which depends on it. Until then it may
//           change or be withdrawn.
// Timing:   a read's word is in data_o, with read_o, in the fifth cycle after it was taken. The
//           part's clock is clk_i inverted. Every pin has a flip-flop of its own, and
//           another before it, which leaves a cycle for the way across the chip.
// Reset:    two cycles, and only at power-up, so that no other reset stops the refresh.
module trefoil_sdram_controller
  import trefoil_pkg::*;
  import trefoil_sdram_pkg::*;
(
  input  logic          clk_i,
  input  logic          power_up_i,
  input  sdram_timing_t timing_i,    // a constant

  input  logic          valid_i,
  input  logic          write_i,
  input  logic [3:0]    bytes_i,
  input  logic [24:2]   address_i,
  input  word_t         data_i,
  output logic          ready_o,
  output logic          read_o,
  output word_t         data_o,

  output sdram_pins_t   pins_o,
  input  logic [15:0]   pins_data_i
);
  localparam logic [12:0] Mode = 13'b000_0_00_010_0_001;  // CAS latency 2, bursts of two
  localparam logic [12:0] AllBanks = 1 << 10;
  localparam logic [3:0] StartSteps = 10;      // a precharge, eight refreshes and the mode
  localparam logic [2:0] WriteRecovery = 2;    // cycles, which cover tWR
  localparam logic [9:0] MaxRefreshDelay = 9;  // cycles to finish with a row and close it

  sdram_command_e command;
  logic [14:0]    pause_q;       // before any command
  logic [2:0]     keep_open_q;   // before a precharge
  logic [9:0]     refresh_in_q;
  logic [3:0]     start_steps_q;
  logic [4:0]     reading_q;
  sdram_pins_t    next_q;
  logic           open_q, leaves_row;
  logic [24:10]   row_q;         // with its bank, in the lowest two bits
  logic [1:0]     upper_mask_q;
  logic [15:0]    upper_q, sampled_q, lower_q;

  assign leaves_row = refresh_in_q == '0 || valid_i && address_i[24:10] != row_q;

  always_comb begin
    command = SdramNop;
    if (pause_q != '0)                    command = SdramNop;
    else if (start_steps_q == StartSteps) command = SdramPrecharge;
    else if (start_steps_q == 1)          command = SdramLoadMode;
    else if (start_steps_q != '0)         command = SdramRefresh;
    else if (open_q && leaves_row)        command = keep_open_q == '0 ? SdramPrecharge : SdramNop;
    else if (refresh_in_q == '0)          command = SdramRefresh;
    else if (valid_i && !open_q)          command = SdramActivate;
    else if (valid_i && !write_i)         command = SdramRead;
    else if (valid_i && next_q.drive)     command = SdramWrite;
  end

  assign ready_o = command inside {SdramRead, SdramWrite};
  assign read_o  = reading_q[4];
  assign data_o  = {sampled_q, lower_q};

  always_ff @(posedge clk_i) begin
    if (pause_q != '0) pause_q <= pause_q - 1'b1;
    if (keep_open_q != '0) keep_open_q <= keep_open_q - 1'b1;
    if (refresh_in_q != '0) refresh_in_q <= refresh_in_q - 1'b1;
    if (start_steps_q != '0 && command != SdramNop) start_steps_q <= start_steps_q - 1'b1;

    case (command)
      SdramPrecharge: {open_q, pause_q} <= {1'b0, 15'(timing_i.rp) - 1'b1};
      SdramRefresh: begin
        pause_q      <= 15'(timing_i.rfc) - 1'b1;
        refresh_in_q <= timing_i.refresh_interval - MaxRefreshDelay;
      end
      SdramActivate: begin
        {open_q, row_q} <= {1'b1, address_i[24:10]};
        pause_q         <= 15'(timing_i.rcd) - 1'b1;
        keep_open_q     <= timing_i.ras - 1'b1;
      end
      SdramWrite:               {pause_q, keep_open_q} <= {15'd1, WriteRecovery};
      SdramRead, SdramLoadMode: pause_q <= 1;
      default:                  ;
    endcase

    if (power_up_i) begin
      pause_q       <= timing_i.power_up;
      start_steps_q <= StartSteps;
      {open_q, keep_open_q, refresh_in_q} <= '0;
    end
  end

  always_ff @(posedge clk_i) begin
    next_q.clock_enable <= !power_up_i;
    next_q.command      <= power_up_i ? SdramNop : command;
    next_q.bank         <= command == SdramLoadMode ? '0 : address_i[11:10];
    case (command)
      SdramLoadMode:  next_q.address <= Mode;
      SdramPrecharge: next_q.address <= AllBanks;
      SdramActivate:  next_q.address <= address_i[24:12];
      default:        next_q.address <= 13'({address_i[9:2], 1'b0});
    endcase

    upper_q      <= data_i[31:16];
    upper_mask_q <= command == SdramWrite ? ~bytes_i[3:2] : '0;
    next_q.data  <= command == SdramWrite ? data_i[15:0] : upper_q;
    next_q.mask  <= power_up_i || start_steps_q != '0 ? '1 :
                    command == SdramWrite ? ~bytes_i[1:0] : upper_mask_q;

    // The drivers turn on a cycle before a write, so they need no flip-flop at the pin.
    if (power_up_i || command == SdramRead) next_q.drive <= 1'b0;
    else if (valid_i && write_i && reading_q == '0 && start_steps_q == '0) next_q.drive <= 1'b1;

    pins_o               <= next_q;
    reading_q            <= power_up_i ? '0 : {reading_q[3:0], command == SdramRead};
    {sampled_q, lower_q} <= {pins_data_i, sampled_q};
  end
endmodule
