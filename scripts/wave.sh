#!/bin/sh
# `make wave`: writes a program's waveform and opens it in GTKWave.
#   wave.sh BUILD_DIRECTORY       with PROG, CFLAGS, ARGS, LOOP and CYCLES in the environment
set -euf
trefoil=$1/bin/trefoil work=$1/wave
example=sw/examples/two_jobs.c
[ -n "${PROG:-}" ] || : "${ARGS:=200 20}"
mkdir -p "$work"
. scripts/program.sh

compile -o "$work/program"
rm -f "$work/wave.fst"
# A program that fails is all the more worth looking at.
# shellcheck disable=SC2086 # a list of words
"$trefoil" run --wave "$work/wave.fst" ${LOOP:+"--wave-loop=$LOOP"} \
  ${CYCLES:+"--wave-cycles=$CYCLES"} "$work/program" $arguments || [ -f "$work/wave.fst" ]

if [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
  scripts/setup.sh build gtkwave
  exec gtkwave "$work/wave.fst" "$work/wave.gtkw"
fi
echo "There is no display here. On one, run: gtkwave $work/wave.fst $work/wave.gtkw" >&2
