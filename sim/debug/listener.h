// listener.h: a TCP port of the loopback address, which serves one debugger at a time.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  int socket, connection; // the latter is -1 without a debugger
  uint16_t port;
  uint8_t received[4096];
  size_t next, count;
} Listener;

// Port 0 takes any that is free. False, with errno set, if the port cannot be had.
bool listener_open(Listener *listener, uint16_t port);
void listener_close(Listener *listener);

// False if nobody has come, or if a signal ended the wait.
bool listener_accept(Listener *listener, bool waits);
void listener_hang_up(Listener *listener);

// The next byte; LISTENER_NOTHING also if a signal ended the wait.
enum { LISTENER_NOTHING = -1, LISTENER_CLOSED = -2 };
int listener_read(Listener *listener, bool waits);

// A failure shows at the next read.
void listener_write(Listener *listener, const void *bytes, size_t count);
