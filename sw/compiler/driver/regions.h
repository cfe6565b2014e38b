// regions.h: the memories of the default linker script, and what to say when one overflows.
#pragma once
#include "compiler/driver/driver.h"

typedef enum { REGION_CODE, REGION_SRAM, REGION_OUTSIDE, REGION_COUNT } RegionKind;

typedef struct {
  const char *name;   // in the linker script
  const char *memory; // in the manual
  uint32_t bytes;
  const char *advice; // or NULL
} MemoryRegion;

typedef struct {
  const char *name; // NULL if none is known
  unsigned long long bytes;
} LargestPart;

MemoryRegion regions_get(const Driver *driver, RegionKind kind);

// Where data in a section of this name goes.
RegionKind regions_of_data(const char *section);

// False if a user's script may have given the regions other sizes.
bool regions_are_default(const Driver *driver);

void regions_report_overflow(const Driver *driver, RegionKind kind, unsigned long long excess,
                             LargestPart largest);
