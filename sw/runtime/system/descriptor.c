#include "runtime/system/descriptor.h"
#include "runtime/system/host.h"
#include "runtime/system/tasks.h"
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_DESCRIPTORS = FOPEN_MAX, STANDARD_STREAMS = 3 };

// The host's modes are fopen's: "rb", "wb" and "ab", each with or without "+".
enum { MODE_READ = 1, MODE_WRITE = 5, MODE_APPEND = 9, MODE_UPDATE = 2 };

typedef struct {
  enum : uint8_t { UNTOUCHED, OPEN, CLOSED } state;
  bool appends;
  uintptr_t handle;
  off_t position; // which the host cannot be asked for
} Descriptor;

static Descriptor descriptors[MAX_DESCRIPTORS];

static int fail(int cause) {
  errno = cause;
  return -1;
}

// Paths are short, and strlen() would bring its loop's configuration into every program.
__attribute__((no_builtin)) static uintptr_t length_of(const char *path) {
  uintptr_t length = 0;
  while (path[length]) length++;
  return length;
}

static long open_handle(const char *path, uintptr_t mode) {
  return HOST_CALL(HOST_OPEN, (uintptr_t)path, mode, length_of(path));
}

static Descriptor *find(int number) {
  if (number >= 0 && number < MAX_DESCRIPTORS) {
    Descriptor *descriptor = &descriptors[number];
    if (number < STANDARD_STREAMS && descriptor->state == UNTOUCHED) {
      descriptor->handle = (uintptr_t)open_handle(":tt", 4 * (uintptr_t)number);
      descriptor->state = OPEN;
    }
    if (descriptor->state == OPEN) return descriptor;
  }
  errno = EBADF;
  return NULL;
}

// Only the host's word that a file is missing lets it be created, since that would empty it.
static bool exists(const char *path) {
  long handle = open_handle(path, MODE_READ);
  if (handle != -1) HOST_CALL(HOST_CLOSE, (uintptr_t)handle);
  return handle != -1 || __rt_host_call(HOST_ERRNO, 0) != ENOENT;
}

static uintptr_t standard_mode(int flags) {
  int access = flags & O_ACCMODE;
  if (!(flags & (O_TRUNC | O_APPEND))) return MODE_READ + (access == O_RDONLY ? 0 : MODE_UPDATE);
  return (flags & O_TRUNC ? MODE_WRITE : MODE_APPEND) + (access == O_WRONLY ? 0 : MODE_UPDATE);
}

static bool is_standard(int flags, mode_t permissions) {
  int treatment = flags & (O_CREAT | O_EXCL | O_TRUNC | O_APPEND | O_NOFOLLOW);
  if (!treatment) return (flags & O_ACCMODE) != O_WRONLY;
  return (treatment == (O_CREAT | O_TRUNC) || treatment == (O_CREAT | O_APPEND)) &&
         permissions == DEFFILEMODE;
}

// The standard call has only fopen()'s modes, and no permissions. Returns -1 with errno set.
static long open_on_host(const char *path, int flags, mode_t permissions) {
  if (!is_standard(flags, permissions)) {
    uintptr_t exact = (flags & O_ACCMODE) | (flags & O_CREAT ? HOST_CREATE : 0) |
                      (flags & O_EXCL ? HOST_EXCLUSIVE : 0) |
                      (flags & O_TRUNC ? HOST_TRUNCATE : 0) | (flags & O_APPEND ? HOST_APPEND : 0) |
                      (flags & O_NOFOLLOW ? HOST_NO_FOLLOW : 0);
    long handle = -1;
    if (__rt_host_kind() == HOST_OWN)
      handle = HOST_CALL(HOST_OPEN_EXACTLY, (uintptr_t)path, exact, length_of(path), permissions);
    if (handle > 0) return handle;
    if (handle == 0) return __rt_host_failure();

    // This host lacks the call, so come as near as the standard allows.
    bool found = exists(path);
    if (found && flags & O_CREAT && flags & O_EXCL) return fail(EEXIST);
    if (!found && !(flags & O_CREAT)) return fail(ENOENT);
    if (!found && !(flags & O_APPEND)) flags |= O_TRUNC;
  }
  long handle = open_handle(path, standard_mode(flags));
  return handle == -1 ? __rt_host_failure() : handle;
}

int __rt_open(const char *path, int flags, mode_t permissions) {
  HOLD(&__rt_library_lock);
  int number = 0;
  while (number < MAX_DESCRIPTORS && descriptors[number].state != CLOSED &&
         (number < STANDARD_STREAMS || descriptors[number].state == OPEN))
    number++;
  if (number == MAX_DESCRIPTORS) return fail(EMFILE);

  long handle = open_on_host(path, flags, permissions);
  if (handle == -1) return -1;
  descriptors[number] = (Descriptor){OPEN, flags & O_APPEND, (uintptr_t)handle, 0};
  return number;
}

int __rt_close(int number) {
  HOLD(&__rt_library_lock);
  Descriptor *descriptor = find(number);
  if (!descriptor) return -1;
  descriptor->state = CLOSED;
  return HOST_CALL(HOST_CLOSE, descriptor->handle) == 0 ? 0 : __rt_host_failure();
}

static ssize_t transfer(HostCall call, Descriptor *descriptor, const void *data, size_t bytes) {
  if (!descriptor) return -1;
  long left = HOST_CALL(call, descriptor->handle, (uintptr_t)data, bytes);
  ssize_t moved = (ssize_t)bytes - left;
  if (left < 0 || (moved == 0 && bytes > 0)) {
    // Only our own host's errno tells a failed read from the end of a file. Another's is stale.
    if (call != HOST_READ) return __rt_host_failure();
    if (__rt_host_kind() != HOST_OWN) return left < 0 ? fail(EIO) : 0;
    if (__rt_host_call(HOST_ERRNO, 0)) return __rt_host_failure();
  }
  descriptor->position += moved;
  return moved;
}

ssize_t __rt_read(int number, void *data, size_t bytes) {
  return transfer(HOST_READ, find(number), data, bytes);
}

ssize_t __rt_write(int number, const void *data, size_t bytes) {
  Descriptor *descriptor = find(number);
  if (descriptor && descriptor->appends) __rt_lseek(number, 0, SEEK_END);
  return transfer(HOST_WRITE, descriptor, data, bytes);
}

off_t __rt_lseek(int number, off_t offset, int whence) {
  Descriptor *descriptor = find(number);
  if (!descriptor) return -1;
  if (whence != SEEK_SET && whence != SEEK_CUR && whence != SEEK_END) return fail(EINVAL);
  off_t origin = whence == SEEK_CUR ? descriptor->position : 0;
  if (whence == SEEK_END) origin = HOST_CALL(HOST_LENGTH, descriptor->handle);
  if (origin < 0) return __rt_host_failure();
  if (__builtin_add_overflow(origin, offset, &offset) || offset < 0) return fail(EINVAL);
  if (HOST_CALL(HOST_SEEK, descriptor->handle, (uintptr_t)offset) != 0) return __rt_host_failure();
  return descriptor->position = offset;
}

REPLACEABLE int open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  mode_t permissions = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return __rt_open(path, flags, permissions);
}

REPLACEABLE int creat(const char *path, mode_t permissions) {
  return __rt_open(path, O_WRONLY | O_CREAT | O_TRUNC, permissions);
}

REPLACEABLE int close(int number) __attribute__((alias("__rt_close")));
REPLACEABLE ssize_t read(int number, void *data, size_t bytes) __attribute__((alias("__rt_read")));
REPLACEABLE ssize_t write(int number, const void *data, size_t bytes)
    __attribute__((alias("__rt_write")));
REPLACEABLE off_t lseek(int number, off_t offset, int whence) __attribute__((alias("__rt_lseek")));

REPLACEABLE int isatty(int number) {
  const Descriptor *descriptor = find(number);
  return descriptor && HOST_CALL(HOST_IS_TERMINAL, descriptor->handle) == 1;
}

REPLACEABLE int fstat(int number, struct stat *status) {
  const Descriptor *descriptor = find(number);
  if (!descriptor) return -1;
  off_t bytes = HOST_CALL(HOST_LENGTH, descriptor->handle);
  *status = (struct stat){.st_mode = (bytes < 0 ? S_IFCHR : S_IFREG) | S_IRUSR | S_IWUSR,
                          .st_nlink = 1,
                          .st_size = bytes < 0 ? 0 : bytes,
                          .st_blksize = BUFSIZ};
  return 0;
}

REPLACEABLE int stat(const char *restrict path, struct stat *restrict status) {
  int number = __rt_open(path, O_RDONLY, 0);
  if (number < 0) return -1;
  fstat(number, status);
  return __rt_close(number);
}

REPLACEABLE int access(const char *path, int permissions) {
  int number = __rt_open(path, permissions & W_OK ? O_RDWR : O_RDONLY, 0);
  return number < 0 ? -1 : __rt_close(number);
}

REPLACEABLE int unlink(const char *path) {
  return HOST_CALL(HOST_REMOVE, (uintptr_t)path, length_of(path)) ? __rt_host_failure() : 0;
}

REPLACEABLE int rename(const char *from, const char *to) {
  long failed =
      HOST_CALL(HOST_RENAME, (uintptr_t)from, length_of(from), (uintptr_t)to, length_of(to));
  return failed ? __rt_host_failure() : 0;
}
