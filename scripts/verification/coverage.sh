#!/bin/sh
# Sums up the counts that Verilator has left in DIRECTORY, for the given files. A point counts as
# covered if any instance in any design reached it. Fails below 100 % of lines or 95 % of toggles.
#   coverage.sh DIRECTORY HOLES_FILE RTL_FILES...
set -eu
directory=$1 holes=$2
shift 2

# A point's line is "C '<1>key<2>value<1>key<2>value...' count". Its page begins with its kind.
find "$directory" -name '*.dat' -exec cat {} + |
  awk -F "' " '/^C / { reached[$1] += $2 > 0 } END { for (point in reached) print point "\001" reached[point] }' |
  awk -F '\001' -v files="$*" -v holes="sort -t: -k1,1 -k2,2n >$holes" '
    {
      for (i = 2; i < NF; i++) { split($i, pair, "\002"); field[pair[1]] = pair[2] }
      kind = field["page"] ~ /^v_toggle/ ? "toggle" : "line"
      reached[field["f"], kind, field["l"], field["n"], field["o"]] += $NF
    }
    function share(file, kind) {
      return all[file, kind] ? 100 * hit[file, kind] / all[file, kind] : 100
    }
    function row(file) {
      printf "%-50s %5d %6.1f %% %7d %6.1f %%\n", file, all[file, "line"], share(file, "line"),
        all[file, "toggle"], share(file, "toggle")
    }
    END {
      count = split(files, list, " ")
      for (i = 1; i <= count; i++) {
        wanted[list[i]]
        # Verilator puts the count of a branch after its return, where it is never reached.
        for (n = 1; (getline text <list[i]) > 0; n++) if (text ~ /[ :]return /) returns[list[i], n]
      }
      for (point in reached) {
        split(point, part, SUBSEP)
        if (!(part[1] in wanted)) continue
        if (part[2] == "line" && !reached[point] && ((part[1], part[3]) in returns)) continue
        all[part[1], part[2]]++; all["all", part[2]]++
        if (reached[point]) { hit[part[1], part[2]]++; hit["all", part[2]]++ }
        else print part[1] ":" part[3] ": " part[2] " " part[5] | holes
      }
      printf "" | holes
      close(holes)
      printf "%-50s %14s %16s\n", "", "Lines", "Toggles"
      for (i = 1; i <= count; i++) {
        if (all[list[i], "line"] + all[list[i], "toggle"]) row(list[i])
        else if (list[i] !~ /_pkg/) printf "%-50s has no point in any simulated design\n", list[i]
      }
      row("all")
      exit !all["all", "line"] || share("all", "line") < 100 || share("all", "toggle") < 95
    }' || { echo "What was not reached is listed in $holes" >&2 && exit 1; }
