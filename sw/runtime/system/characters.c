// characters.c: fgetc and fputc, with a short path to a stream's buffer.
#include "runtime/system/host.h"
#include "runtime/system/stream.h"

static __attribute__((noinline)) int get_by_callback(FILE *file) {
  if (!(file->flags & __SRD)) return EOF;
  HOLD(lock_of(file));
  int character = file->unget ? (int)file->unget : file->get(file);
  file->unget = 0;
  if (character >= 0) return (unsigned char)character;
  file->flags |= character == _FDEV_ERR ? __SERR : __SEOF;
  return EOF;
}

REPLACEABLE int fgetc(FILE *file) {
  Stream *stream = (Stream *)file;
  if (__builtin_expect(!stream_permits(file, __SRD) || file->unget ||
                           stream->unread >= stream->quick_read_end,
                       0))
    return get_by_callback(file);
  return (unsigned char)stream->buffer[stream->unread++];
}

static __attribute__((noinline)) int put_by_callback(int character, FILE *file) {
  HOLD(lock_of(file));
  stream_allow_quick_writes(file);
  return !(file->flags & __SWR) || file->put((char)character, file) < 0 ? EOF
                                                                        : (unsigned char)character;
}

REPLACEABLE int fputc(int character, FILE *file) {
  return stream_takes(file, (char)character) ? (unsigned char)character
                                             : put_by_callback(character, file);
}

REPLACEABLE int(getc)(FILE *file) __attribute__((alias("fgetc")));
REPLACEABLE int(putc)(int character, FILE *file) __attribute__((alias("fputc")));
