// The input is a list of records, sound or not, and a way to damage their image. The loader's RTL
// must do to a small machine just what the format says. No fuzzer would find a CRC itself.
#include "arch/address_map.h"
#include "host/host_map.h"
#include "targets.h"
#include "tb/fuzz/flash_rig.h"
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { MAX_WORDS = 96, REGION_WORDS = 16, RECORD_WORDS = sizeof(FlashRecord) / 4 };
enum { INTACT, FLIPPED, CUT_SHORT, LATER_VERSION, FLIPPED_WHEN_READ_AGAIN, STOPPED, MISHAPS };

static const uint32_t bases[] = {HOST_CODE, HOST_SRAM, MAP_OUTSIDE_BASE, HOST_CONTROL};
enum { REGIONS = sizeof bases / sizeof *bases, REGISTERS = REGIONS - 1 };

typedef struct {
  uint32_t words[REGIONS][REGION_WORDS];
} Target;

static void require(bool holds) {
  if (!holds) abort();
}

static uint32_t *word_at(Target *target, uint32_t address, unsigned regions) {
  for (unsigned n = 0; n < regions; n++) {
    if ((address - bases[n]) / 4 < REGION_WORDS) return &target->words[n][(address - bases[n]) / 4];
  }
  return NULL;
}

static bool serve(void *target, bool write, uint32_t address, uint32_t *word) {
  uint32_t *place = word_at(target, address, REGIONS);
  require(!write || place == word_at(target, address, REGISTERS));
  if (place && write) *place = *word;
  if (place && !write) *word = *place;
  return place;
}

static bool is_met(Target *target, const FlashRecord *need) {
  const uint32_t *word = word_at(target, need->address, REGIONS);
  if (!word) return false;
  if (need->kind == FLASH_NEED_SHAPE) return (uint16_t)*word == (uint16_t)need->operand;
  return need->kind == FLASH_NEED_BITS ? (*word & need->operand) == need->operand
                                       : *word >= need->operand;
}

static bool fill(Target *target, uint32_t address, const uint32_t *words, uint32_t count) {
  for (uint32_t n = 0; n < count; n++) {
    uint32_t *place = word_at(target, address + 4 * n, REGISTERS);
    if (!place) return false;
    *place = words ? words[n] : 0;
  }
  return true;
}

// Returns whether the core is to start.
static bool carry_out(Target *target, const uint32_t *words, const uint32_t *end) {
  while (words < end) {
    FlashRecord record;
    if (end - words < RECORD_WORDS) return false;
    memcpy(&record, words, sizeof record);
    words += RECORD_WORDS;
    if (record.kind > FLASH_ZERO || record.payload_words >= FLASH_MAX_BYTES / 4) return false;
    const uint32_t present =
        record.payload_words < end - words ? record.payload_words : (uint32_t)(end - words);
    const bool goes_on = record.kind == FLASH_LOAD ? fill(target, record.address, words, present)
                         : record.kind == FLASH_ZERO
                             ? fill(target, record.address, NULL, record.operand)
                             : is_met(target, &record);
    if (!goes_on || present < record.payload_words) return false;
    words += present;
  }
  return true;
}

// A byte makes a word that is likely in its place, unless it asks for the four that follow.
static size_t read_records(const uint8_t *data, const uint8_t *end, uint32_t *words) {
  size_t count = 0;
  for (uint32_t field = 0, payload_words = 0; data < end && count < MAX_WORDS; count++, field++) {
    if (field == RECORD_WORDS + payload_words) field = 0;
    const uint32_t byte = *data++;
    words[count] = field == 0             ? byte % (FLASH_ZERO + 1)
                   : field == 1           ? bases[byte % REGIONS] + byte / REGIONS
                   : field < RECORD_WORDS ? byte % 4
                                          : byte * 0x01010101;
    if (byte >= 0xf8 && end - data >= 4) memcpy(&words[count], data, 4), data += 4;
    if (field == RECORD_WORDS - 1) payload_words = words[count] % MAX_WORDS;
  }
  return count;
}

static void make_later_version(uint8_t *image, unsigned versions) {
  FlashHeader *header = (FlashHeader *)image;
  header->version += versions;
  header->crc = (uint32_t)crc32_z(0, image, offsetof(FlashHeader, crc));
}

int fuzz_flash_image(const uint8_t *data, size_t bytes) {
  enum { CHOICE_BYTES = 4 };
  if (bytes < CHOICE_BYTES) return 0;
  uint32_t records[MAX_WORDS];
  const size_t count = read_records(data + CHOICE_BYTES, data + bytes, records);
  Arena arena = {0};
  const Contents intact = flash_image_seal(&arena, records, count);
  uint8_t *changed = memcpy(arena_alloc(&arena, intact.count), intact.bytes, intact.count);

  Target before, wanted, target;
  for (unsigned n = 0; n < REGIONS * REGION_WORDS; n++)
    before.words[n % REGIONS][n / REGIONS] = n * 0x10003;
  wanted = target = before;
  const bool starts = carry_out(&wanted, records, records + count);

  const unsigned mishap = data[0] % (2 * MISHAPS), place = (data[1] | data[2] << 8) % intact.count;
  FlashTrial trial = {
      {changed, intact.count}, .access = serve, .machine = &target, .seed = 1U + data[3]};
  if (mishap == FLIPPED || mishap == FLIPPED_WHEN_READ_AGAIN) changed[place] ^= 1 << data[3] % 8;
  if (mishap == CUT_SHORT) memset(changed + place, 0xff, intact.count - place);
  if (mishap == LATER_VERSION) make_later_version(changed, 1U + data[3]);
  if (mishap == FLIPPED_WHEN_READ_AGAIN) trial.second_image = trial.image, trial.image = intact;
  if (mishap == STOPPED) trial.stop_cycle = 1 + 40 * place + data[3];
  const FlashOutcome outcome = flash_rig_boot(&trial);

  const bool is_intact = memcmp(changed, intact.bytes, intact.count) == 0;
  if (mishap != STOPPED)
    require(outcome.started == (starts && is_intact) && outcome.started == !*outcome.text);
  if (outcome.started || (is_intact && mishap != STOPPED))
    require(memcmp(&target, &wanted, sizeof target) == 0);
  if (!is_intact && mishap != FLIPPED_WHEN_READ_AGAIN) {
    require(memcmp(&target, &before, sizeof target) == 0);
    require(strstr(outcome.text, mishap == LATER_VERSION              ? "unknown format"
                                 : *(uint32_t *)changed == UINT32_MAX ? "no image"
                                                                      : "damaged"));
  }
  arena_free(&arena);
  return 0;
}
