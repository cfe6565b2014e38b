#!/bin/sh
# Verilator with line and toggle coverage, made several times cheaper: counts are not atomic, and a
# bit that has risen and fallen is no longer watched.
#   counting_verilator.sh VERILATOR_ARGUMENTS...
set -eu
directory=$(printf '%s\n' "$@" | sed -n '/^--Mdir$/{n;p}')
[ -n "$directory" ] || exec verilator "$@"

verilator --coverage-line --coverage-toggle --output-split-cfuncs 400 "$@"
# Verilator itself is started by Perl.
perl -0777 -pi -e '
  s/(vlSymsp->__Vcoverage\[\d+\])\.fetch_add\(1, [^;]*;/++(uint32_t&)$1;/g;
  s/if (\([^;{]*__Vtogcov[^;{]*\)) \{\s*\+\+([^;]*);/if (__builtin_expect($2 < 2, 0) && $1) { ++$2;/g;
' "$directory"/*.cpp
