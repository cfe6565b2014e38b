// Gates are evaluated in topological order, and only if an input has changed. Node.queued says so.
#include "tb/netlist/sliced.h"
#include "tb/netlist/netlist.h"
#include <criterion/criterion.h>
#include <jansson.h>
#include <string.h>

enum { WORDS = SLICED_COPIES / 32, FACTOR_BITS = 18, PRODUCT_BITS = 36 };
typedef uint32_t Slice __attribute__((vector_size(4 * WORDS), aligned(8)));

struct Sliced {
  Netlist netlist;
  Slice *levels, *sampled;
  Node **gates, **flops, **woken;
  size_t gate_count, flop_count;
};

// `drivers` loses each gate as it is placed.
static void place_driver(Sliced *sliced, Node **drivers, Net net) {
  Node *gate = drivers[net];
  if (!gate || net == NET_LOW) return;
  for (unsigned n = 0; n < gate->output_count; n++) drivers[gate->outputs[n]] = NULL;
  for (unsigned n = 0; n < gate->input_count; n++) place_driver(sliced, drivers, gate->inputs[n]);
  ARENA_PUSH(&sliced->netlist.arena, sliced->gates, sliced->gate_count, gate);
}

static Node *after(Node *node) { return node->queued == node ? NULL : node->queued; }

Sliced *sliced_open(const char *path, const char *top) {
  Sliced *sliced = calloc(1, sizeof *sliced);
  Netlist *netlist = &sliced->netlist;
  netlist_read(netlist, path, top);
  Arena *arena = &netlist->arena;

  // A new netlist has every node in one of its queues.
  Node **drivers = ARENA_NEW(arena, Node *, netlist->net_count);
  for (Node *node = netlist->unsettled.first; node; node = after(node)) {
    for (unsigned n = 0; n < node->output_count; n++) drivers[node->outputs[n]] = node;
  }
  for (Net net = 0; net < netlist->net_count; net++) place_driver(sliced, drivers, net);
  for (Node *node = netlist->clocked.first; node; node = after(node)) {
    cr_assert_eq(node->kind, NODE_FLOP, "%s has a RAM", path);
    ARENA_PUSH(arena, sliced->flops, sliced->flop_count, node);
  }

  sliced->woken = ARENA_NEW(arena, Node *, sliced->flop_count);
  sliced->sampled = ARENA_NEW(arena, Slice, sliced->flop_count);
  sliced->levels = ARENA_NEW(arena, Slice, netlist->net_count);
  for (Net net = 0; net < netlist->net_count; net++) sliced->levels[net] -= netlist->levels[net];
  return sliced;
}

void sliced_close(Sliced *sliced) {
  json_decref(sliced->netlist.ports);
  arena_free(&sliced->netlist.arena);
  free(sliced);
}

static void drive(Sliced *sliced, Net net, const Slice *level) {
  if (net == NET_LOW || !__builtin_reduce_or(sliced->levels[net] ^ *level)) return;
  sliced->levels[net] = *level;
  const Readers *readers = &sliced->netlist.readers[net];
  for (size_t n = 0; n < readers->count; n++) readers->nodes[n]->queued = readers->nodes[n];
}

// Shannon's expansion, on the last of `count` inputs. Returns a net's level, or else `room`.
static const Slice *look_up(const Slice *levels, const Net *inputs, unsigned count, uint64_t table,
                            Slice *room) {
  if (count == 0) return &levels[table & 1 ? NET_HIGH : NET_LOW];
  const Net net = inputs[--count];
  const uint64_t half = (UINT64_C(1) << (1 << count)) - 1;
  const uint64_t low = table & half, high = table >> (1 << count) & half;
  if (net == NET_LOW || low == high) return look_up(levels, inputs, count, low, room);
  if (net == NET_HIGH) return look_up(levels, inputs, count, high, room);
  if (low == 0 && high == half) return &levels[net];
  Slice other;
  const Slice *if_low = look_up(levels, inputs, count, low, room);
  const Slice *if_high = look_up(levels, inputs, count, high, &other);
  *room = (levels[net] & *if_high) | (~levels[net] & *if_low);
  return room;
}

// Extends a factor to the product's width. Returns how many of its bits may be set.
static unsigned extend(const Slice *levels, const Net *bits, Net is_signed,
                       Slice factor[PRODUCT_BITS]) {
  for (unsigned n = 0; n < PRODUCT_BITS; n++)
    factor[n] = n < FACTOR_BITS ? levels[bits[n]] : factor[FACTOR_BITS - 1] & levels[is_signed];
  return is_signed == NET_LOW ? FACTOR_BITS : PRODUCT_BITS;
}

static void multiply(Sliced *sliced, const Node *node) {
  const Net *inputs = node->inputs;
  Slice a[PRODUCT_BITS], b[PRODUCT_BITS], product[PRODUCT_BITS] = {0};
  unsigned columns = extend(sliced->levels, &inputs[MULTIPLIER_A], inputs[MULTIPLIER_SIGNED], a);
  unsigned rows = extend(sliced->levels, &inputs[MULTIPLIER_B], inputs[MULTIPLIER_SIGNED + 1], b);
  for (unsigned row = 0; row < rows; row++) {
    Slice carry = {0};
    for (unsigned n = 0; n < columns && row + n < PRODUCT_BITS; n++) {
      Slice term = a[n] & b[row], differs = product[row + n] ^ term;
      product[row + n] = differs ^ carry;
      carry = (differs & carry) | (~differs & term);
    }
    if (row + columns < PRODUCT_BITS) product[row + columns] = carry;
  }
  for (unsigned n = 0; n < PRODUCT_BITS; n++) drive(sliced, node->outputs[n], &product[n]);
}

static const Slice *output_of(const Sliced *sliced, const Node *node, Slice *room) {
  return look_up(sliced->levels, node->inputs, node->input_count, node->table, room);
}

void sliced_cycle(Sliced *sliced) {
  Slice room;
  for (size_t n = 0; n < sliced->gate_count; n++) {
    Node *gate = sliced->gates[n];
    if (!gate->queued) continue;
    gate->queued = NULL;
    if (gate->kind == NODE_GATE)
      drive(sliced, gate->outputs[0], output_of(sliced, gate, &room));
    else
      multiply(sliced, gate);
  }
  size_t count = 0;
  for (size_t n = 0; n < sliced->flop_count; n++) {
    Node *flop = sliced->flops[n];
    if (!flop->queued) continue;
    flop->queued = NULL;
    sliced->sampled[count] = *output_of(sliced, flop, &room);
    sliced->woken[count++] = flop;
  }
  for (size_t n = 0; n < count; n++)
    drive(sliced, sliced->woken[n]->outputs[0], &sliced->sampled[n]);
}

static json_t *bits_of(const Sliced *sliced, const char *port) {
  json_t *bits = json_object_get(json_object_get(sliced->netlist.ports, port), "bits");
  if (!bits) cr_assert_fail("the netlist has no port %s", port);
  return bits;
}

static Net net_at(json_t *bits, size_t n) {
  return (Net)json_integer_value(json_array_get(bits, n));
}

void sliced_drive_all(Sliced *sliced, const char *port, uint32_t value) {
  json_t *bits = bits_of(sliced, port);
  for (size_t n = 0; n < json_array_size(bits); n++)
    drive(sliced, net_at(bits, n), &sliced->levels[value >> n & 1 ? NET_HIGH : NET_LOW]);
}

// Copy WORDS * k + j is bit k of word j, so that whole slices of values can be shifted together.
void sliced_drive_each(Sliced *sliced, const char *port, const uint32_t values[SLICED_COPIES]) {
  Slice rows[32];
  memcpy(rows, values, sizeof rows);
  json_t *bits = bits_of(sliced, port);
  for (unsigned n = 0; n < json_array_size(bits); n++) {
    Slice level = {0};
    for (unsigned k = 0; k < 32; k++) level |= (rows[k] >> n & 1) << k;
    drive(sliced, net_at(bits, n), &level);
  }
}

void sliced_read(const Sliced *sliced, const char *port, uint32_t values[SLICED_COPIES]) {
  Slice rows[32] = {0};
  json_t *bits = bits_of(sliced, port);
  for (unsigned n = 0; n < json_array_size(bits); n++) {
    for (unsigned k = 0; k < 32; k++) rows[k] |= (sliced->levels[net_at(bits, n)] >> k & 1) << n;
  }
  memcpy(values, rows, sizeof rows);
}
