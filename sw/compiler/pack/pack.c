#include "compiler/pack/pack.h"
#include "compiler/pack/loads.h"
#include "compiler/pack/order.h"
#include "compiler/pack/prices.h"
#include "compiler/pack/ranges.h"
#include "compiler/pack/reductions.h"
#include "compiler/pack/stores.h"
#include "compiler/pack/sums.h"
#include "compiler/pack/words.h"
#include "compiler/tuning/tuning.h"
#include <math.h>
#include <stdlib.h>

static ScalarRule *const SCALAR_RULES[] = {
    reductions_rewrite,
    sums_rewrite,
    NULL,
};

bool pack_is_possible(const Machine *machine) { return machine_cells_that_do(machine, OP_LP_STEP); }

static bool is_near(Term distance) {
  int32_t bytes;
  return term_is_constant(distance, &bytes) && bytes && llabs(bytes) < WORD_BYTES;
}

bool pack_may_help(const Machine *machine, const Nest *kernel) {
  if (!pack_is_possible(machine)) return false;
  EACH_STATEMENT(access, kernel) {
    if (!access->uses || !groups_is_narrow(access)) continue;
    if (is_near(term_stride(access->term, kernel->trip_loop))) return true;
    EACH_STATEMENT(other, kernel) {
      if (other->uses && other->opcode == access->opcode &&
          other->term->variable == access->term->variable &&
          other->in[AT_INDEX] == access->in[AT_INDEX] &&
          is_near(term_sub(other->term, access->term)))
        return true;
    }
  }
  return false;
}

unsigned pack_count_accesses(const Nest *kernel) {
  unsigned count = 0;
  EACH_STATEMENT(access, kernel) {
    count += access->uses && expr_has(access, IS_ACCESS) && access->access->is_packed;
  }
  return count;
}

static bool has_words(const Runs *runs) {
  for (const Run *run = runs->items; run < runs->items + runs->count; run++)
    for (unsigned i = 0; i < run->count; i++)
      if (group_size(&run->groups[i]) > 1) return true;
  return false;
}

static void close_kept_phis(Packer *packer) {
  PackerState *state = packer->state;
  for (unsigned i = 0; i < state->open_phi_count; i++) {
    Expr *phi = state->open_phis[i];
    if (phi->next) continue;
    phi->next = words_next_of(packer, phi);
    packer_keep(packer, phi->next);
  }
}

// Pricing passes over what an operation seems to do itself, and so may miss a phi.
static void close_all_phis(Packer *packer) {
  for (bool has_closed = true; has_closed;) {
    close_kept_phis(packer);
    nest_count_uses(packer->to);
    has_closed = false;
    EACH_EXPR(phi, packer->to) {
      if (phi->opcode != EXPR_PHI || phi->next || !phi->uses) continue;
      phi->next = words_next_of(packer, phi);
      has_closed = true;
    }
  }
}

// What must be scalar comes first, so that the narrow stores see what they can have for nothing.
static void build_draft(Packer *packer, const Runs *stores) {
  const Nest *kernel = packer->from;
  reductions_add_exits(packer);
  EACH_STATEMENT(store, kernel) {
    if (store->opcode == EXPR_STORE && !groups_is_narrow(store))
      packer_keep(packer, packer_copy(packer, store));
  }
  for (unsigned i = 0; i < kernel->result_count; i++) {
    Result result = kernel->results[i];
    result.value = packer_scalar(packer, result.value);
    packer_keep(packer, result.value);
    nest_add_result(packer->to, result);
  }
  close_kept_phis(packer);
  stores_add(packer, stores);
  close_all_phis(packer);
}

typedef struct {
  Nest *draft; // NULL if no accesses are neighbours
  Work work;
  bool has_narrow_loads; // that it could have picked out of words
} Attempt;

static Attempt attempt(const Machine *machine, Nest *kernel, bool spares_lanes) {
  PackerState state = {.spares_lanes = spares_lanes, .rules = SCALAR_RULES};
  for (Opcode opcode = 0; opcode < EXPR_OPCODES; opcode++) {
    Op op = opcode_info(opcode)->cell_op;
    state.has[opcode] = !op || machine_cells_that_do(machine, op);
  }
  Packer packer = {kernel, nest_create_like(kernel), machine, &state};
  order_find_ancestors(&packer);
  Runs stores = groups_deal(&packer, EXPR_STORE);
  if (!loads_deal(&packer) && !has_words(&stores)) return (Attempt){0};
  ranges_find(&packer);
  build_draft(&packer, &stores);
  Attempt made = {.draft = packer.to, .work = prices_count_work(&packer)};
  EACH_STATEMENT(load, kernel) {
    const Facts *facts = packer_facts(&packer, load);
    made.has_narrow_loads |= facts->home && facts->scalar && facts->scalar->uses;
  }
  return made;
}

// An access whose address depends on data meets others in the banks.
static double steps_of_lanes(const Machine *machine, const Attempt *attempt) {
  bool has_index = false;
  EACH_STATEMENT(access, attempt->draft) {
    has_index |= access->uses && expr_has(access, IS_ACCESS) && access->in[AT_INDEX];
  }
  return attempt->work.accesses * (has_index ? INDEXED_LANE_LOAD : 1) / machine_lanes(machine);
}

static double steps_of_cells(const Machine *machine, const Attempt *attempt) {
  return attempt->work.operations / machine_cells(machine);
}

Nest *pack_kernel(const Machine *machine, const Nest *kernel) {
  if (!pack_is_possible(machine)) return NULL;
  // Nothing uses what the rules add to it.
  Attempt best = attempt(machine, (Nest *)kernel, false);
  if (!best.draft) return NULL;
  double steps = steps_of_lanes(machine, &best);
  if (steps > steps_of_cells(machine, &best) &&
      (best.has_narrow_loads || !pack_count_accesses(best.draft))) {
    Attempt sparing = attempt(machine, (Nest *)kernel, true);
    if (fmax(steps_of_lanes(machine, &sparing), steps_of_cells(machine, &sparing)) < steps)
      best = sparing;
  }
  return pack_count_accesses(best.draft) ? order_settle(best.draft) : NULL;
}
