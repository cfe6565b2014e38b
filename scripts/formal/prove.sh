#!/bin/sh
# Proves the assertions of tb/formal/NAME.sv, whose top module is NAME, and of the RTL inside it, for
# all time. Then plants each of its bugs and expects a counterexample.
#   scripts/formal/prove.sh tb/formal/NAME.sv WORK_DIRECTORY RTL_FILE...
# The proof's header says how:
#   // Assertions: 12            so that none is dropped unseen
#   // Engine: pdr               finds its own invariants; or "induction STEPS", which needs them; or
#                                "stepwise", an induction over one step for a stronger solver
#   // Bug: FILE s/OLD/NEW/      one or more; a sed command for one of the RTL files
#   // Uses: FILE...             optional: modules that several proofs share
#   // Contracts: REASON         optional: leaves out the RTL's own assertions, and says why
#   // Memories: 32              optional: in place of the 64 below
#   // Slow                      optional: CI leaves this proof out
# Registers start at any value unless they have an initialiser. An 'x, and a word read from a memory
# of more than 64, is any value in each cycle.
set -eu
proof=$1 work=$2
shift 2
sources=$(printf '%s\n' "$@")
top=$(basename "$proof" .sv)
rm -rf "$work" && mkdir -p "$work"

header() { sed -n "s|^// $1: *||p" "$proof"; }
yosys() { scripts/synth/tool.sh yosys "$@"; }
abc() { berkeley-abc -c "read_aiger $work/$1.aig; fold; strash; $2" >>"$work/$1.log"; }
fail() { echo "$proof: $*" >&2 && exit 1; }

contracts='-D TREFOIL_ASSERT'
[ -z "$(header Contracts)" ] || contracts=

largest=$(header Memories)

# translate NAME FILES: writes NAME.aig.
translate() {
  yosys -q -w 'undriven bit' -l "$work/$1.yosys.log" -p "
    read_slang -j 1 --top $top $contracts $(echo "$2" | xargs) $(header Uses) $proof
    hierarchy -top $top; proc -noopt; flatten; async2sync; chformal -lower; chformal -cover -remove
    select -assert-count $(header Assertions) t:\$assert
    opt_expr -keepdc; opt_clean; memory_collect; cutpoint t:\$mem_v2 r:SIZE>${largest:-64} %i; memory_map
    setundef -undriven -anyseq; opt_expr -keepdc -fine; opt_merge; opt_clean; dffunmap
    formalff -clk2ff; write_rtlil $work/$1.il
    techmap; setundef -anyseq; aigmap; opt_clean
    write_aiger -I -B -zinit -no-startoffset -ywmap $work/$1.map $work/$1.aig"
}

# The step of an induction over one cycle, an assertion at a time. Of the two cycles' outputs, the
# first cycle's become assumptions, and the one in question moves ahead of them.
each_is_inductive() {
  count=$(header Assertions)
  abc design "frames -F 2; comb; &get; &cone -O 0 -R $((2 * count)); &put; write_aiger $work/step.aig"
  for n in $(seq "$count" $((2 * count - 1))); do
    rm -f "$work/step.cnf"
    berkeley-abc -c "read_aiger $work/step.aig; &get; &cone -O 0 -R $((n + 1)); &put; swappos -N $n; \
      constr -N $n; fold; strash; comb; cone -O 0; strash; write_cnf $work/step.cnf" >/dev/null
    answer=$(cadical -q -n "$work/step.cnf") || :
    echo "assertion $((n - count)): $answer" >>"$work/design.log"
    [ "$answer" = 's UNSATISFIABLE' ] || return 1
  done
}

translate design "$sources"
engine=$(header Engine)
if [ "$engine" = pdr ]; then
  abc design "scorr; dc2; pdr -T 900"
  grep -q 'Property proved' "$work/design.log" && proved=true || proved=false
elif [ "$engine" = stepwise ]; then
  abc design "bmc3 -F 1"
  grep -q 'No output asserted' "$work/design.log" && each_is_inductive && proved=true || proved=false
else
  steps=${engine#induction }
  abc design "orpos; bmc3 -F $((steps + 1)); ind -F $((steps + 1))"
  grep -q 'No output asserted\|Explored all' "$work/design.log" &&
    grep -q 'Networks are equivalent' "$work/design.log" && proved=true || proved=false
fi

if ! $proved; then
  abc design "bmc3 -F 40 -T 60; write_cex -a $work/design.aiw"
  [ -s "$work/design.aiw" ] || fail "no proof, and no counterexample; see $work/design.log"
  # ABC adds a register for the assumptions, and ends the file in its own way.
  sed -i '1s/.$//; s/# DONE/\n./' "$work/design.aiw"
  scripts/synth/tool.sh yosys-witness aiw2yw "$work/design.aiw" "$work/design.map" "$work/design.yw"
  yosys -q -p "read_rtlil $work/design.il; sim -hdlname -r $work/design.yw -vcd $work/design.vcd" || :
  fail "an assertion fails; the waveform is $work/design.vcd"
fi

bugs=0
while read -r file edit; do
  bugs=$((bugs + 1))
  planted=$work/bug$bugs.sv
  original=$(echo "$sources" | grep "/${file##*/}\$") || fail "a bug names no RTL file: $file"
  sed "$edit" "$original" >"$planted"
  ! cmp -s "$original" "$planted" || fail "the bug $edit no longer changes $file"
  translate "bug$bugs" "$(echo "$sources" | sed "s|^$original\$|$planted|")"
  abc "bug$bugs" "bmc3 -g -T 600" # Glucose: the default solver is ten times slower on the banks
  grep -q 'was asserted in frame' "$work/bug$bugs.log" || fail "the bug $edit was not found"
done <<EOF
$(header Bug)
EOF
echo "  PROVED $top: $(header Assertions) assertions; planted bugs found: $bugs"
