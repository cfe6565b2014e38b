#!/bin/sh
# Fails if an #include of the host's code runs against scripts/layers.txt, or a folder is not in it.
#   layers.sh [ROOT]
set -eu
table=$(realpath "$(dirname "$0")/layers.txt")
cd "${1:-.}"
# The other folders of sw/ hold programs for the core. LLVM's demangler knows nothing of its IR.
grep -rnE '^#include ("[a-z_]+/|<llvm)' --include='*.[ch]' --include='*.cpp' sw sim |
  grep -vE '^sw/(runtime|examples|bench/kernels|bench/programs)/|<llvm/Demangle/' |
  awk '
    function folder(path) { sub("/[^/]*$", "", path); return path }
    function fail(text) { print place[1] ":" place[2] ": " text; failed = 1 }
    NR == FNR { if (NF && $1 != "#") { tree[$2] = $1; rank[$2] = FNR }; next }
    {
      split($0, place, ":")
      from = folder(place[1])
      to = $2 ~ /^</ ? "LLVM" : folder(substr($2, 2))
      if (!(to in rank)) to = "sw/" to
      if (!(from in rank)) fail(from " is not in scripts/layers.txt")
      else if (!(to in rank) || rank[to] > rank[from] ||
               (tree[to] != "shared" && tree[to] != tree[from] && tree[from] != "top"))
        fail(from " must not include " to)
    }
    END { exit failed }' "$table" -
