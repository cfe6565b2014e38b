// thread_sums.h: a running sum passes through the chain of multiply-adds that feeds it, instead of
// being added at its end. That saves each sum an operation, and lengthens its recurrence, which
// costs nothing where a block of sums fills the cells anyway.
#pragma once
#include "compiler/ir/nest.h"

// Needs an unrolled kernel. Returns NULL unless some sum would take at most `steps` an iteration.
Nest *thread_sums(const Nest *kernel, unsigned steps);
