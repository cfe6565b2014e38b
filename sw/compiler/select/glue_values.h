// glue_values.h: the values of glue.c's graphs, and the variables that carry them between graphs.
#pragma once
#include "compiler/select/glue.h"
#include "support/pointer_map.h"

// The glue ahead of one kernel, or after the last. Its result i goes to variable writes[i].
typedef struct {
  Nest *nest;
  Expr **copies; // by id in the tree
  PointerMap expansions;
  unsigned *writes, write_count;
  Expr *entered; // the guard of the loads that a kernel leaves to it
} Piece;

typedef struct {
  Term name; // the symbol with its number, in a pool that the pieces have to themselves
  Range range;
  Term term;                // that it holds, if that is fixed or steps evenly
  Progression *progression; // if it steps with the control loops
  bool is_from_kernel;
} GlueVariable;

typedef struct {
  const Outline *outline;
  const Nest *tree;
  const Registers *registers;
  Glued *glued;
  Piece *pieces;
  GlueVariable *variables; // beside the compound's
  unsigned variable_count;
  PointerMap of_term, of_value; // to a variable's number
  bool is_frugal;               // it works out what it can, to spare inputs
  const char *refusal;
} Glue;

// `first` is a fixed term, or NULL.
unsigned glue_add_variable(Glue *glue, Range range, Term first);
void glue_set_first(Glue *glue, unsigned variable, Term first);
void glue_bind(Glue *glue, const Expr *value, unsigned variable);

Expr *glue_read(const Glue *glue, Piece *piece, unsigned variable);
void glue_write(Piece *piece, unsigned variable, Expr *value);

Expr *glue_value(Glue *glue, Piece *piece, Expr *in_tree); // of NULL, NULL
Expr *glue_term(Glue *glue, Piece *piece, Term term);      // over the outline's symbols
Expr *glue_access(Glue *glue, Piece *piece, Expr access, Term address);

// A variable that has the term's value once the piece has run.
unsigned glue_variable_for(Glue *glue, Piece *piece, Term term);

// Whether the control loops from this level in are all in their first trips, or all in their last.
Expr *glue_begins(Glue *glue, Piece *piece, unsigned level);
Expr *glue_ends(Glue *glue, Piece *piece, unsigned level);

// Of a control loop, from 0 for the outermost.
unsigned glue_level_of(const Glue *glue, unsigned loop);
// A phi whose first value is fixed gets it ahead of time, and so is simply its variable.
bool glue_presets(const Expr *phi);
unsigned glue_variable_of_phi(Glue *glue, const Expr *phi);
