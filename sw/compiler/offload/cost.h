// cost.h: estimates cycles on the core and on the array. The estimates lean towards the core,
// because a wrong offload costs more than a missed one.
#pragma once
#include "compiler/offload/plan.h"

void cost_on_core(Plan *plan);
void cost_of_checks(Plan *plan);

// Cycles for a whole start of the array.
double cost_on_array(const Plan *plan, const Candidate *candidate, double trips, double rows);

// The geometric mean of that over likely trip counts, with the core taking over where it is faster.
// A NULL candidate is the core alone. Rows count as 1 unless the plan has them.
double cost_typical(const Plan *plan, const Candidate *candidate);

// Of the unrolled body in one start, for the mapper to weigh stalls against start-up. It errs on
// the short side, as most real loops do.
unsigned cost_typical_iterations(const Plan *plan, const Candidate *candidate);

// Whether a nest's chosen candidate beats the core starting each row as `row` plans it; `row` may
// be NULL. Sets a ragged nest's longest row.
bool cost_beats_rows(Plan *nest, const Plan *row);

// Sets the fewest trips for which the chosen candidate pays, or says why it never does.
Refusal cost_break_even(Plan *plan);

// Raises those to where replicating tables beats `plain`. Returns false if it never does.
bool cost_break_even_with_tables(Plan *plan, const Plan *plain);

// What the array saves on each further trip.
double cost_gain_per_trip(const Plan *plan);

double cost_bank_stalls(const Candidate *candidate, unsigned ii);
