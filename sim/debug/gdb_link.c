#include "sim/debug/gdb_link.h"
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CONTROL_C = 3, FRAME_BYTES = sizeof "$#00" };

static GdbEvent end_packet(GdbLink *link) {
  uint8_t sum;
  bool is_intact = gdb_link_decode(link->sum_digits, &sum, 1) && sum == link->sum;
  if (!link->skips_acknowledgements) listener_write(link->listener, is_intact ? "+" : "-", 1);
  link->packet[link->count > GDB_PACKET_BYTES ? 0 : link->count] = '\0';
  link->place = GDB_BETWEEN;
  return is_intact ? GDB_PACKET : GDB_NOTHING;
}

// TCP loses nothing, so GDB's acknowledgements are passed over.
static GdbEvent take(GdbLink *link, char letter) {
  switch (link->place) {
  case GDB_BETWEEN:
    if (letter == '$') link->place = GDB_IN_TEXT, link->count = link->sum = 0;
    return letter == CONTROL_C ? GDB_INTERRUPT : GDB_NOTHING;
  case GDB_IN_TEXT:
    if (letter == '#') break;
    link->sum += (uint8_t)letter;
    if (link->count <= GDB_PACKET_BYTES) link->packet[link->count++] = letter;
    return GDB_NOTHING;
  case GDB_AT_SUM: link->sum_digits[0] = letter; break;
  case GDB_IN_SUM: link->sum_digits[1] = letter; return end_packet(link);
  }
  link->place++;
  return GDB_NOTHING;
}

GdbEvent gdb_link_receive(GdbLink *link, bool waits) {
  GdbEvent event = GDB_NOTHING;
  while (event == GDB_NOTHING) {
    int letter = listener_read(link->listener, waits);
    if (letter < 0) return letter == LISTENER_CLOSED ? GDB_CLOSED : GDB_NOTHING;
    event = take(link, (char)letter);
  }
  return event;
}

void gdb_link_send(GdbLink *link, const char *format, ...) {
  char frame[GDB_PACKET_BYTES + FRAME_BYTES] = "$";
  va_list values;
  va_start(values, format);
  vsnprintf(frame + 1, GDB_PACKET_BYTES + 1, format, values);
  va_end(values);
  size_t end = 1;
  uint8_t sum = 0;
  while (frame[end]) sum += (uint8_t)frame[end++];
  end += (size_t)snprintf(frame + end, sizeof frame - end, "#%02x", sum);
  listener_write(link->listener, frame, end);
}

void gdb_link_send_bytes(GdbLink *link, const char *prefix, const void *bytes, size_t count) {
  char text[GDB_PACKET_BYTES + 1] = "";
  for (size_t n = 0; n < count && strlen(prefix) + 2 * (n + 1) <= GDB_PACKET_BYTES; n++)
    snprintf(text + 2 * n, 3, "%02x", ((const uint8_t *)bytes)[n]);
  gdb_link_send(link, "%s%s", prefix, text);
}

void gdb_link_print(GdbLink *link, const char *text) {
  gdb_link_send_bytes(link, "O", text, strlen(text));
  gdb_link_send_bytes(link, "O", "\n", 1);
}

bool gdb_link_decode(const char *text, void *bytes, size_t count) {
  if (strlen(text) != 2 * count) return false;
  for (size_t n = 0; n < count; n++, text += 2) {
    if (!isxdigit((unsigned char)text[0]) || !isxdigit((unsigned char)text[1])) return false;
    ((uint8_t *)bytes)[n] = (uint8_t)strtoul((char[]){text[0], text[1], '\0'}, NULL, 16);
  }
  return true;
}
