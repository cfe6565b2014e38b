#include "tb/fuzz/boot_rig.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

extern const VerilatedDesign boot_bench;

enum { CLOCKS_PER_BIT = 4, STOP_BIT = 9, END_SYMBOL = 0x100, ADDRESS_MASK = 0xffffff };

void boot_rig_require(const BootRig *rig, bool holds, const char *promise) {
  if (holds) return;
  fprintf(stderr, "cycle %llu: it is not true that %s\n", (unsigned long long)rig->cycles, promise);
  abort();
}

static uint32_t little_endian(const uint8_t *bytes, unsigned count) {
  uint32_t value = 0;
  while (count > 0) value = value << 8 | bytes[--count];
  return value;
}

// Any run of bytes with the right CRC counts, wherever the loader thinks that frames begin.
static void watch_for_header(BootRig *rig) {
  if (!*rig->heard || *rig->symbol & END_SYMBOL) return;
  uint8_t *header = rig->latest;
  memmove(header, header + 1, sizeof rig->latest - 1);
  header[sizeof rig->latest - 1] = (uint8_t)*rig->symbol;
  if (crc32_z(0, header, BOOT_HEADER_BYTES) != little_endian(header + BOOT_HEADER_BYTES, 4)) return;
  rig->granted = (BootRequest){header[0], header[1], little_endian(header + 2, 3),
                               header[0] == BOOT_STORE ? 1 : little_endian(header + 5, 4)};
}

static void take_grant(BootRig *rig, const BootAccess *access) {
  BootRequest *granted = &rig->granted;
  const bool stores = granted->command == BOOT_STORE;
  boot_rig_require(
      rig,
      granted->value > 0 && access->address == granted->address / 4 &&
          (access->write ? stores || granted->command == BOOT_WRITE || granted->command == BOOT_ZERO
                         : granted->command == BOOT_READ) &&
          access->bytes == (stores ? 0xf : 1U << granted->address % 4),
      "an intact header asked for this access");
  granted->address = (granted->address + 1) & ADDRESS_MASK;
  granted->value--;
}

static void serve_access(BootRig *rig) {
  const BootAccess now = {*rig->valid, *rig->write, *rig->bytes, *rig->address, *rig->written};
  const BootAccess *held = &rig->held;
  if (held->valid) {
    boot_rig_require(rig,
                     now.valid && now.write == held->write && now.bytes == held->bytes &&
                         now.address == held->address && now.data == held->data,
                     "an access is held until it is done");
  } else if (now.valid) {
    take_grant(rig, &now);
    rig->waited = 0;
  }
  *rig->done = now.valid && rig->waited++ >= rig->latency;
  rig->held = *rig->done ? (BootAccess){0} : now;
  *rig->error = now.address >= BOOT_RIG_BYTES / 4;
  if (!*rig->done || *rig->error) return;

  uint8_t *word = &rig->memory[(size_t)4 * now.address];
  *rig->read = little_endian(word, 4);
  for (unsigned n = 0; n < 4; n++) {
    if (now.write && now.bytes >> n & 1) word[n] = (uint8_t)(now.data >> 8 * n);
  }
}

static void listen_for_reply(BootRig *rig) {
  if (rig->reply_clock == 0 && *rig->transmit) return;
  const unsigned clock = rig->reply_clock++;
  if (clock % CLOCKS_PER_BIT != CLOCKS_PER_BIT / 2) return;
  if (clock / CLOCKS_PER_BIT < STOP_BIT) {
    rig->reply_bits = rig->reply_bits >> 1 | *rig->transmit << 7;
    return;
  }
  boot_rig_require(rig, *rig->transmit, "a byte ends in a stop bit");
  rig->reply_clock = 0;
  if (!rig->awaited) return;
  const BootStatus status =
      boot_protocol_receive(&rig->reader, rig->awaited, (uint8_t)rig->reply_bits);
  if (status < rig->status) rig->status = status;
}

static void tick(BootRig *rig) {
  for (*rig->clock = 0; *rig->clock < 2; ++*rig->clock) boot_bench.evaluate(rig->simulation);
  rig->cycles++;
}

void boot_rig_hold_line(BootRig *rig, bool level, unsigned cycles) {
  for (*rig->receive = level; cycles > 0; cycles--) {
    tick(rig);
    serve_access(rig);
    watch_for_header(rig);
    listen_for_reply(rig);
  }
}

void boot_rig_send(BootRig *rig, const uint8_t *bytes, size_t count) {
  for (size_t n = 0; n < count; n++) {
    for (unsigned bits = 1U << STOP_BIT | bytes[n] << 1; bits; bits >>= 1)
      boot_rig_hold_line(rig, bits & 1, CLOCKS_PER_BIT);
  }
}

BootStatus boot_rig_ask(BootRig *rig, const BootRequest *request) {
  uint8_t frame[BOOT_MAX_FRAME_BYTES];
  boot_rig_send(rig, frame, boot_protocol_encode(request, frame));
  rig->awaited = request;
  rig->status = BOOT_PENDING;
  const unsigned reply_bytes = 10 + (request->command == BOOT_READ ? request->value : 0);
  for (unsigned n = 0; n < 2 * reply_bytes && rig->status == BOOT_PENDING; n++)
    boot_rig_hold_line(rig, true, BOOT_RIG_CLOCKS_PER_BYTE);
  rig->awaited = NULL;
  return rig->status;
}

static void *pin(const BootRig *rig, const char *name) {
  void *signal = boot_bench.signal(rig->simulation, "TOP", name, NULL);
  boot_rig_require(rig, signal, "the bench has every pin");
  return signal;
}

void boot_rig_open(BootRig *rig, unsigned seed) {
  *rig = (BootRig){.simulation = boot_bench.open(seed)};
  rig->clock = pin(rig, "clk_i");
  rig->reset = pin(rig, "rst_i");
  rig->receive = pin(rig, "receive_i");
  rig->transmit = pin(rig, "transmit_o");
  rig->heard = pin(rig, "heard_o");
  rig->symbol = pin(rig, "symbol_o");
  rig->valid = pin(rig, "valid_o");
  rig->write = pin(rig, "write_o");
  rig->bytes = pin(rig, "bytes_o");
  rig->address = pin(rig, "address_o");
  rig->written = pin(rig, "data_o");
  rig->done = pin(rig, "done_i");
  rig->error = pin(rig, "error_i");
  rig->read = pin(rig, "data_i");

  *rig->receive = *rig->reset = true;
  *rig->done = false;
  tick(rig);
  *rig->reset = false;
}

void boot_rig_close(BootRig *rig) { boot_bench.close(rig->simulation); }
