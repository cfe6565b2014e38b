// Waveforms and their layout, read back by GTKWave and its converter.
#include "tb/sim/run/subject.h"
#include <stdlib.h>

typedef struct {
  long first, last, count; // of cycles
} Recorded;

static const char *record(Words limits, Outcome *run) {
  const char *wave = scratch_path("a wave.fst");
  *run =
      run_with(ON_RTL, WORDS("--wave", wave, limits[0]), subject_program(), WORDS("no-race"), NULL);
  cr_assert_eq(run->status, 7, "%s", run->err);
  return wave;
}

static Recorded cycles_in(const char *wave) {
  Recorded recorded = {0};
  const char *text = command(WORDS("fst2vcd", wave), NULL).out;
  while ((text = strstr(text, "\n#"))) {
    long picoseconds = strtol(text += 2, NULL, 10);
    if (picoseconds % 1000 != 0) continue;
    recorded.last = picoseconds / 1000;
    if (recorded.count++ == 0) recorded.first = recorded.last;
  }
  return recorded;
}

Test(wave, holds_the_whole_run_or_a_range_of_it) {
  Outcome run;
  Recorded whole = cycles_in(record(WORDS(NULL), &run));
  cr_expect_eq(whole.count, number_at(run.stats, "cycles"));
  Recorded part = cycles_in(record(WORDS("--wave-cycles=100:250"), &run));
  cr_expect(part.first == 100 && part.last == 249, "cycles %ld to %ld", part.first, part.last);
}

Test(wave, can_be_limited_to_one_loop) {
  Outcome run;
  Recorded loop = cycles_in(record(WORDS("--wave-loop=loops.loop:1"), &run));
  long busy =
      loop_counter(&run, "fill", "load_cycles") + loop_counter(&run, "fill", "init_cycles") +
      loop_counter(&run, "fill", "kernel_cycles") + loop_counter(&run, "fill", "final_cycles");
  cr_expect(loop.count >= busy && loop.count < busy + 8, "%ld cycles for %ld", loop.count, busy);
  record(WORDS("--wave-loop=sum"), &run);
  expect_text(run.err, "the waveform is empty");
}

// GTKWave drops a signal that it cannot find, and shows names only if the layout asks for them.
Test(wave, gtkwave_shows_every_line_of_the_layout, .timeout = 120) {
  Outcome run;
  const char *wave = record(WORDS("--wave-loop=fill"), &run), *layout = scratch_path("a wave.gtkw");
  const char *script =
      scratch_text("list.tcl", "gtkwave::setMarker [expr [gtkwave::getMinTime] + 100000]\n"
                               "for {set n 0} {$n < [gtkwave::getTotalNumTraces]} {incr n} {\n"
                               "  puts \"shown [gtkwave::getTraceNameFromIndex "
                               "$n]=[gtkwave::getTraceValueAtMarkerFromIndex $n]\"\n"
                               "}\n"
                               "gtkwave::/File/Quit\n");
  Outcome viewer = command(WORDS("xvfb-run", "-a", "gtkwave", "-S", script, wave, layout), NULL);
  unsigned lines = 0, shown = 0;
  for (const char *line = file_contents(layout, NULL); *line; line = strchr(line, '\n') + 1)
    lines += !strchr("@[*", *line);
  for (const char *line = viewer.out; (line = strstr(line, "shown ")); line++) shown++;
  cr_expect_eq(shown, lines, "%u of %u:\n%s%s", shown, lines, viewer.out, viewer.err);
  for (Words part = WORDS("phase[2:0]=Kernel", "crf_owner[1:0]=Core", "C11=OpSwStep", "C12=OpNop",
                          "lane 0=2000", "sub-switch 7=11111111");
       *part; part++)
    expect_text(viewer.out, *part);
}
