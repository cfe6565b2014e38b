#include "sim/run/stats.h"
#include "sim/profile/core_loops.h"
#include "sim/profile/flow.h"
#include "sim/profile/guard_failures.h"
#include "sim/profile/profiler.h"
#include "support/json.h"

// Names come from the program file, and JSON holds only UTF-8.
static json_t *text_or(const char *text, const char *otherwise) {
  json_t *string = text ? json_string(text) : NULL;
  return string ? string : json_string(otherwise);
}

static void append_count(json_t *list, uint64_t count) {
  json_array_append_new(list, json_integer((json_int_t)count));
}

// The worst first.
static json_t *access_conflicts(const Machine *machine, const LoopCounters *loop) {
  json_t *list = json_array();
  for (unsigned cell = 0; cell < machine_cells(machine); cell++) {
    int lane = machine_lane_of(machine, cell);
    for (unsigned context = 0; lane >= 0 && context < machine->contexts; context++) {
      json_int_t cycles =
          (json_int_t)loop->access_conflicts[context * MACHINE_LANES + (unsigned)lane];
      if (cycles == 0) continue;
      size_t place = 0;
      while (json_integer_value(json_object_get(json_array_get(list, place), "cycles")) >= cycles)
        place++;
      json_array_insert_new(
          list, place, json_pack("{sisisI}", "context", context, "cell", cell, "cycles", cycles));
    }
  }
  return list;
}

static json_t *tables_json(const LoopCounters *loop) {
  json_t *list = json_array();
  for (unsigned copies = 0; copies < 4; copies++) {
    for (unsigned size = 0; size < 3; size++) {
      json_int_t accesses = (json_int_t)loop->table_accesses[copies][size];
      if (accesses == 0) continue;
      json_array_append_new(list, json_pack("{sisisI}", "copies", 1 << copies, "size", 1 << size,
                                            "accesses", accesses));
    }
  }
  return list;
}

static void add_traffic(json_t *json, Traffic traffic) {
  json_set_integer(json, "misses", traffic.misses);
  json_set_integer(json, "bus_words", traffic.bus_words);
  json_set_integer(json, "staged_bytes", traffic.staged_bytes);
}

static json_t *loop_json(const Run *run, const LoopCounters *loop) {
  SourcePlace place = source_of_loop(run->program, loop->image);
  json_t *json =
      json_pack("{sosisosI}", "file", text_or(place.file, ""), "line", place.line, "function",
                text_or(place.function, ""), "image", (json_int_t)loop->image);
  json_t *remark = program_loop_at(run->program, loop->image);
  static const char *const from_remark[] = {"ii", "unroll", "runtime", "symbol"};
  for (size_t n = 0; n < sizeof from_remark / sizeof *from_remark; n++) {
    json_t *value = json_object_get(remark, from_remark[n]);
    if (value) json_object_set(json, from_remark[n], value);
  }
  json_set_integer(json, "calls", loop->calls);
  if (run->loop_check) json_set_integer(json, "checked_calls", loop->checks);
  json_set_integer(json, "iterations", loop->iterations);
  json_set_integer(json, "load_cycles", loop->cycles[ACTIVITY_LOAD]);
  json_set_integer(json, "init_cycles", loop->cycles[ACTIVITY_INIT]);
  json_set_integer(json, "kernel_cycles", loop->cycles[ACTIVITY_KERNEL]);
  json_set_integer(json, "final_cycles", loop->cycles[ACTIVITY_FINAL]);
  json_set_integer(json, "conflict_cycles", loop->conflict_cycles);
  json_set_integer(json, "outside_cycles", loop->outside_cycles);
  json_set_integer(json, "overlap_instructions", loop->overlap_instructions);
  add_traffic(json, loop->traffic);
  json_t *banks = json_array();
  for (unsigned bank = 0; bank < MAP_BANKS; bank++) append_count(banks, loop->bank_conflicts[bank]);
  json_object_set_new(json, "bank_conflicts", banks);
  json_object_set_new(json, "access_conflicts", access_conflicts(&run->model->machine, loop));
  json_object_set_new(json, "tables", tables_json(loop));
  return json;
}

static void append_count_to(json_t *object, const char *key, uint64_t count) {
  if (!json_object_get(object, key)) json_object_set_new(object, key, json_array());
  append_count(json_object_get(object, key), count);
}

// Runs of instructions that took any cycles: [{"pc", "cycles": [one for each instruction]}].
// If the core has used the bus, "misses" and "bus_words" are such lists too.
static json_t *profile_json(const Counters *counters) {
  json_t *profile = json_array(), *stretch = NULL;
  for (uint32_t index = 0; index < counters->code.words; index++) {
    if (index == counters->code.inside_words) stretch = NULL;
    if (counters->instruction_cycles[index] == 0) {
      stretch = NULL;
      continue;
    }
    if (!stretch)
      json_array_append_new(
          profile, stretch = json_pack("{si}", "pc", code_map_address(&counters->code, index)));
    append_count_to(stretch, "cycles", counters->instruction_cycles[index]);
    if (!counters->instruction_traffic) continue;
    append_count_to(stretch, "misses", counters->instruction_traffic[index].misses);
    append_count_to(stretch, "bus_words", counters->instruction_traffic[index].bus_words);
  }
  return profile;
}

static json_t *timeline_json(Counters *counters) {
  const Slice *last = counters_slice(counters);
  json_t *load = json_array(), *init = json_array(), *kernel = json_array(), *final = json_array();
  json_t *waiting = json_array(), *overlap = json_array();
  for (const Slice *slice = counters->slices; slice <= last; slice++) {
    append_count(load, slice->cycles[ACTIVITY_LOAD]);
    append_count(init, slice->cycles[ACTIVITY_INIT]);
    append_count(kernel, slice->cycles[ACTIVITY_KERNEL]);
    append_count(final, slice->cycles[ACTIVITY_FINAL]);
    append_count(waiting, slice->waiting_cycles);
    append_count(overlap, slice->overlap_instructions);
  }
  return json_pack("{sIsosososososo}", "slice_cycles", (json_int_t)1 << counters->slice_shift,
                   "load", load, "init", init, "kernel", kernel, "final", final, "waiting", waiting,
                   "overlap", overlap);
}

static void add_edges(json_t *stats, Run *run) {
  MarkedCode code = marked_code_open(&run->arena, run->program, profiler_edges(run->profiler));
  if (code.table) {
    json_object_set_new(stats, "guards", guard_failures_to_json(&run->arena, &code));
    json_object_set_new(stats, "flow", flow_to_json(&run->arena, run->program, &code));
  }
  marked_code_close(&code);
}

static json_t *core_loops_json(Run *run, const json_t *stats) {
  CoreLoops loops = core_loops_gather(&run->arena, run->program, stats);
  json_t *list = json_array();
  for (const CoreLoop *loop = loops.items; loop < loops.items + loops.count && loop->cycles > 0;
       loop++) {
    json_t *causes = json_array();
    for (size_t n = 0; n < loop->cause_count; n++)
      json_array_append_new(causes, text_or(loop->causes[n], ""));
    json_array_append_new(
        list, json_pack("{so si so sI sI sI sI so}", "file", text_or(loop->place.file, ""), "line",
                        loop->place.line, "function", text_or(loop->place.function, ""), "cycles",
                        loop->cycles, "misses", loop->misses, "bus_words", loop->bus_words,
                        "array_calls", loop->array_calls, "causes", causes));
  }
  return list;
}

json_t *stats_json(Run *run, const char *engine) {
  if (run->model->accelerator.state != LOOP_IDLE) run_count_call(run);
  Counters *counters = &run->counters;
  json_t *stats = json_pack("{sisssI}", "format", 1, "engine", engine, "program",
                            (json_int_t)program_checksum(run->program));
  json_set_integer(stats, "cycles", counters->cycles);
  json_set_integer(stats, "instructions", counters->instructions);
  add_traffic(stats, counters->traffic);
  json_t *loops = json_array();
  for (size_t n = 0; n < counters->loop_count; n++) {
    json_array_append_new(loops, loop_json(run, counters->loops[n]));
  }
  json_object_set_new(stats, "loops", loops);
  json_object_set_new(stats, "timeline", timeline_json(counters));
  json_object_set_new(stats, "profile", profile_json(counters));
  if (run->profiler) add_edges(stats, run);
  json_object_set_new(stats, "core_loops", core_loops_json(run, stats));
  return stats;
}
