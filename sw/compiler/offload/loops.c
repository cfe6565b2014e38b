#include "compiler/offload/loops.h"
#include "compiler/offload/choose.h"
#include "compiler/offload/cost.h"
#include "compiler/offload/images.h"
#include "compiler/offload/launch.h"
#include "compiler/offload/overlap.h"
#include "compiler/offload/remarks.h"
#include "compiler/offload/scratch_tables.h"

// A loop as it stood before any was changed.
typedef struct {
  LLVMBasicBlockRef header;
  LoopPlace place;
  bool is_innermost, is_barred, is_forced, has_remark;
  int only_child_of; // or -1
} Entry;

typedef struct {
  Program *program;
  LLVMValueRef function;
  Launch *launches;
  unsigned launch_count;
} Worker;

// What came of an attempt.
typedef struct {
  Refusal refusal;
  bool has_fallback, is_doubtful;
} Outcome;

static void tidy(LLVMValueRef function) {
  Analysis *analysis = analysis_open(function);
  analysis_tidy_loops(analysis);
  analysis_close(analysis);
}

// The plan's figures stay readable once it is closed, but not its terms.
static Refusal estimate(Plan *plan, const Worker *worker, const Entry *entry, Attempt attempt) {
  Refusal refusal = plan_open(plan, worker->program, entry->header, attempt);
  return refusal.reason ? refusal : cost_break_even(plan);
}

static Outcome carry_out(Worker *worker, Plan *plan, Refusal refusal, const Plan *plain) {
  if (!refusal.reason) refusal = choose_mapping(plan);
  if (!refusal.reason) refusal = cost_break_even(plan);
  if (!refusal.reason && plain && !worker->program->options->table_copies &&
      !cost_break_even_with_tables(plan, plain))
    refusal.reason = "copies would not pay";
  if (!refusal.reason) choose_polish(plan);
  LLVMValueRef image = refusal.reason ? NULL : images_add(plan);
  if (!refusal.reason && !image)
    refusal = (Refusal){"the configurations have used up their share of the SRAM",
                        "mark it TREFOIL_OFFLOAD, or others TREFOIL_NO_OFFLOAD"};
  Outcome outcome = {refusal, true, plan->dependences.is_doubtful};
  if (image) {
    remark_plan(plan, image);
    Launch launch = launch_plan(plan, image, &outcome.has_fallback);
    if (launch.wait)
      ARENA_PUSH(worker->program->arena, worker->launches, worker->launch_count, launch);
  }
  plan_close(plan);
  if (image) tidy(worker->function);
  return outcome;
}

// Puts a version with copies of the tables ahead of the loop, if that beats `plain`.
static bool try_tables(Worker *worker, const Entry *entry, Attempt attempt, const Plan *plain) {
  Plan plan;
  attempt.replicates = true;
  const Bounds *bounds = &plain->candidates->mapping.bounds; // of a single trip
  if (bounds->kind == BOUND_RECURRENCE) attempt.recurrence_steps = bounds->mii;
  Refusal refusal = estimate(&plan, worker, entry, attempt);
  return !carry_out(worker, &plan, refusal, plain).refusal.reason;
}

// The first trips run on the core: most loops of this kind end there, and they show the array
// where memory is.
static bool peel(const Worker *worker, const Entry *entry, const Plan *plan) {
  enum { MOST_PEELED_CYCLES = 100, MOST_PEELED_TRIPS = 8 };
  unsigned trips = 1;
  while (!plan->is_forced && trips < plan->fewest_trips && trips < MOST_PEELED_TRIPS &&
         (trips + 1) * plan->core_trip_cycles < (double)MOST_PEELED_CYCLES)
    trips++;
  Analysis *analysis = analysis_open(worker->function);
  bool peeled = loop_peel(analysis, analysis_loop_at(analysis, entry->header), trips);
  analysis_close(analysis);
  tidy(worker->function);
  return peeled;
}

static Outcome offload(Worker *worker, const Entry *entry, Attempt attempt) {
  Plan plan;
  Refusal refusal = estimate(&plan, worker, entry, attempt);
  bool has_copies = false;
  if (!refusal.reason && plan.region.has_exits) {
    plan_close(&plan);
    if (!peel(worker, entry, &plan))
      return (Outcome){{"its exits are too tangled", NULL}, true, false};
    refusal = estimate(&plan, worker, entry, attempt);
  } else if (plan.chosen && scratch_tables_available(worker->program) && plan_tables(&plan).count) {
    choose_mapping(&plan); // only a mapping shows the conflicts that copies would save
    plan_close(&plan);
    has_copies = try_tables(worker, entry, attempt, &plan);
    refusal = estimate(&plan, worker, entry, attempt);
  }
  Outcome outcome = carry_out(worker, &plan, refusal, NULL);
  if (has_copies) outcome.refusal = (Refusal){0};
  return outcome;
}

static Refusal weigh_nest(const Worker *worker, const Entry *entry, const Entry *parent) {
  Plan nest, row;
  Attempt attempt = {.hoists = true, .is_bold = true};
  bool row_pays = !estimate(&row, worker, entry, attempt).reason;
  plan_close(&row);
  attempt.nests = true;
  Refusal refusal = estimate(&nest, worker, entry, attempt);
  if (!refusal.reason && !parent->is_forced &&
      nest.chosen->cycles >= cost_row_by_row(&nest, row_pays ? &row : NULL))
    refusal.reason = "starting its inner loop for each row is faster";
  plan_close(&nest);
  return refusal;
}

static void offload_innermost(Worker *worker, Entry *entry, Entry *parent) {
  Attempt attempt = {.hoists = true, .is_bold = true};
  bool is_offloaded = false;
  if (parent && !parent->is_barred) {
    Outcome outcome = {weigh_nest(worker, entry, parent), true, false};
    if (!outcome.refusal.reason)
      outcome = offload(worker, entry, (Attempt){.nests = true, .hoists = true, .is_bold = true});
    if (outcome.refusal.reason) remark_refusal(worker->program, parent->place, outcome.refusal);
    parent->has_remark = true;
    is_offloaded = !outcome.refusal.reason;
    if (is_offloaded && !(outcome.has_fallback && outcome.is_doubtful)) return;
  }
  Outcome outcome = offload(worker, entry, attempt);
  if (outcome.refusal.reason && !is_offloaded)
    remark_refusal(worker->program, entry->place, outcome.refusal);
  // Where a check on one object fails, a slower version may still beat the core.
  if (!outcome.refusal.reason && outcome.has_fallback && outcome.is_doubtful)
    offload(worker, entry, (Attempt){.hoists = true});
}

static Entry *list_loops(const Worker *worker, unsigned *count) {
  Analysis *analysis = analysis_open(worker->function);
  *count = analysis_loop_count(analysis);
  Entry *entries = ARENA_NEW(worker->program->arena, Entry, *count);
  for (unsigned i = 0; i < *count; i++) {
    Loop *loop = analysis_loop(analysis, i), *parent = loop_parent(loop);
    entries[i] =
        (Entry){loop_header(loop), loop_place(loop), !loop_child_count(loop),
                .is_forced = loop_has_option(loop, MARK_OFFLOAD),
                .only_child_of = parent && loop_child_count(parent) == 1 ? (int)i - 1 : -1};
    for (Loop *around = loop; around; around = loop_parent(around))
      entries[i].is_barred |=
          loop_has_option(around, MARK_NO_OFFLOAD) && (around == loop || !entries[i].is_forced);
  }
  analysis_close(analysis);
  return entries;
}

void loops_offload(Program *program, LLVMValueRef function, const char *barred) {
  Worker worker = {program, function, NULL, 0};
  if (!barred) tidy(function);
  unsigned count;
  Entry *entries = list_loops(&worker, &count);
  for (unsigned i = 0; !barred && i < count; i++) {
    Entry *entry = &entries[i];
    if (!entry->is_innermost || entry->is_barred) continue;
    offload_innermost(&worker, entry,
                      entry->only_child_of < 0 ? NULL : &entries[entry->only_child_of]);
    entry->has_remark = true;
  }
  for (unsigned i = 0; i < count; i++) {
    const char *reason = entries[i].is_barred
                             ? "it is marked TREFOIL_NO_OFFLOAD"
                             : "it holds other loops, which are considered by themselves";
    if (!entries[i].has_remark)
      remark_refusal(program, entries[i].place, (Refusal){barred ? barred : reason, NULL});
  }
  overlap_waits(program, function, worker.launches, worker.launch_count);
}
