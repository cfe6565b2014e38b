#include "sim/profile/profiler.h"
#include "arch/instruction.h"
#include "arch/isa.h"
#include "sim/loop_check/shadow.h"
#include <stdlib.h>

// A loop may never end, so rehearsals get an allowance that grows with the run.
enum { FIRST_REHEARSED_INSTRUCTIONS = 1 << 22, REHEARSED_INSTRUCTIONS_PER_CYCLE = 64 };

struct Profiler {
  const Run *run;
  Edges edges;
  Records records;
  bool can_rehearse;
  Shadow shadow;
  uint32_t *hints;
  uint64_t rehearsed_instructions;
  Call call; // its claim is NULL unless the run is on the array's way through a rehearsed call
};

void profiler_open(Run *run) {
  Profiler *profiler = run->profiler = ARENA_NEW(&run->arena, Profiler, 1);
  profiler->run = run;
  profiler->edges = edges_create(&run->arena, run->counters.code);
  profiler->can_rehearse = !records_read(&profiler->records, &run->arena, run->program);
  profiler->hints = calloc(memory_words(&run->model->memory), sizeof *profiler->hints);
  if (!profiler->hints) abort();
  shadow_open(&profiler->shadow, &profiler->records, run->model, profiler->hints);
}

void profiler_close(Run *run) {
  if (!run->profiler) return;
  shadow_close(&run->profiler->shadow);
  free(run->profiler->hints);
}

// A return has many targets, and tells nothing.
static bool makes_edge(uint32_t word) {
  unsigned opcode = opcode_of(word);
  return opcode == OPCODE_BRANCH || opcode == OPCODE_JAL ||
         (opcode == OPCODE_JALR && (rd_of(word) || rs1_of(word) != REGISTER_RA));
}

static void follow_shadow(void *context, const Model *model) {
  Profiler *profiler = context;
  profiler->rehearsed_instructions++;
  if (makes_edge(model->retired.instruction))
    edges_count(&profiler->edges, model->retired.pc, model->pc, 1 << VIEW_ON_CORE);
}

static void rehearse(Profiler *profiler, const Record *claim) {
  const Run *run = profiler->run;
  uint64_t allowance =
      FIRST_REHEARSED_INSTRUCTIONS + REHEARSED_INSTRUCTIONS_PER_CYCLE * run->counters.cycles;
  call_begin(&profiler->call, claim, run->model);
  profiler->shadow.interruption = run->interruption;
  shadow_run(&profiler->shadow, &profiler->call, allowance - profiler->rehearsed_instructions,
             &(ShadowTrace){.context = profiler, .follow = follow_shadow});
}

// Handlers and the functions that a launch calls have frames of their own.
static bool is_in_call(const Profiler *profiler) {
  return profiler->call.claim && profiler->run->model->x[REGISTER_SP] == call_sp(&profiler->call);
}

void profiler_follow(Profiler *profiler) {
  const Model *model = profiler->run->model;
  const Retirement *retired = &model->retired;
  Call *call = &profiler->call;
  if (makes_edge(retired->instruction)) {
    edges_count(&profiler->edges, retired->pc, model->pc,
                1U << VIEW_AS_RUN | (unsigned)!is_in_call(profiler) << VIEW_ON_CORE);
  } else if (opcode_of(retired->instruction) == ISA_OPCODE_LOOP && retired->rd &&
             !retired->rd_value && profiler->can_rehearse && !is_in_call(profiler)) {
    const Record *claim = records_claim_at(&profiler->records, retired->pc);
    if (claim) rehearse(profiler, claim);
  }
  if (call->claim && (model->x[REGISTER_SP] > call_sp(call) ||
                      (is_in_call(profiler) && records_collect(&profiler->records, call->claim->id,
                                                               model, &call->checkpoint))))
    call->claim = NULL;
}

const Edges *profiler_edges(const Profiler *profiler) { return &profiler->edges; }
