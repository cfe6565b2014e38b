#!/bin/sh
# Writes what replaces the placeholders: a program, or zeros. An unchanged file is left alone.
#   contents.sh PLACEHOLDERS OUTPUT [TREFOIL PROGRAM]
set -eu
image=$2.image
mkdir -p "$image"
if [ $# -gt 2 ]; then
  "$3" image "$4" -o "$image"
  if [ -e "$image/outside.bin" ]; then
    echo "$4 lies partly in outside memory, which no bitstream holds; boot it from flash." >&2
    exit 1
  fi
  cat "$image/code.hex" "$image"/bank?.hex >"$image/all.hex"
else
  sed 's/./0/g' "$1" >"$image/all.hex"
fi
cmp -s "$image/all.hex" "$2" || mv "$image/all.hex" "$2"
