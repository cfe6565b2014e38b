#include "support/file.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_READ_BYTES = 4096, OPEN_DIRECTORIES = 16 };

char *file_read(Arena *arena, const char *path, size_t *bytes) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return NULL;

  // The size is only a guess, because a pipe has none.
  struct stat status = {0};
  fstat(file, &status);
  size_t room = (size_t)status.st_size + FIRST_READ_BYTES, count = 0;
  char *data = arena_alloc(arena, room);
  ssize_t got;
  while ((got = read(file, data + count, room - count)) > 0) {
    count += (size_t)got;
    if (count == room) data = memcpy(arena_alloc(arena, room *= 2), data, count);
  }
  close(file);
  if (bytes) *bytes = count;
  return got == 0 ? data : NULL;
}

static bool write_and_close(int file, const char *data, size_t bytes) {
  if (file < 0) return false;
  ssize_t written;
  while (bytes > 0 && (written = write(file, data, bytes)) > 0) {
    data += written;
    bytes -= (size_t)written;
  }
  return close(file) == 0 && bytes == 0;
}

static bool replace(const char *path, const void *data, size_t bytes, mode_t mode) {
  struct stat status;
  if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
    return write_and_close(open(path, O_WRONLY | O_CREAT | O_TRUNC, mode), data, bytes);

  // Ctrl-C must not leave the draft behind.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  Arena arena = {0};
  const char *draft = arena_printf(&arena, "%s.%d.part", path, getpid());
  bool done = write_and_close(open(draft, O_WRONLY | O_CREAT | O_EXCL, mode), data, bytes) &&
              rename(draft, path) == 0;
  int cause = errno;
  if (!done) unlink(draft);
  arena_free(&arena);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  errno = cause;
  return done;
}

bool file_write(const char *path, const void *data, size_t bytes) {
  return replace(path, data, bytes, DEFFILEMODE);
}

bool file_write_executable(const char *path, const void *data, size_t bytes) {
  return replace(path, data, bytes, ACCESSPERMS);
}

char *file_scratch_directory(Arena *arena) {
  const char *parent = getenv("TMPDIR");
  return mkdtemp(arena_printf(arena, "%s/trefoil-XXXXXX", parent && *parent ? parent : "/tmp"));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

bool file_remove_tree(const char *path) {
  return nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS) == 0;
}
