#include "netlist.h"

static void enqueue(NodeQueue *queue, Node *node) {
  if (node->queued) return;
  node->queued = node;
  if (queue->first)
    queue->last->queued = node;
  else
    queue->first = node;
  queue->last = node;
}

static Node *dequeue(NodeQueue *queue) {
  Node *node = queue->first;
  if (!node) return NULL;
  queue->first = node->queued == node ? NULL : node->queued;
  node->queued = NULL;
  return node;
}

static void wake(Netlist *netlist, Node *node) {
  enqueue(node->kind <= NODE_MULTIPLIER ? &netlist->unsettled : &netlist->clocked, node);
}

void netlist_add(Netlist *netlist, Node *node) {
  for (unsigned n = 0; n < node->input_count; n++) {
    Readers *readers = &netlist->readers[node->inputs[n]];
    ARENA_PUSH(&netlist->arena, readers->nodes, readers->count, node);
  }
  wake(netlist, node);
}

void netlist_drive(Netlist *netlist, Net net, bool level) {
  if (netlist->levels[net] == level) return;
  netlist->levels[net] = level;
  const Readers *readers = &netlist->readers[net];
  for (size_t n = 0; n < readers->count; n++) wake(netlist, readers->nodes[n]);
}

static uint64_t input(const Netlist *netlist, const Node *node, unsigned first, unsigned count) {
  uint64_t value = 0;
  for (unsigned n = 0; n < count; n++)
    value |= (uint64_t)netlist->levels[node->inputs[first + n]] << n;
  return value;
}

static void output(Netlist *netlist, const Node *node, uint64_t value) {
  for (unsigned n = 0; n < node->output_count; n++)
    netlist_drive(netlist, node->outputs[n], value >> n & 1);
}

static uint64_t look_up(const Netlist *netlist, const Node *node) {
  return node->table >> input(netlist, node, 0, node->input_count);
}

static uint64_t factor(const Netlist *netlist, const Node *node, unsigned first, unsigned sign) {
  uint64_t value = input(netlist, node, first, 18);
  return input(netlist, node, sign, 1) && value >> 17 ? value - (1 << 18) : value;
}

static void settle(Netlist *netlist) {
  for (Node *node; (node = dequeue(&netlist->unsettled));) {
    output(netlist, node,
           node->kind == NODE_GATE
               ? look_up(netlist, node)
               : factor(netlist, node, MULTIPLIER_A, MULTIPLIER_SIGNED) *
                     factor(netlist, node, MULTIPLIER_B, MULTIPLIER_SIGNED + 1));
  }
}

static void clock_lut_ram(Netlist *netlist, const Node *ram) {
  if (!input(netlist, ram, LUT_RAM_WRITE, 1)) return;
  uint64_t entry = UINT64_C(1) << input(netlist, ram, LUT_RAM_ADDRESS, 4);
  for (unsigned n = 0; n < 4; n++) {
    Node *bit = &ram->bits[n];
    bit->table =
        input(netlist, ram, LUT_RAM_DATA + n, 1) ? bit->table | entry : bit->table & ~entry;
    wake(netlist, bit);
  }
}

// The low address bits, which a word of 36 does not need, enable its four bytes of nine.
static void clock_wide_ram(const Netlist *netlist, Node *ram) {
  if (input(netlist, ram, BLOCK_ENABLE_B, 1)) {
    ram->next = ram->words[input(netlist, ram, BLOCK_ADDRESS_B + 5, 9)];
  }
  if (!input(netlist, ram, BLOCK_ENABLE_A, 1)) return;
  uint64_t *word = &ram->words[input(netlist, ram, BLOCK_ADDRESS_A + 5, 9)];
  for (unsigned byte = 0; byte < 4; byte++) {
    uint64_t mask = input(netlist, ram, BLOCK_ADDRESS_A + byte, 1) * 0x1ff << 9 * byte;
    *word = (*word & ~mask) | (input(netlist, ram, BLOCK_DATA, 36) & mask);
  }
}

static void clock_narrow_ram(const Netlist *netlist, Node *ram) {
  if (!input(netlist, ram, BLOCK_ENABLE_A, 1)) return;
  unsigned unused_bits = 31 - (unsigned)__builtin_clz(ram->width);
  uint64_t *word = &ram->words[input(netlist, ram, BLOCK_ADDRESS_A, 14) >> unused_bits];
  if (input(netlist, ram, BLOCK_WRITE_A, 1))
    *word = input(netlist, ram, BLOCK_DATA, ram->width);
  else
    ram->next = *word;
}

void netlist_cycle(Netlist *netlist) {
  settle(netlist);
  size_t count = 0;
  for (Node *node; (node = dequeue(&netlist->clocked));) {
    if (node->kind == NODE_FLOP)
      node->next = look_up(netlist, node);
    else if (node->kind == NODE_LUT_RAM)
      clock_lut_ram(netlist, node);
    else if (node->width == 36)
      clock_wide_ram(netlist, node);
    else
      clock_narrow_ram(netlist, node);
    netlist->sampled[count++] = node;
  }
  // Outputs change only after all have sampled, which wakes their readers for the next edge.
  for (size_t n = 0; n < count; n++)
    output(netlist, netlist->sampled[n], netlist->sampled[n]->next);
  settle(netlist);
}
