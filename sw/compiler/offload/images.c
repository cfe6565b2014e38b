#include "compiler/offload/images.h"
#include "arch/address_map.h"
#include <ctype.h>
#include <string.h>

enum { IMAGES_SHARE_OF_SRAM = 6 };

static const char *unused_name(const Plan *plan) {
  Program *program = plan->program;
  for (unsigned copy = 0;; copy++) {
    char *name =
        arena_printf(program->arena, "loop_%s_%u_%u",
                     plan->place.function ? plan->place.function : "", plan->place.loc.line, copy);
    for (char *at = name; *at; at++)
      if (!isalnum((unsigned char)*at)) *at = '_';
    if (!LLVMGetNamedGlobal(program->module, name) && !LLVMGetNamedFunction(program->module, name))
      return name;
  }
}

static LLVMValueRef define(Program *program, const char *name, const uint8_t *bytes, size_t size) {
  LLVMValueRef data = LLVMConstStringInContext2(LLVMGetModuleContext(program->module),
                                                (const char *)bytes, size, true);
  LLVMValueRef symbol = LLVMAddGlobal(program->module, LLVMTypeOf(data), name);
  LLVMSetInitializer(symbol, data);
  LLVMSetGlobalConstant(symbol, true);
  LLVMSetLinkage(symbol, LLVMInternalLinkage);
  LLVMSetAlignment(symbol, MAP_ROW_BYTES);
  LLVMSetSection(symbol, arena_printf(program->arena, ".rodata.%s", name));
  return symbol;
}

LLVMValueRef images_add(Plan *plan) {
  Program *program = plan->program;
  Candidate *chosen = plan->chosen;
  const LoopConfig *config = &chosen->mapping.config;
  if (!plan->is_forced && program->image_bytes + loop_image_size(program->machine, config) >
                              machine_sram_bytes(program->machine) / IMAGES_SHARE_OF_SRAM)
    return NULL;

  const char *name = unused_name(plan);
  program_fail(program, exchange_loop(program->arena, program->machine, &program->exchange, name,
                                      &chosen->selection.graph, &chosen->mapping));
  size_t size = loop_image_size(program->machine, config); // the exchange may have replaced it
  uint8_t *bytes = arena_alloc(program->arena, size);
  loop_image_encode(program->machine, config, bytes);
  program->image_bytes += size;
  return define(program, name, bytes, size);
}
