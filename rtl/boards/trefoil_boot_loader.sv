// Carries out the requests of the boot protocol (docs/fpga.md), and answers them.
//
// A header has its own CRC, so no damaged request reaches an address that was not meant. The bytes
// of a write are stored as they come; if their CRC fails, the host sends them again.
//
// Contract: an access is held until done_i. Anything that arrives ends the reply in progress, and
//           the end of a frame always leads back to a header, so a host can begin at any time.
module trefoil_boot_loader
  import trefoil_pkg::*;
  import trefoil_board_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_i,

  input  logic        quiet_i,     // a program has the line: answer only intact requests
  output logic        mid_reply_o,
  input  logic        received_i,
  input  symbol_t     symbol_i,
  output logic        send_o,
  output symbol_t     symbol_o,
  input  logic        send_ready_i,

  output logic        valid_o,
  output logic        write_o,
  output logic [3:0]  bytes_o,
  output logic [23:2] address_o,
  output word_t       data_o,
  input  logic        done_i,
  input  logic        error_i,
  input  word_t       data_i
);
  localparam logic [3:0] HeaderBytes = 4'($bits(header_t) / 8);
  localparam logic [3:0] CrcBytes = 4;

  // verilog_format: off
  typedef enum logic [3:0] {
    Header, Payload, PayloadCrc, Complete, Damaged,
    Open, Tag, Fetch, Data, Status, Crc, Close
  } state_e;
  // verilog_format: on

  state_e     state_q;
  header_t    header_q;  // the address and the count in it move on byte by byte
  logic [3:0] count_q;
  logic [7:0] byte_q, status_q;
  word_t      crc_q, crc;
  logic       is_store, is_zero, replying, sent, more;

  assign is_store = header_q.command == CommandStore;
  assign is_zero  = header_q.command == CommandZero;
  assign replying = state_q >= Open;
  assign sent     = send_o && send_ready_i;
  assign more     = header_q.value != '0;
  assign crc      = crc_after(crc_q, replying ? symbol_o.data : symbol_i.data);

  assign mid_reply_o = state_q > Open;

  assign write_o   = header_q.command != CommandRead;
  assign bytes_o   = is_store ? '1 : 4'b1 << header_q.address[1:0];
  assign address_o = header_q.address[23:2];
  assign data_o    = is_store ? header_q.value : is_zero ? '0 : {4{byte_q}};

  assign send_o = replying && state_q != Fetch && !valid_o;
  always_comb begin
    symbol_o.is_end = state_q inside {Open, Close};
    case (state_q)
      Tag:     symbol_o.data = header_q.tag;
      Data:    symbol_o.data = byte_q;
      Status:  symbol_o.data = status_q;
      default: symbol_o.data = ~crc_q[7:0];
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (valid_o && done_i) begin
      valid_o <= 1'b0;
      byte_q  <= data_i[8*header_q.address[1:0]+:8];
      if (error_i && status_q == StatusDone) status_q <= StatusRefused;
      header_q.address <= header_q.address + 1'b1;
      header_q.value   <= header_q.value - 1'b1;
    end

    if (received_i && symbol_i.is_end) begin
      crc_q   <= CrcStart;
      count_q <= '0;
      state_q <= replying || state_q == Header && count_q == '0 ? Header : Open;
      if (quiet_i && state_q != Complete) state_q <= Header;
      if (state_q != Complete) status_q <= StatusDamaged;
      else if (is_store) valid_o <= 1'b1;
    end else if (received_i) begin
      crc_q   <= crc;
      count_q <= count_q + 1'b1;
      if (valid_o) state_q <= Damaged;  // too fast for the last access
      else case (state_q)
        Header: begin
          status_q <= StatusDone;
          if (count_q < HeaderBytes) header_q <= {symbol_i.data, header_q[$bits(header_t)-1:8]};
          if (count_q == HeaderBytes + CrcBytes - 1) begin
            crc_q   <= CrcStart;
            count_q <= '0;
            if (crc != CrcIntact) state_q <= Damaged;
            else if (header_q.command == CommandWrite) state_q <= more ? Payload : PayloadCrc;
            else if (header_q.command == CommandRead || is_store || is_zero) state_q <= Complete;
            else state_q <= Damaged;
          end
        end
        Payload: begin
          valid_o <= 1'b1;
          byte_q  <= symbol_i.data;
          count_q <= '0;
          if (header_q.value == 1) state_q <= PayloadCrc;
        end
        PayloadCrc: if (count_q == CrcBytes - 1) state_q <= crc == CrcIntact ? Complete : Damaged;
        default: state_q <= Damaged;
      endcase
    end else if (state_q == Fetch) begin
      if (header_q.command == CommandRead && status_q != StatusDamaged && more) begin
        {state_q, valid_o} <= {Data, 1'b1};
      end else if (is_zero && status_q == StatusDone && more) begin
        if (!valid_o) valid_o <= 1'b1;
      end else begin
        state_q <= Status;
      end
    end else if (sent) begin
      if (state_q inside {Tag, Data, Status}) crc_q <= crc;
      case (state_q)
        Open:      state_q <= Tag;
        Tag, Data: state_q <= Fetch;
        Status:    state_q <= Crc;
        Crc: begin
          crc_q   <= crc_q >> 8;
          count_q <= count_q + 1'b1;
          if (count_q == CrcBytes - 1) state_q <= Close;
        end
        default: {state_q, count_q, crc_q} <= {Header, 4'd0, CrcStart};
      endcase
    end

    if (rst_i) {state_q, count_q, crc_q, valid_o} <= {Header, 4'd0, CrcStart, 1'b0};
  end

`ifdef TREFOIL_ASSERT
  trefoil_hold_check #(.Width(59)) u_access_is_held (
    .clk_i, .rst_i, .valid_i(valid_o), .done_i(done_i),
    .payload_i({write_o, bytes_o, address_o, data_o})
  );
`endif
endmodule
