#!/bin/sh
# Runs each target of fusesoc.core with FuseSoC, and then from a project that depends on it.
#   tb/fusesoc/check.sh WORK_DIRECTORY TARGET...
set -eu
tree=$PWD
mkdir -p "$1"
cd "$1"
shift
touch FUSESOC_IGNORE

"$tree/scripts/flows/python_tools.sh" tools fusesoc==2.4.7
"$tree/scripts/setup.sh" build tcl
PATH=$tree/scripts/flows/fusesoc:$PWD/tools/bin:$PATH

# The other project has the block in a test and a RAM of its own.
mkdir -p other
cp "$tree/tb/fusesoc/trefoil_smoke_test.sv" "$tree/rtl/memory/trefoil_ram.sv" \
  "$tree/scripts/synth/fusesoc.tcl" other
cp "$tree/tb/fusesoc/dependent.yml" other/other.core

for target in "$@"; do
  for system in trefoil:ip:trefoil other:chip:chip; do
    echo "  FUSESOC $system $target"
    fusesoc --cores-root "$tree" --cores-root other run --target "$target" "$system" \
      --Rows 2 --Columns 2 --BankKib 8 --CodeKib 16 --Zfinx 0 >log 2>&1 || { cat log && exit 1; }
  done
done
