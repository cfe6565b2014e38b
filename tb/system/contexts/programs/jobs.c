#include "jobs.h"
#include <stdlib.h>
#include <string.h>
#include <trefoil.h>

static uint32_t counted(Workspace *space) {
  for (int i = 0, count = space->count; i < count; i++) space->out[i] = space->in[i] * 5 + i;
  return 0;
}

static uint32_t with_results(Workspace *space) {
  uint32_t sum = 0, largest = 0;
  for (int i = 0; i < space->count; i++) {
    sum += space->in[i];
    if (space->in[i] > largest) largest = space->in[i];
  }
  return sum ^ largest >> 3;
}

static uint32_t with_exit(Workspace *space) {
  uint32_t sum = 0;
  TREFOIL_OFFLOAD
  for (int i = 0; space->bytes[i]; i++) sum += space->bytes[i] * space->in[i];
  return sum;
}

static uint32_t overlapped(Workspace *space) {
  uint32_t sum = 0, aside = space->table[0];
  for (int i = 0; i < COUNT; i++) sum += space->in[i] * (space->in[i] >> 7) ^ i;
#pragma unroll
  for (int round = 0; round < 12; round++) aside = (aside ^ aside >> 9) * 40503;
  return sum + aside;
}

// Each product is exact, so a host that fuses it agrees.
static uint32_t with_floats(Workspace *space) {
  float sum = 0;
#ifdef __riscv_zfinx
  TREFOIL_OFFLOAD
#endif
  for (int i = 0; i < space->count; i++) sum += (float)(space->in[i] >> 10) * 0.75f;
  return (uint32_t)(sum / 3 * 5);
}

static uint32_t copy(Workspace *space) {
  memcpy(space->out, space->in, space->count * sizeof *space->in);
  return 0;
}

static uint32_t look_up(Workspace *space) {
  uint32_t sum = 0;
  for (int i = 0; i < space->count; i++)
    sum += space->table[space->bytes[i] % ENTRIES] ^ space->table[space->bytes[i] / ENTRIES];
  return sum;
}

static uint32_t histogram(Workspace *space) {
  for (int i = 0, count = space->count; i < count; i++) space->out[space->bytes[i] % ENTRIES]++;
  return 0;
}

static uint32_t create(Workspace *space) {
  trefoil_table *table = trefoil_table_create(space->table, ENTRIES, sizeof *space->table, 8);
  if (!table) abort();
  TREFOIL_OFFLOAD
  for (int i = 0; i < COUNT; i += 8)
    trefoil_store8(space->out + i, trefoil_gather8(table, trefoil_load8(space->in + i) % ENTRIES));
  trefoil_table_destroy(table);
  return 0;
}

static uint32_t collect(Workspace *space) {
  trefoil_table *table = trefoil_table_collect(space->in, space->order, ENTRIES, 4, 4);
  if (!table) abort();
  TREFOIL_OFFLOAD
  for (int i = 0; i < COUNT; i += 8)
    trefoil_store8(space->out + i, trefoil_gather8(table, trefoil_load8(space->bytes + i) >> 4));
  trefoil_table_destroy(table);
  return 0;
}

const Job jobs[JOBS] = {
    {"counted", counted},     {"with_results", with_results},
    {"with_exit", with_exit}, {"overlapped", overlapped},
    {"copy", copy},           {"look_up", look_up},
    {"histogram", histogram}, {"create", create},
    {"collect", collect},     {"with_floats", with_floats},
};

void workspace_fill(Workspace *space, uint32_t seed) {
  TREFOIL_NO_OFFLOAD
  for (int i = 0; i < COUNT; i++) {
    seed = seed * 22695477 + 1;
    space->in[i] = seed ^ seed >> 13;
    space->bytes[i] = i < COUNT - 1 ? 1 + (seed >> 16) % 255 : 0;
    space->table[i % ENTRIES] = seed >> 5;
    space->order[i % ENTRIES] = (seed >> 20) % COUNT;
  }
  space->count = COUNT;
}

uint32_t workspace_digest(Workspace *space, uint32_t result) {
  TREFOIL_NO_OFFLOAD
  for (uint32_t *at = space->out; at < space->out + COUNT; at += 2) {
    result = (result * 31 + at[0]) * 31 + at[1];
    at[0] = at[1] = 0;
  }
  return result;
}
