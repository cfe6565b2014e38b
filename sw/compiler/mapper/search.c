#include "compiler/mapper/search.h"
#include "compiler/mapper/negotiation.h"
#include "compiler/mapper/schedule.h"
#include <limits.h>

enum {
  MARGIN = 32,      // steps before the first schedule, for the iteration to grow into
  BANK_WEIGHT = 24, // the least; runs and squeezes try multiples
  PATIENCE = 2,     // failures in a row after which a squeeze is given up
  BANK_PATIENCE = 8,
  SQUEEZES = 12,      // that fail, in one budget
  MEMORY_EIGHTHS = 6, // of the history passes from one squeeze to the next
  SCORING_WORK = 2000,
};

typedef struct {
  double cycles; // of a typical run, but for those that the interval alone decides
  double stalls;
  int length, statics;
} Score;

typedef struct {
  Layout *layout;
  Negotiation negotiation;
  SearchLimits limits;
  BankIssue *issues;
  Snapshot best;
  Score score; // of the best
} Search;

static Score score_layout(Search *search) {
  const Layout *layout = search->layout;
  const Problem *problem = layout->problem;
  for (unsigned n = 0; n < problem->banks.count; n++) {
    Place place = layout->places[problem->banks.accesses[n].node];
    search->issues[n] =
        (BankIssue){place.time, (unsigned)machine_lane_of(problem->machine, (unsigned)place.cell)};
  }
  Score score = {.stalls = banks_stalls(&problem->banks, search->issues, layout->fabric.ii),
                 .length = layout->end - layout->begin,
                 .statics = fabric_most_statics(&layout->fabric)};
  score.cycles = score.length + score.statics + score.stalls * search->limits.iterations;
  search->negotiation.placer.router.work += problem->banks.count > 1 ? SCORING_WORK : 0;
  return score;
}

// The ways to improve a legal layout. Each makes it illegal again, or returns false if it sees
// nothing to gain.
typedef enum { CUT_END, CUT_BEGIN, FEWER_STATICS, PART_ACCESSES, SQUEEZE_COUNT } Squeeze;

static void part_accesses(Search *search) {
  Placer *placer = &search->negotiation.placer;
  const Banks *banks = &search->layout->problem->banks;
  placer->bank_weight = BANK_WEIGHT << (1 + placer_random(placer, 4));
  // A step of leeway lets an access move although its neighbours are tight.
  if (placer_random(placer, 2) && search->score.length < search->limits.max_length &&
      search->layout->begin > 1) {
    search->layout->begin--;
  }
  for (unsigned n = 0; n < banks->count; n++) {
    placer_move(placer, banks->accesses[placer_random(placer, banks->count)].node);
  }
}

static bool squeeze(Search *search, Squeeze how) {
  Layout *layout = search->layout;
  Score score = search->score;
  if (how == PART_ACCESSES) {
    if (score.stalls < 0.01 * layout->fabric.ii) return false;
    part_accesses(search);
  } else if (how == FEWER_STATICS) {
    if (score.statics <= 2) return false;
    fabric_limit_statics(&layout->fabric, score.statics - 1);
  } else {
    if (score.length <= search->negotiation.placer.timing.length) return false;
    layout->end -= how == CUT_END;
    layout->begin += how == CUT_BEGIN;
    negotiation_confine(&search->negotiation);
  }
  return true;
}

// Keeps what a squeeze gains in cycles, and otherwise goes back.
static void improve(Search *search) {
  Negotiation *negotiation = &search->negotiation;
  uint64_t deadline = negotiation_work(negotiation) + search->limits.work;
  const int patience[SQUEEZE_COUNT] = {PATIENCE, PATIENCE, PATIENCE, BANK_PATIENCE};
  int failures[SQUEEZE_COUNT] = {0};
  search->score = score_layout(search);
  layout_save(search->layout, &search->best);
  for (int how = 0, idle = 0; idle < SQUEEZE_COUNT && negotiation_work(negotiation) < deadline;
       how = (how + 1) % SQUEEZE_COUNT) {
    negotiation_forget(negotiation, MEMORY_EIGHTHS);
    negotiation->placer.bank_weight = BANK_WEIGHT * 2;
    fabric_limit_statics(&search->layout->fabric, search->score.statics);
    idle = failures[how] < patience[how] && squeeze(search, (Squeeze)how) ? 0 : idle + 1;
    if (idle) continue;
    bool legal = negotiation_run(negotiation, 0, search->limits.work / SQUEEZES);
    Score score = legal ? score_layout(search) : search->score;
    if (score.cycles < search->score.cycles) {
      search->score = score;
      layout_save(search->layout, &search->best);
      failures[how] = 0;
    } else {
      layout_restore(search->layout, &search->best);
      failures[how]++;
    }
  }
}

SearchResult search_layout(Arena *arena, const Problem *problem, SearchLimits limits) {
  Timing timing = timing_at(arena, problem, limits.ii);
  if (timing.length > limits.max_length) return (SearchResult){.conflicts = UINT_MAX};
  int *times = ARENA_NEW(arena, int, problem->task_count);
  int length = schedule_tasks(arena, problem, &timing, limits.ii, times);
  int delay = limits.iterations ? 0 : limits.max_length - length; // values need time to arrive
  if (length > limits.max_length || !limits.iterations) length = limits.max_length;

  int time_limit = 2 * MARGIN + length + limits.ii;
  Layout *layout = ARENA_NEW(arena, Layout, 1);
  *layout = layout_new(arena, problem, limits.ii, time_limit);
  layout->begin = MARGIN;
  layout->end = MARGIN + length;
  for (unsigned task = 0; task < problem->task_count; task++) {
    layout->places[task].time = MARGIN + delay + times[task];
  }
  Search search = {.layout = layout,
                   .negotiation = negotiation_new(arena, layout, timing, time_limit, limits.seed),
                   .limits = limits,
                   .issues = ARENA_NEW(arena, BankIssue, problem->banks.count)};
  search.negotiation.placer.bank_weight = BANK_WEIGHT
                                          << placer_random(&search.negotiation.placer, 3);
  negotiation_confine(&search.negotiation);
  bool legal = negotiation_run(&search.negotiation, limits.max_length, limits.work);
  unsigned conflicts = search.negotiation.fewest_conflicts;
  if (legal && limits.iterations) improve(&search);
  return (SearchResult){legal ? layout : NULL, search.score.stalls, search.score.statics, conflicts,
                        negotiation_work(&search.negotiation)};
}
