#include "support/ticker.h"
#include <criterion/criterion.h>
#include <pty.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// What a job of one and a half seconds shows. Closes both ends.
static void tick_into(int writer, int reader, char shown[static 256]) {
  FILE *stream = fdopen(writer, "w");
  if (!stream) abort();
  Ticker ticker;
  ticker_start(&ticker, stream, "Mapping");
  usleep(1500000);
  ticker_stop(&ticker);
  fclose(stream);
  size_t length = 0;
  for (ssize_t count; (count = read(reader, shown + length, 255 - length)) > 0;) length += count;
  shown[length] = '\0';
  close(reader);
}

Test(ticker, counts_seconds_on_a_terminal_and_wipes_its_line, .timeout = 60) {
  int terminal, device;
  cr_assert_eq(openpty(&terminal, &device, NULL, NULL, NULL), 0);
  char shown[256];
  tick_into(device, terminal, shown);
  cr_assert(strstr(shown, "\rMapping: 1 s") == shown, "%s", shown);
  cr_expect_str_eq(strrchr(shown, '\r'), "\r\033[K");
}

Test(ticker, writes_nothing_into_a_pipe, .timeout = 60) {
  int ends[2];
  cr_assert_eq(pipe(ends), 0);
  char shown[256];
  tick_into(ends[1], ends[0], shown);
  cr_expect_str_empty(shown);
}
