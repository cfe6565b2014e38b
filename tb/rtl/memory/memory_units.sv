// The data memory, and each table unit on its own. The tests drive their ports by name.
// verilator lint_off PINMISSING
module memory_units;
  trefoil_memory #(.OutsideBytes(1 << 20), .CacheKib(4)) u_memory ();
  trefoil_switch_unit #(.BankBytes(8192), .OutsideBytes(3 << 20)) u_switch_unit ();
  trefoil_gather_unit u_gather_unit ();
  scatter_pins u_scatter_unit ();
  trefoil_table_generator #(.BankBytes(8192)) u_table_generator ();
endmodule

// A test cannot reach an array of two dimensions, so the even and the odd banks see one here.
// verilator lint_off DECLFILENAME
module scatter_pins
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
(
  input  lane_request_t            head_i[NumLanes],
  input  lane_set_t [NumBanks-1:0] served_i,
  output logic [3:0]               bytes_o[NumBanks],
  output word_t                    data_o[NumBanks]
);
  lane_request_t heads[2][NumLanes];

  always_comb for (int side = 0; side < 2; side++) heads[side] = head_i;

  trefoil_scatter_unit u_unit (.head_i(heads), .*);
endmodule
