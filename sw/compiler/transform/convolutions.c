#include "compiler/transform/convolutions.h"
#include "compiler/analysis/products.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"
#include "compiler/transform/all_trips.h"
#include "compiler/transform/full_unroll.h"
#include "compiler/transform/renumber.h"
#include "compiler/transform/sink_window.h"
#include "compiler/transform/sizes.h"

enum { WINDOW_LOOPS = 2 };

unsigned convolutions_channel_loop(const Nest *nest) {
  unsigned inner = nest->loop_count - 1;
  if (inner < WINDOW_LOOPS + 2 || !products_element_bytes(nest, inner)) return 0;
  unsigned channels = inner - WINDOW_LOOPS - 1;
  for (unsigned loop = 1; loop <= inner; loop++)
    if (nest->loops[loop].parent != loop - 1 || nest->loops[loop].keeps_rolled ||
        (loop >= channels && products_are_carried(nest, loop) != (loop > channels)))
      return 0;
  return channels;
}

typedef struct {
  Term channel, divisor;
} Groups;

// A signed division takes the magnitude first; see lift/division.c.
static bool is_channel(const Expr *value, Term channel) {
  if (value->opcode == EXPR_ABSDIFF && expr_is(value->in[1], 0)) value = value->in[0];
  return value->opcode == EXPR_AFFINE && value->term == channel;
}

// If the value is the channel times the reciprocal of a variable, that variable; otherwise NULL.
static Term divisor_in(const Expr *value, Term channel) {
  if (value->opcode != EXPR_MULHU) return NULL;
  bool swaps = is_channel(value->in[1], channel);
  const Expr *factor = value->in[!swaps];
  return is_channel(value->in[swaps], channel) && factor->opcode == EXPR_AFFINE &&
                 term_is_operation(factor->term, EXPR_UDIV) && term_is(factor->term->in[0], -1)
             ? factor->term->in[1]
             : NULL;
}

// Both steps of the division give 0 for a channel below the divisor.
static Expr *divide_to_zero(Rewrite *rewrite, Expr *expr) {
  const Groups *groups = rewrite->pass;
  if (is_channel(expr, groups->channel)) return build_term(rewrite->to, groups->channel);
  if (divisor_in(expr, groups->channel) == groups->divisor) return rewrite_nothing(rewrite);
  if (expr->opcode != EXPR_GEU) return NULL;
  Expr test = rewrite_inputs(rewrite, expr);
  return is_channel(test.in[0], groups->channel) && test.in[1]->opcode == EXPR_AFFINE &&
                 test.in[1]->term == groups->divisor
             ? rewrite_nothing(rewrite)
             : NULL;
}

const Nest *convolutions_assume_one_group(const Nest *nest, unsigned channels) {
  Groups groups = {.channel = term_counter(nest->terms, channels)};
  EACH_EXPR(expr, nest) {
    if (expr->uses && !groups.divisor) groups.divisor = divisor_in(expr, groups.channel);
  }
  Variation trips;
  if (!groups.divisor || !all_trips_open(nest, &trips)) return NULL;
  Rewrite rewrite = rewrite_begin(nest, NULL, divide_to_zero, &groups);
  Term count = trips.tree->loops[channels].trips;
  return all_trips_require(&trips, rewrite.to, term_with(EXPR_GE, count, 1)) &&
                 all_trips_require(&trips, rewrite.to, term_apply(EXPR_GEU, groups.divisor, count))
             ? rewrite_all(&rewrite)
             : NULL;
}

static Expr *always_enter(Rewrite *rewrite, Expr *expr) {
  return expr == rewrite->pass ? build_constant(rewrite->to, 1) : NULL;
}

// A window of one pixel has no use for padding.
static const Nest *without_padding(const Nest *nest) {
  Expr *entered = nest->loops[nest_innermost(nest)].begin->in[LOOP_ENTERED];
  if (!entered) return nest;
  Variation trips;
  Rewrite rewrite = rewrite_begin(nest, NULL, always_enter, entered);
  return all_trips_open(nest, &trips) &&
                 all_trips_require(&trips, rewrite.to,
                                   all_trips_decide(&trips, entered, true, NULL))
             ? rewrite_all(&rewrite)
             : NULL;
}

const Nest *convolutions_assume_window(const Nest *nest, unsigned channels, unsigned size) {
  unsigned rows = channels + 1, columns = rows + 1;
  if (nest->loops[rows].trips && nest->loops[columns].trips) return NULL;
  nest = sizes_assume(nest, rows, size);
  if (nest) nest = sizes_assume(nest, columns, size);
  if (nest && size == 1) nest = without_padding(nest);
  if (nest) nest = sink_window(nest, rows);
  if (nest) nest = full_unroll(nest, columns + 1);
  if (nest) nest = full_unroll(nest, columns);
  return nest ? renumber_loops(nest) : NULL;
}
