// sums.h: the packing rule for sums. Products of narrow values become dot products, and absolute
// differences of bytes become sad4, whether they come from the trips of an iteration or from one.
#pragma once
#include "compiler/pack/packer.h"

ScalarRule sums_rewrite;
