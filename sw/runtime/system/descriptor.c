#include "runtime/system/descriptor.h"
#include "runtime/system/host.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_DESCRIPTORS = 24, STANDARD_STREAMS = 3 };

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

static bool exists(const char *path) {
  long handle = open_handle(path, MODE_READ);
  if (handle != -1) HOST_CALL(HOST_CLOSE, (uintptr_t)handle);
  return handle != -1;
}

// Returns -1 if the flags rule the file out.
static int choose_mode(const char *path, int flags) {
  bool creates = flags & O_CREAT, reads = (flags & O_ACCMODE) != O_WRONLY;
  bool empties = flags & O_TRUNC, appends = flags & O_APPEND;
  if (creates ? flags & O_EXCL || !(empties || appends) : empties || appends) {
    bool found = exists(path);
    if (found && creates && flags & O_EXCL) return fail(EEXIST);
    if (!found && !creates) return __rt_host_failure();
    empties |= !found;
  }
  if (empties) return MODE_WRITE + (reads ? MODE_UPDATE : 0);
  if (appends) return MODE_APPEND + (reads ? MODE_UPDATE : 0);
  return MODE_READ + ((flags & O_ACCMODE) == O_RDONLY ? 0 : MODE_UPDATE);
}

int __rt_open(const char *path, int flags) {
  int number = 0;
  while (number < MAX_DESCRIPTORS && descriptors[number].state != CLOSED &&
         (number < STANDARD_STREAMS || descriptors[number].state == OPEN))
    number++;
  if (number == MAX_DESCRIPTORS) return fail(EMFILE);

  int mode = choose_mode(path, flags);
  if (mode < 0) return -1;
  long handle = open_handle(path, (uintptr_t)mode);
  if (handle == -1) return __rt_host_failure();
  descriptors[number] = (Descriptor){OPEN, flags & O_APPEND, (uintptr_t)handle, 0};
  return number;
}

int __rt_close(int number) {
  Descriptor *descriptor = find(number);
  if (!descriptor) return -1;
  descriptor->state = CLOSED;
  return HOST_CALL(HOST_CLOSE, descriptor->handle) == 0 ? 0 : __rt_host_failure();
}

static ssize_t transfer(HostCall call, Descriptor *descriptor, const void *data, size_t bytes) {
  if (!descriptor) return -1;
  long left = HOST_CALL(call, descriptor->handle, (uintptr_t)data, bytes);
  if (left < 0) return __rt_host_failure();
  ssize_t moved = (ssize_t)bytes - left;
  if (moved == 0 && bytes > 0 && __rt_host_call(HOST_ERRNO, 0)) return __rt_host_failure();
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

REPLACEABLE int open(const char *path, int flags, ...) { return __rt_open(path, flags); }
REPLACEABLE int creat(const char *path, mode_t permissions) {
  (void)permissions;
  return __rt_open(path, O_WRONLY | O_CREAT | O_TRUNC);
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
  int number = __rt_open(path, O_RDONLY);
  if (number < 0) return -1;
  fstat(number, status);
  return __rt_close(number);
}

REPLACEABLE int access(const char *path, int permissions) {
  int number = __rt_open(path, permissions & W_OK ? O_RDWR : O_RDONLY);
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
