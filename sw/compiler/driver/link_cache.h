// link_cache.h: tells start-up whether to turn the cache on, and which code makes only ordered
// accesses: the hull of all that ordering.h has not seen, the libraries apart.
#pragma once
#include "compiler/driver/driver.h"
#include "compiler/driver/elf_file.h"
#include "compiler/driver/link_map.h"

// Assignments for a last script, which hold for a program without such code.
const char *link_cache_defaults(const Driver *driver);

// Those that must follow them for this `program`, or "". `hinted_sections` is as in a Compilation.
const char *link_cache_corrections(const Driver *driver, const ElfFile *program, const LinkMap *map,
                                   const WordList *hinted_sections);
