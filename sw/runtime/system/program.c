// program.c: a program's life, from its arguments to its exit status.
#include "runtime/system/cache.h"
#include "runtime/system/host.h"
#include <alloca.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { FIRST_COMMAND_LINE_BYTES = 128, FAULT_STATUS = 125 };

int main(int argc, char **argv, char **environment);
void __libc_init_array(void);
void __libc_fini_array(void);

// Null unless the program uses atexit(), or streams.
__attribute__((weak)) void __call_exitprocs(int status, void *library);
__attribute__((weak)) int __rt_stream_flush_all(void);

// One space ends each argument, and a backslash makes the next character an ordinary one. Leaves
// the arguments one after another, and returns their number.
static int split_arguments(char *line) {
  int count = 1;
  char *to = line;
  for (const char *from = line; *from; from++) {
    count += *from == ' ';
    if (*from == '\\' && from[1])
      *to++ = *++from;
    else
      *to++ = *from == ' ' ? '\0' : *from;
  }
  *to = '\0';
  return count;
}

_Noreturn void __rt_start(void) {
  __rt_cache_open();

  // A line that is too long for the stack ends this loop with a stack overflow.
  char *line;
  for (uintptr_t bytes = FIRST_COMMAND_LINE_BYTES;; bytes *= 2) {
    line = alloca(bytes);
    uintptr_t block[] = {(uintptr_t)line, bytes};
    if (__rt_host_call(HOST_COMMAND_LINE, block) == 0) break;
    *line = '\0';
    if (__rt_host_kind() == HOST_ABSENT) break;
  }

  int argc = split_arguments(line);
  char **argv = (char **)alloca(((size_t)argc + 1) * sizeof *argv);
  for (int i = 0; i < argc; i++) {
    argv[i] = line;
    while (*line++) continue;
  }
  argv[argc] = NULL;

  __libc_init_array();
  exit(main(argc, argv, environ));
}

// The C library's flushes nothing, and forgets a handler that a destructor registers.
REPLACEABLE void exit(int status) {
  if (__call_exitprocs) __call_exitprocs(status, NULL);
  __libc_fini_array();
  if (__call_exitprocs) __call_exitprocs(status, NULL);
  if (__rt_stream_flush_all) __rt_stream_flush_all();
  _exit(status);
}

REPLACEABLE void _exit(int status) { __rt_host_exit(HOST_EXIT_NORMAL, status); }

REPLACEABLE pid_t getpid(void) { return 1; }

// Where abort() and any other signal without a handler arrive.
REPLACEABLE int kill(pid_t process, int signal) {
  if (process != getpid()) {
    errno = ESRCH;
    return -1;
  }
  if (signal) __rt_host_exit(HOST_EXIT_FAULT, 128 + signal);
  return 0;
}

static void write_field(const char *name, uint32_t value) {
  char digits[9];
  digits[8] = '\0';
  for (int i = 7; i >= 0; i--, value >>= 4) digits[i] = "0123456789abcdef"[value & 15];
  __rt_host_call(HOST_WRITE_TEXT, name);
  __rt_host_call(HOST_WRITE_TEXT, digits);
}

_Noreturn void __rt_report_trap(uint32_t cause, uint32_t pc, uint32_t value) {
  write_field("unhandled trap: mcause 0x", cause);
  write_field(", mepc 0x", pc);
  write_field(", mtval 0x", value);
  __rt_host_call(HOST_WRITE_TEXT, "\n");
  __rt_host_exit(HOST_EXIT_FAULT, FAULT_STATUS);
}
