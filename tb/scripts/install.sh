#!/bin/sh
# `make test-install`: builds and installs from the source archive and from a clone. Each must still
# compile and run a program once its sources are deleted and its prefix is moved.
#   install.sh ARCHIVE
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp sw/examples/two_jobs.c "$work"

try() {
  make -C "$work/source" -j"$(nproc)" install PREFIX="$work/first place" >"$work/log" 2>&1 ||
    { cat "$work/log"; exit 1; }
  rm -rf "$work/source"
  mv "$work/first place" "$work/$1"
  "$work/$1/bin/trefoil" cc "$work/two_jobs.c" -o "$work/program"
  "$work/$1/bin/trefoil" run "$work/program" 100 100 | grep '25 primes below 100'
  echo "The installation from the $1 works."
}

mkdir "$work/source"
tar -xzf "$1" -C "$work/source" --strip-components 1
try archive
git clone --quiet "file://$PWD" "$work/source"
try clone
