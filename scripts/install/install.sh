#!/bin/sh
# Copies what has been built into PREFIX. Nothing there refers to the checkout or to PREFIX itself.
#   install.sh BUILD_DIRECTORY PREFIX
set -eu
build=$1 prefix=$2
umask 022

# Copies paths, as they lie in the current directory, to below $1.
copy() {
  target=$1
  shift
  mkdir -p "$target"
  cp -R --no-preserve=mode "$@" "$target"
}

install -D -m 755 "$build/bin/trefoil" "$prefix/bin/trefoil"
copy "$prefix/lib" "$build/lib/trefoil"
# For programs that are debugged on the host.
copy "$prefix/include" sw/runtime/include/trefoil.h sw/runtime/include/trefoil
copy "$prefix/share/trefoil" --parents fusesoc.core rtl tb/fusesoc scripts/synth/fusesoc.tcl \
  sw/arch/address_map.h sw/arch/feature_format.h sw/arch/ops.h sw/host sw/openocd sw/examples
copy "$prefix/share/doc/trefoil" README.md CHANGELOG.md docs
mkdir -p "$prefix/share/man/man1"
scripts/install/manual.sh "$build/bin/trefoil" >"$prefix/share/man/man1/trefoil.1"
echo "Installed $prefix/bin/trefoil"
