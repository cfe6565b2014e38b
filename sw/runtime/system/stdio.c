// stdio.c: the functions of <stdio.h> that replace the C library's, because those move a byte at a
// time, lose a last line that has no newline, or forget a character that was pushed back.
#include "runtime/system/descriptor.h"
#include "runtime/system/host.h"
#include "runtime/system/stream.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int flags_for(const char *mode) {
  int flags = *mode == 'w' ? O_CREAT | O_TRUNC : *mode == 'a' ? O_CREAT | O_APPEND : 0;
  if (!flags && *mode != 'r') {
    errno = EINVAL;
    return -1;
  }
  int access = flags ? O_WRONLY : O_RDONLY;
  for (; *mode; mode++) {
    if (*mode == '+') access = O_RDWR;
    if (*mode == 'x') flags |= O_EXCL;
  }
  return flags | access;
}

static int open_as(const char *path, int flags) {
  int descriptor = flags < 0 ? -1 : __rt_open(path, flags, DEFFILEMODE);
  if (descriptor >= 0 && flags & O_APPEND && (flags & O_ACCMODE) == O_WRONLY)
    __rt_lseek(descriptor, 0, SEEK_END);
  return descriptor;
}

REPLACEABLE FILE *fdopen(int descriptor, const char *mode) {
  int flags = flags_for(mode);
  Stream *stream = flags < 0 ? NULL : malloc(sizeof *stream + STREAM_BUFFER_BYTES);
  if (!stream) return NULL;
  stream->allocated = true;
  stream->lock = NULL;
  stream->buffer = (char *)(stream + 1);
  __rt_stream_attach(stream, descriptor, flags);
  return (FILE *)stream;
}

REPLACEABLE FILE *fopen(const char *path, const char *mode) {
  int descriptor = open_as(path, flags_for(mode));
  if (descriptor < 0) return NULL;
  FILE *file = fdopen(descriptor, mode);
  if (!file) __rt_close(descriptor);
  return file;
}

static FILE *reopen(const char *path, const char *mode, Stream *stream) {
  HOLD(&stream->lock);
  __rt_stream_detach(stream);
  int flags = flags_for(mode), descriptor = open_as(path, flags);
  if (descriptor < 0) return NULL;
  __rt_stream_attach(stream, descriptor, flags);
  return (FILE *)stream;
}

REPLACEABLE FILE *freopen(const char *path, const char *mode, FILE *file) {
  Stream *stream = stream_of(file);
  if (!stream) return NULL;
  if (!path) return file; // asks for binary mode, which is the only one
  HOLD(&__rt_stream_list_lock);
  return reopen(path, mode, stream);
}

REPLACEABLE int fclose(FILE *file) {
  Stream *stream = stream_of(file);
  if (!stream) return file->flags & __SCLOSE ? ((struct __file_close *)file)->close(file) : 0;
  int result = __rt_stream_detach(stream);
  if (!stream->allocated) return result;
  if (stream->lock) __lock_close_recursive(stream->lock);
  free(stream);
  return result;
}

REPLACEABLE int fileno(FILE *file) {
  const Stream *stream = stream_of(file);
  return stream ? stream->descriptor : -1;
}

static bool permits(FILE *file, int access) {
  if (file->flags & access) return true;
  file->flags |= __SERR;
  errno = EBADF;
  return false;
}

static size_t write_bytes(FILE *file, const char *data, size_t bytes) {
  if (!permits(file, __SWR)) return 0;
  Stream *stream = stream_of(file);
  if (stream) return __rt_stream_write(stream, data, bytes);
  size_t done = 0;
  while (done < bytes && fputc(data[done], file) != EOF) done++;
  return done;
}

static size_t read_bytes(FILE *file, char *data, size_t bytes) {
  if (!permits(file, __SRD)) return 0;
  Stream *stream = stream_of(file);
  size_t done = 0;
  for (int character; done < bytes && (!stream || file->unget); data[done++] = (char)character) {
    character = fgetc(file);
    if (character == EOF) return done;
  }
  return stream ? done + __rt_stream_read(stream, data + done, bytes - done) : done;
}

static size_t whole_items(size_t bytes, size_t size, size_t count) {
  return !size ? 0 : bytes == size * count ? count : bytes / size;
}

static __attribute__((noinline)) size_t write_items(const void *data, size_t size, size_t count,
                                                    FILE *file) {
  HOLD(lock_of(file));
  stream_allow_quick_writes(file);
  return whole_items(write_bytes(file, data, size * count), size, count);
}

// Encoders often write a byte at a time.
REPLACEABLE size_t fwrite(const void *data, size_t size, size_t count, FILE *file) {
  if (size == 1 && count == 1 && stream_takes(file, *(const char *)data)) return 1;
  return write_items(data, size, count, file);
}

REPLACEABLE size_t fread(void *data, size_t size, size_t count, FILE *file) {
  HOLD(lock_of(file));
  return whole_items(read_bytes(file, data, size * count), size, count);
}

REPLACEABLE char *fgets(char *line, int size, FILE *file) {
  HOLD(lock_of(file));
  int length = 0, character = 0;
  while (length + 1 < size && character != '\n' && (character = fgetc(file)) != EOF)
    line[length++] = (char)character;
  if (size < 1 || (character == EOF && (!length || !feof(file)))) return NULL;
  line[length] = '\0';
  return line;
}

REPLACEABLE ssize_t getdelim(char **line, size_t *room, int delimiter, FILE *file) {
  HOLD(lock_of(file));
  size_t length = 0;
  if (!*line) *room = 0;
  for (int character = EOF; character != delimiter && (character = fgetc(file)) != EOF;) {
    if (length + 2 > *room) {
      char *larger = realloc(*line, 2 * *room + 64);
      if (!larger) return -1;
      *line = larger;
      *room = 2 * *room + 64;
    }
    (*line)[length++] = (char)character;
    (*line)[length] = '\0';
  }
  return length ? (ssize_t)length : -1;
}

REPLACEABLE ssize_t getline(char **line, size_t *room, FILE *file) {
  return getdelim(line, room, '\n', file);
}

static off_t move(FILE *file, off_t offset, int whence) {
  const struct __file_ext *extended = (struct __file_ext *)file;
  if (file->flags & __SEXT && extended->seek) return extended->seek(file, offset, whence);
  errno = ESPIPE;
  return -1;
}

REPLACEABLE int fseeko(FILE *file, off_t offset, int whence) {
  HOLD(lock_of(file));
  if (move(file, offset - (whence == SEEK_CUR && file->unget), whence) < 0) return -1;
  file->unget = 0;
  file->flags &= (uint8_t)~__SEOF;
  return 0;
}

REPLACEABLE off_t ftello(FILE *file) {
  HOLD(lock_of(file));
  Stream *stream = stream_of(file);
  off_t position = stream ? __rt_stream_position(stream) : move(file, 0, SEEK_CUR);
  return position - (position > 0 && file->unget);
}

REPLACEABLE int fseek(FILE *file, long offset, int whence) { return fseeko(file, offset, whence); }
REPLACEABLE long ftell(FILE *file) { return ftello(file); }

REPLACEABLE int fgetpos(FILE *file, fpos_t *position) {
  *position = ftello(file);
  return *position < 0 ? -1 : 0;
}

REPLACEABLE int fsetpos(FILE *file, const fpos_t *position) {
  return fseeko(file, (off_t)*position, SEEK_SET);
}
