#!/bin/sh
# Writes random initial values for the memories, as `trefoil image` names them, and all.hex with one
# after the other.
#   placeholders.sh DIR CODE_KIB BANK_KIB
set -eu
mkdir -p "$1"
awk -v words=$((256 * ($2 + 8 * $3))) \
  'BEGIN { srand(1); while (words--)
     printf "%04x%04x\n", rand() * 65536, rand() * 65536 }' >"$1/all.hex"
head -n $((256 * $2)) "$1/all.hex" >"$1/code.hex"
tail -n $((256 * 8 * $3)) "$1/all.hex" |
  split -d -a 1 -l $((256 * $3)) --additional-suffix .hex - "$1/bank"
