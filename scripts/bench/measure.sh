#!/bin/sh
# Compiles a program and runs it on the RTL, leaving STEM.elf, .remarks, .stats, and the CPU time and
# memory of both steps. STEM.out, the program's output, appears only if both succeed.
# A stem named "model" runs on the golden model instead. A single .elf file is run as it is.
# COMPILER, in the environment, names another `trefoil` to compile with, and LATENCY is the bus's.
#   measure.sh TREFOIL STEM [OPTIONS AND FILES FOR cc...] [-- ARGUMENTS...]
set -eu
trefoil=$1 stem=$2
shift 2
mkdir -p "$(dirname "$stem")"
rm -f "$stem.out" "$stem.partial"

usage() { /usr/bin/time -f '%U %S %M' -o "$@"; }

compile() {
  before_arguments=true
  for word; do
    shift
    [ "$word" != -- ] || before_arguments=false
    if $before_arguments; then set -- "$@" "$word"; fi
  done
  usage "$stem.cc-usage" "${COMPILER:-$trefoil}" cc --remarks="$stem.remarks" "$@" -o "$stem.elf"
}

case $1 in
*.elf) cp "$1" "$stem.elf" ;;
*) compile "$@" ;;
esac
while [ $# -gt 0 ] && [ "$1" != -- ]; do shift; done
[ $# -eq 0 ] || shift
set -- --max-cycles 500000000 --stats "$stem.stats" "$stem.elf" "$@"
[ "$(basename "$stem")" != model ] || set -- --model "$@"
[ -z "${LATENCY:-}" ] || set -- --outside-latency "$LATENCY" "$@"
usage "$stem.run-usage" "$trefoil" run "$@" >>"$stem.partial"
mv "$stem.partial" "$stem.out"
