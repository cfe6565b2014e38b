#!/bin/sh
# Builds, synthesises and benchmarks each shape of array, and plots speed-up against LUTs.
#   sweep.sh [--hosts FILE] SHAPES...
# FILE lists machines as GNU parallel's --sshloginfile does, with ":" for this one. Each gets the
# sources and sets itself up. The results are left in build/sweep/. A kernel that is more than 1 %
# slower on a larger array is named.
set -eu
cd "$(dirname "$0")/../.."
hosts=--sshlogin=:
if [ "${1:-}" = --hosts ]; then
  hosts=--sshloginfile=$(realpath "$2")
  shift 2
fi
for shape in "${@:-}"; do
  case $shape in
  [2-6]x[2-6]) ;;
  *) echo "sweep.sh: '$shape' is not a shape from 2x2 to 6x6" >&2 && exit 2 ;;
  esac
done

mkdir -p build/sweep
scripts/install/pack.sh sweep build/sweep/sweep.tar.gz
cd build/sweep
# Each job uses all the cores of its machine. Sources are copied by content and dated now, so that
# make rebuilds just what differs from the last sweep, whatever the archive's dates are.
parallel --will-cite "$hosts" --jobs 1 --keep-order --halt soon,fail=1 --joblog jobs.log \
  --workdir . --basefile sweep.tar.gz \
  'rm -rf sweep && tar -xzf sweep.tar.gz &&
   rsync --recursive --links --perms --checksum --delete --exclude /build sweep/ {} &&
   {}/scripts/bench/point.sh {}' \
  ::: "$@" >kernels.txt

awk '!($1 in luts) { shapes[++count] = $1 }
     { luts[$1] = $2; logs[$1] += log($4); kernels[$1]++ }
     END { print "# shape LUTs speed-up"
           for (i = 1; i <= count; i++)
             printf "%s %d %.2f\n", s = shapes[i], luts[s], exp(logs[s] / kernels[s]) }' \
  kernels.txt | tee shapes.txt
awk '{ shape[NR] = $1; kernel[NR] = $3; speed[NR] = $4 }
     function within(a, b) { return substr(a, 1, 1) <= substr(b, 1, 1) && substr(a, 3) <= substr(b, 3) }
     END { for (i = 1; i <= NR; i++) for (j = 1; j <= NR; j++)
             if (kernel[i] == kernel[j] && within(shape[i], shape[j]) && speed[i] > 1.01 * speed[j])
               printf "%s takes %.0f %% longer on %s than on %s\n", kernel[i],
                 100 * (speed[i] / speed[j] - 1), shape[j], shape[i] }' kernels.txt
gnuplot -c ../../scripts/bench/sweep.gnuplot shapes.txt sweep.svg
echo "The plot is build/sweep/sweep.svg; each kernel's figures are in build/sweep/kernels.txt."
