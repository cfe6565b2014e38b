// stages.h: a nest whose rows double or halve from one start to the next, as the stages of an FFT
// or a wavelet transform do, has very short ones in some starts. Those would leave most of an
// unrolled iteration idle, so they get a version that is unrolled less.
#pragma once
#include "compiler/plan/plan.h"

// `wide` has been mapped. Returns a mapped version that goes ahead of it, with its worth; or NULL.
Version *stages_short_version(const Planner *planner, const Version *wide);
