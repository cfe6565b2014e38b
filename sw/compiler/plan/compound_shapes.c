#include "compiler/plan/compound_shapes.h"
#include "compiler/analysis/products.h"
#include "compiler/pack/pack.h"
#include "compiler/transform/short_loop.h"
#include "compiler/tuning/tuning.h"

static const Site *site_of(const Nest *nest, unsigned loop) { return nest->loops[loop].handle; }

// It follows what the loops inside the outermost have chosen for themselves.
static bool is_unrolled(const Nest *nest, unsigned number) {
  const Loop *loop = &nest->loops[number];
  const Site *site = site_of(nest, number), *around = site_of(nest, loop->parent);
  if (loop->parent != nest_outermost(nest) && around->alternative_count &&
      !around->alternatives[0]->compound)
    return around->alternatives[0]->inner != site;
  bool is_bounded = loop->trips || (loop->max_trips && loop->max_trips <= MAX_GUARDED_TRIPS) ||
                    short_loop_trips(nest, number);
  return !site->alternative_count && !site->child_count && is_bounded && !loop->keeps_rolled;
}

static unsigned kept_children(const Nest *nest, uint64_t kept, unsigned loop, unsigned *last) {
  unsigned count = 0;
  for (unsigned child = loop + 1; child < nest->loop_count; child++) {
    if (nest->loops[child].parent != loop || !(kept >> child & 1)) continue;
    *last = child;
    count++;
  }
  return count;
}

static bool has_work_ahead_of_a_loop(const Nest *nest, uint64_t kept) {
  unsigned root = nest_outermost(nest);
  bool has_work = false;
  EACH_STATEMENT(statement, nest) {
    bool opens =
        statement->opcode == EXPR_LOOP && statement->loop != root && kept >> statement->loop & 1;
    if (opens && has_work) return true;
    has_work |= opens || statement->opcode == EXPR_STORE;
  }
  return false;
}

// A known number of rows is shared out evenly among as many bundles as come nearest to `wanted`.
static unsigned even_share(const Loop *loop, unsigned wanted) {
  if (!loop->trips || loop->trips->part_count) return wanted;
  unsigned rows = loop->trips->constant, bundles = (rows + wanted / 2) / wanted;
  return bundles ? (rows + bundles - 1) / bundles : rows;
}

static unsigned add_blocked(const Nest *nest, uint64_t kept, unsigned loop, unsigned rows,
                            CompoundShape *shapes) {
  CompoundShape shape = {kept, .order = ORDER_BLOCKED, .blocked_loop = loop};
  for (unsigned outer = loop; outer; outer = nest->loops[outer].parent)
    shape.control |= 1ULL << outer;
  unsigned count = 0;
  for (unsigned wanted = rows / 2; wanted <= rows; wanted *= 2) {
    shape.blocked_rows = even_share(&nest->loops[loop], wanted);
    if (shape.blocked_rows > 1 && (!count || shape.blocked_rows != shapes->blocked_rows))
      shapes[count++] = shape;
  }
  return count;
}

// Either the loop round a sum is blocked, and glue finishes its rows; or the kernel jams that loop,
// and the next one out gives the block its second side. Only packed sums are short enough for the
// first to pay.
static unsigned add_blocks(const Machine *machine, const Nest *nest, uint64_t kept, unsigned inner,
                           CompoundShape *shapes) {
  unsigned bytes = products_element_bytes(nest, inner), rows = nest->loops[inner].parent, count = 0;
  while (bytes && rows && products_are_carried(nest, rows)) rows = nest->loops[rows].parent;
  if (!bytes || !rows) return 0;
  if (bytes < 4 && pack_is_possible(machine))
    count += add_blocked(nest, kept, rows, MAX_BLOCK_LINE, shapes);
  unsigned outer = nest->loops[rows].parent;
  if (outer && rows == nest->loops[inner].parent)
    count += add_blocked(nest, kept, outer, MAX_BLOCK_SIDE, shapes + count);
  return count;
}

unsigned compound_shapes_of(const Machine *machine, const Site *site,
                            CompoundShape shapes[MAX_COMPOUND_SHAPES]) {
  const Nest *nest = site->nest;
  unsigned root = nest_outermost(nest), loop = root, children, child;
  uint64_t kept = 1ULL << root, control = 0;
  for (unsigned inner = root + 1; inner < nest->loop_count; inner++)
    if (kept >> nest->loops[inner].parent & 1 && !is_unrolled(nest, inner)) kept |= 1ULL << inner;
  for (; (children = kept_children(nest, kept, loop, &child)) == 1; loop = child)
    control |= 1ULL << loop;
  if (children) control |= 1ULL << loop;
  if (!control) return 0;
  shapes[0] = (CompoundShape){kept, .control = control};
  // A single kernel may have rows.
  shapes[1] = (CompoundShape){kept, .control = control & ~(1ULL << nest->loops[loop].parent)};
  unsigned count = !children && shapes[1].control ? 2 : 1;
  if (control == 1ULL << root && has_work_ahead_of_a_loop(nest, kept))
    shapes[count++] = (CompoundShape){kept, control, .order = ORDER_DISTRIBUTED};
  // Only a float's latency repays the guards of these.
  if (nest->floats && !children)
    shapes[count++] = (CompoundShape){kept, shapes[1].control ? shapes[1].control : control,
                                      .order = ORDER_SAMPLES_INNERMOST};
  if (nest->floats && children && control == 1ULL << root)
    shapes[count++] = (CompoundShape){kept, control, .order = ORDER_BUNDLED};
  return children ? count : count + add_blocks(machine, nest, kept, loop, shapes + count);
}
