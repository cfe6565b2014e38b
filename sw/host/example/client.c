#include "host/example/client.h"

enum { MAX_POLLS = 1000000 };

static TrefoilStatus stop(const TrefoilHost *host) {
  TrefoilStatus status = TREFOIL_AGAIN;
  for (unsigned n = 0; n < MAX_POLLS && status == TREFOIL_AGAIN; n++) {
    status = trefoil_host_stop(host);
  }
  return status;
}

static TrefoilStatus receive(const TrefoilHost *host, uint32_t *word) {
  TrefoilStatus status = TREFOIL_AGAIN;
  for (unsigned n = 0; n < MAX_POLLS && status == TREFOIL_AGAIN; n++) {
    status = trefoil_host_receive(host, word);
  }
  return status;
}

TrefoilStatus client_open(Client *client, TrefoilPort port, const void *worker, size_t bytes) {
  TrefoilHost *host = &client->host;
  TrefoilStatus status = trefoil_host_open(host, port);
  if (!status) status = stop(host);
  if (!status) status = trefoil_host_load(host, worker, bytes);
  if (!status) status = trefoil_host_start(host);
  if (!status) status = receive(host, &client->job_address);
  return status;
}

static TrefoilStatus run_job(const Client *client, int16_t *samples, uint32_t count,
                             uint32_t *peak) {
  const TrefoilHost *host = &client->host;
  uint32_t address = client->job_address + offsetof(Job, samples);
  TrefoilStatus status = trefoil_host_write(host, address, samples, count * sizeof *samples);
  if (!status) status = trefoil_host_send(host, count);
  if (!status) status = receive(host, peak);
  if (!status) status = trefoil_host_read(host, address, samples, count * sizeof *samples);
  return status;
}

TrefoilStatus client_scale(const Client *client, int16_t *samples, size_t count, int16_t gain,
                           uint32_t *peak) {
  int32_t wide_gain = gain;
  TrefoilStatus status = trefoil_host_write(
      &client->host, client->job_address + offsetof(Job, gain), &wide_gain, sizeof wide_gain);
  *peak = 0;
  for (size_t done = 0; done < count && !status; done += JOB_MAX_SAMPLES) {
    size_t part = count - done < JOB_MAX_SAMPLES ? count - done : JOB_MAX_SAMPLES;
    uint32_t part_peak = 0;
    status = run_job(client, samples + done, (uint32_t)part, &part_peak);
    if (part_peak > *peak) *peak = part_peak;
  }
  return status;
}
