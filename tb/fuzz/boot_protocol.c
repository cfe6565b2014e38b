// Any bytes from a board, then an intact reply: the host must get exactly that reply's data.
#include "sim/board/boot_protocol.h"
#include "targets.h"
#include <stdlib.h>
#include <string.h>

// A write's frame ends in its bytes and their CRC, which is also how a reply is framed.
static size_t frame_reply(const uint8_t *reply, uint32_t count, uint8_t *frame) {
  uint8_t whole[BOOT_MAX_FRAME_BYTES];
  size_t end =
      boot_protocol_encode(&(BootRequest){BOOT_WRITE, .value = count, .source = reply}, whole);
  // The header and its CRC are a fixed number of bytes, some of them escaped.
  size_t start = 2;
  for (unsigned n = 0; n < BOOT_HEADER_BYTES + BOOT_CRC_BYTES; n++)
    start += whole[start] == BOOT_ESCAPE ? 2 : 1;
  frame[0] = BOOT_END;
  memcpy(frame + 1, whole + start, end - start);
  return 1 + end - start;
}

int fuzz_boot_protocol(const uint8_t *data, size_t bytes) {
  if (bytes < 2) return 0;
  fuzz_boot_loader(data, bytes);
  const uint32_t count = bytes < BOOT_MAX_BYTES ? (uint32_t)bytes : BOOT_MAX_BYTES;
  uint8_t *target = malloc(count - 1), frame[BOOT_MAX_FRAME_BYTES];
  const BootRequest request = {BOOT_READ, data[0], .value = count - 2, .target = target + 1};
  BootReader reader = {0};
  for (size_t n = 0; n < bytes; n++) boot_protocol_receive(&reader, &request, data[n]);

  // The input is also the reply: its tag, its data and its status.
  BootStatus status = BOOT_PENDING;
  for (size_t n = 0, length = frame_reply(data, count, frame); n < length; n++) {
    status = boot_protocol_receive(&reader, &request, frame[n]);
  }
  const unsigned sent = data[count - 1];
  if (status != (sent <= BOOT_DAMAGED ? sent : BOOT_REFUSED)) abort();
  if (status == BOOT_DONE && memcmp(request.target, data + 1, request.value) != 0) abort();
  free(target);
  return 0;
}
