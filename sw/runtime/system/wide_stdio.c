// wide_stdio.c: wide characters on streams. The only locale is "C", where a character is one byte.
#include "runtime/system/host.h"
#include "runtime/system/stream.h"
#include <errno.h>
#include <limits.h>
#include <wchar.h>

REPLACEABLE int fwide(FILE *file, int mode) {
  Stream *stream = stream_of(file);
  if (!stream) return mode;
  if (!stream->orientation && (stream->unwritten || file->unget)) stream->orientation = -1;
  if (!stream->orientation) stream->orientation = (int8_t)((mode > 0) - (mode < 0));
  return stream->orientation;
}

REPLACEABLE wint_t fputwc(wchar_t character, FILE *file) {
  fwide(file, 1);
  if ((wint_t)character <= UCHAR_MAX)
    return fputc(character, file) == EOF ? WEOF : (wint_t)character;
  file->flags |= __SERR;
  errno = EILSEQ;
  return WEOF;
}

REPLACEABLE wint_t fgetwc(FILE *file) {
  fwide(file, 1);
  int byte = fgetc(file);
  return byte == EOF ? WEOF : (wint_t)byte;
}

REPLACEABLE wint_t ungetwc(wint_t character, FILE *file) {
  fwide(file, 1);
  return character > UCHAR_MAX || ungetc((int)character, file) == EOF ? WEOF : character;
}

REPLACEABLE int fputws(const wchar_t *restrict text, FILE *restrict file) {
  HOLD(lock_of(file));
  for (; *text; text++)
    if (fputwc(*text, file) == WEOF) return EOF;
  return 0;
}

REPLACEABLE wchar_t *fgetws(wchar_t *restrict line, int size, FILE *restrict file) {
  HOLD(lock_of(file));
  int length = 0;
  wint_t character = 0;
  while (length + 1 < size && character != '\n' && (character = fgetwc(file)) != WEOF)
    line[length++] = (wchar_t)character;
  if (size < 1 || (character == WEOF && (!length || !feof(file)))) return NULL;
  line[length] = '\0';
  return line;
}

REPLACEABLE wint_t(putwc)(wchar_t character, FILE *file) { return fputwc(character, file); }
REPLACEABLE wint_t(putwchar)(wchar_t character) { return fputwc(character, stdout); }
REPLACEABLE wint_t(getwc)(FILE *file) { return fgetwc(file); }
REPLACEABLE wint_t(getwchar)(void) { return fgetwc(stdin); }
