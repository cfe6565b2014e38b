#!/bin/sh
# Has a release write one file of each stored format, except the boot protocol.
#   make.sh TREFOIL DIRECTORY
set -eu
trefoil=$(realpath "$1") out=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$(dirname "$0")"/programs/* "$scratch"
cd "$scratch"

# So that no path of this machine is stored.
cc() { "$trefoil" cc -ffile-prefix-map="$(dirname "$trefoil")/..=." -fdebug-compilation-dir=. "$@"; }

cc -c main.c weigh.c turn.loop
"$trefoil" ar rcs libstored.a weigh.o turn.o
cc main.o libstored.a -Wl,--strip-debug,--discard-locals \
  --remarks=remarks.json --emit-graphs graphs -o program.elf
"$trefoil" run --stats statistics.json program.elf || [ $? = 42 ]
"$trefoil" disasm program.elf >disassembly.loop
mv graphs/loop_weigh*.json graph.json
mv graphs/loop_weigh*.loop mapping.loop
llvm-objcopy-19 -O binary -j .rodata.turn_image turn.o turn.image
cc partner.c -Wl,--strip-debug,--discard-locals -o partner.elf
cp main.o libstored.a program.elf partner.elf turn.image disassembly.loop mapping.loop ./*.json "$out"
