#include "compiler/offload/images.h"
#include "arch/address_map.h"
#include "compiler/offload/remarks.h"
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Where the heap cannot spill to outside memory, what images take may make malloc fail.
enum { IMAGES_SHARE_OF_SRAM = 6, IMAGES_SHARE_WITHOUT_OUTSIDE = 12 };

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

static const uint8_t *encode(const Program *program, const LoopConfig *config, size_t *size) {
  *size = loop_image_size(program->machine, config);
  uint8_t *bytes = arena_alloc(program->arena, *size);
  loop_image_encode(program->machine, config, bytes);
  return bytes;
}

static bool are_alike(const Image *one, const Image *other) {
  return one->place.loc.file == other->place.loc.file &&
         one->place.loc.line == other->place.loc.line &&
         one->place.loc.column == other->place.loc.column &&
         one->mapped_size == other->mapped_size &&
         memcmp(one->mapped, other->mapped, one->mapped_size) == 0;
}

Image *images_add(Plan *plan) {
  Program *program = plan->program;
  Candidate *chosen = plan->chosen;
  Image *image = ARENA_NEW(program->arena, Image, 1);
  image->place = plan->place;
  image->mapped = encode(program, &chosen->mapping.config, &image->mapped_size);
  for (unsigned i = 0; i < program->image_count; i++) {
    if (!are_alike(program->images[i], image)) continue;
    chosen->mapping = program->images[i]->mapping; // the checks depend on its length
    return program->images[i];
  }

  const char *name = unused_name(plan);
  program_fail(program, exchange_loop(program->arena, program->machine, &program->exchange, name,
                                      &chosen->selection.graph, &chosen->mapping));
  image->mapping = chosen->mapping;
  const uint8_t *bytes = encode(program, &chosen->mapping.config, &image->size);
  image->symbol = define(program, name, bytes, image->size);
  image->first_remark = json_array_size(program->remarks);
  remark_plan(plan, image->symbol);
  image->remark_count = json_array_size(program->remarks) - image->first_remark;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
  ARENA_PUSH(program->arena, program->images, program->image_count, image);
  return image;
}

void images_use(Program *program, Image *image, ImageUse use) {
  image->worth += use.is_forced ? (double)INFINITY : use.worth;
  ARENA_PUSH(program->arena, image->uses, image->use_count, use);
}

// The heap and the stack keep at least half of what the program's variables leave.
static size_t room_for_images(const Program *program) {
  size_t sram = machine_sram_bytes(program->machine), taken = 0;
  for (LLVMValueRef global = LLVMGetFirstGlobal(program->module); global;
       global = LLVMGetNextGlobal(global)) {
    const char *section = LLVMGetSection(global);
    if (!LLVMIsDeclaration(global) && !(section && *section))
      taken += LLVMABISizeOfType(LLVMGetModuleDataLayout(program->module),
                                 LLVMGlobalGetValueType(global));
  }
  size_t half = taken < sram ? (sram - taken) / 2 : 0;
  size_t share = sram / (program->machine->outside_bytes ? IMAGES_SHARE_OF_SRAM
                                                         : IMAGES_SHARE_WITHOUT_OUTSIDE);
  return half < share ? half : share;
}

static int by_worth_for_size(const void *left, const void *right) {
  const Image *one = *(Image *const *)left, *other = *(Image *const *)right;
  double first = one->worth / (double)one->size, second = other->worth / (double)other->size;
  if (first != second) return first > second ? -1 : 1;
  return one->first_remark < other->first_remark ? -1 : 1;
}

static void drop(Program *program, const Image *image) {
  for (unsigned i = 0; i < image->use_count; i++)
    LLVMSetOperand(image->uses[i].enabled, 0, LLVMConstNull(LLVMTypeOf(image->uses[i].enabled)));
  for (size_t i = 0; i < image->remark_count; i++)
    remark_withdraw(
        program, image->first_remark + i,
        (Refusal){"the configurations' share of the SRAM went to loops that look hotter",
                  "mark it TREFOIL_OFFLOAD, or others TREFOIL_NO_OFFLOAD"});
}

void images_select(Program *program) {
  if (!program->image_count) return;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
  qsort((void *)program->images, program->image_count, sizeof *program->images, by_worth_for_size);
  size_t room = room_for_images(program), used = 0;
  for (unsigned i = 0; i < program->image_count; i++) {
    const Image *image = program->images[i];
    if (isinf(image->worth) || used + image->size <= room)
      used += image->size;
    else
      drop(program, image);
  }
}
