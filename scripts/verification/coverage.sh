#!/bin/sh
# Sums up the counts that Verilator has left in DIRECTORY, for the given files. A point counts as
# covered if any instance in any design reached it, and a bit must have both risen and fallen. Fails
# below 100 % of lines or 95 % of toggles.
#   coverage.sh DIRECTORY HOLES_FILE RTL_FILES...
set -eu
directory=$1 holes=$2
shift 2

# A point's line is "C '<1>key<2>value<1>key<2>value...' count". Its page begins with its kind.
find "$directory" -name '*.dat' -exec cat {} + |
  awk -F "' " '/^C / { reached[$1] += $2 > ($1 ~ /v_toggle/) }
    END { for (point in reached) print point "\001" reached[point] }' |
  awk -F '\001' -v files="$*" -v holes="sort -t: -k1,1 -k2,2n >$holes" '
    {
      for (i = 2; i < NF; i++) { split($i, pair, "\002"); field[pair[1]] = pair[2] }
      kind = field["page"] ~ /^v_toggle/ ? "toggle" : "line"
      reached[field["f"], kind, field["l"], field["n"], field["o"]] += $NF
    }
    function read_source(file,    n, text, within) {
      for (n = 1; (getline text <file) > 0; n++) {
        sub(/^ */, "", text)
        if (text ~ /^function/ && match(text, /[a-z_0-9]+\(/)) within = substr(text, RSTART, RLENGTH) ") "
        subject[file, n] = within text
        if (text ~ /^endfunction/) within = ""
        # Verilator puts the count of a branch after its return, where it is never reached.
        if (text ~ /(^|[ :])return /) returns[file, n]
      }
    }
    function is_excluded(file, name, has_toggled,    pattern) {
      gsub(/^.*\/(trefoil_)?|\.sv$/, "", file)
      for (pattern in uses) {
        if (file " " name !~ "^(" pattern ")$") continue
        if (has_toggled) { print file " " name " is excluded, but toggles"; is_stale = 1 }
        return ++uses[pattern]
      }
    }
    function share(file, kind) {
      return all[file, kind] ? 100 * hit[file, kind] / all[file, kind] : 100
    }
    function row(file) {
      printf "%-50s %5d %6.1f %% %7d %6.1f %%\n", file, all[file, "line"], share(file, "line"),
        all[file, "toggle"], share(file, "toggle")
    }
    END {
      while ((getline text <"tb/coverage_exclusions.txt") > 0) if (text ~ /^[^#]/) uses[text] = 0
      count = split(files, list, " ")
      for (i = 1; i <= count; i++) { wanted[list[i]]; read_source(list[i]) }
      for (point in reached) {
        split(point, part, SUBSEP)
        file = part[1]; kind = part[2]; line = part[3]
        if (!(file in wanted)) continue
        if (kind == "toggle" ? is_excluded(file, part[5], reached[point]) \
            : !reached[point] && ((file, line) in returns || is_excluded(file, subject[file, line]))) {
          excluded[kind]++
          continue
        }
        all[file, kind]++; all["all", kind]++
        if (reached[point]) { hit[file, kind]++; hit["all", kind]++ }
        else print file ":" line ": " kind " " part[5] | holes
      }
      printf "" | holes
      close(holes)
      printf "%-50s %14s %16s\n", "", "Lines", "Toggles"
      for (i = 1; i <= count; i++) {
        if (all[list[i], "line"] + all[list[i], "toggle"]) row(list[i])
        else if (list[i] !~ /_pkg/) printf "%-50s has no point in any simulated design\n", list[i]
      }
      row("all")
      printf "%-50s %5d %16d\n", "excluded", excluded["line"], excluded["toggle"]
      for (text in uses) if (!uses[text]) { print "This excludes nothing: " text; is_stale = 1 }
      exit is_stale || !all["all", "line"] || share("all", "line") < 100 || share("all", "toggle") < 95
    }' || { echo "What was not reached is listed in $holes" >&2 && exit 1; }
