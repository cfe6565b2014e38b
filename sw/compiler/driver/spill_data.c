#include "compiler/driver/spill_data.h"
#include "arch/address_map.h"
#include "compiler/driver/link_errors.h"
#include "compiler/driver/words.h"
#include "compiler/tuning/tuning.h"
#include <math.h>
#include <sys/param.h>

static uint64_t bytes_of(const Program *program, LLVMValueRef global) {
  return LLVMABISizeOfType(LLVMGetModuleDataLayout(program->module),
                           LLVMGlobalGetValueType(global));
}

static double heat_of_words(Reach reach, uint64_t bytes) {
  return reach.meets_asm ? INFINITY : reach.passes + 4 * reach.accesses / (double)bytes;
}

// Its object's own code may use it too. A loop's image begins on a row, and must be in the SRAM.
static double heat_of_section(const Program *program, Heat *heat, const InputSection *section) {
  if (section->alignment == MAP_ROW_BYTES && strstr(section->section, "_image")) return INFINITY;
  double sum = 1;
  for (size_t i = 0; i < section->symbols.count; i++) {
    LLVMValueRef global = LLVMGetNamedGlobal(program->module, section->symbols.items[i]);
    if (global) sum += heat_of_words(heat_of_pointer(heat, global), section->bytes);
  }
  return sum;
}

static void move_variable(Arena *arena, const Part *part) {
  LLVMValueRef value = LLVMGetInitializer(part->global);
  if (LLVMGetLinkage(part->global) == LLVMCommonLinkage)
    LLVMSetLinkage(part->global, LLVMWeakAnyLinkage);
  LLVMSetSection(part->global, LLVMIsNull(value) || LLVMIsUndef(value)
                                   ? ".bss.outside"
                                   : arena_printf(arena, ".outside.spilled%zu", part->order));
}

void spill_data_plan(DataSpill *spill, const Program *program, Heat *heat, uint32_t sram_bytes) {
  Parts parts = {0};
  uint64_t fixed_bytes = 0;
  for (LLVMValueRef global = LLVMGetFirstGlobal(program->module); global;
       global = LLVMGetNextGlobal(global)) {
    if (LLVMIsDeclaration(global) || starts_with(llvm_name(global), "llvm.")) continue;
    const char *section = LLVMGetSection(global) ? LLVMGetSection(global) : "";
    Part part = {global, .bytes = bytes_of(program, global)};
    if (!*section && !LLVMIsThreadLocal(global) && part.bytes)
      spill_parts_add(program->arena, &parts, part);
    else if (regions_of_data(section) == REGION_SRAM)
      fixed_bytes += part.bytes;
  }
  size_t variable_count = parts.count;
  spill->variable_bytes = spill_parts_bytes(&parts);
  spill->is_on |= spill->variable_bytes > sram_bytes;
  if (!spill->is_on) return;

  for (Part *part = parts.items; part < parts.items + variable_count; part++)
    part->heat = heat_of_words(heat_of_pointer(heat, part->global), part->bytes);
  for (Part *part = spill->native.items; part < spill->native.items + spill->native.count; part++) {
    part->heat = heat_of_section(program, heat, part->section);
    spill_parts_add(program->arena, &parts, *part);
  }
  uint64_t room = (uint64_t)(SHARE_OF_SRAM_IN_SPILL * sram_bytes);
  spill_parts_choose(&parts, room - MIN(room, fixed_bytes));
  for (const Part *part = parts.items; part < parts.items + parts.count; part++) {
    if (part->section)
      spill->native.items[part->order - variable_count].moves = part->moves;
    else if (part->moves)
      move_variable(program->arena, part);
  }
}

static Parts native_data_of(const Driver *driver) {
  LinkMap map = link_map_read(driver);
  Parts parts = {0};
  for (const InputSection *section = map.items; section < map.items + map.count; section++)
    if (section->source == FROM_USER && section->bytes && spill_parts_can_name(section) &&
        is_among(section->output, ".rodata .data .bss "))
      spill_parts_add(driver->arena, &parts, (Part){.section = section, .bytes = section->bytes});
  return parts;
}

// A program that fits once offloading has given way stays as it is.
bool spill_data_reconsider(const Driver *driver, DataSpill *spill, uint64_t excess, bool launches) {
  if (spill->knows_native || (!spill->is_on && !excess)) return false;
  uint32_t sram_bytes = machine_sram_bytes(&driver->job->offload.machine);
  Parts native = native_data_of(driver);
  uint64_t native_bytes = spill_parts_bytes(&native);
  if (!spill->is_on && launches && spill->variable_bytes + native_bytes <= sram_bytes) return false;
  spill->is_on = spill->knows_native = true;
  spill->native = native;
  return excess || native_bytes > sram_bytes / SLIGHT_NATIVE_DATA;
}
