#include "compiler/driver/retreat.h"
#include "compiler/driver/link_errors.h"
#include "compiler/driver/overlap_check.h"
#include <string.h>

bool retreat_wholly(const Driver *driver) {
  Retreat *retreat = &driver->job->offload.retreat;
  bool is_new = !retreat->all_loops;
  retreat->all_loops = true;
  return is_new;
}

// What a launch takes is only estimated. Growing by half as well bounds the number of attempts.
static void ask_for_more(uint64_t *bytes, uint64_t excess) {
  if (excess) *bytes += excess + *bytes / 2;
}

bool retreat_after_link(const Driver *driver, const char *log) {
  if (!strstr(log, "error: ") || strstr(log, "undefined symbol") || strstr(log, "duplicate symbol"))
    return false;
  if (!driver->job->offload.retreat.staging) return driver->job->offload.retreat.staging = true;
  uint64_t code = link_errors_excess(driver, log, REGION_CODE),
           sram = link_errors_excess(driver, log, REGION_SRAM);
  if (!code && !sram) return retreat_wholly(driver);
  ask_for_more(&driver->job->offload.retreat.code_bytes, code);
  ask_for_more(&driver->job->offload.retreat.sram_bytes, sram);
  return true;
}

bool retreat_if_overlap_is_unsafe(const Driver *driver, const char *program) {
  Retreat *retreat = &driver->job->offload.retreat;
  if (retreat->overlap) return false;
  ElfFile file = elf_file_read(driver->arena, program);
  retreat->overlap = !overlap_check(driver->arena, &file);
  return retreat->overlap;
}
