#!/bin/sh
# Installs the Debian packages that are missing, and no others.
#   scripts/setup.sh build [PACKAGES...]    what building and running programs needs, and these
#   scripts/setup.sh test [PACKAGES...]     also what the tests, benchmarks and linters need
#   scripts/setup.sh synth                  what installing the synthesis tools needs
set -eu

packages="make g++ clang-19 lld-19 llvm-19-dev verilator libdw-dev libjansson-dev zlib1g-dev
  picolibc-riscv64-unknown-elf gcc-riscv64-unknown-elf libc++-19-dev libstb-dev jq"
if [ "${1:-}" = test ]; then
  packages="$packages libcriterion-dev qemu-user libxxhash-dev cmake autoconf time
    sound-theme-freedesktop libeigen3-dev
    clang-tidy-19 clang-format-19 shellcheck berkeley-abc cadical chromium gtkwave xvfb xauth
    openocd gdb-multiarch python3-pip libpython3-dev"
elif [ "${1:-}" = synth ]; then
  packages=python3-venv
fi
[ $# -eq 0 ] || shift
packages="$packages $*"

if ! command -v dpkg-query >/dev/null; then
  echo "This is not a Debian system. Trefoil needs the equivalents of:" >&2
  echo "  $packages" >&2
  exit 0
fi

set --
for package in $packages; do
  if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
    set -- "$@" "$package"
  fi
done
[ $# -gt 0 ] || exit 0

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

echo "Installing with apt-get: $*" >&2
as_root apt-get update -qq
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
