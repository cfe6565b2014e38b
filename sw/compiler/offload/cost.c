#include "compiler/offload/cost.h"
#include <math.h>

enum { MOST_BREAK_EVEN = 1 << 14 };
static const double START_CYCLES = 6, RESUME_CYCLES = 24, TABLE_CYCLES = 150;
static const double CHECK_CYCLES = 9, COMPARISON_CYCLES = 2, DIVISION_CYCLES = 24,
                    PRELOAD_CYCLES = 4, CORE_LOOP_CYCLES = 2;
static const double SAFETY = 1.15, DETOUR_CYCLES = 2;

static bool has_constant_indices(LLVMValueRef address) {
  for (int i = 1; i < LLVMGetNumOperands(address); i++)
    if (!LLVMIsAConstant(LLVMGetOperand(address, (unsigned)i))) return false;
  return true;
}

static double narrow_cycles(const Plan *plan, LLVMValueRef instruction) {
  const Region *region = &plan->region;
  Linear linear;
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMPHI:
  case LLVMTrunc:
  case LLVMFreeze:
  case LLVMPtrToInt:
  case LLVMIntToPtr: return 0;
  case LLVMZExt:
  case LLVMSExt: return LLVMIsALoadInst(LLVMGetOperand(instruction, 0)) ? 0 : 1;
  case LLVMGetElementPtr:
    if (has_constant_indices(instruction))
      return LLVMIsAPHINode(LLVMGetOperand(instruction, 0)) ? 0.5 : 0;
    return analysis_linear(plan->analysis, instruction, LLVMGetInstructionParent(instruction),
                           region->inner, region->outer, &linear)
               ? 0.5
               : 1.5;
  case LLVMICmp: return 0.25;
  case LLVMBr: return LLVMIsConditional(instruction) ? 1 : 0;
  case LLVMSwitch: return 4;
  case LLVMSelect: return 2;
  case LLVMLoad:
  case LLVMStore: {
    unsigned pieces =
        ir_bits(LLVMIsALoadInst(instruction) ? instruction : LLVMGetOperand(instruction, 0)) /
        (8 * LLVMGetAlignment(instruction));
    return pieces > 1 ? 3 * pieces - 2 : 1.2;
  }
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMURem:
  case LLVMSRem: return 4;
  case LLVMCall:
    if (ir_calls(instruction, "llvm.ct") || ir_calls(instruction, "llvm.b")) return 12;
    return ir_is_hint(instruction) ? 0 : 2.5;
  default: return 1;
  }
}

static double block_cycles(const Plan *plan, LLVMBasicBlockRef block) {
  double cycles = 0;
  EACH_INSTRUCTION(instruction, block) {
    bool is_idle = LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind &&
                   !LLVMGetFirstUse(instruction); // hoisted, so a load at least remains
    cycles +=
        is_idle ? 0.5 : narrow_cycles(plan, instruction) * (ir_bits(instruction) > 32 ? 2 : 1);
  }
  return cycles;
}

// The cheapest way through, and a little of the rest.
void cost_on_core(Plan *plan) {
  const Region *region = &plan->region;
  double shortest[REGION_MOST_BLOCKS][2] = {0}, all[2] = {0};
  for (unsigned i = region->block_count; i--;) {
    const RegionBlock *block = &region->blocks[i];
    if (!block->dominators) continue;
    double cycles = block_cycles(plan, block->block);
    bool is_inner = block->section == SECTION_INNER;
    for (int part = 0; part < 2; part++) {
      double rest = block->successors ? INFINITY : 0;
      for (unsigned to = i + 1; to < region->block_count; to++)
        if (block_set_has(block->successors, to)) rest = fmin(rest, shortest[to][part]);
      shortest[i][part] = rest + (part == is_inner ? cycles : 0);
    }
    all[is_inner] += cycles;
  }
  plan->core_row_cycles = CORE_LOOP_CYCLES + shortest[0][0] + (all[0] - shortest[0][0]) / 4;
  double trip = shortest[region->first_inner][1];
  plan->core_trip_cycles = fmax(2, trip + (all[1] - trip) / 4);
}

void cost_of_checks(Plan *plan) {
  CheckScope scope = plan_check_scope(plan, NULL);
  plan->check_cycles =
      plan->hoisted.clone_count +
      COMPARISON_CYCLES * (plan->hoisted.equality_count + 2 * plan->region.condition_count);
  Term dividend, divisor;
  if (plan->region.trips && term_find_quotient(plan->region.trips, &dividend, &divisor))
    plan->check_cycles += DIVISION_CYCLES;
  for (unsigned i = 0; i < plan->dependences.check_count; i++)
    plan->check_cycles += check_is_one_comparison(&scope, &plan->dependences.checks[i])
                              ? COMPARISON_CYCLES
                              : CHECK_CYCLES;
}

static bool has_unknown_stride(const Graph *graph) {
  for (const GraphNode *node = graph->nodes; node < graph->nodes + graph->node_count; node++)
    if (op_is_stepping(node->op) && node->in[IN_B].kind != OPERAND_CONST) return true;
  return false;
}

// Requests that meet in a bank wait for one another. Copies keep look-ups apart, but not from
// streams.
double cost_bank_stalls(const Candidate *candidate, unsigned ii) {
  if (candidate->is_mapped) return candidate->mapping.stalls;
  unsigned turns = candidate->mapping.bounds.clash_free_ii;
  if (turns <= ii) return 0;
  // As often as not it is a power of two, and then every turn takes a cycle.
  if (has_unknown_stride(&candidate->selection.graph)) return (turns - ii) / 2.0;
  const Body *body = candidate->body;
  double random = 0, copied = 0, streaming = 0;
  for (unsigned i = 0; i < body->effect_count; i++) {
    const Expr *access = body->effects[i];
    if (!expr_is_access(access) || !access->uses || access->section != SECTION_INNER) continue;
    if (access->access->is_window)
      copied++;
    else if (access->in[AT_INDEX])
      random++;
    else
      streaming += access->access->bytes == 4 || body->unroll == 1 ? 1 : 0.5;
  }
  double crowd = (random + (random + copied > 0 ? 0.6 : 0.35) * streaming +
                  (streaming > 0 ? 0.3 : 0) * copied) /
                 ii;
  return ii * (candidate->selection.graph.slack ? fmax(0, crowd - 1.8) * 0.13
                                                : fmax(0, crowd - 1) * 0.22);
}

static double table_cycles(const Plan *plan) {
  double cycles = 0;
  for (unsigned i = 0; i < plan->tables.count; i++) {
    const Table *table = &plan->tables.items[i];
    cycles += (TABLE_CYCLES + 1.3 * table->count) * (table->is_counters ? 3 : 1);
  }
  return cycles;
}

double cost_on_array(const Plan *plan, const Candidate *candidate, double trips, double rows) {
  const Mapping *mapping = &candidate->mapping;
  const Selection *selection = &candidate->selection;
  double unroll = candidate->body->unroll;
  double fixed = START_CYCLES + mapping->init_steps + mapping->final_steps + mapping->length -
                 mapping->ii + 1.5 * selection->live_in_count +
                 3.0 * (selection->spilled_count + selection->spilled_results) +
                 plan->check_cycles + PRELOAD_CYCLES * plan->preloads.count + table_cycles(plan);
  if (plan->region.resumes) fixed += RESUME_CYCLES + plan->core_trip_cycles * (unroll + 1) / 2;
  return fixed + ceil(rows / candidate->jam) * ceil(trips / unroll) *
                     (mapping->ii + cost_bank_stalls(candidate, mapping->ii));
}

// Rows that differ are taken to form a triangle.
static double fill_of(const Plan *plan) {
  return plan->region.length.first_trips == plan->region.length.last_trips ? 1 : 0.5;
}

static double mean_trips(const Plan *plan, double longest) {
  return 1 + (longest - 1) * fill_of(plan);
}

static double core_cycles(const Plan *plan, double trips, double rows) {
  return rows * (plan->core_row_cycles + mean_trips(plan, trips) * plan->core_trip_cycles);
}

double cost_gain_per_trip(const Plan *plan) {
  return plan->core_trip_cycles - (double)plan->chosen->mapping.ii / plan->chosen->body->unroll;
}

enum { SAMPLES = 4, MOST_ITERATIONS = 256 };

static double sample_trips(const Plan *plan, int sample) {
  static const double likely[SAMPLES] = {16, 64, 256, 2048}, in_rows[SAMPLES] = {16, 32, 64, 256};
  static const double varying[SAMPLES] = {6, 16, 48, 256}, ragged[SAMPLES] = {8, 16, 32, 64};
  int32_t known;
  if (!plan->region.has_exits && term_is_constant(plan->trips, &known)) return (uint32_t)known;
  const double *samples = plan->region.rows ? in_rows : plan->count_varies ? varying : likely;
  if (region_is_ragged(&plan->region)) samples = ragged;
  double trips = plan->tables.count ? 16 * likely[sample] : samples[sample];
  return plan->most_trips ? fmin(trips, plan->most_trips) : trips;
}

static double sample_rows(const Plan *plan) {
  enum { LIKELY_ROWS = 32 };
  int32_t known;
  if (!plan->region.rows) return 1;
  return term_is_constant(plan->region.rows, &known) ? (uint32_t)known : LIKELY_ROWS;
}

static double best_of_both(const Plan *plan, const Candidate *candidate, double trips,
                           double rows) {
  double core = core_cycles(plan, trips, rows);
  if (!candidate) return core;
  double array = cost_on_array(plan, candidate, trips, rows);
  // Losers must still be told apart, in case one is forced on the array.
  return array < core ? array : core + (array - core) / 100;
}

double cost_typical(const Plan *plan, const Candidate *candidate) {
  double logarithms = 0;
  for (int i = 0; i < SAMPLES; i++)
    logarithms += log(1 + best_of_both(plan, candidate, sample_trips(plan, i), sample_rows(plan)));
  return exp(logarithms / (double)SAMPLES);
}

unsigned cost_typical_iterations(const Plan *plan, const Candidate *candidate) {
  double iterations = ceil(sample_trips(plan, 1) / candidate->body->unroll) *
                      ceil(sample_rows(plan) / candidate->jam);
  return (unsigned)fmax(1, fmin(iterations, MOST_ITERATIONS));
}

static double row_by_row(const Plan *nest, const Plan *row, double longest) {
  double trips = mean_trips(nest, longest);
  double inner = row ? best_of_both(row, row->chosen, trips, 1) : trips * nest->core_trip_cycles;
  return sample_rows(nest) * (nest->core_row_cycles + inner);
}

// The rectangle wastes more, the longer its rows are.
static bool set_longest_row(Plan *nest, const Plan *row) {
  enum { WORTH_A_VERSION = 12 };
  uint32_t unroll = nest->chosen->body->unroll, longest = 0, trips = unroll;
  for (; trips < MOST_BREAK_EVEN; trips += unroll * (1 + trips / 256))
    if (cost_on_array(nest, nest->chosen, trips, sample_rows(nest)) < row_by_row(nest, row, trips))
      longest = trips;
  bool always = longest >= MOST_BREAK_EVEN / 2 || (nest->most_trips && longest >= nest->most_trips);
  nest->longest_row = always ? 0 : longest;
  return always || longest >= WORTH_A_VERSION;
}

bool cost_beats_rows(Plan *nest, const Plan *row) {
  int32_t known;
  if (region_is_ragged(&nest->region) && !term_is_constant(nest->trips, &known))
    return set_longest_row(nest, row);
  double logarithms = 0;
  for (int i = 0; i < SAMPLES; i++)
    logarithms += log(1 + row_by_row(nest, row, sample_trips(nest, i)));
  return nest->chosen->cycles < exp(logarithms / (double)SAMPLES);
}

// A counted loop that is turned away pays for a detour to the core's version. Near that count most
// of the array's cycles are fixed and well known, so only the others need a margin.
static bool beats_core(const Plan *plan, double trips, double rows) {
  double array = cost_on_array(plan, plan->chosen, trips, rows),
         core = core_cycles(plan, trips, rows);
  if (plan->region.resumes) return SAFETY * array < core;
  double fixed = cost_on_array(plan, plan->chosen, 0, rows);
  return fixed + SAFETY * (array - fixed) < core + DETOUR_CYCLES;
}

// The array's cost rises in steps, so this is the count from which it wins for a whole step.
static uint32_t first_win(const Plan *plan, const Plan *rival, double rows) {
  unsigned wins = 0;
  for (uint32_t trips = 1; trips < MOST_BREAK_EVEN; trips++) {
    double array = cost_on_array(plan, plan->chosen, trips, rows);
    bool pays = rival ? array < best_of_both(rival, rival->chosen, trips, rows)
                      : beats_core(plan, trips, rows);
    wins = pays ? wins + 1 : 0;
    if (wins == plan->chosen->body->unroll) return trips + 1 - wins;
  }
  return 0;
}

static bool set_break_even(Plan *plan, const Plan *rival) {
  int32_t trips, rows = 1;
  bool knows_trips = !plan->region.has_exits && term_is_constant(plan->trips, &trips);
  bool knows_rows = !plan->region.rows || term_is_constant(plan->region.rows, &rows);
  plan->fewest_trips = plan->fewest_in_all = 1;
  if (knows_trips) {
    for (uint32_t tried = (uint32_t)rows; tried < MOST_BREAK_EVEN || knows_rows; tried++) {
      double array = cost_on_array(plan, plan->chosen, (uint32_t)trips, tried);
      plan->fewest_in_all = knows_rows ? 1 : tried * (uint32_t)trips;
      if (rival ? array < best_of_both(rival, rival->chosen, (uint32_t)trips, tried)
                : SAFETY * array < core_cycles(plan, (uint32_t)trips, tried))
        return true;
      if (knows_rows) break;
    }
    return false;
  }
  plan->fewest_trips = first_win(plan, rival, knows_rows ? (uint32_t)rows : MOST_BREAK_EVEN);
  if (!knows_rows) plan->fewest_in_all = first_win(plan, rival, 1);
  return plan->fewest_trips && plan->fewest_in_all &&
         (!plan->most_trips || plan->fewest_trips <= plan->most_trips);
}

Refusal cost_break_even(Plan *plan) {
  bool pays = set_break_even(plan, NULL);
  if (plan->is_forced) plan->fewest_trips = plan->fewest_in_all = 1;
  if (pays || plan->is_forced) return (Refusal){0};
  Arena *arena = plan->program->arena;
  double trip = (double)plan->chosen->mapping.ii / plan->chosen->body->unroll;
  if (plan->most_trips && plan->most_trips < MOST_BREAK_EVEN &&
      SAFETY * trip < plan->core_trip_cycles)
    return (Refusal){arena_printf(arena, "its %u trips or fewer would not repay starting the array",
                                  plan->most_trips),
                     "do more work in one loop"};
  return (Refusal){arena_printf(arena,
                                "the array would need %.1f cycles a trip, and the core about %.0f",
                                trip / fill_of(plan), plan->core_trip_cycles),
                   "shorten what each trip must wait for from the one before"};
}

bool cost_break_even_with_tables(Plan *plan, const Plan *plain) {
  return set_break_even(plan, plain);
}
