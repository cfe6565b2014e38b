// choose.h: picks the unrolling. Every factor is estimated, and the most promising are mapped.
#pragma once
#include "compiler/offload/plan.h"

// Both leave the best candidate chosen.
Refusal choose_candidates(Plan *plan);
Refusal choose_mapping(Plan *plan);

// Spends more effort on the chosen mapping, once it is known to be wanted.
void choose_polish(Plan *plan);
