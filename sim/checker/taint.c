#include "sim/checker/taint.h"
#include "arch/instruction.h"
#include "arch/isa.h"
#include "arch/riscv.h"
#include "sim/program/source_map.h"
#include "sim/session/faults.h"
#include <stdlib.h>

// An instruction reads memory at most three retirements before its own.
enum { RECENT_RETIREMENTS = 0xf, CSRS = 1 };

void taint_open(Taint *taint, Run *run) {
  *taint = (Taint){.run = run, .words = calloc(memory_words(&run->model->memory), sizeof(bool))};
  if (!taint->words) abort();
}

void taint_close(Taint *taint) { free(taint->words); }

static const char *place_of(Run *run, uint32_t pc) {
  SourcePlace places[SOURCE_MAX_INLINING];
  source_of_instruction(run->program, pc, places);
  return source_describe(&run->arena, places[0], pc);
}

void taint_blame(Taint *taint, const char *place) {
  Run *run = taint->run;
  const TaintSource *source = &taint->source;
  const char *address = fault_address(run, source->address), *core = place_of(run, source->pc);
  const char *loop =
      source_describe(&run->arena, source_of_loop(run->program, source->image), source->image);
  if (source->writer == TAINT_CORE) {
    run_end(run, RUN_FAULT,
            "race on %s: the core writes it\n  at %s\nwhile a running loop reads it\n  at %s\n"
            "and the value is used%s",
            address, core, loop, place);
  } else {
    run_end(run, RUN_FAULT,
            "race on %s: it is read while a DMA transfer writes it\n  at %s\n"
            "and the value is used%s",
            address, source->image ? loop : core, place);
  }
}

static void set_word(Taint *taint, uint32_t address, bool differs) {
  taint->words[memory_word(&taint->run->model->memory, address)] = differs;
  taint->has_words |= differs;
}

void taint_store(Taint *taint, MemoryAccess store) {
  MemoryPlaces places;
  memory_locate(&taint->run->model->memory, store, true, &places);
  for (unsigned n = 0; n < places.count; n++) set_word(taint, places.addresses[n], true);
}

void taint_set_register(Taint *taint, unsigned number, bool differs) {
  if (number != 0)
    taint->registers = (taint->registers & ~(1U << number)) | (uint32_t)differs << number;
}

// The reader is the loop with this image, or else the instruction at pc.
static bool may_differ(Taint *taint, MemoryAccess load, bool dma_is_busy, uint32_t pc,
                       uint32_t image) {
  const Model *model = taint->run->model;
  MemoryPlaces places;
  memory_locate(&model->memory, load, false, &places);
  for (unsigned n = 0; n < places.count; n++) {
    uint32_t address = places.addresses[n];
    if (dma_is_busy && dma_has_written(&model->dma, address)) {
      taint->source = (TaintSource){TAINT_DMA, address, pc, image};
      return true;
    }
    if (taint_is_in_word(taint, address)) return true;
  }
  return false;
}

void taint_follow_load(Taint *taint, MemoryAccess load, bool dma_is_busy) {
  if (taint->loop_has_read || !(dma_is_busy || taint->has_words)) return;
  taint->loop_has_read =
      may_differ(taint, load, dma_is_busy, 0, taint->run->model->accelerator.original);
}

bool taint_is_in_loop(Taint *taint) {
  const Accelerator *accelerator = &taint->run->model->accelerator;
  const Race *race = &accelerator->races.suspect;
  if (race->valid)
    taint->source = (TaintSource){TAINT_CORE, race->address, race->pc, accelerator->original};
  return race->valid || taint->loop_has_read || taint->registers;
}

void taint_check_output(Taint *taint, uint32_t address, bool dma_is_busy) {
  Run *run = taint->run;
  MemoryAccess read = {address, 1, MEMORY_CORE, false, 0};
  if (may_differ(taint, read, dma_is_busy, run->model->pc, 0))
    taint_blame(taint, fault_place_on_core(run, run->model->pc));
}

static void follow_generator(Taint *taint, const RtlRetirement *store, bool dma_is_busy) {
  const Memory *memory = &taint->run->model->memory;
  const GeneratorRegisters *from = &memory->generator;
  unsigned bytes = 1U << (from->target >> WINDOW_SIZE_SHIFT & 3);
  for (uint32_t n = 0; from->source && n < (store->store_data & GENERATOR_COUNT_MASK); n++) {
    MemoryAccess entry = {from->index + 4 * n, 4, MEMORY_CORE, false, 0};
    uint32_t index = n;
    if (from->index) memory_load(memory, entry, &index);
    MemoryAccess element = {from->source + index * bytes, bytes, MEMORY_CORE, false, 0};
    if (may_differ(taint, element, dma_is_busy, store->pc, 0) ||
        (from->index && may_differ(taint, entry, dma_is_busy, store->pc, 0))) {
      uint32_t target = WINDOW_BASE | ((from->target & GENERATOR_TARGET_MASK) + 4 * n);
      taint_store(taint, (MemoryAccess){target, 4, MEMORY_CORE, false, 0});
    }
  }
}

static void follow_dma(Taint *taint, const DmaChannel *channel) {
  for (uint32_t address = channel->written_first; address < channel->written_end; address += 4)
    set_word(taint, address, true);
}

// For a store that is the same on both sides.
static void follow_store(Taint *taint, const RtlRetirement *store, bool dma_is_busy) {
  const Model *model = taint->run->model;
  if (store->address == GENERATOR_COUNT) follow_generator(taint, store, dma_is_busy);
  if (!taint->has_words) return;
  if (store->address == DMA_INWARD + DMA_ROWS) follow_dma(taint, &model->dma.inward);
  if (store->address == DMA_OUTWARD + DMA_ROWS) follow_dma(taint, &model->dma.outward);
  if (access_bytes_of(store->instruction) == 4 && memory_span(&model->memory, store->address, 4))
    set_word(taint, store->address, false);
}

static uint32_t sources_of(uint32_t word) {
  uint32_t first = (1U << rs1_of(word)) & ~1U, second = (1U << rs2_of(word)) & ~1U;
  if (is_fused_instruction(word)) return first | second | ((1U << rs3_of(word)) & ~1U);
  switch (opcode_of(word)) {
  case OPCODE_OP:
  case OPCODE_OP_FP:
  case OPCODE_STORE:
  case OPCODE_BRANCH:
  case ISA_OPCODE_LOOP: return first | second;
  case OPCODE_OP_IMM:
  case OPCODE_LOAD:
  case OPCODE_JALR: return first;
  case OPCODE_SYSTEM: return first | CSRS;
  default: return 0;
  }
}

static bool explains(Taint *taint, const RtlRetirement *on_rtl, const RtlRetirement *on_model,
                     bool dma_is_busy) {
  uint32_t word = on_model->instruction;
  if (on_rtl->flags != on_model->flags || on_rtl->flags & RETIREMENT_TRAP ||
      on_rtl->pc != on_model->pc || on_rtl->instruction != word || on_rtl->rd != on_model->rd)
    return false;
  bool reads_difference = taint->registers & sources_of(word);
  MemoryAccess access = {on_model->address, access_bytes_of(word), MEMORY_CORE, false, 0};
  if (on_model->flags & RETIREMENT_STORE) {
    bool is_device = access.address >= MAP_DEVICE_BASE && access.address < MAP_OUTSIDE_BASE;
    if (!reads_difference || on_rtl->address != access.address || is_device) return false;
    taint_store(taint, access);
  }
  return reads_difference ||
         (on_model->flags & RETIREMENT_LOAD && on_rtl->address == access.address &&
          may_differ(taint, access, dma_is_busy, on_model->pc, 0));
}

bool taint_follow_core(Taint *taint, const RtlRetirement *on_rtl, const RtlRetirement *on_model,
                       bool are_same, bool dma_is_busy) {
  taint->dma_history = (uint8_t)(taint->dma_history << 1 | dma_is_busy);
  dma_is_busy = taint->dma_history & RECENT_RETIREMENTS;
  Run *run = taint->run;
  if (run->model->accelerator.state == LOOP_IDLE && are_same) taint->loop_has_read = false;
  if (are_same && !taint->registers && !taint->has_words && !dma_is_busy) return true;

  uint32_t word = run->model->retired.instruction, differing = taint->registers & sources_of(word);
  if (!are_same && !explains(taint, on_rtl, on_model, dma_is_busy)) {
    bool is_loops = opcode_of(word) == ISA_OPCODE_LOOP && taint_is_in_loop(taint);
    if (differing || taint->is_in_control || is_loops)
      taint_blame(taint, fault_place_on_core(run, on_model->pc));
    return false;
  }
  if (are_same && on_model->flags & RETIREMENT_STORE) follow_store(taint, on_model, dma_is_busy);
  if (differing && opcode_of(word) == OPCODE_SYSTEM) taint->registers |= CSRS;
  if (on_rtl->float_flags != on_model->float_flags) taint->registers |= CSRS;
  taint_set_register(taint, on_model->rd, on_rtl->rd_value != on_model->rd_value);
  taint->is_in_control =
      differing && (opcode_of(word) == OPCODE_BRANCH || opcode_of(word) == OPCODE_JALR);
  return true;
}
