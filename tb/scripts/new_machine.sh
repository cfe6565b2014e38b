#!/bin/sh
# `make test-new-machine`: tries the README's two commands in a minimal Debian 12, and times them.
# It needs root, about 4 GB and a Debian mirror.
#   new_machine.sh ARCHIVE
set -eu
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
debootstrap --variant=minbase --include=make bookworm "$root" >/dev/null
mkdir "$root/trefoil"
tar -xzf "$1" -C "$root/trefoil" --strip-components 1

# The mounts end with their namespace. CPU time tells what a busy machine has added.
timed() {
  /usr/bin/time -f "== make $1 took %e s, and %U + %S s of CPU time" \
    unshare --mount --mount-proc="$root/proc" env -i PATH=/usr/sbin:/usr/bin HOME=/root \
    chroot "$root" sh -c "mount -t devpts pts /dev/pts && cd /trefoil && make $1" </dev/null
}

timed sim
timed sim
timed test
