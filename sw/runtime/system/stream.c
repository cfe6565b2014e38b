#include "runtime/system/stream.h"
#include "runtime/system/descriptor.h"
#include "runtime/system/host.h"
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>

static int put(char character, FILE *file);
static int get(FILE *file);
static int flush(FILE *file);
static off_t seek(FILE *file, off_t offset, int whence);
static int set_buffering(FILE *file, char *buffer, int mode, size_t bytes);

#define CALLBACKS(access)                                                                          \
  FDEV_SETUP_EXT(put, get, flush, NULL, seek, set_buffering, (access) | IS_STREAM)

// Output goes a line at a time even into a pipe, so that a fault loses no finished line.
static char buffers[3][STREAM_BUFFER_BYTES] __attribute__((aligned(4)));
static Stream standard[3] = {
    {CALLBACKS(__SRD), &standard[1], 0, _IOFBF, .buffer = buffers[0]},
    {CALLBACKS(__SWR), &standard[2], 1, _IOLBF, .buffer = buffers[1]},
    {CALLBACKS(__SWR), NULL, 2, _IONBF, .buffer = buffers[2]},
};
static Stream *open_streams = standard;
_LOCK_T __rt_stream_list_lock;

REPLACEABLE FILE *const stdin = &standard[0].library.cfile.file;
REPLACEABLE FILE *const stdout = &standard[1].library.cfile.file;
REPLACEABLE FILE *const stderr = &standard[2].library.cfile.file;

static FILE *file_of(Stream *stream) { return &stream->library.cfile.file; }

// Only where the host is called, to keep it off the path of each character.
static void orient_to_bytes(Stream *stream) {
  if (!stream->orientation) stream->orientation = -1;
}

static size_t write_through(Stream *stream, const char *data, size_t bytes) {
  size_t done = 0;
  while (done < bytes) {
    orient_to_bytes(stream);
    ssize_t moved = __rt_write(stream->descriptor, data + done, bytes - done);
    if (moved <= 0) {
      file_of(stream)->flags |= __SERR;
      break;
    }
    done += (size_t)moved;
  }
  return done;
}

static bool drain(Stream *stream) {
  size_t bytes = stream->unwritten;
  stream->unwritten = 0;
  return write_through(stream, stream->buffer, bytes) == bytes;
}

static void forget_read_ahead(Stream *stream) {
  stream->unread = stream->filled = stream->quick_read_end = 0;
}

static bool drain_another(Stream *stream) {
  if (!stream->unwritten) return true; // a task that waits for input holds its stream's lock
  HOLD(&stream->lock);
  return drain(stream);
}

// Gives back what was read ahead. A pipe cannot take it, and then it stays for the next read.
static void retreat(Stream *stream) {
  off_t ahead = (off_t)(stream->filled - stream->unread);
  if (!ahead || __rt_lseek(stream->descriptor, -ahead, SEEK_CUR) >= 0) forget_read_ahead(stream);
}

static int flush(FILE *file) {
  HOLD(&((Stream *)file)->lock);
  retreat((Stream *)file);
  return drain((Stream *)file) ? 0 : EOF;
}

static void begin_writing(Stream *stream) {
  if (!stream->filled) return;
  retreat(stream);
  forget_read_ahead(stream);
}

static int put(char character, FILE *file) {
  Stream *stream = (Stream *)file;
  begin_writing(stream);
  stream->buffer[stream->unwritten++] = character;
  bool due = stream->unwritten == STREAM_BUFFER_BYTES || stream->buffering == _IONBF ||
             (character == '\n' && stream->buffering == _IOLBF);
  return due && !drain(stream) ? _FDEV_ERR : (unsigned char)character;
}

size_t __rt_stream_write(Stream *stream, const char *data, size_t bytes) {
  begin_writing(stream);
  if (stream->unwritten + bytes >= STREAM_BUFFER_BYTES || stream->buffering == _IONBF) {
    if (!drain(stream)) return 0;
    if (bytes >= STREAM_BUFFER_BYTES / 2 || stream->buffering != _IOFBF)
      return write_through(stream, data, bytes);
  }
  if (stream->buffering == _IOFBF) {
    memcpy(stream->buffer + stream->unwritten, data, bytes);
    stream->unwritten += bytes;
    return bytes;
  }
  bool ends_line = false;
  char *end = stream->buffer + stream->unwritten;
  for (size_t i = 0; i < bytes; i++) ends_line |= (end[i] = data[i]) == '\n';
  stream->unwritten += bytes;
  return ends_line && !drain(stream) ? 0 : bytes;
}

static size_t read_through(Stream *stream, char *data, size_t bytes) {
  orient_to_bytes(stream);
  drain(stream);
  if (stream == &standard[0]) drain_another(&standard[1]); // shows the prompt
  ssize_t moved = __rt_read(stream->descriptor, data, bytes);
  if (moved <= 0) file_of(stream)->flags |= moved < 0 ? __SERR : __SEOF;
  return (size_t)MAX(moved, 0);
}

static bool refill(Stream *stream) {
  size_t bytes = stream->buffering == _IONBF ? 1 : STREAM_BUFFER_BYTES;
  stream->filled = read_through(stream, stream->buffer, bytes);
  stream->unread = 0;
  stream->quick_read_end = takes_locks() ? 0 : stream->filled;
  return stream->filled > 0;
}

static int get(FILE *file) {
  Stream *stream = (Stream *)file;
  if (stream->unread == stream->filled && !refill(stream))
    return file->flags & __SEOF ? _FDEV_EOF : _FDEV_ERR;
  return (unsigned char)stream->buffer[stream->unread++];
}

size_t __rt_stream_read(Stream *stream, char *data, size_t bytes) {
  size_t done = 0;
  for (size_t moved = 1; done < bytes && moved; done += moved) {
    size_t wanted = bytes - done;
    if (stream->unread == stream->filled) {
      if (wanted >= STREAM_BUFFER_BYTES / 4) {
        moved = read_through(stream, data + done, wanted);
        continue;
      }
      refill(stream);
    }
    moved = MIN(wanted, stream->filled - stream->unread);
    memcpy(data + done, stream->buffer + stream->unread, moved);
    stream->unread += moved;
  }
  return done;
}

off_t __rt_stream_position(Stream *stream) {
  if (!drain(stream)) return -1;
  off_t position = __rt_lseek(stream->descriptor, 0, SEEK_CUR);
  return position < 0 ? -1 : position - (off_t)(stream->filled - stream->unread);
}

static off_t seek(FILE *file, off_t offset, int whence) {
  Stream *stream = (Stream *)file;
  if (!drain(stream)) return -1;
  if (whence == SEEK_CUR) offset -= (off_t)(stream->filled - stream->unread);
  off_t position = __rt_lseek(stream->descriptor, offset, whence);
  if (position >= 0) forget_read_ahead(stream);
  return position;
}

// The standard lets a stream keep its own buffer.
static int set_buffering(FILE *file, char *buffer, int mode, size_t bytes) {
  (void)buffer, (void)bytes;
  if (mode != _IOFBF && mode != _IOLBF && mode != _IONBF) return EOF;
  Stream *stream = (Stream *)file;
  HOLD(&stream->lock);
  stream->buffering = mode;
  stream->quick_write_end = 0;
  return flush(file);
}

void __rt_stream_attach(Stream *stream, int descriptor, int flags) {
  int access = flags & O_ACCMODE;
  uint8_t rights = (access == O_WRONLY ? 0 : __SRD) | (access == O_RDONLY ? 0 : __SWR);
  HOLD(&__rt_stream_list_lock);
  *stream =
      (Stream){CALLBACKS(rights),        open_streams,        descriptor, _IOFBF, stream->allocated,
               .buffer = stream->buffer, .lock = stream->lock};
  open_streams = stream;
}

int __rt_stream_detach(Stream *stream) {
  HOLD(&__rt_stream_list_lock);
  for (Stream **link = &open_streams; *link; link = &(*link)->next) {
    if (*link != stream) continue;
    *link = stream->next;
    bool drained = drain(stream);
    file_of(stream)->flags &= (uint8_t)~(__SRD | __SWR);
    return __rt_close(stream->descriptor) == 0 && drained ? 0 : EOF;
  }
  return EOF;
}

int __rt_stream_flush_all(void) {
  HOLD(&__rt_stream_list_lock);
  int result = 0;
  for (Stream *stream = open_streams; stream; stream = stream->next)
    if (!drain_another(stream)) result = EOF;
  return result;
}

REPLACEABLE int fflush(FILE *file) {
  if (!file) return __rt_stream_flush_all();
  return file->flush ? file->flush(file) : 0;
}
