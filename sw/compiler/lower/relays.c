#include "compiler/lower/relays.h"

static bool is_outer_phi(const Region *region, LLVMValueRef value) {
  return LLVMIsAPHINode(value) && ir_is_in(region->nest, value) && !ir_is_in(region->inner, value);
}

// Returns how many ways lead to the phi, and the first two.
static unsigned ways_to(const Region *region, LLVMValueRef phi, unsigned ways[2]) {
  unsigned index = (unsigned)region_index_of(region, LLVMGetInstructionParent(phi)), count = 0;
  for (unsigned from = 0; from < index; from++)
    if (block_set_has(region->blocks[from].successors, index) && count++ < 2)
      ways[count - 1] = from;
  return count;
}

// What a value is at the end of the row, past the phis that the assumptions make trivial.
static LLVMValueRef through_trivial_phis(const Region *region, LLVMValueRef value) {
  unsigned ways[2];
  while (is_outer_phi(region, value) && ways_to(region, value, ways) == 1)
    value = ir_incoming(value, region->blocks[ways[0]].block);
  return value;
}

LLVMValueRef relays_carrier(const Region *region, LLVMValueRef phi) {
  unsigned ways[2];
  if (!region->skips_rows || !is_outer_phi(region, phi) || ways_to(region, phi, ways) != 2)
    return NULL;
  const RegionBlock *ran = &region->blocks[ways[0]], *skipped = &region->blocks[ways[1]];
  if (!block_set_has(ran->dominators, region->first_inner)) {
    ran = skipped;
    skipped = &region->blocks[ways[0]];
  }
  if (!block_set_has(ran->dominators, region->first_inner) ||
      block_set_has(region->blocks[region->first_inner].followers,
                    (unsigned)(skipped - region->blocks)) ||
      block_set_has(skipped->dominators, region->first_inner))
    return NULL;
  LLVMValueRef last = through_trivial_phis(region, ir_incoming(phi, ran->block));
  EACH_PHI(carrier, loop_header(region->inner)) {
    if (ir_incoming(carrier, loop_latch(region->inner)) == last &&
        ir_incoming(carrier, loop_preheader(region->inner)) == ir_incoming(phi, skipped->block))
      return carrier;
  }
  return NULL;
}

LLVMValueRef relays_outer_phi(const Region *region, LLVMValueRef inner_phi) {
  LLVMValueRef first = ir_incoming(inner_phi, loop_preheader(region->inner));
  if (!region->outer || !LLVMIsAPHINode(first) ||
      LLVMGetInstructionParent(first) != loop_header(region->outer))
    return NULL;
  LLVMValueRef relayed =
      through_trivial_phis(region, ir_incoming(first, loop_latch(region->outer)));
  bool relays = region->skips_rows ? relays_carrier(region, relayed) == inner_phi
                                   : relayed == ir_incoming(inner_phi, loop_latch(region->inner));
  return relays ? first : NULL;
}
