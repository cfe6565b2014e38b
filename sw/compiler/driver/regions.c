#include "compiler/driver/regions.h"
#include "support/readable_name.h"
#include "support/text.h"
#include <string.h>

MemoryRegion regions_get(const Driver *driver, RegionKind kind) {
  const Machine *machine = &driver->job->offload.machine;
  const MemoryRegion regions[REGION_COUNT] = {
      {"code", "instruction memory", machine->code_bytes, "-Os makes code smaller"},
      {"sram", "SRAM", machine_sram_bytes(machine),
       machine->outside_bytes ? "malloc() and __attribute__((section(\".outside\"))) can put large "
                                "data in outside memory"
                              : NULL},
      {"outside", "outside memory", machine->outside_bytes, NULL},
  };
  return regions[kind];
}

RegionKind regions_of_data(const char *section) {
  return strstr(section, ".outside") ? REGION_OUTSIDE : REGION_SRAM;
}

bool regions_are_default(const Driver *driver) { return driver->job->scripts.count == 0; }

void regions_report_overflow(const Driver *driver, RegionKind kind, unsigned long long excess,
                             LargestPart largest) {
  MemoryRegion region = regions_get(driver, kind);
  driver_fail(driver,
              "the program is too large: it needs at least %llu bytes more than the %u KiB of %s",
              excess, region.bytes >> 10, region.memory);
  if (largest.name)
    fprintf(driver->diagnostics, "note: the largest part is '%s', with %llu bytes\n",
            text_printable(driver->arena, readable_name(driver->arena, largest.name)),
            largest.bytes);
  if (region.advice) fprintf(driver->diagnostics, "note: %s\n", region.advice);
}
