// Stops elaboration, with the reason, if the parameters describe no machine that can be built.
module trefoil_parameter_check
  import trefoil_pkg::*;
#(
  parameter machine_t Machine = DefaultMachine
) ();
  function automatic bit is_power_of_two_in(int unsigned value, int unsigned min, int unsigned max);
    return value >= min && value <= max && (value & (value - 1)) == 0;
  endfunction

  localparam bit ContextsAreSound = is_power_of_two_in(Machine.contexts, 32, 512);
  localparam bit BanksAreSound = is_power_of_two_in(Machine.bank_kib, 4, 64);
  localparam bit CacheIsSound = is_power_of_two_in(Machine.cache_kib, 4, 256);

  if (Machine.rows < 2 || Machine.rows > 6 || Machine.columns < 2 || Machine.columns > 6)
  begin : g_bad_shape
    $fatal(1, "Rows and Columns must each be 2 to 6");
  end
  if (Machine.reach < 1 || Machine.reach > 3) begin : g_bad_reach
    $fatal(1, "Reach must be 1 to 3");
  end
  if (!ContextsAreSound) begin : g_bad_contexts
    $fatal(1, "Contexts must be a power of two from 32 to 512");
  end
  if (!BanksAreSound) begin : g_bad_banks
    $fatal(1, "BankKib must be a power of two from 4 to 64");
  end
  if (Machine.code_kib < 4 || Machine.code_kib > 1024 || Machine.code_kib % 4 != 0) begin : g_bad_code
    $fatal(1, "CodeKib must be a multiple of 4 from 4 to 1024");
  end
  if (Machine.outside_mib > 256) begin : g_bad_outside
    $fatal(1, "OutsideMib must be at most 256");
  end
  if (Machine.cache_kib != 0 && !CacheIsSound) begin : g_bad_cache
    $fatal(1, "CacheKib must be 0, or a power of two from 4 to 256");
  end
  if (!Machine.zfinx && (Machine.floats | Machine.float_dividers) != '0) begin : g_bad_floats
    $fatal(1, "Floats and FloatDividers must be 0 without Zfinx");
  end
endmodule
