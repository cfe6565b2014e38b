#include "compiler/transform/hoist.h"
#include "arch/address_map.h"
#include "compiler/analysis/streams.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"
#include "compiler/transform/induction.h"
#include "compiler/transform/unswitch.h"
#include "compiler/tuning/tuning.h"

enum { PHI_DEPTH = 8 };

static Term value_of(const Expr *load) {
  return term_load(load->term, load->access->bytes, load->access->is_signed);
}

// Until the guards have passed, only a load that no store can precede is known to give what the
// first trip would see.
static bool is_sure_of(const Nest *nest, Term term) {
  for (unsigned i = 0; term->has_load && i < nest->statement_count; i++) {
    const Expr *load = nest->statements[i];
    if (load->opcode != EXPR_HOISTED || !term_contains(term, value_of(load))) continue;
    EACH_EXPR_IN(earlier, nest->statements, i) {
      if (earlier->opcode == EXPR_HOISTED && value_of(earlier) == value_of(load)) break;
      if (earlier->opcode == EXPR_STORE &&
          nest_alias(nest, earlier->access, load->access) == ALIAS_MAY)
        return false;
    }
  }
  return true;
}

static bool follows_exit(const Nest *nest, const Expr *load) {
  EACH_STATEMENT(earlier, nest) {
    if (earlier == load) break;
    if (earlier->opcode == EXPR_CHECK ||
        (earlier->opcode == EXPR_EXIT && !nest->loops[earlier->loop].parent))
      return true;
  }
  return false;
}

static bool are_entry_guards_sure(const Nest *nest) {
  for (unsigned i = 0; i < nest->guard_count; i++)
    if (nest->guards[i].kind == GUARD_ENTRY && !is_sure_of(nest, nest->guards[i].holds))
      return false;
  return true;
}

static bool lies_in_its_variable(const Nest *nest, const Expr *load) {
  const MemoryClass *variable = nest_class_of(nest, load->access);
  int32_t offset;
  return variable->bytes && term_distance(load->term, variable->start, &offset) && offset >= 0 &&
         offset + (int64_t)load->access->bytes <= variable->bytes && !load->in[AT_GUARD];
}

static bool may_be_invariant(const Nest *nest, const Expr *load, const KeptLoads *kept) {
  if (load->opcode != EXPR_LOAD || !load->uses || load->in[AT_INDEX] || load->access->is_window ||
      !term_is_invariant(load->term) || kept->are_all)
    return false;
  for (unsigned i = 0; i < kept->count; i++)
    if (kept->addresses[i] == load->term) return false;
  EACH_STATEMENT(store, nest) {
    if (store->opcode == EXPR_STORE && store->term == load->term && !store->in[AT_INDEX])
      return false;
  }
  return true;
}

static bool can_hoist(const Nest *nest, const Expr *load, const KeptLoads *kept) {
  return may_be_invariant(nest, load, kept) && is_sure_of(nest, load->term) &&
         (load->access->cannot_fault || lies_in_its_variable(nest, load) ||
          (access_is_unguarded(nest, load) && !follows_exit(nest, load) &&
           are_entry_guards_sure(nest)));
}

static Expr *hoist(Rewrite *rewrite, Expr *expr) {
  const bool *is_chosen = rewrite->pass;
  if (!is_chosen[expr->id]) return NULL;
  rewrite->to->loc = expr->loc;
  nest_add(rewrite->to, (Expr){EXPR_HOISTED, .term = expr->term, .access = expr->access});
  return build_term(rewrite->to, value_of(expr));
}

// Whether `value` is only ever the phi, its first value, or one hoisted load, which goes to
// *loaded.
static bool only_reloads(const Expr *phi, const Expr *value, unsigned depth, Term *loaded) {
  if (value == phi || value == phi->in[0]) return true;
  if (value->opcode == EXPR_AFFINE) {
    if (value->term->kind != TERM_LOAD || (*loaded && *loaded != value->term)) return false;
    *loaded = value->term;
    return true;
  }
  if (!depth--) return false;
  if (value->opcode == EXPR_LAST) return only_reloads(phi, value->in[0], depth, loaded);
  if (value->opcode == EXPR_SELECT)
    return only_reloads(phi, value->in[1], depth, loaded) &&
           only_reloads(phi, value->in[2], depth, loaded);
  return value->opcode == EXPR_PHI && value->loop != phi->loop &&
         only_reloads(phi, value->in[0], depth, loaded) &&
         only_reloads(value, value->next, depth, loaded);
}

static Expr *settle(Rewrite *rewrite, Expr *expr) {
  return expr == rewrite->pass ? rewrite_expr(rewrite, expr->in[0]) : NULL;
}

// Whether a load may yet be hoisted on the strength of `loaded`, as its address or its condition.
static bool may_lead_to_load(const Nest *nest, Term loaded) {
  bool *needs = ARENA_NEW(nest->arena, bool, nest->expr_count);
  EACH_EXPR(expr, nest) {
    needs[expr->id] = expr->term && term_contains(expr->term, loaded);
    for (int i = 0; i < EXPR_INPUTS; i++) needs[expr->id] |= expr->in[i] && needs[expr->in[i]->id];
    bool is_fixed_load = (expr->opcode == EXPR_LOAD || expr->opcode == EXPR_HOISTED) &&
                         expr->term && term_is_invariant(expr->term) &&
                         !(expr->in[AT_INDEX] && expr->in[AT_INDEX]->scope);
    if (expr->uses && needs[expr->id] && (is_fixed_load || expr->opcode == EXPR_LOOP)) return true;
  }
  return false;
}

// LLVM merges a value that was loaded ahead of the loop with the same one loaded again.
static Nest *settle_phi(const Nest *nest) {
  EACH_EXPR(phi, nest) {
    Term loaded = NULL;
    if (phi->opcode != EXPR_PHI || !phi->uses || phi->in[0]->opcode != EXPR_AFFINE ||
        !only_reloads(phi, phi->next, PHI_DEPTH, &loaded))
      continue;
    Term first = phi->in[0]->term;
    if (loaded && first->kind != TERM_SYMBOL) continue;
    Rewrite rewrite = rewrite_begin(nest, NULL, settle, phi);
    if (loaded && !nest_add_guard(rewrite.to, GUARD_VALUE, term_apply(EXPR_EQ, first, loaded)))
      continue;
    // The two are not known to be equal while the core makes its loads.
    rewrite.atom = loaded && !may_lead_to_load(nest, loaded) ? loaded : NULL;
    rewrite.by = first;
    return rewrite_all(&rewrite);
  }
  return NULL;
}

static unsigned hoisted_in(const Nest *nest) {
  unsigned count = 0;
  EACH_STATEMENT(statement, nest) count += statement->opcode == EXPR_HOISTED;
  return count;
}

Nest *hoist_loads(const Nest *nest, const KeptLoads *kept) {
  Nest *settled = settle_phi(nest);
  if (settled) return settled;
  bool *is_chosen = ARENA_NEW(nest->arena, bool, nest->expr_count), has_any = false;
  unsigned count = hoisted_in(nest);
  EACH_STATEMENT(load, nest) {
    if (count >= MAX_HOISTED_LOADS || !can_hoist(nest, load, kept)) continue;
    has_any = is_chosen[load->id] = true;
    count++;
  }
  return has_any ? rewrite_nest(nest, hoist, is_chosen) : NULL;
}

// `last` is the distance of the last element from the first.
static Term lies_in(Term first, Term last, uint32_t base, uint32_t bytes) {
  Term place = term_offset(first, -(int64_t)base), begins = term_with(EXPR_LTU, place, bytes);
  return term_is(last, 0)
             ? begins
             : term_apply(EXPR_AND, begins, term_with(EXPR_LTU, term_add(place, last), bytes));
}

bool hoist_guard_readable(Nest *nest, Extent array, unsigned element_bytes,
                          const Machine *machine) {
  Term last = term_offset(array.bytes, -(int64_t)element_bytes);
  Term in_memory =
      term_apply(EXPR_OR, lies_in(array.start, last, MAP_SRAM_BASE, machine_sram_bytes(machine)),
                 lies_in(array.start, last, MAP_OUTSIDE_BASE, machine->outside_bytes));
  Term misalignment = term_with(EXPR_AND, array.start, element_bytes - 1);
  return nest_add_guard(nest, GUARD_ENTRY, in_memory) &&
         nest_add_guard(nest, GUARD_ENTRY, term_with(EXPR_EQ, misalignment, 0));
}

// Returns NULL if the load is bound to fault.
static Nest *hoist_if_in_memory(const Nest *nest, const Expr *load, const Machine *machine) {
  bool *is_chosen = ARENA_NEW(nest->arena, bool, nest->expr_count);
  is_chosen[load->id] = true;
  Rewrite rewrite = rewrite_begin(nest, NULL, hoist, is_chosen);
  Extent loaded = {load->term, term_constant(nest->terms, load->access->bytes)};
  return hoist_guard_readable(rewrite.to, loaded, load->access->bytes, machine)
             ? rewrite_all(&rewrite)
             : NULL;
}

Nest *hoist_behind_guards(const Nest *nest, const KeptLoads *kept, const Machine *machine) {
  if (hoisted_in(nest) >= MAX_HOISTED_LOADS) return NULL;
  EACH_STATEMENT(load, nest) {
    if (!may_be_invariant(nest, load, kept) || !access_is_unguarded(nest, load) ||
        (!follows_exit(nest, load) && are_entry_guards_sure(nest)))
      continue;
    Nest *hoisted = hoist_if_in_memory(nest, load, machine);
    if (hoisted) return hoisted;
  }
  return NULL;
}

Nest *hoist_conditional(const Nest *nest, const Machine *machine) {
  if (hoisted_in(nest) >= MAX_HOISTED_LOADS) return NULL;
  EACH_STATEMENT(load, nest) {
    if (!may_be_invariant(nest, load, &(KeptLoads){0}) ||
        unswitch_invariant_part(load->in[AT_GUARD]))
      continue;
    Nest *hoisted = hoist_if_in_memory(nest, load, machine);
    if (hoisted) return hoisted;
  }
  return NULL;
}

const Nest *hoist_settle(const Nest *nest, const Machine *machine) {
  const KeptLoads none = {0};
  for (const Nest *next; (next = induction_substitute(nest)) || (next = unswitch_entry(nest)) ||
                         (next = hoist_loads(nest, &none)) ||
                         (next = hoist_conditional(nest, machine));)
    nest = next;
  return nest;
}
