// Trefoil behind a serial line: all of a board's design but its clock and its pins.
//
// The host loads programs and serves their input and output through the boot loader. There is no
// bus: an access to a peripheral faults.
//
// Reset: synchronous. The core is then stopped until the host starts it.
module trefoil_board
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_soc_pkg::*;
  import trefoil_board_pkg::*;
#(
  parameter int unsigned Rows          = 4,
  parameter int unsigned Columns       = 4,
  parameter int unsigned Reach         = 3,
  parameter logic [35:0] Multipliers   = '1,
  parameter int unsigned Contexts      = 512,
  parameter int unsigned BankKib       = 32,
  parameter int unsigned CodeKib       = 64,
  parameter int unsigned ClocksPerBit  = 40,
  parameter omitted_t    Omitted       = '0,
  parameter int unsigned Zfinx         = 0,
  parameter logic [35:0] Floats        = default_floats(Rows, Columns, Zfinx),
  parameter logic [35:0] FloatDividers = default_dividers(Rows * Columns, Floats),

  parameter logic [35:0] DotCells       = '0,
  parameter logic [35:0] SaturateCells  = '0,
  parameter logic [35:0] SadCells       = '0,
  parameter logic [35:0] PackedCells    = '0,
  parameter logic [35:0] ShuffleCells   = '0,
  parameter logic [35:0] UnalignedCells = '0
) (
  input  logic clk_i,
  input  logic rst_i,
  input  logic abort_i,
  input  logic receive_i,   // asynchronous
  output logic transmit_o,
  output logic calling_o    // the core waits for the host
);
  logic        received, send, send_ready;
  symbol_t     symbol_in, symbol_out;
  logic        valid, write, for_system, system_done, system_error, call_done, call_error;
  logic [3:0]  bytes;
  logic [23:2] address;
  word_t       data, system_data, call_data;
  host_call_t  call;
  host_reply_t reply;
  logic        bus_valid, bus_done_q;

  trefoil_serial_receiver #(.ClocksPerBit(ClocksPerBit)) u_receiver (
    .clk_i,
    .rst_i,
    .line_i  (receive_i),
    .valid_o (received),
    .symbol_o(symbol_in)
  );

  trefoil_serial_transmitter #(.ClocksPerBit(ClocksPerBit)) u_transmitter (
    .clk_i,
    .rst_i,
    .valid_i (send),
    .symbol_i(symbol_out),
    .ready_o (send_ready),
    .line_o  (transmit_o)
  );

  assign for_system = address[23:22] == '0;

  trefoil_boot_loader u_boot_loader (
    .clk_i,
    .rst_i,
    .received_i  (received),
    .symbol_i    (symbol_in),
    .send_o      (send),
    .symbol_o    (symbol_out),
    .send_ready_i(send_ready),
    .valid_o     (valid),
    .write_o     (write),
    .bytes_o     (bytes),
    .address_o   (address),
    .data_o      (data),
    .done_i      (system_done || call_done),
    .error_i     (for_system ? system_error : call_error),
    .data_i      (for_system ? system_data : call_data)
  );

  trefoil_call_port u_call_port (
    .clk_i,
    .rst_i,
    .valid_i     (valid && !for_system),
    .write_i     (write),
    .whole_word_i(&bytes),
    .index_i     ({address[23], !address[22], address[21:2]}),
    .data_i      (data),
    .done_o      (call_done),
    .error_o     (call_error),
    .data_o      (call_data),
    .call_i      (call),
    .reply_o     (reply)
  );

  always_ff @(posedge clk_i) begin
    bus_done_q <= bus_valid && !bus_done_q && !rst_i;
    calling_o  <= call.valid;
  end

  logic         unused_irq, unused_dma_ready, unused_scan_bit;
  bus_access_t  unused_bus_access;
  burst_request_t unused_dma;
  retirement_t  unused_retirement;
  trace_t       unused_trace;

  localparam machine_t Machine = machine_of(
      Rows, Columns, Reach, Multipliers, Contexts, BankKib, CodeKib, 0, Omitted, Zfinx, Floats,
      FloatDividers, DotCells, SaturateCells, SadCells, PackedCells, ShuffleCells, UnalignedCells);

  trefoil_soc #(.Machine(Machine)) u_soc (
    .clk_i,
    .rst_i,
    .boot_i          (1'b0),
    .abort_i,
    .irq_i           (1'b0),
    .irq_o           (unused_irq),
    .host_valid_i    (valid && for_system),
    .host_access_i   (host_access_t'{write, bytes, address[21:2], data}),
    .host_done_o     (system_done),
    .host_error_o    (system_error),
    .host_data_o     (system_data),
    .bus_valid_o     (bus_valid),
    .bus_access_o    (unused_bus_access),
    .bus_done_i      (bus_done_q),
    .bus_error_i     (bus_done_q),
    .bus_data_i      ('0),
    .dma_o           (unused_dma),
    .dma_i           ('0),
    .dma_read_ready_o(unused_dma_ready),
    .scan_i          ('0),
    .scan_bit_o      (unused_scan_bit),
    .retirement_o    (unused_retirement),
    .host_call_o     (call),
    .host_reply_i    (reply),
    .trace_o         (unused_trace)
  );
endmodule
