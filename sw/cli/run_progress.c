#include "cli/run_progress.h"
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double quiet_seconds = 1, refresh_seconds = 0.25;

static double now_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void hide(void *context) {
  Progress *progress = context;
  if (progress->is_shown) fputs("\r\033[K", stderr);
  progress->is_shown = false;
  progress->due_seconds = now_seconds() + quiet_seconds;
}

void progress_begin(Progress *progress, Run *run, const char *unit) {
  *progress =
      (Progress){run, unit, .is_wanted = isatty(STDERR_FILENO), .start_seconds = now_seconds()};
  hide(progress);
  run->host.clear_terminal = progress->is_wanted ? hide : NULL;
  run->host.terminal_context = progress;
}

void progress_update(Progress *progress) {
  if (!progress->is_wanted || progress->run->host.is_mid_line) return;
  double now = now_seconds(), millions = 1e-6 * (double)progress->run->counters.cycles;
  if (now < progress->due_seconds) return;
  progress->due_seconds = now + refresh_seconds;
  if (tcgetpgrp(STDERR_FILENO) != getpgrp()) return; // a job in the background
  fprintf(stderr, "\r%.1f million %s, %.1f million a second\033[K", millions, progress->unit,
          millions / (now - progress->start_seconds));
  progress->is_shown = true;
}

void progress_end(Progress *progress) {
  hide(progress);
  progress->run->host.clear_terminal = NULL;
}
