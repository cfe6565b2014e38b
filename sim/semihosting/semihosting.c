#include "sim/semihosting/semihosting.h"
#include "arch/address_map.h"
#include "sim/semihosting/target_errno.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
  SYS_OPEN = 0x01,
  SYS_CLOSE = 0x02,
  SYS_WRITEC = 0x03,
  SYS_WRITE0 = 0x04,
  SYS_WRITE = 0x05,
  SYS_READ = 0x06,
  SYS_READC = 0x07,
  SYS_ISERROR = 0x08,
  SYS_ISTTY = 0x09,
  SYS_SEEK = 0x0a,
  SYS_FLEN = 0x0c,
  SYS_TMPNAM = 0x0d,
  SYS_REMOVE = 0x0e,
  SYS_RENAME = 0x0f,
  SYS_CLOCK = 0x10,
  SYS_TIME = 0x11,
  SYS_ERRNO = 0x13,
  SYS_GET_CMDLINE = 0x15,
  SYS_HEAPINFO = 0x16,
  SYS_EXIT = 0x18,
  SYS_EXIT_EXTENDED = 0x20,
  SYS_ELAPSED = 0x30,
  SYS_TICKFREQ = 0x31,
  // In the range that the specification leaves to applications.
  TREFOIL_OPEN_EXACTLY = 0x180,
  TREFOIL_REAL_TIME = 0x181,
};

enum { APPLICATION_EXIT = 0x20026, MARK_BEFORE = 0x01f01013, MARK_AFTER = 0x40705013 };

// An open mode is 4 * its letter, plus 2 for "+" and 1 for "b".
enum { MODE_READ, MODE_WRITE, MODE_APPEND, MODE_LETTERS, MODE_PLUS = 2 };

enum { CHUNK_BYTES = 1 << 16 };

// One call in progress. After a bad pointer it has no further effect on the host.
typedef struct {
  Host *host;
  uint32_t parameter;
  HostReply reply;
} Call;

void semihosting_open(Host *host, Arena *arena, TargetMemory memory, const char *const *arguments) {
  size_t room = 1;
  for (const char *const *word = arguments; *word; word++) room += 2 * strlen(*word) + 1;
  char *line = arena_alloc(arena, room), *end = line;
  for (const char *const *word = arguments; *word; word++) {
    if (word != arguments) *end++ = ' ';
    for (const char *letter = *word; *letter; letter++) {
      if (*letter == ' ' || *letter == '\\') *end++ = '\\';
      *end++ = *letter;
    }
  }
  *host = (Host){.memory = memory, .command_line = line};
  for (unsigned n = 0; n < HOST_MAX_FILES; n++) host->files[n] = -1;
}

void semihosting_close(Host *host) {
  for (unsigned n = 0; n < HOST_MAX_FILES; n++) {
    if (host->files[n] >= 0) close(host->files[n]);
  }
}

bool semihosting_is_marked(uint32_t before, uint32_t after) {
  return before == MARK_BEFORE && after == MARK_AFTER;
}

static bool is_sound(const Call *call) { return call->reply.outcome == HOST_RETURNS; }

static bool fetch(Call *call, uint32_t address, void *bytes, uint32_t count) {
  const TargetMemory *memory = &call->host->memory;
  if (is_sound(call) && count && !memory->read(memory->context, address, bytes, count)) {
    call->reply = (HostReply){HOST_BAD_POINTER, address};
  }
  return is_sound(call);
}

static bool deliver(Call *call, uint32_t address, const void *bytes, size_t count) {
  const TargetMemory *memory = &call->host->memory;
  if (is_sound(call) && count && !memory->write(memory->context, address, bytes, (uint32_t)count)) {
    call->reply = (HostReply){HOST_BAD_POINTER, address};
  }
  return is_sound(call);
}

static uint32_t field(Call *call, unsigned index) {
  uint32_t value = 0;
  fetch(call, call->parameter + 4 * index, &value, sizeof value);
  return value;
}

static int fail(int error) {
  errno = error;
  return -1;
}

static bool fetch_path(Call *call, unsigned pointer_field, unsigned length_field,
                       char path[PATH_MAX]) {
  uint32_t length = field(call, length_field);
  if (length >= PATH_MAX) {
    errno = ENAMETOOLONG;
    return false;
  }
  path[length] = '\0';
  return fetch(call, field(call, pointer_field), path, length);
}

// The host's own calls refuse -1 with the right error.
static int descriptor(Call *call) {
  uint32_t index = field(call, 0) - 1;
  return index < HOST_MAX_FILES ? call->host->files[index] : -1;
}

static int open_features(void) {
  static const char features[] = {'S', 'H', 'F', 'B', 3}; // extended exit; stdout and stderr
  int file = memfd_create("features", MFD_CLOEXEC);
  if (file >= 0 && pwrite(file, features, sizeof features, 0) < 0) return close(file), -1;
  return file;
}

static int open_descriptor(const char *path, uint32_t mode) {
  static const int creation[MODE_LETTERS] = {0, O_CREAT | O_TRUNC, O_CREAT | O_APPEND};
  static const int streams[MODE_LETTERS] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
  uint32_t letter = mode / 4;
  if (letter >= MODE_LETTERS) return fail(EINVAL);
  if (strcmp(path, ":tt") == 0) return fcntl(streams[letter], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (strcmp(path, ":semihosting-features") == 0) {
    return mode < MODE_PLUS ? open_features() : fail(EACCES);
  }
  int access = letter == MODE_READ ? O_RDONLY : O_WRONLY;
  return open(path, (mode & MODE_PLUS ? O_RDWR : access) | creation[letter] | O_CLOEXEC,
              DEFFILEMODE);
}

static int open_exactly(const char *path, uint32_t request, uint32_t permissions) {
  static const int access[] = {O_RDONLY, O_WRONLY, O_RDWR};
  static const int options[] = {O_CREAT, O_EXCL, O_TRUNC, O_APPEND, O_NOFOLLOW}; // from bit 2
  enum { OPTIONS = sizeof options / sizeof *options };
  if (request % 4 == 3 || request >> (2 + OPTIONS)) return fail(EINVAL);
  int flags = access[request % 4] | O_CLOEXEC;
  for (unsigned n = 0; n < OPTIONS; n++) flags |= request >> (2 + n) & 1 ? options[n] : 0;
  if (strcmp(path, ":tt") == 0) return open_descriptor(path, request % 4 ? 4 * MODE_WRITE : 0);
  return open(path, flags, permissions & ACCESSPERMS);
}

static int64_t open_file(Call *call, bool is_exact) {
  char path[PATH_MAX];
  uint32_t mode = field(call, 1), permissions = is_exact ? field(call, 3) : 0;
  if (!fetch_path(call, 0, 2, path)) return -1;
  for (unsigned n = 0; n < HOST_MAX_FILES; n++) {
    if (call->host->files[n] >= 0) continue;
    call->host->files[n] =
        is_exact ? open_exactly(path, mode, permissions) : open_descriptor(path, mode);
    return call->host->files[n] < 0 ? -1 : (int64_t)n + 1;
  }
  return fail(EMFILE);
}

// Fails with 0, because -1 is what a host without the call returns.
static int64_t open_file_exactly(Call *call) {
  int64_t handle = open_file(call, true);
  if (handle < 0) call->host->error = errno;
  return handle < 0 ? 0 : handle;
}

static int64_t close_file(Call *call) {
  int file = descriptor(call);
  if (file >= 0) call->host->files[field(call, 0) - 1] = -1;
  return close(file);
}

static bool claim_terminal(Host *host, int file) {
  if (!host->clear_terminal || !isatty(file)) return false;
  host->clear_terminal(host->terminal_context);
  return true;
}

ssize_t semihosting_show(Host *host, int file, const void *bytes, size_t count) {
  bool to_terminal = claim_terminal(host, file);
  ssize_t written = write(file, bytes, count);
  if (to_terminal && written > 0) host->is_mid_line = ((const char *)bytes)[written - 1] != '\n';
  return written;
}

// Returns how many bytes were not written.
static uint32_t write_from(Call *call, int file, uint32_t address, uint32_t left) {
  char chunk[CHUNK_BYTES];
  while (left > 0) {
    uint32_t count = left < CHUNK_BYTES ? left : CHUNK_BYTES;
    if (!fetch(call, address, chunk, count)) break;
    ssize_t written = semihosting_show(call->host, file, chunk, count);
    if (written < 0) {
      call->host->error = errno;
      break;
    }
    address += (uint32_t)written;
    left -= (uint32_t)written;
  }
  return left;
}

static void write_string(Call *call) {
  uint32_t length = 0;
  for (char letter = 0; fetch(call, call->parameter + length, &letter, 1) && letter;) length++;
  write_from(call, STDOUT_FILENO, call->parameter, length);
}

// Returns how many bytes were not filled.
static uint32_t read_file(Call *call) {
  char chunk[CHUNK_BYTES];
  int file = descriptor(call);
  uint32_t address = field(call, 1), left = field(call, 2);
  claim_terminal(call->host, file);
  // A short read ends the call, so that a terminal or a pipe hands over what it has.
  for (ssize_t count = CHUNK_BYTES; count == CHUNK_BYTES && left > 0 && is_sound(call);) {
    count = read(file, chunk, left < CHUNK_BYTES ? left : CHUNK_BYTES);
    if (count < 0) call->host->error = errno;
    if (count < 0 || !deliver(call, address, chunk, (size_t)count)) break;
    address += (uint32_t)count;
    left -= (uint32_t)count;
  }
  return left;
}

static int64_t read_console(void) {
  unsigned char letter;
  errno = 0;
  return read(STDIN_FILENO, &letter, 1) == 1 ? letter : -1;
}

// Any answer but 0 means yes. By this one the runtime knows that it may use our own calls.
static int64_t is_error(uint32_t status) {
  const uint32_t greeting = 0xcc465254;
  return status == greeting ? greeting : (int32_t)status < 0;
}

static int64_t is_terminal(Call *call) {
  int file = descriptor(call);
  return file < 0 ? fail(EBADF) : isatty(file);
}

static int64_t seek_file(Call *call) {
  int file = descriptor(call);
  return lseek(file, field(call, 1), SEEK_SET) < 0 ? -1 : 0;
}

static int64_t file_length(Call *call) {
  struct stat status;
  if (fstat(descriptor(call), &status) != 0) return -1;
  return status.st_size > INT32_MAX ? fail(EOVERFLOW) : status.st_size;
}

static int64_t remove_file(Call *call) {
  char path[PATH_MAX];
  return fetch_path(call, 0, 1, path) ? remove(path) : -1;
}

static int64_t rename_file(Call *call) {
  char from[PATH_MAX], to[PATH_MAX];
  return fetch_path(call, 0, 1, from) && fetch_path(call, 2, 3, to) ? rename(from, to) : -1;
}

static int64_t deliver_string(Call *call, const char *text, uint32_t room) {
  if (strlen(text) >= room) return fail(ERANGE);
  deliver(call, field(call, 0), text, strlen(text) + 1);
  return 0;
}

static int64_t temporary_name(Call *call) {
  char path[PATH_MAX];
  if (field(call, 1) > UINT8_MAX) return fail(EINVAL);
  const char *directory = getenv("TMPDIR");
  snprintf(path, sizeof path, "%s/trefoil-%d-%u", directory ? directory : P_tmpdir, getpid(),
           field(call, 1));
  return deliver_string(call, path, field(call, 2));
}

static int64_t command_line(Call *call) {
  uint32_t length = (uint32_t)strlen(call->host->command_line);
  if (deliver_string(call, call->host->command_line, field(call, 1)) < 0) return -1;
  deliver(call, call->parameter + 4, &length, sizeof length);
  return 0;
}

static int64_t real_time(Call *call, uint64_t ticks) {
  const uint64_t microseconds[] = {ticks / (HOST_TICKS_PER_SECOND / 1000000),
                                   call->host->start_date_us};
  if (!call->host->start_date_us) return fail(ENOSYS);
  deliver(call, call->parameter, microseconds, sizeof microseconds);
  return 0;
}

static void stop(Call *call, uint32_t reason, uint32_t status) {
  if (!is_sound(call)) return;
  call->reply = reason == APPLICATION_EXIT ? (HostReply){HOST_EXITS, status}
                                           : (HostReply){HOST_ABORTS, reason};
}

// Returns the result, or -1 with errno set.
static int64_t serve(Call *call, uint32_t operation, uint64_t cycles) {
  static const uint32_t unknown_limits[4] = {0}; // the program's own start-up code knows them
  switch (operation) {
  case SYS_OPEN: return open_file(call, false);
  case SYS_CLOSE: return close_file(call);
  case SYS_WRITEC: return write_from(call, STDOUT_FILENO, call->parameter, 1);
  case SYS_WRITE0: write_string(call); return 0;
  case SYS_WRITE: return write_from(call, descriptor(call), field(call, 1), field(call, 2));
  case SYS_READ: return read_file(call);
  case SYS_READC: return read_console();
  case SYS_ISERROR: return is_error(field(call, 0));
  case SYS_ISTTY: return is_terminal(call);
  case SYS_SEEK: return seek_file(call);
  case SYS_FLEN: return file_length(call);
  case SYS_TMPNAM: return temporary_name(call);
  case SYS_REMOVE: return remove_file(call);
  case SYS_RENAME: return rename_file(call);
  case SYS_CLOCK: return (int64_t)(cycles / (HOST_TICKS_PER_SECOND / 100));
  case SYS_TIME: return time(NULL);
  case SYS_GET_CMDLINE: return command_line(call);
  case SYS_HEAPINFO: deliver(call, field(call, 0), unknown_limits, sizeof unknown_limits); return 0;
  case SYS_EXIT: stop(call, call->parameter, 0); return 0;
  case SYS_EXIT_EXTENDED: stop(call, field(call, 0), field(call, 1)); return 0;
  case SYS_ELAPSED: deliver(call, call->parameter, &cycles, sizeof cycles); return 0;
  case SYS_TICKFREQ: return HOST_TICKS_PER_SECOND;
  case TREFOIL_OPEN_EXACTLY: return open_file_exactly(call);
  case TREFOIL_REAL_TIME: return real_time(call, cycles);
  default: return fail(ENOSYS);
  }
}

HostReply semihosting_call(Host *host, uint32_t operation, uint32_t parameter, uint64_t cycles) {
  if (host->is_absent && operation != SYS_EXIT && operation != SYS_EXIT_EXTENDED)
    return (HostReply){HOST_RETURNS, operation == SYS_GET_CMDLINE ? UART_IS_CONSOLE : UINT32_MAX};
  if (operation == SYS_ERRNO) return (HostReply){HOST_RETURNS, target_errno(host->error)};
  Call call = {host, parameter, {HOST_RETURNS, 0}};
  if (operation != SYS_ISERROR) host->error = 0; // that comes between a failure and SYS_ERRNO
  int64_t result = serve(&call, operation, cycles);
  if (result < 0) host->error = errno;
  if (is_sound(&call)) call.reply.value = (uint32_t)result;
  return call.reply;
}
