#include "support/file.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_READ_BYTES = 4096, OPEN_DIRECTORIES = 16, MAX_LINKS = 40, MAX_MAGIC_BYTES = 8 };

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

// Follows symbolic links, also to a file that does not exist yet.
static const char *final_path(Arena *arena, const char *path) {
  char target[PATH_MAX];
  ssize_t length;
  for (int links = 0; links < MAX_LINKS && (length = readlink(path, target, PATH_MAX)) > 0; links++)
    path = arena_printf(arena, "%.*s%.*s", *target == '/' ? 0 : (int)(basename(path) - path), path,
                        (int)length, target);
  return path;
}

static bool is_same_node(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// Ctrl-C must not leave the draft behind. `old` is NULL for a new file.
static bool replace_by_draft(Arena *arena, const char *path, const struct stat *old,
                             const void *data, size_t bytes, mode_t mode) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  const char *draft =
      arena_printf(arena, "%.*s.trefoil-%d.part", (int)(basename(path) - path), path, gettid());
  int file = open(draft, O_WRONLY | O_CREAT | O_EXCL, old ? S_IRUSR | S_IWUSR : mode);
  if (file >= 0 && old) {
    // Nobody may read the new file who could not read the old one.
    mode_t kept = old->st_mode & ACCESSPERMS;
    if (fchown(file, (uid_t)-1, old->st_gid) != 0) kept &= ~(mode_t)S_IRWXG;
    fchmod(file, mode & S_IXUSR ? kept | (kept & (S_IRUSR | S_IRGRP | S_IROTH)) >> 2 : kept);
  }
  bool done = write_and_close(file, data, bytes) && rename(draft, path) == 0;
  int cause = errno;
  if (!done && file >= 0) unlink(draft);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  errno = cause;
  return done;
}

static bool replace(const char *path, const void *data, size_t bytes, mode_t mode) {
  struct stat old, other;
  bool exists = stat(path, &old) == 0;
  if (!exists && errno != ENOENT) return false;
  // Opening /dev/stdout anew would empty a log that the shell appends to.
  for (int stream = STDOUT_FILENO; exists && stream <= STDERR_FILENO; stream++)
    if (fstat(stream, &other) == 0 && is_same_node(&old, &other))
      return fflush(NULL) == 0 && write_and_close(dup(stream), data, bytes);
  if (exists && access(path, W_OK) != 0) return false;

  Arena arena = {0};
  const char *target = final_path(&arena, path);
  bool has_name =
      !exists || (S_ISREG(old.st_mode) && stat(target, &other) == 0 && is_same_node(&old, &other));
  bool done = has_name ? replace_by_draft(&arena, target, exists ? &old : NULL, data, bytes, mode)
                       : write_and_close(open(path, O_WRONLY | O_TRUNC), data, bytes);
  int cause = errno;
  arena_free(&arena);
  errno = cause;
  return done;
}

bool file_write(const char *path, const void *data, size_t bytes) {
  return replace(path, data, bytes, DEFFILEMODE);
}

bool file_write_executable(const char *path, const void *data, size_t bytes) {
  return replace(path, data, bytes, ACCESSPERMS);
}

bool file_copy(const char *from, const char *to) {
  int file = open(from, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  struct stat status = {0};
  fstat(file, &status);
  size_t bytes = (size_t)status.st_size;
  void *data = mmap(NULL, bytes + 1, PROT_READ, MAP_PRIVATE, file, 0); // it may be empty
  close(file);
  if (data == MAP_FAILED) return false;
  bool written = file_write(to, data, bytes);
  munmap(data, bytes + 1);
  return written;
}

bool file_is_regular(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_begins_with(const char *path, const char *magic) {
  FILE *file = file_is_regular(path) ? fopen(path, "rb") : NULL;
  if (!file) return false;
  char start[MAX_MAGIC_BYTES + 1] = {0};
  size_t count = fread(start, 1, MAX_MAGIC_BYTES, file);
  fclose(file);
  return count >= strlen(magic) && strncmp(start, magic, strlen(magic)) == 0;
}

bool file_is_source(const char *path) {
  static const char *const extensions[] = {".c",   ".h",   ".cc", ".cpp",  ".cxx", ".c++", ".hh",
                                           ".hpp", ".hxx", ".s",  ".loop", ".ld",  ".lds"};
  const char *dot = strrchr(path, '.');
  for (size_t n = 0; dot && n < sizeof extensions / sizeof *extensions; n++)
    if (strcasecmp(dot, extensions[n]) == 0) return file_is_regular(path);
  return false;
}

static bool stat_directory(Arena *arena, const char *path, struct stat *status) {
  return stat(arena_printf(arena, "%.*s.", (int)(basename(path) - path), path), status) == 0;
}

bool file_is_same(const char *path, const char *other) {
  struct stat a, b;
  if (stat(path, &a) == 0)
    return S_ISREG(a.st_mode) && stat(other, &b) == 0 && is_same_node(&a, &b);
  Arena arena = {0};
  path = final_path(&arena, path);
  other = final_path(&arena, other);
  bool same = strcmp(basename(path), basename(other)) == 0 && stat_directory(&arena, path, &a) &&
              stat_directory(&arena, other, &b) && is_same_node(&a, &b);
  arena_free(&arena);
  return same;
}

char *file_scratch_directory(Arena *arena) {
  const char *parent = getenv("TMPDIR");
  return mkdtemp(arena_printf(arena, "%s/trefoil-XXXXXX", parent && *parent ? parent : "/tmp"));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path) != 0 && errno != ENOENT ? -1 : 0;
}

bool file_remove_tree(const char *path) {
  return nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS) == 0;
}
