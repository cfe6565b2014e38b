#!/bin/sh
# Prints the frequency that the routed design reaches, and fails if the board's clock is faster.
#   check_clock.sh NEXTPNR_LOG MEGAHERTZ
set -eu
reached=$(sed -n 's/.*Max frequency for clock .*: \([0-9.]*\) MHz.*/\1/p' "$1" | tail -n 1)
verdict="The design reaches ${reached:-0} MHz, and its clock is $2 MHz."
if awk -v reached="${reached:-0}" -v clock="$2" 'BEGIN { exit reached < clock }'; then
  echo "$verdict"
else
  echo "$verdict Try another PLACER_SEED, or a larger CLOCK_DIVIDER." >&2
  exit 1
fi
