// link_map.h: the input sections of the latest link, from the linker's map. It writes one even if a
// memory overflows.
#pragma once
#include "compiler/driver/driver.h"

// In the scratch directory.
#define LINK_MAP_FILE "program.map"

typedef enum {
  FROM_COMPILER, // the object that the program's bitcode became
  FROM_LIBRARY,  // the runtime, picolibc or libgcc
  FROM_USER,
} SectionSource;

typedef struct {
  const char *file; // a member of an archive is ARCHIVE(MEMBER)
  const char *section, *output;
  SectionSource source;
  uint32_t address, bytes, alignment;
  WordList symbols;
} InputSection;

typedef struct {
  InputSection *items;
  size_t count;
} LinkMap;

// Empty if the file cannot be read.
LinkMap link_map_read(const Driver *driver);
