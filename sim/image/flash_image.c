#include "sim/image/flash_image.h"
#include "arch/address_map.h"
#include "host/host_map.h"
#include "sim/board/boot_protocol.h"
#include <string.h>
#include <zlib.h>

typedef struct {
  Arena *arena;
  const Program *program;
  uint32_t *words;
  size_t count;
} Records;

static void add(Records *records, FlashRecordKind kind, uint32_t address, uint32_t operand,
                Contents payload) {
  const FlashRecord record = {kind, address, operand, (uint32_t)(payload.count + 3) / 4};
  const Contents parts[] = {{&record, sizeof record}, payload};
  for (const Contents *part = parts; part < parts + 2; part++) {
    for (size_t at = 0; at < part->count; at += 4) {
      uint32_t word = 0;
      memcpy(&word, (const char *)part->bytes + at, part->count - at < 4 ? part->count - at : 4);
      ARENA_PUSH(records->arena, records->words, records->count, word);
    }
  }
}

static void add_need(Records *records, FlashRecordKind kind, uint32_t address, uint32_t operand,
                     const char *need) {
  if (!operand) return;
  const char *text =
      arena_printf(records->arena, "boot: the image is for another machine: it needs %s", need);
  add(records, kind, address, operand, (Contents){text, strlen(text)});
}

static void add_machine(Records *records) {
  const Machine *machine = &records->program->machine;
  add_need(records, FLASH_NEED_SHAPE, HOST_CONTROL + CONTROL_MACHINE_ID, machine_id(machine),
           arena_printf(records->arena, "%ux%u cells, reach %u, %u contexts and %u KiB of SRAM",
                        machine->rows, machine->columns, machine->reach, machine->contexts,
                        machine_sram_bytes(machine) / 1024));

  const FeatureSet *needs = &records->program->needs;
  for (const Feature *need = needs->items; need < needs->items + needs->count; need++) {
    const uint32_t address = HOST_CONTROL + CONTROL_FEATURES + 8 * feature_code(need->name);
    const FeatureText text = feature_text(machine, need);
    add_need(records, FLASH_NEED_BITS, address, (uint32_t)need->cells, text.text);
    add_need(records, FLASH_NEED_BITS, address + 4, (uint32_t)(need->cells >> 32), text.text);
  }
}

static void add_room(Records *records, uint32_t base, uint32_t size_register, const char *memory) {
  const uint32_t bytes = memory_contents_extent(records->program, base);
  add_need(records, FLASH_NEED_AT_LEAST, size_register, bytes,
           arena_printf(records->arena, "%u bytes of %s", bytes, memory));
}

static uint32_t loaders_address(uint32_t address) {
  if (address >= MAP_OUTSIDE_BASE) return address;
  return address >= MAP_SRAM_BASE ? address - MAP_SRAM_BASE + HOST_SRAM
                                  : address - MAP_CODE_BASE + HOST_CODE;
}

static uint32_t rounded_up(uint32_t address) { return (address + 3) & ~3U; }

// Segments may share a word, so the zeros come first, and each word is loaded with all it holds.
static void add_segments(Records *records) {
  const Program *program = records->program;
  const Segment *end = program->segments + program->segment_count;
  for (const Segment *segment = program->segments; segment < end; segment++) {
    const uint32_t first = (segment->address + segment->content_bytes) & ~3U;
    const uint32_t words = (rounded_up(segment->address + segment->bytes) - first) / 4;
    if (segment->content_bytes < segment->bytes)
      add(records, FLASH_ZERO, loaders_address(first), words, (Contents){0});
  }
  for (const Segment *segment = program->segments; segment < end; segment++) {
    const uint32_t first = segment->address & ~3U;
    const uint32_t bytes = rounded_up(segment->address + segment->content_bytes) - first;
    if (segment->content_bytes > 0)
      add(records, FLASH_LOAD, loaders_address(first), 0,
          memory_contents_at(records->arena, program, first, bytes));
  }
}

Contents flash_image_of(Arena *arena, const Program *program) {
  Records records = {.arena = arena, .program = program};
  add_machine(&records);
  add_room(&records, MAP_CODE_BASE, HOST_CONTROL + CONTROL_CODE_BYTES, "instruction memory");
  add_room(&records, MAP_OUTSIDE_BASE, BOOT_OUTSIDE_BYTES, "outside memory");
  add_segments(&records);
  return flash_image_seal(arena, records.words, records.count);
}

Contents flash_image_seal(Arena *arena, const uint32_t *records, size_t record_words) {
  FlashHeader header = {FLASH_MAGIC, FLASH_VERSION, (uint32_t)record_words, 0};
  header.crc = (uint32_t)crc32_z(0, (const uint8_t *)&header, offsetof(FlashHeader, crc));
  const size_t checked = sizeof header + 4 * record_words;
  uint8_t *image = arena_alloc(arena, checked + 4);
  memcpy(image, &header, sizeof header);
  if (record_words) memcpy(image + sizeof header, records, 4 * record_words);
  const uint32_t crc = (uint32_t)crc32_z(0, image, checked);
  memcpy(image + checked, &crc, sizeof crc);
  return (Contents){image, checked + sizeof crc};
}
