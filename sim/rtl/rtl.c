#include "sim/rtl/rtl.h"
#include <assert.h>
#include <stdio.h>

extern const VerilatedDesign bench_design;

// In a waveform, cycle n begins at n ns.
enum { PICOSECONDS_PER_CYCLE = 1000 };

static void *bench_words(const Rtl *rtl, const char *name, size_t expected_bytes) {
  size_t bytes = 0;
  void *words = bench_design.signal(rtl->simulation, "trefoil_bench", name, &bytes);
  assert(words && bytes == expected_bytes && "rtl.h and trefoil_bench.sv disagree");
  return words;
}

static void *inner_signal(const Rtl *rtl, const char *path, const char *name) {
  char scope[256];
  snprintf(scope, sizeof scope, "trefoil_bench.u_trefoil.%s", path);
  return bench_design.signal(rtl->simulation, scope, name, NULL);
}

void *rtl_ram(const Rtl *rtl, const char *path) { return inner_signal(rtl, path, "words"); }

void rtl_open(Rtl *rtl, unsigned seed) {
  *rtl = (Rtl){.simulation = bench_design.open(seed)};
  rtl->clock = bench_design.signal(rtl->simulation, "TOP", "clk_i", NULL);
  rtl->in = bench_words(rtl, "inputs", sizeof *rtl->in);
  rtl->out = bench_words(rtl, "outputs", sizeof *rtl->out);
  rtl->retirement = bench_words(rtl, "retirement_o", sizeof *rtl->retirement);
  rtl->probe = bench_words(rtl, "probe", sizeof *rtl->probe);
  rtl->lanes = bench_words(rtl, "lanes", MACHINE_LANES * sizeof *rtl->lanes);
  rtl->code = rtl_ram(rtl, "u_soc.u_code.u_ram");
  rtl->crf = inner_signal(rtl, "u_soc.u_crf", "registers_q");
  for (unsigned bank = 0; bank < MAP_BANKS; bank++) {
    char path[64];
    snprintf(path, sizeof path, "u_soc.u_memory.g_bank[%u].u_ram", bank);
    rtl->banks[bank] = rtl_ram(rtl, path);
    assert(rtl->banks[bank] && rtl->code && rtl->crf);
  }
  *rtl->in = (RtlInputs){0};
  bench_design.check_assertions(rtl->simulation, false);
}

void rtl_close(Rtl *rtl) { bench_design.close(rtl->simulation); }

static void change_clock(Rtl *rtl, bool high) {
  if (rtl->is_recording) {
    bench_design.dump_wave(rtl->simulation, PICOSECONDS_PER_CYCLE * (2 * rtl->cycle + high) / 2);
  }
  *rtl->clock = high;
  bench_design.evaluate(rtl->simulation);
}

void rtl_tick(Rtl *rtl) {
  change_clock(rtl, false);
  change_clock(rtl, true);
  rtl->cycle++;
}

void rtl_reset(Rtl *rtl, bool boot) {
  rtl->in->rst = 1;
  rtl->in->boot = boot;
  rtl_tick(rtl);
  rtl->in->rst = 0;
  rtl_tick(rtl);
  bench_design.check_assertions(rtl->simulation, true);
}

bool rtl_open_wave(Rtl *rtl, const char *path) {
  FILE *file = fopen(path, "w"); // the FST writer does not say why it fails
  if (!file) return false;
  fclose(file);
  rtl->cycle = 0;
  return bench_design.begin_wave(rtl->simulation, path);
}
