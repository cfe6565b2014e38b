// job.h: what the host and the worker agree on. The worker sends the address of its Job once. For
// each job, the host fills in the samples and the gain and sends their count; the worker scales
// them in place and sends back their peak.
#pragma once
#include <stdint.h>

enum { JOB_MAX_SAMPLES = 1024, JOB_GAIN_SHIFT = 8 };

typedef struct {
  int32_t gain; // in 256ths
  int16_t samples[JOB_MAX_SAMPLES];
} Job;
