# Speed-up against area, from lines of shape, LUTs and speed-up.
#   gnuplot -c sweep.gnuplot DATA OUT.svg
set terminal svg size 640,420 font "sans,13" background "white"
set output ARG2
set xlabel "ECP5 LUTs, whole system"
set ylabel "Speed-up over the core, geometric mean"
set xrange [0:*]
set yrange [0:*]
set offsets 0, graph 0.08, graph 0.1, 0
set grid linecolor "#d8d8d8" dashtype solid
unset key
plot ARG1 using 2:3 with points pointtype 7 linecolor "#2a6fb0", \
     ARG1 using 2:3:1 with labels offset 0,1
