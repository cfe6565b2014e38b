// host.h: the host's services, through RISC-V semihosting.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

// A program may have its own function of a library's name, such as read() or malloc().
#define REPLACEABLE __attribute__((weak))

typedef enum {
  HOST_OPEN = 0x01,
  HOST_CLOSE = 0x02,
  HOST_WRITE_TEXT = 0x04,
  HOST_WRITE = 0x05,
  HOST_READ = 0x06,
  HOST_IS_ERROR = 0x08,
  HOST_IS_TERMINAL = 0x09,
  HOST_SEEK = 0x0a,
  HOST_LENGTH = 0x0c,
  HOST_REMOVE = 0x0e,
  HOST_RENAME = 0x0f,
  HOST_TIME = 0x11,
  HOST_ERRNO = 0x13,
  HOST_COMMAND_LINE = 0x15,
  HOST_EXIT = 0x20,
  // Trefoil's own, which only its own host may be asked: OpenOCD halts the program at them.
  HOST_OPEN_EXACTLY = 0x180,
  HOST_REAL_TIME = 0x181,
} HostCall;

// The flags of HOST_OPEN_EXACTLY, above the two bits of O_ACCMODE.
enum {
  HOST_CREATE = 4,
  HOST_EXCLUSIVE = 8,
  HOST_TRUNCATE = 16,
  HOST_APPEND = 32,
  HOST_NO_FOLLOW = 64
};

// A status that is an error to any host. Trefoil's own says so by returning it.
#define HOST_GREETING 0xcc465254U

enum { HOST_EXIT_NORMAL = 0x20026, HOST_EXIT_FAULT = 0x20023 };

long __rt_host_call(HostCall call, const void *argument);
#define HOST_CALL(call, ...) __rt_host_call(call, (const uintptr_t[]){__VA_ARGS__})

// Who answers the calls. Asking leaves the host's errno as it is.
typedef enum { HOST_ABSENT, HOST_FOREIGN, HOST_OWN } HostKind;
HostKind __rt_host_kind(void);

// After a call that has failed: sets errno to the host's cause, or to EIO, and returns -1.
int __rt_host_failure(void);

_Noreturn void __rt_host_exit(uintptr_t reason, int status);
