#include "sim/session/counters.h"

void counters_open(Counters *counters, const Machine *machine, CodeMap code) {
  *counters = (Counters){.machine = *machine, .code = code};
  counters->instruction_cycles = ARENA_NEW(&counters->arena, uint64_t, code.words + 1);
}

void counters_close(Counters *counters) { arena_free(&counters->arena); }

static LoopCounters *find_or_add(Counters *counters, uint32_t image) {
  for (size_t n = 0; n < counters->loop_count; n++) {
    if (counters->loops[n]->image == image) return counters->loops[n];
  }
  LoopCounters *loop = ARENA_NEW(&counters->arena, LoopCounters, 1);
  loop->image = image;
  loop->access_conflicts =
      ARENA_NEW(&counters->arena, uint64_t, counters->machine.contexts *MACHINE_LANES);
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
  ARENA_PUSH(&counters->arena, counters->loops, counters->loop_count, loop);
  return loop;
}

LoopCounters *counters_loop(Counters *counters, uint32_t image) {
  LoopCounters **recent = &counters->recent_loops[image % COUNTERS_RECENT_LOOPS];
  if (!*recent || (*recent)->image != image) *recent = find_or_add(counters, image);
  return *recent;
}

Traffic *counters_instruction_traffic(Counters *counters, uint32_t pc) {
  if (!counters->instruction_traffic)
    counters->instruction_traffic = ARENA_NEW(&counters->arena, Traffic, counters->code.words + 1);
  return &counters->instruction_traffic[code_map_index(&counters->code, pc)];
}

static void double_slices(Counters *counters) {
  for (size_t n = 0; n < TIMELINE_SLICES; n++) {
    Slice moved = counters->slices[n], *into = &counters->slices[n / 2];
    counters->slices[n] = (Slice){0};
    for (unsigned activity = 0; activity < ACTIVITY_COUNT; activity++) {
      into->cycles[activity] += moved.cycles[activity];
    }
    into->overlap_instructions += moved.overlap_instructions;
    into->waiting_cycles += moved.waiting_cycles;
  }
  counters->slice_shift++;
}

Slice *counters_slice(Counters *counters) {
  while (counters->cycles >> counters->slice_shift >= TIMELINE_SLICES) double_slices(counters);
  return &counters->slices[counters->cycles >> counters->slice_shift];
}
