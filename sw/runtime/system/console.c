#include "runtime/system/console.h"
#include <errno.h>
#include <trefoil/board.h>

enum { CONSOLE_HANDLE = 1 };

typedef struct {
  uintptr_t handle;
  char *bytes;
  long count;
} Transfer;

bool __rt_console_is_host;
static uint8_t error;

static long fail(int cause) {
  error = (uint8_t)cause;
  return -1;
}

static long open_console(const char *path) {
  return path[0] == ':' && path[1] == 't' && path[2] == 't' && !path[3] ? CONSOLE_HANDLE
                                                                        : fail(ENOENT);
}

// One byte at a time, so that an error for lost input takes no good bytes with it.
static long receive(const Transfer *transfer) {
  uint32_t word = UART_EMPTY;
  while (transfer->count > 0 && word == UART_EMPTY) word = TREFOIL_REGISTER(UART_RECEIVE);
  if (word & UART_EMPTY) return transfer->count;
  if (word & UART_LOST) return fail(EIO);
  *transfer->bytes = (char)word;
  return transfer->count - 1;
}

long __rt_console_call(HostCall call, const void *argument) {
  if (call == HOST_ERRNO) return error;
  if (call == HOST_IS_ERROR) return *(const long *)argument; // which returns the greeting
  const Transfer *transfer = argument;
  error = 0;
  switch (call) {
  case HOST_OPEN:
  case HOST_OPEN_EXACTLY: return open_console(*(const char *const *)argument);
  case HOST_WRITE:
    for (long n = 0; n < transfer->count; n++) trefoil_uart_send((uint8_t)transfer->bytes[n]);
    return 0;
  case HOST_WRITE_TEXT:
    for (const char *text = argument; *text; text++) trefoil_uart_send((uint8_t)*text);
    return 0;
  case HOST_READ: return receive(transfer);
  case HOST_IS_TERMINAL: return 1;
  case HOST_COMMAND_LINE: **(char *const *)argument = '\0'; return 0;
  case HOST_CLOSE:
  case HOST_TIME: return 0;
  case HOST_SEEK: return fail(ESPIPE);
  default: return fail(ENOSYS);
  }
}
