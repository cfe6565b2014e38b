// A 32 MiB SDRAM of 4 banks, 8192 rows and 512 columns of 16 bits, such as the ULX3S's MT48LC16M16.
package trefoil_sdram_pkg;
  localparam int unsigned SdramMib = 32;

  // The levels of RAS#, CAS# and WE#.
  typedef enum logic [2:0] {
    SdramLoadMode  = 3'b000,
    SdramRefresh   = 3'b001,
    SdramPrecharge = 3'b010,
    SdramActivate  = 3'b011,
    SdramWrite     = 3'b100,
    SdramRead      = 3'b101,
    SdramNop       = 3'b111
  } sdram_command_e;

  // Tie CS# low.
  typedef struct packed {
    logic           clock_enable;
    sdram_command_e command;
    logic [1:0]     bank;
    logic [12:0]    address;
    logic [1:0]     mask;
    logic           drive;  // `data` goes onto DQ
    logic [15:0]    data;
  } sdram_pins_t;

  // In cycles.
  typedef struct packed {
    logic [14:0] power_up;
    logic [9:0]  refresh_interval;
    logic [2:0]  rcd, rp, ras, rfc;
  } sdram_timing_t;

  // Rounded up, also if the true frequency is a fraction of a hertz higher.
  function automatic longint unsigned cycles_in(int unsigned ns, int unsigned clock_hz);
    return 64'(ns) * (64'(clock_hz) + 1) / 1_000_000_000 + 1;
  endfunction

  // For 4 to 100 MHz. The times are those of the slowest grade, -75, with tRAS stretched so that it
  // and tRP make tRC. The pause is that of other makers' parts, which is twice Micron's.
  function automatic sdram_timing_t sdram_timing(int unsigned clock_hz);
    return '{
      power_up:         15'(cycles_in(200_000, clock_hz)),
      refresh_interval: 10'(clock_hz / (8192 * 1000 / 64)),  // 8192 rows in 64 ms
      rcd:              3'(cycles_in(20, clock_hz)),
      rp:               3'(cycles_in(20, clock_hz)),
      ras:              3'(cycles_in(46, clock_hz)),
      rfc:              3'(cycles_in(66, clock_hz))
    };
  endfunction
endpackage
