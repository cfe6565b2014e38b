#include "sim/image/memory_contents.h"
#include "arch/address_map.h"
#include <stdio.h>
#include <string.h>

Contents memory_contents_at(Arena *arena, const Program *program, uint32_t address,
                            uint32_t count) {
  uint8_t *bytes = arena_alloc(arena, count);
  for (size_t n = 0; n < program->segment_count; n++) {
    const Segment *segment = &program->segments[n];
    uint32_t first = segment->address > address ? segment->address : address;
    uint32_t end = segment->address + segment->content_bytes;
    if (end > address + count) end = address + count;
    if (first < end)
      memcpy(bytes + (first - address), segment->contents + (first - segment->address),
             end - first);
  }
  return (Contents){bytes, count};
}

Contents memory_contents_as_hex(Arena *arena, const Program *program, uint32_t address,
                                uint32_t count, unsigned stride) {
  const uint32_t *words = memory_contents_at(arena, program, address, count).bytes;
  char *text = arena_alloc(arena, (count / 4 / stride + 1) * sizeof "01234567\n"), *end = text;
  for (uint32_t n = 0; n < count / 4; n += stride) end += sprintf(end, "%08x\n", words[n]);
  return (Contents){text, (size_t)(end - text)};
}

uint32_t memory_contents_extent(const Program *program, uint32_t base) {
  uint32_t extent = 0;
  for (size_t n = 0; n < program->segment_count; n++) {
    const Segment *segment = &program->segments[n];
    uint32_t offset = segment->address - base;
    if (offset < MAP_REGION_BYTES && offset + segment->bytes > extent)
      extent = offset + segment->bytes;
  }
  return extent;
}
