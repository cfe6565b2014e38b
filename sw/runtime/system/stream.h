// stream.h: buffered files. The C library reaches them a character at a time through the callbacks
// of its FILE; fread and fwrite move whole blocks. Callers of `put`, `get` and `seek`, and of the
// functions here that read, write or give a position, hold the stream's lock.
#pragma once
#include "runtime/system/tasks.h"
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

enum { STREAM_BUFFER_BYTES = 512 };

typedef struct Stream {
  struct __file_ext library; // first, so that a FILE pointer is a Stream pointer
  struct Stream *next;       // among the open ones
  int descriptor;
  int buffering; // _IOFBF, _IOLBF or _IONBF
  bool allocated;
  int8_t orientation;    // as fwide() returns it
  size_t unread, filled; // while reading, buffer[unread..filled) is ahead of the program
  size_t unwritten;      // while writing, buffer[0..unwritten) is ahead of the file
  char *buffer;
  _LOCK_T lock; // null until it is first needed
  // Below these places in the buffer, a character needs no callback. Zero if it needs the lock.
  size_t quick_read_end, quick_write_end;
} Stream;

// Among a FILE's flags. The library's own kinds of FILE, such as sprintf's, lack it.
enum { IS_STREAM = 0x80 };

static inline Stream *stream_of(FILE *file) {
  return file->flags & IS_STREAM ? (Stream *)file : NULL;
}

static inline _LOCK_T *lock_of(FILE *file) {
  return stream_of(file) ? &((Stream *)file)->lock : NULL;
}

// Guards the list of open streams. Take it before any stream's lock.
extern _LOCK_T __rt_stream_list_lock;

static inline bool stream_permits(const FILE *file, int access) {
  return (file->flags & (IS_STREAM | access)) == (IS_STREAM | access);
}

static inline void stream_allow_quick_writes(FILE *file) {
  Stream *stream = stream_of(file);
  if (stream && stream->buffering != _IONBF && !takes_locks())
    stream->quick_write_end = STREAM_BUFFER_BYTES - 1;
}

// Takes the byte only if that needs no more than a place in the buffer.
static inline bool stream_takes(FILE *file, char byte) {
  Stream *stream = (Stream *)file;
  if (__builtin_expect(!stream_permits(file, __SWR) || stream->filled ||
                           stream->unwritten >= stream->quick_write_end || byte == '\n',
                       0))
    return false;
  stream->buffer[stream->unwritten++] = byte;
  return true;
}

// Starts the stream afresh, given open()'s flags, and has exit() flush it.
void __rt_stream_attach(Stream *stream, int descriptor, int flags);
// Flushes it and closes its descriptor. Returns 0 or EOF.
int __rt_stream_detach(Stream *stream);

// Both return the number of bytes moved, and set the end-of-file and error flags.
size_t __rt_stream_read(Stream *stream, char *data, size_t bytes);
size_t __rt_stream_write(Stream *stream, const char *data, size_t bytes);

// Where the program is in the file, counting buffered bytes; -1 if the file cannot seek.
off_t __rt_stream_position(Stream *stream);

// Returns 0 or EOF.
int __rt_stream_flush_all(void);
