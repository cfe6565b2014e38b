// lanes.h: takes lanes apart, to follow their values back through the kernel together.
#pragma once
#include "compiler/pack/state.h"

Expr *lanes_first(const Lanes *lanes); // NULL if all are

Lanes lanes_input(const Lanes *lanes, int input);
Lanes lanes_half(const Lanes *of_bytes, unsigned half); // two of them, as halves
Lanes lanes_all(const Lanes *model, Expr *value);       // in each lane that the model uses

bool lanes_have_opcode(const Lanes *lanes, Opcode opcode);
bool lanes_are_invariant(const Lanes *lanes);
bool lanes_are_uniform(const Lanes *lanes); // one value stands in them all
bool lanes_fit(const Packer *packer, const Lanes *lanes, unsigned bytes, bool is_signed);
// Whether both fit their lanes with one signedness, which is unsigned if it can be.
bool lanes_fit_alike(const Packer *packer, const Lanes *left, const Lanes *right, bool *is_signed);

// Whether each lane is, or can be seen as, this operation of two inputs. Those of a commutative one
// are sorted so that like goes with like (Porpodas, Rocha and Góes's look-ahead).
bool lanes_split(Packer *packer, const Lanes *lanes, Opcode opcode, Lanes *left, Lanes *right);

// The value without extensions, masks and upper parts that leave its low `bytes` as they are.
Expr *lanes_stripped(Expr *value, unsigned bytes);
