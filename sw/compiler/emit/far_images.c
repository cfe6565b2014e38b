#include "compiler/emit/far_images.h"
#include "arch/address_map.h"
#include "arch/image_cache.h"
#include "compiler/emit/assembly.h"
#include "compiler/emit/registers.h"
#include "compiler/plan/cost.h"
#include <math.h>
#include <sys/param.h>

enum { FETCH_REGISTERS = 7 << 5 }; // t0, t1 and t2

// Only pointers count, since many a number lies in so wide a range by chance.
static bool points_outside(LLVMValueRef value, bool is_pointer) {
  if (!LLVMIsAConstant(value) || LLVMIsAGlobalValue(value)) return false;
  if (LLVMIsAConstantInt(value))
    return is_pointer && llvm_bits(value) == 32 &&
           LLVMConstIntGetZExtValue(value) - MAP_OUTSIDE_BASE < MAP_REGION_BYTES;
  is_pointer |= LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMIntToPtr;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (points_outside(LLVMGetOperand(value, (unsigned)i), is_pointer)) return true;
  return false;
}

static bool function_points_outside(LLVMValueRef function) {
  EACH_BLOCK(block, function) {
    EACH_INSTRUCTION(user, block) {
      for (int i = 0; i < LLVMGetNumOperands(user); i++)
        if (points_outside(LLVMGetOperand(user, (unsigned)i), false)) return true;
    }
  }
  return false;
}

bool far_images_names_outside_memory(const Program *program) {
  for (LLVMValueRef data = LLVMGetFirstGlobal(program->module); data;
       data = LLVMGetNextGlobal(data))
    if (!LLVMIsDeclaration(data) && points_outside(LLVMGetInitializer(data), false)) return true;
  EACH_FUNCTION(function, program->module) {
    if (function_points_outside(function)) return true;
  }
  return false;
}

// A program that names an address in outside memory may lay that memory out by itself.
bool far_images_are_possible(const Program *program, const OffloadOptions *options) {
  return options->machine.outside_bytes && !options->images_in_sram &&
         !(registers_reserved(program->module) & FETCH_REGISTERS) &&
         !far_images_names_outside_memory(program);
}

static LLVMValueRef add_global(const Program *program, const char *name, LLVMValueRef contents) {
  LLVMValueRef global = LLVMAddGlobal(program->module, LLVMTypeOf(contents), name);
  LLVMSetInitializer(global, contents);
  LLVMSetLinkage(global, LLVMInternalLinkage);
  return global;
}

void far_images_reserve_cache(const Emitter *emitter, const Images *images, uint32_t bytes) {
  const Program *program = emitter->program;
  uint32_t largest = 0, all = 0;
  for (unsigned i = 0; i < images->count; i++) {
    if (!images->items[i]->is_far) continue;
    uint32_t copy = MAP_ROW_BYTES + (uint32_t)image_bytes(emitter->planner, images->items[i]);
    largest = MAX(largest, copy);
    all += copy;
  }
  if (!all) return;
  bytes = MIN(MAX(bytes, largest), all);
  LLVMValueRef cache = add_global(program, IMAGE_CACHE_NAME,
                                  LLVMConstNull(LLVMArrayType2(program->word, bytes / 4)));
  LLVMSetAlignment(cache, MAP_ROW_BYTES);
  LLVMSetSection(cache, ".bss." IMAGE_CACHE_NAME);
  LLVMValueRef words[] = {LLVMConstPtrToInt(cache, program->word), program_word(program, bytes)};
  _Static_assert(sizeof(ImageCacheLayout) == 4 * sizeof words / sizeof *words, "one for each");
  LLVMValueRef layout =
      add_global(program, IMAGE_CACHE_LAYOUT_NAME, LLVMConstArray2(program->word, words, 2));
  LLVMSetLinkage(layout, LLVMExternalLinkage);
}

static LLVMValueRef record_of(Emitter *emitter, const Image *image, LLVMValueRef symbol) {
  const Program *program = emitter->program;
  const char *name = arena_printf(program->arena, "__trefoil_far_%s", llvm_name(symbol));
  LLVMValueRef record = LLVMGetNamedGlobal(program->module, name);
  if (record) return record;
  uint32_t rows = (uint32_t)image_bytes(emitter->planner, image) / MAP_ROW_BYTES;
  uint32_t gain = (uint32_t)fmin(fmax(1, cost_gain_per_trip(image->versions[0])), INT16_MAX);
  uint32_t *contents = ARENA_NEW(program->arena, uint32_t, (size_t)rows *MAP_BANKS);
  loop_image_encode(emitter->planner->machine, &image->versions[0]->chosen->mapping.config,
                    (uint8_t *)contents);
  LLVMValueRef words[] = {program_word(program, 0), program_word(program, 0),
                          LLVMConstPtrToInt(symbol, program->word),
                          program_word(program, image_cache_checksum(contents, rows)),
                          program_word(program, rows | gain << 16)};
  _Static_assert(sizeof(FarImage) == 4 * sizeof words / sizeof *words, "one for each");
  record = add_global(program, name, LLVMConstArray2(program->word, words, 5));
  LLVMSetSection(record, arena_printf(program->arena, ".data.%s", name));
  return record;
}

// Nobody knows how long a search will be, so its image is always fetched.
static LLVMValueRef trips_in_all(Expander *expander, const Version *version) {
  const Nest *tree = version->tree;
  if (nest_has_exits(tree)) return program_word(expander->program, UINT32_MAX);
  Term trips = version_inner_loop(version)->trips;
  const Loop *rows = version_row_loop(version);
  return expand_term(expander, rows ? term_mul(rows->trips, trips) : trips);
}

static LLVMValueRef fetch(Expander *expander, const Version *version, LLVMValueRef record) {
  Program *program = expander->program;
  LLVMValueRef inputs[] = {record, trips_in_all(expander, version)};
  expand_builder(expander);
  return assembly_call(program, "call t0, " IMAGE_CACHE_FETCH_NAME,
                       "={x6},{x6},{x7},~{x5},~{memory}", 1, inputs, 2);
}

static LLVMValueRef is_there(const Program *program, LLVMValueRef copy) {
  return LLVMBuildICmp(program->builder, LLVMIntNE, copy, program_word(program, 0), "");
}

LLVMValueRef far_images_require_copy(Emitter *emitter, Guards *guards, const Version *version,
                                     LLVMValueRef symbol) {
  Program *program = emitter->program;
  LLVMValueRef record = record_of(emitter, version->image, symbol), copies[2];
  copies[0] = LLVMBuildLoad2(expand_builder(&guards->expander), program->word, record, "");
  LLVMSetVolatile(copies[0], true); // another task may have emptied the cache before the claim
  LLVMBasicBlockRef from[2] = {guards->expander.block};
  Guards miss = guards_unless(guards, is_there(program, copies[0]));
  copies[1] = fetch(&miss.expander, version, record);
  guards_expect(&miss, is_there(program, copies[1]));
  from[1] = miss.expander.block;
  LLVMValueRef copy = LLVMBuildPhi(expand_builder(&guards->expander), program->word, "");
  LLVMAddIncoming(copy, copies, from, 2);
  return copy;
}
