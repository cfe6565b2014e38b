#include "support/ticker.h"
#include <time.h>
#include <unistd.h>

static void *tick(void *context) {
  Ticker *ticker = context;
  int terminal = fileno(ticker->stream);
  struct timespec start;
  clock_gettime(CLOCK_MONOTONIC, &start);
  bool is_shown = false;
  for (int seconds = 1;; seconds++) {
    struct timespec due = {start.tv_sec + seconds, start.tv_nsec};
    if (sem_clockwait(&ticker->stop, CLOCK_MONOTONIC, &due) == 0) break;
    pid_t foreground = tcgetpgrp(terminal);
    if (foreground > 0 && foreground != getpgrp()) continue;
    dprintf(terminal, "\r%s: %d s\033[K", ticker->job, seconds);
    is_shown = true;
  }
  if (is_shown) dprintf(terminal, "\r\033[K");
  return NULL;
}

void ticker_start(Ticker *ticker, FILE *stream, const char *job) {
  *ticker = (Ticker){.stream = stream, .job = job};
  sem_init(&ticker->stop, 0, 0);
  ticker->is_running =
      isatty(fileno(stream)) && pthread_create(&ticker->thread, NULL, tick, ticker) == 0;
}

void ticker_stop(Ticker *ticker) {
  sem_post(&ticker->stop);
  if (ticker->is_running) pthread_join(ticker->thread, NULL);
  sem_destroy(&ticker->stop);
}
