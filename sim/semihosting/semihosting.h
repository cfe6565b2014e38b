// semihosting.h: serves a program's RISC-V semihosting calls with the host's streams and files.
#pragma once
#include "support/arena.h"
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

// The program's data memory. Both return false, and move nothing, unless the whole range is there.
typedef struct {
  void *context;
  bool (*read)(void *context, uint32_t address, void *bytes, uint32_t count);
  bool (*write)(void *context, uint32_t address, const void *bytes, uint32_t count);
} TargetMemory;

enum { HOST_MAX_FILES = 256, HOST_TICKS_PER_SECOND = 40000000 };

typedef struct {
  TargetMemory memory;
  const char *command_line;
  int files[HOST_MAX_FILES];             // by handle - 1: the host's descriptor, or -1
  void (*clear_terminal)(void *context); // optional; called before the program uses a terminal
  void *terminal_context;
  bool is_mid_line;       // what the program last wrote to a terminal does not end in a newline
  int error;              // of the latest call, as the host numbers it
  uint64_t start_date_us; // of a run in real time, in microseconds since 1970; 0 in simulation
  bool is_absent;         // answers as a board does that has no host, but lets the program exit
} Host;

typedef enum {
  HOST_RETURNS,     // value goes to a0
  HOST_EXITS,       // value is the status
  HOST_ABORTS,      // value is the reason code
  HOST_BAD_POINTER, // value is the pointer
} HostOutcome;

typedef struct {
  HostOutcome outcome;
  uint32_t value;
} HostReply;

// `arguments` ends in NULL, and begins with the program's name.
void semihosting_open(Host *host, Arena *arena, TargetMemory memory, const char *const *arguments);
void semihosting_close(Host *host);

// Whether an ebreak between these two instructions is a call.
bool semihosting_is_marked(uint32_t before, uint32_t after);

HostReply semihosting_call(Host *host, uint32_t operation, uint32_t parameter, uint64_t cycles);

// write(), with care for the terminal.
ssize_t semihosting_show(Host *host, int file, const void *bytes, size_t count);
