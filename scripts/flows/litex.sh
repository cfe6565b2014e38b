#!/bin/sh
# `make litex`: installs LiteX, and runs sw/host/litex's example in its simulator.
#   litex.sh BUILD_DIRECTORY
set -eu
work=$1/litex tools=build/python/litex example=sw/host/litex/programs

scripts/setup.sh build libevent-dev libjson-c-dev
scripts/flows/python_tools.sh "$tools" litex==2024.12 litedram==2024.12 liteeth==2024.12 \
  litescope==2024.12 liteiclink==2025.4 migen==0.10.0 pythondata-cpu-vexriscv==1.0.1.post407 \
  pythondata-misc-tapcfg==0.0.post517

mkdir -p "$work"
"$1/bin/trefoil" cc "$example/worker.c" -Wl,-s -o "$work/worker.elf"

echo "Building the SoC's simulator, which $work/build.log follows" >&2
if ! PYTHONPATH=sw/host/litex "$tools/bin/python" -B -m litex_trefoil.simulate "$1/trefoil.v" "$work" \
  -Os -DPICOLIBC_INTEGER_PRINTF_SCANF -Isw -Wa,-I"$work" "$example/firmware.c" sw/host/trefoil_host.c >"$work/build.log" 2>&1; then
  tail -n 30 "$work/build.log" >&2
  exit 1
fi

# The console needs an input that stays open, and LiteX's simulator has no status but 0.
cd "$work/gateware"
rm -f input && mkfifo input
obj_dir/Vsim <>input | tee console.log
grep -q '^All results are right' console.log
