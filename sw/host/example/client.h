// client.h: the host's side of the example. It polls; a real host could sleep until the interrupt.
#pragma once
#include "host/example/job.h"
#include "host/trefoil_host.h"

typedef struct {
  TrefoilHost host;
  uint32_t job_address;
} Client;

// Stops whatever the block is doing, and starts the worker, given as an ELF file's bytes.
TrefoilStatus client_open(Client *client, TrefoilPort port, const void *worker, size_t bytes);

// Multiplies the samples by gain / 256, and gives the largest magnitude among the results.
TrefoilStatus client_scale(const Client *client, int16_t *samples, size_t count, int16_t gain,
                           uint32_t *peak);
