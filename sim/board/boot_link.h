// boot_link.h: reads and writes a board's memories over a serial port, and repeats each request
// until it gets through.
#pragma once
#include "sim/board/boot_protocol.h"

typedef struct {
  int port;
  uint8_t tag;
  bool heard; // from a boot loader
  BootReader reader;
  void (*show_text)(void *context, uint8_t byte); // optional; takes what the board's UART sends
  void *text_context;
  const char *failure; // once set, every request fails at once
} BootLink;

// Sets the failure if the device is no usable serial port. Close the link in either case.
void boot_link_open(BootLink *link, const char *device);
void boot_link_close(BootLink *link);

// False if the board refuses, or the link has failed.
bool boot_link_read(BootLink *link, uint32_t address, void *bytes, size_t count);
bool boot_link_write(BootLink *link, uint32_t address, const void *bytes, size_t count);
bool boot_link_store(BootLink *link, uint32_t address, uint32_t word);
bool boot_link_zero(BootLink *link, uint32_t address, size_t count); // of a board with a window
