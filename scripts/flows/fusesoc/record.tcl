# Runs a Tcl script for Yosys, and prints the commands that it gives.
proc yosys {args} { puts [join $args] }
source [lindex $argv 0]
