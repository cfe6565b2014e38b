#include "compiler/plan/code_size.h"
#include "compiler/tuning/tuning.h"
#include "support/pointer_map.h"
#include <math.h>

enum { INSTRUCTION_BYTES = 4 };

typedef struct {
  Arena *arena;
  PointerMap seen;
} Census;

// A term that was counted before is at hand.
static unsigned instructions_for(Census *census, Term term) {
  if (!term || pointer_map_get(&census->seen, term)) return 0;
  pointer_map_put(census->arena, &census->seen, term, census);
  unsigned count = term->kind == TERM_PRODUCT ? term->in_count - 1 : term->in_count > 0;
  for (unsigned i = 0; i < term->in_count; i++) count += instructions_for(census, term->in[i]);
  for (unsigned i = 0; term->kind == TERM_SUM && i < term->part_count; i++) {
    uint32_t coefficient = term->parts[i].coefficient;
    count += instructions_for(census, term->parts[i].factor) + (i || term->constant) +
             (coefficient != 1 && coefficient != UINT32_MAX);
  }
  return count;
}

uint64_t code_size_of_terms(Arena *arena, const Term *terms, unsigned count, unsigned others) {
  Census census = {.arena = arena};
  for (unsigned i = 0; i < count; i++) others += instructions_for(&census, terms[i]);
  return INSTRUCTION_BYTES * (uint64_t)others;
}

uint64_t code_size_of_version(const Version *version) {
  const Nest *tree = version->tree;
  const Selection *selection = &version->chosen->selection;
  const Loop *root = &tree->loops[nest_outermost(tree)];
  Census census = {.arena = tree->arena};
  double count = selection->live_in_count + 2 * selection->spilled_count + tree->result_count;
  for (unsigned i = 0; i < tree->guard_count; i++)
    count += instructions_for(&census, tree->guards[i].holds);
  for (unsigned i = 1; i < tree->loop_count; i++)
    if (tree->loops[i].begin) count += instructions_for(&census, tree->loops[i].trips);
  for (unsigned i = 0; i < selection->live_in_count; i++)
    count += instructions_for(&census, selection->live_ins[i]);
  for (unsigned i = 0; i < selection->spilled_count; i++)
    count += instructions_for(&census, selection->spilled[i]);
  count = count * INSTRUCTIONS_PER_OPERATION + (double)LAUNCH_INSTRUCTIONS +
          tree->table_count * TABLE_INSTRUCTIONS + root->resumes * RESUME_INSTRUCTIONS +
          root->peeled * root->core_cycles;
  const Reentry *reentry = version->site->paths.reentry;
  if (reentry) count += reentry->path->loop_instructions + RESUME_INSTRUCTIONS;
  return INSTRUCTION_BYTES * (uint64_t)count;
}

// As prepare/core_unroll.c decides, for the innermost level.
uint64_t code_size_of_unrolling(const Version *version) {
  const Nest *lifted = version->site->nest;
  double count = 0;
  for (unsigned i = 2, child; i < lifted->loop_count; i++) {
    const Loop *loop = &lifted->loops[i];
    if (!loop->trips || loop->trips->part_count || loop->keeps_rolled ||
        nest_children(lifted, i, &child))
      continue;
    double work = loop->core_cycles - CORE_COUNTING_CYCLES, copies = loop->trips->constant - 1;
    if (copies * work + lifted->loops[loop->parent].core_cycles <= (double)MAX_CORE_UNROLLED)
      count += fmax(0, copies * work - loop->core_cycles);
  }
  return INSTRUCTION_BYTES * (uint64_t)count;
}
