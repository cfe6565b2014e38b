// saturation.h: words whose lanes hold their values clamped to the lanes' range. Clamping commutes
// with a minimum or maximum, so a clamp in the source is just such a word, however it is spelled.
#pragma once
#include "compiler/pack/state.h"

// Whether the lanes are minima, maxima or clamps, which are best taken in a form that saturates.
bool saturation_has_rule(const Lanes *lanes);

// These take FORM_SIGNED or FORM_UNSIGNED. The first two may return NULL.
Expr *saturation_word(Packer *packer, const Lanes *lanes, Form form);
Expr *saturation_narrow(Packer *packer, const Lanes *lanes, Form form); // from wider lanes
Expr *saturation_of_scalars(Packer *packer, const Lanes *lanes, Form form);
