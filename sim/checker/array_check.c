#include "sim/checker/array_check.h"
#include "arch/packed.h"
#include "sim/session/faults.h"

bool array_check_find_step(Checker *checker, uint64_t limit) {
  Accelerator *accelerator = &checker->run->model->accelerator;
  for (; limit > 0 && accelerator_can_advance(accelerator); limit--) {
    if (!array_prepare(accelerator->array)) continue;
    if (sequencer_any_live(&accelerator->array->sequencer)) return true;
    accelerator_advance(accelerator);
  }
  return false;
}

void array_check_blame_race(Checker *checker) {
  Taint *taint = &checker->memories->taint;
  if (taint_is_in_loop(taint)) taint_blame(taint, fault_place_of_loop(checker->run));
}

static void differ(Checker *checker, unsigned cell, const char *on_rtl, const char *on_model) {
  Run *run = checker->run;
  run_check_loop(run);
  array_check_blame_race(checker);
  run_end(run, RUN_MISMATCH, "on the array, the RTL %s, but the model %s%s", on_rtl, on_model,
          fault_place_on_array(run, checker->rtl->probe->context, cell));
}

static uint32_t stored_bytes(uint32_t value, MemoryAccess store) {
  if (store.packed) return value & packed_mask_of_bytes(store.packed);
  return store.bytes >= 4 ? value : value & ((1U << 8 * store.bytes) - 1);
}

static ArrayAccess access_on_rtl(const Rtl *rtl, unsigned lane) {
  const RtlLane *seen = &rtl->lanes[lane];
  return (ArrayAccess){
      .request = {seen->address, 1U << seen->size, lane, seen->is_signed, seen->packed},
      .write = seen->write,
      .data = seen->data};
}

static bool same_access(const ArrayAccess *a, const ArrayAccess *b) {
  unsigned bytes = a->request.bytes;
  if (a->request.address != b->request.address || bytes != b->request.bytes ||
      a->request.packed != b->request.packed || a->write != b->write)
    return false;
  if (a->write) return stored_bytes(a->data ^ b->data, a->request) == 0;
  return bytes == 4 || a->request.is_signed == b->request.is_signed;
}

static const char *describe_access(Run *run, const ArrayAccess *access) {
  if (!access) return "makes no access";
  MemoryAccess request = access->request;
  const char *address = fault_address(run, request.address);
  if (request.packed)
    address = arena_printf(&run->arena, "%s, with byte mask 0x%x", address, request.packed);
  if (access->write) {
    return arena_printf(&run->arena, "stores 0x%0*x to %s", 2 * (int)request.bytes,
                        stored_bytes(access->data, request), address);
  }
  return arena_printf(&run->arena, "loads %u%s bytes from %s", request.bytes,
                      request.is_signed ? " signed" : "", address);
}

static unsigned cell_of_lane(const Array *array, unsigned lane) {
  unsigned cell = 0;
  while (cell + 1 < array->cell_count && array->cells[cell].lane != (int)lane) cell++;
  return cell;
}

// For accesses that differ; either may be NULL. A loop that has met a value in flux may load
// anything, and store any data, but only in the same places.
static void excuse_or_differ(Checker *checker, unsigned cell, const ArrayAccess *seen,
                             const ArrayAccess *wanted) {
  Taint *taint = &checker->memories->taint;
  if (taint_is_in_loop(taint)) {
    if (!(seen && seen->write) && !(wanted && wanted->write)) return;
    if (seen && wanted && seen->request.address == wanted->request.address &&
        seen->request.packed == wanted->request.packed) {
      taint_store(taint, wanted->request);
      return;
    }
  }
  differ(checker, cell, describe_access(checker->run, seen), describe_access(checker->run, wanted));
}

static void compare_accesses(Checker *checker, const Array *array) {
  const RtlProbe *probe = checker->rtl->probe;
  uint32_t lanes = probe->lanes;
  for (unsigned n = 0; n < array->effects.access_count; n++) {
    const ArrayAccess *wanted = &array->effects.accesses[n];
    unsigned lane = wanted->request.lane;
    ArrayAccess seen = access_on_rtl(checker->rtl, lane);
    bool made = lanes >> lane & 1;
    if (!made || !same_access(wanted, &seen))
      excuse_or_differ(checker, wanted->cell, made ? &seen : NULL, wanted);
    if (wanted->write)
      memories_note_store(checker->memories, wanted);
    else
      taint_follow_load(&checker->memories->taint, wanted->request, probe->flags & PROBE_DMA_BUSY);
    lanes &= ~(1U << lane);
  }
  for (; lanes; lanes &= lanes - 1) {
    ArrayAccess extra = access_on_rtl(checker->rtl, (unsigned)__builtin_ctz(lanes));
    excuse_or_differ(checker, cell_of_lane(array, extra.request.lane), &extra, NULL);
  }
}

static const char *describe_put(Run *run, unsigned index, uint32_t value) {
  if (index == 0) return "writes no register";
  return arena_printf(&run->arena, "writes 0x%08x to x%u", value, index);
}

static void compare_put(Checker *checker, Array *array) {
  const RtlProbe *probe = checker->rtl->probe;
  const ArrayEffects *effects = &array->effects;
  unsigned seen = probe->flags & PROBE_PUT ? probe->put_index : 0;
  unsigned wanted = effects->put.valid ? effects->put.index : 0;
  if (seen == 0 && wanted == 0) return;
  Taint *taint = &checker->memories->taint;
  if (seen == wanted &&
      (effects->put.value & VALUE_JUNK || effects->put.value == probe->put_value)) {
    array->crf[wanted] = probe->put_value;
    taint_set_register(taint, wanted, false);
    return;
  }
  if (seen == wanted && taint_is_in_loop(taint)) {
    taint_set_register(taint, wanted, true);
    return;
  }
  differ(checker, wanted ? effects->put.cell : probe->put_column,
         describe_put(checker->run, seen, probe->put_value),
         describe_put(checker->run, wanted, (uint32_t)effects->put.value));
}

static void differ_in_context(Checker *checker, const char *on_rtl, unsigned context) {
  Run *run = checker->run;
  array_check_blame_race(checker);
  run_end(run, RUN_MISMATCH, "on the array, the RTL %s, but the model runs context %u%s", on_rtl,
          context, fault_place_of_loop(run));
}

void array_check_step(Checker *checker) {
  Accelerator *accelerator = &checker->run->model->accelerator;
  Array *array = accelerator->array;
  if (core_only_waits(checker->run->model)) races_note_core_done(&accelerator->races);
  accelerator_advance(accelerator);
  if (array->undefined.valid || accelerator->races.first.valid) run_check_loop(checker->run);
  uint32_t context = checker->rtl->probe->context;
  if (context != array->effects.context) {
    differ_in_context(checker, arena_printf(&checker->run->arena, "runs context %u", context),
                      array->effects.context);
  }
  run_count_step(checker->run);
  compare_accesses(checker, array);
  compare_put(checker, array);
}

void array_check_missed_step(Checker *checker) {
  const Sequencer *sequencer = &checker->run->model->accelerator.array->sequencer;
  differ_in_context(checker, "has finished", sequencer->base_context + sequencer->context);
}
