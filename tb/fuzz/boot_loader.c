// The input is a script for the host's end of the line: noise, stray bytes, and requests that are
// intact, damaged or cut short, against a memory of any speed. No fuzzer would find a CRC itself.
#include "targets.h"
#include "tb/fuzz/boot_rig.h"
#include <string.h>

enum { MAX_CYCLES = 40000, MAX_COUNT = 8, CHECKED_TAGS = 0x80 };
enum { NOISE, STRAY_BYTE, LATENCY, UNCHECKED_REQUEST, CHECKED_REQUEST, ACTIONS };

static const BootCommand commands[] = {BOOT_READ, BOOT_WRITE, BOOT_STORE, BOOT_ZERO};
enum { COMMANDS = sizeof commands / sizeof *commands };

typedef struct {
  BootRig rig;
  const uint8_t *next, *end;
  uint8_t checked, payload[MAX_COUNT];
} Script;

static uint32_t take(Script *script, unsigned bytes) {
  uint32_t value = 0;
  for (; bytes > 0; bytes--)
    value = value << 8 | (script->next < script->end ? *script->next++ : 0);
  return value;
}

static BootRequest take_request(Script *script, BootCommand command, uint8_t tag) {
  const uint32_t shape = take(script, 1);
  for (unsigned n = 0; n < MAX_COUNT; n++) script->payload[n] = (uint8_t)take(script, 1);
  const uint32_t address = take(script, shape & 0x80 ? 3 : 1);
  const uint32_t value = command == BOOT_STORE ? take(script, 4) : shape % (MAX_COUNT + 1);
  return (BootRequest){command, tag, address, value, script->payload, script->payload};
}

static void send_unchecked(Script *script) {
  const uint32_t choice = take(script, 1), place = take(script, 1), flips = take(script, 1);
  const BootCommand command = choice & 0x30 ? commands[choice % COMMANDS] : take(script, 1);
  const BootRequest request = take_request(script, command, place % CHECKED_TAGS);
  uint8_t frame[BOOT_MAX_FRAME_BYTES];
  size_t length = boot_protocol_encode(&request, frame);
  if (choice & 4) frame[place % length] ^= (uint8_t)flips;
  if (choice & 8) length = place % length;
  boot_rig_send(&script->rig, frame, length);
}

static bool has_effect(const BootRig *rig, const BootRequest *request) {
  static const uint8_t zeros[MAX_COUNT];
  if (request->command == BOOT_STORE)
    return memcmp(&rig->memory[request->address & ~3U], &request->value, 4) == 0;
  const uint8_t *wanted = request->command == BOOT_ZERO ? zeros : request->source;
  return request->value == 0 || memcmp(&rig->memory[request->address], wanted, request->value) == 0;
}

// Whatever went before, a quiet line and a quick memory must do for the request and one repeat.
static void send_checked(Script *script, BootCommand command) {
  BootRig *rig = &script->rig;
  const BootRequest request = take_request(script, command, CHECKED_TAGS | script->checked++);
  rig->latency %= BOOT_RIG_CLOCKS_PER_BYTE / 2;
  boot_rig_hold_line(rig, true, BOOT_RIG_CLOCKS_PER_BYTE);
  BootStatus status = boot_rig_ask(rig, &request);
  if (status > BOOT_REFUSED) status = boot_rig_ask(rig, &request);

  const uint32_t bytes = command == BOOT_STORE ? 1 : request.value;
  const bool fits = bytes == 0 || request.address + bytes <= BOOT_RIG_BYTES;
  boot_rig_require(rig, status == (fits ? BOOT_DONE : BOOT_REFUSED), "a request gets its status");
  boot_rig_require(rig, !fits || has_effect(rig, &request), "a request moves its bytes");
}

static void act(Script *script) {
  const uint32_t choice = take(script, 1), detail = choice / ACTIONS;
  switch (choice % ACTIONS) {
  case NOISE: boot_rig_hold_line(&script->rig, detail % 2, take(script, 1)); break;
  case STRAY_BYTE: boot_rig_send(&script->rig, &(uint8_t){(uint8_t)take(script, 1)}, 1); break;
  case LATENCY: script->rig.latency = take(script, 1); break;
  case UNCHECKED_REQUEST: send_unchecked(script); break;
  default: send_checked(script, commands[detail % COMMANDS]);
  }
}

void fuzz_boot_loader(const uint8_t *data, size_t bytes) {
  Script script = {.next = data, .end = data + bytes};
  boot_rig_open(&script.rig, 1 + take(&script, 1));
  while (script.next < script.end && script.rig.cycles < MAX_CYCLES) act(&script);
  send_checked(&script, BOOT_STORE);
  boot_rig_close(&script.rig);
}
