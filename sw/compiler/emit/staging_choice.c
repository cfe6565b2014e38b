#include "compiler/emit/staging_choice.h"
#include "arch/address_map.h"
#include "compiler/emit/far_images.h"
#include "compiler/emit/launch.h"
#include "compiler/emit/registers.h"
#include "compiler/emit/strip_loop.h"
#include "compiler/plan/ranking.h"
#include "compiler/tuning/tuning.h"
#include <math.h>
#include <string.h>
#include <sys/param.h>

static bool is_outside_variable(LLVMValueRef variable) {
  const char *section = LLVMGetSection(variable);
  return (section && strstr(section, ".outside")) || strstr(llvm_name(variable), "__outside_");
}

// An allocator's result, or an address that the program is told.
static bool brings_in_a_pointer(const Program *program, LLVMValueRef instruction) {
  if (LLVMIsAIntToPtrInst(instruction)) {
    LLVMValueRef number = LLVMGetOperand(instruction, 0);
    return LLVMIsALoadInst(number) || LLVMIsACallInst(number) || LLVMIsAArgument(number);
  }
  if (LLVMIsACallInst(instruction) && llvm_calls(instruction, "posix_memalign")) return true;
  if (LLVMTypeOf(instruction) != program->pointer) return false;
  if (LLVMIsALoadInst(instruction)) return LLVMGetVolatile(instruction);
  LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMGetCalledValue(instruction) : NULL;
  return callee && LLVMIsAFunction(callee) && LLVMIsDeclaration(callee) &&
         !LLVMGetIntrinsicID(callee) && LLVMGetFirstUse(instruction);
}

static uint64_t allocated_bytes(LLVMValueRef call) {
  bool is_calloc = !strcmp(llvm_callee(call), "calloc");
  if (!is_calloc && strcmp(llvm_callee(call), "malloc") != 0) return 0;
  uint64_t bytes = 1;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef factor = LLVMGetOperand(call, i);
    bytes *= LLVMIsAConstantInt(factor) ? LLVMConstIntGetZExtValue(factor) : 0;
  }
  return bytes;
}

// What the program's text shows of its data in outside memory.
typedef struct {
  bool are_possible;
  bool are_large; // so the SRAM would not hold them even without the buffers
} OutsideData;

static OutsideData find_outside_data(const Program *program, uint64_t sram_bytes) {
  OutsideData found = {far_images_names_outside_memory(program), false};
  uint64_t bytes = 0;
  for (LLVMValueRef data = LLVMGetFirstGlobal(program->module); data;
       data = LLVMGetNextGlobal(data))
    if (is_outside_variable(data) && !LLVMIsDeclaration(data))
      bytes +=
          LLVMABISizeOfType(LLVMGetModuleDataLayout(program->module), LLVMGlobalGetValueType(data));
  found.are_possible |= bytes > 0;
  found.are_large = bytes > sram_bytes / LARGE_OUTSIDE_SHARE_OF_SRAM;
  EACH_FUNCTION(function, program->module) {
    if (!strncmp(llvm_name(function), "__trefoil_", strlen("__trefoil_"))) continue;
    EACH_BLOCK(block, function) {
      EACH_INSTRUCTION(instruction, block) {
        found.are_possible |= brings_in_a_pointer(program, instruction);
        bytes += allocated_bytes(instruction);
      }
    }
  }
  found.are_large |= bytes > sram_bytes;
  return found;
}

static bool may_lead_outside(const StripPointer *pointer) {
  LLVMValueRef object = (LLVMValueRef)pointer->memory_class->handle;
  if (LLVMIsAGlobalVariable(object)) return is_outside_variable(object);
  return !LLVMIsAAllocaInst(object);
}

// A bit for each pointer that is reason enough to ask the runtime.
static unsigned pointers_to_test(const Machine *machine, const Version *version,
                                 uint32_t buffer_bytes) {
  const Strips *strips = version->strips;
  if (strips->max_bytes <= machine->cache_bytes) return 0;
  bool reuses =
      buffer_bytes > machine->cache_bytes && (version->compound || version_row_loop(version));
  unsigned bits = 0;
  for (unsigned i = 0; i < strips->pointer_count; i++) {
    const StripPointer *pointer = &strips->pointers[i];
    int32_t bytes = INT32_MAX;
    if (pointer->loads.start) term_distance(pointer->loads.end, pointer->loads.start, &bytes);
    bool beats_cache = reuses && term_is(pointer->stride, 0) && pointer->loads.start &&
                       !pointer->stores.start && (uint32_t)bytes > machine->cache_bytes;
    if (strips_can_move(pointer) && may_lead_outside(pointer) &&
        (beats_cache || !machine->cache_bytes))
      bits |= 1U << i;
  }
  return bits;
}

// Staging serves long runs, which few starts do not speak against. Nearly every program gives the
// runtime's block copies some.
static double merit(const Planner *planner, const Applicant *applicant) {
  (void)planner;
  const Site *site = applicant->version->site;
  double gain = log2(2 + (site->has_run ? applicant->version->worth : applicant->gain));
  return gain / (1 + gain) + src_loc_is_in_runtime(site->place.loc) / 2.0 - applicant->round -
         (site->taken_by != NULL);
}

static uint32_t room_for_buffers(const Planner *planner, const Images *images, Occupancy occupancy,
                                 const Reserves *reserves, OutsideData data) {
  uint64_t sram = machine_sram_bytes(planner->machine),
           taken = occupancy.variable_bytes + reserves->cache_bytes + reserves->scratch_bytes;
  for (unsigned i = 0; i < images->count; i++)
    if (!images->items[i]->is_far) taken += image_bytes(planner, images->items[i]);
  uint64_t bytes = reserves->scratch_bytes + (sram - MIN(sram, taken)) / STAGING_SHARE_OF_FREE_SRAM;
  unsigned share = data.are_large ? LARGE_STAGING_SHARE_OF_SRAM : STAGING_SHARE_OF_SRAM;
  return (uint32_t)MIN(bytes, sram / share) / MAP_ROW_BYTES * MAP_ROW_BYTES;
}

void staging_choose(const Program *program, const Planner *planner, const Images *images,
                    Occupancy occupancy, Reserves *reserves) {
  const Retreat *retreat = &planner->options->retreat;
  OutsideData data = find_outside_data(program, machine_sram_bytes(planner->machine));
  uint32_t scratch = room_for_buffers(planner, images, occupancy, reserves, data);
  scratch = MAX(scratch, reserves->scratch_bytes);
  // A loop in a single phase keeps the registers, so the core could move nothing meanwhile.
  if (retreat->staging || planner->options->single_phase || strchr("sz", program->level) ||
      registers_reserved(program->module) || !data.are_possible)
    return;
  uint64_t code_bytes =
      MAX(occupancy.code_bytes, planner->machine->code_bytes) / STAGING_SHARE_OF_CODE;
  if (!planner->machine->cache_bytes) code_bytes *= 2; // it gains far more there
  Ranking ranking = ranking_of(planner, images, merit);
  for (unsigned i = 0; i < ranking.count; i++) {
    Version *version = ranking.items[i].version;
    const SourceLoop *loop = version->site->handle;
    if (!version->strips || !launch_claims_in(LLVMGetBasicBlockParent(loop->header)) ||
        tables_bytes(version->tree) + MIN_STAGING_BUFFER_BYTES > scratch)
      continue;
    unsigned tested =
        pointers_to_test(planner->machine, version, scratch - tables_bytes(version->tree));
    if (!tested) continue;
    StripInputs inputs = strip_loop_inputs(version);
    if (inputs.code_bytes > code_bytes || !strip_loop_fits(version, inputs)) continue;
    code_bytes -= inputs.code_bytes;
    version->tested_pointers = tested;
    reserves->scratch_bytes = scratch;
    reserves->stages = true;
  }
}
