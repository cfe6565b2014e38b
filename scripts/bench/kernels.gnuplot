# A bar for each kernel, from lines of name and speed-up on stdin.
#   gnuplot -c kernels.gnuplot OUT.svg
set terminal svg size 720,520 font "sans,13" background "white" noenhanced
set output ARG1
set table $kernels
plot "/dev/stdin" using (strcol(1)):2 with table
unset table
set xlabel "Speed-up over the fastest build for the core alone"
set xrange [0:*]
set yrange [-0.7:|$kernels| - 0.3]
set border 1
set tics scale 0 nomirror
set grid xtics linecolor "#d8d8d8" dashtype solid
set rmargin 6
unset key
plot $kernels using ($2 / 2):0:($2 / 2):(0.35):ytic(1) with boxxyerror \
       fillstyle solid noborder linecolor "#2a6fb0", \
     $kernels using 2:0:(sprintf("%.1f×", $2)) with labels left offset 0.4,0
