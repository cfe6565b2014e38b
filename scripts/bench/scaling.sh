#!/bin/sh
# Prints the CPU seconds and memory that compiling takes for a program, and for one ten times as
# long. No two loops are alike, so none shares another's mapping.
#   scaling.sh TREFOIL
set -eu
trefoil=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

loop() {
  printf 'for (int i = 0; i < n; i++) '
  case $(($1 % 4)) in
    0) echo "p[i] = q[i] * $1 + s;" ;;
    1) echo "s += (p[i] ^ $1) * q[i];" ;;
    2) echo "if (p[i] == $1) break; else s += q[i];" ;;
    3) echo "for (int j = 0; j < n; j++) p[i] += q[j] * (i + $1);" ;;
  esac
}

# program FUNCTIONS LOOPS_IN_EACH
program() {
  names=
  for function in $(seq "$1"); do
    echo "int f$function(int *p, int *q, int n, int s) {"
    for k in $(seq "$2"); do
      loop $((function * $2 + k))
      echo 'n = (n + s) & 1023;'
    done
    echo 'return s; }'
    names="$names f$function,"
  done
  echo "int (*volatile all[])(int *, int *, int, int) = {$names}, a[1024], b[1024];"
  echo 'int main(int argc, char **argv) { return all[argc - 1](a, b, 9, 1); }'
}

for shape in '20 1' '200 1' '1 20' '1 200'; do
  program "${shape% *}" "${shape#* }" >"$work/program.c"
  /usr/bin/time -f '%U %S %M' -o "$work/usage" "$trefoil" cc "$work/program.c" -o "$work/program"
  awk -v shape="${shape% *} functions of ${shape#* } loops" \
    '{ printf "%s: %.1f s, %d MiB\n", shape, $1 + $2, $3 / 1024 }' "$work/usage"
done
