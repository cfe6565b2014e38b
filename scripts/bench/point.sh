#!/bin/sh
# One job of a sweep. Prints "SHAPE LUTS KERNEL SPEED-UP" for each kernel.
#   point.sh SHAPE
set -eu
cd "$(dirname "$0")/../.."
unset MAKEFLAGS
scripts/setup.sh test >&2
if ! make -j"$(nproc)" SHAPE="$1" build/bench/speed-ups.txt build/synth/statistics.txt >log 2>&1; then
  tail -n 20 log >&2
  exit 1
fi
luts=$(scripts/synth/report.sh build/synth/statistics.txt | awk '$1 == "total" { print $2 }')
sed "s/^/$1 $luts /" build/bench/speed-ups.txt
