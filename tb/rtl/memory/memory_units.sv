// The data memory, and each table unit on its own. The tests drive their ports by name.
// verilator lint_off PINMISSING
module memory_units;
  trefoil_memory #(.OutsideBytes(1 << 20)) u_memory ();
  trefoil_switch_unit #(.BankBytes(8192), .OutsideBytes(3 << 20)) u_switch_unit ();
  trefoil_gather_unit u_gather_unit ();
  trefoil_scatter_unit u_scatter_unit ();
  trefoil_table_generator #(.BankBytes(8192)) u_table_generator ();
endmodule
