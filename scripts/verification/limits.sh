#!/bin/sh
# Gives the tool input past each limit that the manual states. Prints what each refusal costs, and
# fails if one takes over a second of CPU time or 200 MB, or does not name its cause.
#   limits.sh TREFOIL
set -eu
trefoil=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
failed=0

# refuses NAME 'WORDS OF THE MESSAGE' ARGUMENTS...
refuses() {
  name=$1 cause=$2
  shift 2
  if env time -o cost -f '%U %S %M' "$trefoil" "$@" >/dev/null 2>said || ! grep -q "$cause" said; then
    echo "$name is not refused with '$cause': $(head -c 300 said)"
    failed=1
  fi
  tail -n 1 cost | awk -v name="$name" '{
    seconds = $1 + $2; megabytes = $3 * 1024 / 1e6; over = seconds > 1 || megabytes > 200
    printf "%-44s %5.2f s %5.0f MB%s\n", name, seconds, megabytes, over ? "  too much" : ""
    exit over
  }' || failed=1
}

# loops COUNT PHASES CONTEXTS
loops() {
  awk -v loops="$1" -v phases="$2" -v contexts="$3" 'BEGIN {
    for (l = 0; l < loops; l++) {
      print "loop l" l
      for (p = 0; p < phases; p++) {
        print "phase p" p " once"
        for (c = 0; c < contexts; c++) print "context\nC11: r0 <- 1"
      }
    }
  }' >input.loop
}

# marked_loop COUNT STATEMENT, in which %d stands for the statement's number
marked_loop() {
  echo '#include <trefoil.h>
    unsigned a[5000], b[5000];
    int main(int argc, char **argv) {
      TREFOIL_OFFLOAD for (int i = 0; i < argc; i++) { unsigned x = b[i];' >input.c
  awk -v count="$1" -v text="$2" 'BEGIN { for (n = 1; n <= count; n++) printf text "\n", n, n }' >>input.c
  echo 'b[i] = x; } return b[argc] + a[argc]; }' >>input.c
}

echo 'int main(void) { return 0; }' >main.c
truncate -s 4G input.loop
refuses 'loop assembly of 4 GiB' MiB cc main.c input.loop
loops 1025 1 1
refuses '1,025 loops' 1024 cc main.c input.loop
loops 65 1 256
refuses '16,640 contexts in a file' 16384 cc main.c input.loop
loops 1 8 1
refuses '8 phases' phases cc main.c input.loop
loops 1 1 257
refuses '257 contexts in a phase' contexts cc main.c input.loop

marked_loop 200 'if (x & %d) a[i + %d] = x; x = x * 3 + 1;'
refuses 'a marked loop of 400 blocks' 'too many branches' cc input.c
marked_loop 1400 'x = (x >> 3 ^ %d) + x * (2 * %d + 1);'
refuses 'a marked loop of 5,600 instructions' 'error.*large' cc input.c

echo 'char data[1 << 30]; int main(int argc, char **argv) { return data[argc]++; }' >input.c
refuses '1 GiB of zeroed data' 'too large' cc input.c
echo 'char data[1 << 28] = {1}; int main(int argc, char **argv) { return data[argc]++; }' >input.c
refuses '256 MiB of initialised data' 'too large' cc input.c
printf '.globl main\nmain: .fill 500000, 4, 0x13\n' >input.s
refuses '2 MB of code' 'too large' cc input.s

"$trefoil" cc main.c -o program
cp program huge && truncate -s 513M huge
refuses 'a program file of 513 MiB' 'too large' run huge
truncate -s 500M zeros
refuses '500 MiB that are no program' 'not an ELF' run zeros
refuses '500 MiB that are no statistics' zeros report program --stats zeros -o page.html
refuses '500 MiB that are no mapping' zeros cc main.c --mapping zeros
exit "$failed"
