// gdb_link.h: the packets of GDB's remote serial protocol.
#pragma once
#include "sim/debug/listener.h"

enum { GDB_PACKET_BYTES = 0x1000 };

typedef enum {
  GDB_NOTHING, // yet
  GDB_PACKET,
  GDB_INTERRUPT,
  GDB_CLOSED,
} GdbEvent;

// All zeros but the listener, for a new connection.
typedef struct {
  Listener *listener;
  bool skips_acknowledgements;
  enum { GDB_BETWEEN, GDB_IN_TEXT, GDB_AT_SUM, GDB_IN_SUM } place;
  char packet[GDB_PACKET_BYTES + 1]; // with a NUL appended; empty if it was too long
  size_t count;
  uint8_t sum;
  char sum_digits[3];
} GdbLink;

GdbEvent gdb_link_receive(GdbLink *link, bool waits);
void gdb_link_send(GdbLink *link, const char *format, ...) __attribute__((format(printf, 2, 3)));

// The prefix, then the bytes in hexadecimal: as many as a packet holds.
void gdb_link_send_bytes(GdbLink *link, const char *prefix, const void *bytes, size_t count);

// Shows a line on GDB's console, while the program runs or a monitor command does.
void gdb_link_print(GdbLink *link, const char *text);

// False unless the text is just so many bytes in hexadecimal.
bool gdb_link_decode(const char *text, void *bytes, size_t count);
