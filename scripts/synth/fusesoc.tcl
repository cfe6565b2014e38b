# FuseSoC's synthesis script. Its own reads each file with read_verilog, which cannot take this RTL,
# so the commands that it has written are redefined to collect arguments for read_slang.
set arguments {}
proc read_verilog {option file} { lappend ::arguments $file }
proc chparam {option name value top} { lappend ::arguments -G $name=$value }
proc synth_ecp5 {args} { yosys synth_ecp5 {*}$args }

source edalize_yosys_procs.tcl
read_files
set_params
yosys read_slang -j 1 --top $top {*}$arguments
synth $top
yosys check -assert
yosys write_json $name.json
