#!/bin/sh
# Turns Yosys's statistics into a table by module, and fails if a cell's part is over its budget.
#   scripts/synth/report.sh STATISTICS
# LUTs are counted as nextpnr does: a carry cell takes 2 and a 16x4 RAM takes 6.
set -eu
awk -v cell_budget=2300 -v float_budget=1850 -v divider_budget=2450 -v packed_budget=2100 '
  function row(name, copies) {
    return sprintf("%-30s %6s %7d %10d %10d %5d", name, copies, used[name, "lut"],
                   used[name, "flop"], used[name, "ram"], used[name, "dsp"])
  }
  function count(kind, n) {
    used[module, kind] += n
    used["total", kind] += n
    if (module ~ /^trefoil_(cell_float|cell_divider|core_floats)$/) used["floating point", kind] += n
    else if (module ~ /^trefoil_cell_(packed|products)$/) used["packed units", kind] += n
    else if (module ~ /^trefoil_cell/) used["the rest of the cells", kind] += n
  }
  function judge(what, name, copies, budget) {
    if (!copies) return
    printf "%s takes %d LUTs on average; its budget is %d.\n", what, used[name, "lut"] / copies, budget
    if (used[name, "lut"] > copies * budget) over = 1
  }
  $2 == "design" { exit }
  $1 == "===" { module = $2; sub(/\$.*/, "", module); copies[module]++ }
  $2 == "LUT4" { count("lut", $1) }
  $2 == "CCU2C" { count("lut", 2 * $1) }
  $2 == "TRELLIS_DPR16X4" { count("lut", 6 * $1) }
  $2 == "TRELLIS_FF" { count("flop", $1) }
  $2 == "DP16KD" || $2 == "PDPW16KD" { count("ram", $1) }
  $2 == "MULT18X18D" { count("dsp", $1) }
  END {
    printf "%-30s %6s %7s %10s %10s %5s\n", "module, without its parts", "copies", "LUTs",
           "flip-flops", "block RAMs", "DSPs"
    fflush()
    for (module in copies) print row(module, copies[module]) | "sort"
    close("sort")
    print row("floating point", "")
    print row("packed units", "")
    print row("the rest of the cells", copies["trefoil_cell"])
    print row("total", "")
    judge("A plain cell", "the rest of the cells", copies["trefoil_cell"], cell_budget)
    judge("A pair of packed units", "packed units", copies["trefoil_cell_packed"], packed_budget)
    judge("A float unit", "trefoil_cell_float", copies["trefoil_cell_float"], float_budget)
    judge("A divider", "trefoil_cell_divider", copies["trefoil_cell_divider"], divider_budget)
    exit over
  }' "$1"
