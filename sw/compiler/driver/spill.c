#include "compiler/driver/spill.h"
#include "compiler/driver/block_hints.h"
#include "compiler/driver/link_errors.h"
#include "compiler/driver/link_scripts.h"
#include "compiler/driver/spill_code.h"
#include "compiler/driver/spill_data.h"
#include "compiler/emit/far_images.h"
#include "compiler/tuning/tuning.h"

Spill spill_open(const Driver *driver) {
  const OffloadOptions *options = &driver->job->offload;
  return (Spill){.is_barred = !options->machine.outside_bytes || options->images_in_sram ||
                              link_scripts_read(driver).replaces_default};
}

void spill_note_host(Spill *spill, const Program *program) {
  spill->talks_to_host = LLVMGetNamedFunction(program->module, "trefoil_mailbox_receive") ||
                         LLVMGetNamedFunction(program->module, "trefoil_mailbox_send");
}

void spill_plan(Spill *spill, const Program *program, const OffloadOptions *options) {
  spill->is_barred = spill->is_barred || far_images_names_outside_memory(program);
  if (spill->is_barred) return;
  Heat heat = heat_open(program);
  spill_data_plan(&spill->data, program, &heat, machine_sram_bytes(&options->machine));
  spill_code_note_heat(&spill->code, program, &heat);
  if (options->machine.cache_bytes && !spill->talks_to_host) block_hints_put(program, &heat);
}

// Ahead of .text and .rodata, since an orphan follows the last section of its kind.
const char *spill_script(Arena *arena, const Spill *spill) {
  static const char *const forms[][3] = {
      {".text.outside", ".text ", ".text"},
      {".data.outside", ".rodata .data ", ".outside"},
      {".zeros.outside (NOLOAD)", ".bss ", ".outside.bss"},
  };
  const char *script = "";
  for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
    const char *moved =
        spill_parts_describe(arena, i ? &spill->data.native : &spill->code.parts, forms[i][1]);
    if (*moved)
      script = arena_printf(arena, "%sSECTIONS { %s : {\n%s} >outside } INSERT BEFORE %s;\n",
                            script, forms[i][0], moved, forms[i][2]);
  }
  return script;
}

// A slight excess costs a few loops their launches, and leaves a program that needs no more of its
// machine or its loader.
bool spill_asks_to_link(const Driver *driver, Spill *spill, const char *log, bool launches) {
  const OffloadOptions *options = &driver->job->offload;
  if (spill->is_barred || !options->machine.outside_code) return false;
  uint64_t excess = link_errors_excess(driver, log, REGION_CODE);
  uint64_t given_up = options->retreat.code_bytes;
  bool is_slight = given_up + excess <= options->machine.code_bytes / SLIGHT_EXCESS_OF_CODE;
  if (excess && (launches ? !is_slight && !spill->talks_to_host : !given_up))
    spill->code.is_on = true;
  return spill->code.is_on && spill_code_move_more(driver, &spill->code, log);
}

bool spill_asks_to_compile(const Driver *driver, Spill *spill, const char *log, bool launches) {
  OffloadOptions *options = &driver->job->offload;
  if (spill->is_barred) return false;
  bool for_code = !spill->code.is_on && options->machine.outside_code && !launches &&
                  link_errors_excess(driver, log, REGION_CODE);
  bool for_data = spill_data_reconsider(driver, &spill->data,
                                        link_errors_excess(driver, log, REGION_SRAM), launches);
  if (!for_code && !for_data) return false;
  spill->code.is_on |= for_code;
  // What offloading gave up for room was in vain.
  options->retreat =
      (Retreat){.all_loops = options->retreat.all_loops, .overlap = options->retreat.overlap};
  return true;
}
