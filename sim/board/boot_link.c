#include "sim/board/boot_link.h"
#include <errno.h>
#include <fcntl.h>
#include <linux/serial.h>
#include <poll.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

// The wait for a reply doubles after each silence.
enum { FIRST_WAIT_MS = 500, SILENCES_OF_STRANGER = 3, SILENCES_OF_BOARD = 6, MAX_DAMAGED = 20 };

static int64_t now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// A USB adapter otherwise holds each short reply back for 16 ms. Other ports have no such setting.
static void ask_for_low_latency(int port) {
  struct serial_struct settings;
  if (ioctl(port, TIOCGSERIAL, &settings) != 0) return;
  settings.flags |= (int)ASYNC_LOW_LATENCY;
  ioctl(port, TIOCSSERIAL, &settings);
}

static const char *configure(int port) {
  struct termios settings;
  if (tcgetattr(port, &settings) != 0) return "it is not a serial port";
  if (flock(port, LOCK_EX | LOCK_NB) != 0) return "another program is using it";
  cfmakeraw(&settings);
  settings.c_iflag &= ~(tcflag_t)IXOFF;
  settings.c_cflag = (settings.c_cflag & ~(tcflag_t)(CSTOPB | CRTSCTS)) | CLOCAL | CREAD;
  cfsetspeed(&settings, B1000000);
  if (tcsetattr(port, TCSANOW, &settings) != 0) return strerror(errno);
  tcflush(port, TCIOFLUSH);
  ask_for_low_latency(port);
  return NULL;
}

void boot_link_open(BootLink *link, const char *device) {
  *link = (BootLink){.port = open(device, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)};
  link->failure = link->port < 0 ? strerror(errno) : configure(link->port);
}

void boot_link_close(BootLink *link) {
  if (link->port >= 0) close(link->port);
}

// Moves what the port has ready, waiting for it until the deadline. Returns how many bytes.
static size_t transfer(BootLink *link, short direction, uint8_t *bytes, size_t count,
                       int64_t deadline_ms) {
  for (int64_t left_ms; !link->failure && (left_ms = deadline_ms - now_ms()) > 0;) {
    if (poll(&(struct pollfd){link->port, direction, 0}, 1, (int)left_ms) <= 0) continue;
    ssize_t moved =
        direction == POLLIN ? read(link->port, bytes, count) : write(link->port, bytes, count);
    if (moved > 0) return (size_t)moved;
    if (moved == 0 || (errno != EAGAIN && errno != EINTR)) link->failure = "it was disconnected";
  }
  return 0;
}

static BootStatus attempt(BootLink *link, const BootRequest *request, int64_t deadline_ms) {
  uint8_t bytes[BOOT_MAX_FRAME_BYTES];
  size_t length = boot_protocol_encode(request, bytes), moved = 1;
  for (size_t sent = 0; sent < length && moved > 0; sent += moved) {
    moved = transfer(link, POLLOUT, bytes + sent, length - sent, deadline_ms);
  }

  BootStatus status = BOOT_PENDING;
  while (status == BOOT_PENDING && moved > 0) {
    moved = transfer(link, POLLIN, bytes, sizeof bytes, deadline_ms);
    for (size_t n = 0; n < moved; n++) {
      BootStatus reply = boot_protocol_receive(&link->reader, request, bytes[n]);
      if (reply == BOOT_TEXT && link->show_text)
        link->show_text(link->text_context, link->reader.bytes[0]);
      if (reply < status) status = reply;
    }
  }
  return status;
}

static bool carry_out(BootLink *link, BootRequest request) {
  request.tag = ++link->tag;
  for (unsigned silences = 0, damaged = 0; !link->failure;) {
    BootStatus status = attempt(link, &request, now_ms() + (FIRST_WAIT_MS << silences));
    link->heard |= status != BOOT_PENDING;
    if (status == BOOT_DONE || status == BOOT_REFUSED) return status == BOOT_DONE;
    if (link->failure) break;
    if (status == BOOT_DAMAGED) {
      if (++damaged == MAX_DAMAGED) link->failure = "the line damages every request";
    } else if (++silences == (link->heard ? SILENCES_OF_BOARD : SILENCES_OF_STRANGER)) {
      link->failure = link->heard ? "the board has stopped answering"
                                  : "no boot loader answers; is the bitstream loaded?";
    }
  }
  return false;
}

static bool move_blocks(BootLink *link, BootRequest request, size_t count) {
  const uint32_t block = request.command == BOOT_ZERO ? BOOT_MAX_ZEROS : BOOT_MAX_BYTES;
  for (; count > 0; count -= request.value) {
    request.value = count < block ? (uint32_t)count : block;
    if (!carry_out(link, request)) return false;
    request.address += request.value;
    if (request.source) request.source += request.value;
    if (request.target) request.target += request.value;
  }
  return true;
}

bool boot_link_read(BootLink *link, uint32_t address, void *bytes, size_t count) {
  return move_blocks(link, (BootRequest){BOOT_READ, .address = address, .target = bytes}, count);
}

bool boot_link_write(BootLink *link, uint32_t address, const void *bytes, size_t count) {
  return move_blocks(link, (BootRequest){BOOT_WRITE, .address = address, .source = bytes}, count);
}

bool boot_link_store(BootLink *link, uint32_t address, uint32_t word) {
  return carry_out(link, (BootRequest){BOOT_STORE, .address = address, .value = word});
}

bool boot_link_zero(BootLink *link, uint32_t address, size_t count) {
  return move_blocks(link, (BootRequest){BOOT_ZERO, .address = address}, count);
}
