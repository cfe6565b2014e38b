#!/bin/sh
# `make icarus`: runs a program on the RTL and then in Icarus, and compares output, status and cycles.
#   compare.sh BUILD_DIRECTORY       with PROG, CFLAGS and ARGS in the environment
set -euf
trefoil=$1/bin/trefoil work=$1/icarus
example=sw/examples/every_unit.c

. scripts/program.sh

# shellcheck disable=SC2086
set -- "$work/program" $arguments
compile -o "$1"
rm -f "$work/rtl.json" "$work/cycles"

rtl_status=0 status=0
"$trefoil" run --stats "$work/rtl.json" "$@" </dev/null >"$work/rtl.out" || rtl_status=$?
[ "$rtl_status" != 124 ] && [ "$rtl_status" != 125 ] || exit "$rtl_status"
rtl_cycles=$(jq .cycles "$work/rtl.json")

echo "The RTL took $rtl_cycles cycles; running them in Icarus" >&2
vvp -n -m "$work/host.vpi" "$work/bench.vvp" "+max_cycles=$((2 * rtl_cycles))" "$work/cycles" "$@" \
  </dev/null >"$work/icarus.out" || status=$?
cat "$work/icarus.out"
[ -e "$work/cycles" ] || exit 1

cycles=$(cat "$work/cycles")
diff -u "$work/rtl.out" "$work/icarus.out"
if [ "$status $cycles" != "$rtl_status $rtl_cycles" ]; then
  echo "Icarus ended with status $status after $cycles cycles, but the RTL with $rtl_status" >&2
  exit 1
fi
echo "Icarus gave the RTL's output and status, in the same $cycles cycles, with no unknown on a port"
exit "$status"
