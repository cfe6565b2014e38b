// Stops elaboration, with the reason, if the parameters describe no machine that can be built.
module trefoil_parameter_check #(
  parameter int unsigned Rows       = 4,
  parameter int unsigned Columns    = 4,
  parameter int unsigned Reach      = 3,
  parameter int unsigned Contexts   = 512,
  parameter int unsigned BankKib    = 64,
  parameter int unsigned CodeKib    = 256,
  parameter int unsigned OutsideMib = 256
) ();
  if (Rows < 2 || Rows > 6 || Columns < 2 || Columns > 6) begin : g_bad_shape
    $fatal(1, "Rows and Columns must each be 2 to 6");
  end
  if (Reach < 1 || Reach > 3) begin : g_bad_reach
    $fatal(1, "Reach must be 1 to 3");
  end
  if (Contexts < 32 || Contexts > 512 || (Contexts & (Contexts - 1)) != 0) begin : g_bad_contexts
    $fatal(1, "Contexts must be a power of two from 32 to 512");
  end
  if (BankKib < 4 || BankKib > 64 || (BankKib & (BankKib - 1)) != 0) begin : g_bad_banks
    $fatal(1, "BankKib must be a power of two from 4 to 64");
  end
  if (CodeKib < 4 || CodeKib > 1024 || CodeKib % 4 != 0) begin : g_bad_code
    $fatal(1, "CodeKib must be a multiple of 4 from 4 to 1024");
  end
  if (OutsideMib > 256) begin : g_bad_outside
    $fatal(1, "OutsideMib must be at most 256");
  end
endmodule
