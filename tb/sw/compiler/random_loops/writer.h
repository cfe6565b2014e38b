// writer.h: the state in which one random function is written, and the parts that write it.
//
// The function has arrays a, b and c, a count n, words x and y, variables v0..., and what else it
// takes from the driver's Extras. Text is made from patterns, in which
//   @ is an expression, ? a condition, $ a variable, ` a subscript, # a block of statements and
//   ' a float expression, which may use the variables f0...
#pragma once
#include "tb/support/dice.h"
#include "tb/sw/compiler/random_loops/programs/contract.h"
#include "tb/sw/compiler/random_loops/settings.h"

enum { MAX_DEPTH = 4 };

typedef enum {
  IN_SINGLE_LOOP,    // i is below max_trips
  IN_IRREGULAR_NEST, // i is below 6, and j below 24
  IN_REGULAR_NEST,   // each of the `levels` counters is below its extent
  OUTSIDE_LOOP,
} Place;

typedef struct {
  int extent;
  const char *size; // the extent, or a variable that is no larger
} Level;

typedef struct {
  Arena *arena;
  Dice dice;
  const Settings *settings;
  Needs needs;

  // Chosen once for the function.
  unsigned variables, keys;
  bool loads, stores, has_exits, has_wide_values, has_setjmp, has_callee;
  bool has_look_ups, has_histogram, retypes, has_null_pointers, has_paths, has_floats;
  bool is_narrow; // its loop is one of narrow.h
  bool
      invites_overlap; // the loop is sure to run, touches known objects only, and has work after it

  // Of the text being written.
  Place place;
  bool is_within_list; // i is below n
  bool has_weight;     // *w may be read
  bool sees_results;   // outside the loop, its variables and memory may be used
  Level levels[MAX_DEPTH];
  unsigned level_count, labels;
  unsigned pointer_steps; // that may still be written
} Writer;

#define TEXT(...) arena_printf(writer->arena, __VA_ARGS__)
#define ONE_OF(...) writer_one_of(writer, (const char *const[]){__VA_ARGS__, NULL})
#define BELOW(range) dice_below(&writer->dice, range)
#define ONE_IN(range) dice_one_in(&writer->dice, range)

// writer.c
const char *writer_one_of(Writer *writer, const char *const *choices);
const char *writer_expand(Writer *writer, const char *pattern, unsigned depth);

// expressions.c
const char *write_variable(Writer *writer);
const char *write_subscript(Writer *writer, unsigned depth);
const char *write_element(Writer *writer, const char *array, unsigned depth);
const char *write_table_index(Writer *writer);
const char *write_condition(Writer *writer, unsigned depth);
const char *write_expression(Writer *writer, unsigned depth);

// floats.c
const char *write_float(Writer *writer, unsigned depth);
const char *write_float_product(Writer *writer); // of an element of a and one of b
const char *write_float_as_word(Writer *writer, const char *value);
const char *write_float_variables(Writer *writer);
const char *write_float_digest(Writer *writer);
// These three give patterns.
const char *write_float_conversion(Writer *writer);
const char *write_float_condition(Writer *writer);
const char *write_float_statement(Writer *writer);

// statements.c
const char *write_block(Writer *writer, unsigned depth);
const char *write_body(Writer *writer); // of the innermost loop

// loops.c, nests.c, float_nests.c
const char *write_loop(Writer *writer);
const char *write_nest(Writer *writer);
const char *write_float_nest(Writer *writer);

// arithmetic.c, straight.c
const char *write_arithmetic_loop(Writer *writer);
const char *write_straight_code(Writer *writer);
// meetings.c
const char *write_meeting(Writer *writer);
// signals.c
const char *write_signal_loop(Writer *writer);

// narrow.c
const char *write_narrow_loop(Writer *writer);

// idioms.c
const char *write_unrolled_nest(Writer *writer);
const char *write_idiom_loop(Writer *writer);

// paths.c: a pattern for a rare path, or for a test that the loop does not change
const char *write_paths(Writer *writer);

// surroundings.c: control flow and other work round a loop
const char *write_surroundings(Writer *writer, const char *loop);

// function.c: loop_SEED, after any function that it calls
const char *write_function(Writer *writer, uint32_t seed);
