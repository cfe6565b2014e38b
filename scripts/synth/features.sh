#!/bin/sh
# Prints the LUTs that each packed feature adds to the units of one cell that has all the others.
#   scripts/synth/features.sh RTL_FILE...
set -eu
sources=$*
mkdir -p build/synth

# luts MASK, in the order of extensions_t
luts() {
  for unit in trefoil_cell_packed trefoil_cell_products; do
    scripts/synth/tool.sh yosys -q \
      -p 'read_verilog -lib -specify +/lattice/cells_sim_ecp5.v +/lattice/cells_bb_ecp5.v' \
      -p "read_slang -j 1 --top $unit -G Extensions=$1 $sources; hierarchy -top $unit" \
      -p 'script scripts/synth/ecp5.ys; tee -q -o build/synth/unit.txt stat'
    cat build/synth/unit.txt
  done | awk '$2 == "LUT4" { n += $1 } $2 == "CCU2C" { n += 2 * $1 } END { print n }'
}

all=$(luts 63)
for feature in dot:32 saturate:16 sad:8 packed:4 shuffle:2; do
  echo "${feature%:*} $((all - $(luts $((63 - ${feature#*:})))))"
done
