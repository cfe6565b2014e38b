#!/bin/sh
# Writes the man page, from the tool's own help so that the two always agree.
#   manual.sh TREFOIL
set -eu
trefoil=$1

verbatim() {
  echo .nf
  sed 's/\\/\\e/g; s/-/\\-/g; s/'\''/\\(aq/g; s/^/\\\&/'
  echo .fi
}

cat <<END
.TH TREFOIL 1 "" "$("$trefoil" --version | head -n 1)"
.SH NAME
trefoil \\- compile C for a RISC-V core with a loop accelerator, and run it on the RTL
.SH SYNOPSIS
.B trefoil
.I command
.RI [ options ]
.SH DESCRIPTION
.B trefoil cc
compiles ordinary C and moves its loops to an array of cells.
.B trefoil run
runs the program on the RTL, checks it against a golden model, and counts its cycles.
.SH COMMANDS
END
for command in $("$trefoil" --help | sed -n '/^Example/q; s/^  \([a-z+]*\) .*/\1/p'); do
  echo ".SS $command"
  "$trefoil" "$command" --help | verbatim
done
cat <<'END'
.SH FILES
Relative to the directory above the command's own:
.TP
.I lib/trefoil/
The runtime, the linker script trefoil.ld and CMake's toolchain.cmake.
.TP
.I include/trefoil.h
Loop markers and tables, for builds on the host.
.TP
.I share/trefoil/
The RTL with its FuseSoC core file, and examples.
.TP
.I share/doc/trefoil/
The manual.
END
