// lines.c: puts and fputs. The C library's take no lock, so two tasks' lines would mingle.
#include "runtime/system/host.h"
#include "runtime/system/stream.h"

REPLACEABLE int fputs(const char *text, FILE *file) {
  if (!(file->flags & __SWR)) return EOF;
  HOLD(lock_of(file));
  for (; *text; text++)
    if (file->put(*text, file) < 0) return EOF;
  return 0;
}

REPLACEABLE int puts(const char *text) {
  HOLD(lock_of(stdout));
  return fputs(text, stdout) == EOF || stdout->put('\n', stdout) < 0 ? EOF : 0;
}
