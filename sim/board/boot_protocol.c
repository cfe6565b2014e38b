#include "sim/board/boot_protocol.h"
#include <assert.h>
#include <string.h>
#include <zlib.h>

// The CRC of any bytes followed by their own CRC.
static const uint32_t crc_of_intact = 0x2144df1c;

enum { REPLY_OVERHEAD_BYTES = 2 + BOOT_CRC_BYTES }; // with the tag and the status

static uint8_t *put_escaped(uint8_t *out, const uint8_t *bytes, size_t count) {
  for (size_t n = 0; n < count; n++) {
    if (bytes[n] == BOOT_END || bytes[n] == BOOT_ESCAPE) {
      *out++ = BOOT_ESCAPE;
      *out++ = bytes[n] == BOOT_END ? BOOT_ESCAPED_END : BOOT_ESCAPED_ESCAPE;
    } else {
      *out++ = bytes[n];
    }
  }
  return out;
}

static void set_little_endian(uint8_t *bytes, uint32_t value, unsigned count) {
  for (unsigned n = 0; n < count; n++) bytes[n] = (uint8_t)(value >> 8 * n);
}

static uint8_t *put_with_crc(uint8_t *out, const uint8_t *bytes, size_t count) {
  uint8_t crc[BOOT_CRC_BYTES];
  set_little_endian(crc, (uint32_t)crc32_z(0, bytes, count), sizeof crc);
  return put_escaped(put_escaped(out, bytes, count), crc, sizeof crc);
}

size_t boot_protocol_encode(const BootRequest *request, uint8_t frame[BOOT_MAX_FRAME_BYTES]) {
  assert(request->command == BOOT_STORE || request->command == BOOT_ZERO ||
         request->value <= BOOT_MAX_BYTES);
  uint8_t header[BOOT_HEADER_BYTES] = {(uint8_t)request->command, request->tag};
  set_little_endian(header + 2, request->address, 3);
  set_little_endian(header + 5, request->value, 4);

  // The first mark ends any frame that was left unfinished, and the second the reply to that.
  uint8_t *out = frame;
  *out++ = BOOT_END;
  *out++ = BOOT_END;
  out = put_with_crc(out, header, sizeof header);
  if (request->command == BOOT_WRITE) out = put_with_crc(out, request->source, request->value);
  *out++ = BOOT_END;
  return (size_t)(out - frame);
}

static BootStatus take_reply(const uint8_t *reply, size_t count, const BootRequest *request) {
  if (count == 2 && (reply[0] ^ reply[1]) == UINT8_MAX) return BOOT_TEXT;
  if (count < REPLY_OVERHEAD_BYTES || crc32_z(0, reply, count) != crc_of_intact)
    return BOOT_PENDING;
  size_t data_bytes = count - REPLY_OVERHEAD_BYTES;
  uint8_t status = reply[1 + data_bytes];
  if (status == BOOT_DAMAGED) return BOOT_DAMAGED; // the tag may be what was damaged

  size_t expected_bytes = request->command == BOOT_READ ? request->value : 0;
  if (reply[0] != request->tag || data_bytes != expected_bytes) return BOOT_PENDING;
  if (status != BOOT_DONE) return BOOT_REFUSED;
  if (data_bytes > 0) memcpy(request->target, reply + 1, data_bytes);
  return BOOT_DONE;
}

BootStatus boot_protocol_receive(BootReader *reader, const BootRequest *request, uint8_t byte) {
  bool escaped = reader->escaped;
  reader->escaped = byte == BOOT_ESCAPE;
  if (byte == BOOT_END) {
    size_t count = reader->overflowed ? 0 : reader->count;
    reader->count = 0;
    reader->overflowed = false;
    return take_reply(reader->bytes, count, request);
  }
  if (reader->escaped) return BOOT_PENDING;
  if (escaped) byte = byte == BOOT_ESCAPED_END ? BOOT_END : BOOT_ESCAPE;
  reader->overflowed = reader->count == sizeof reader->bytes;
  if (!reader->overflowed) reader->bytes[reader->count++] = byte;
  return BOOT_PENDING;
}
