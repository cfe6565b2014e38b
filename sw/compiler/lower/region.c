#include "compiler/lower/region.h"
#include "compiler/lower/counting.h"

int region_index_of(const Region *region, LLVMBasicBlockRef block) {
  for (unsigned i = 0; i < region->block_count; i++)
    if (region->blocks[i].block == block) return (int)i;
  return -1;
}

bool region_is_exit(const Region *region, LLVMBasicBlockRef target) {
  return !loop_contains(region->nest, target) &&
         !LLVMIsAUnreachableInst(LLVMGetFirstInstruction(target));
}

static bool is_back_edge(const Region *region, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  return (to == loop_header(region->nest) && from == loop_latch(region->nest)) ||
         (to == loop_header(region->inner) && from == loop_latch(region->inner));
}

static bool link_blocks(Region *region) {
  for (unsigned i = 0; i < region->block_count; i++) {
    RegionBlock *from = &region->blocks[i];
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(from->block);
    for (unsigned s = 0; s < LLVMGetNumSuccessors(branch); s++) {
      LLVMBasicBlockRef target = LLVMGetSuccessor(branch, s);
      int to = region_index_of(region, target);
      from->tests_exit |= region_is_exit(region, target);
      if (to < 0 || is_back_edge(region, from->block, target)) continue;
      if (to <= (int)i) return false;
      from->successors |= block_set_of((unsigned)to);
    }
  }
  return true;
}

// Drops the ways round the inner loop that depend on nothing in the nest.
static void assume_rows_have_trips(Arena *arena, Region *region, unsigned inner) {
  BlockSet leads_there = block_set_of(inner);
  for (unsigned i = inner; i--;) {
    RegionBlock *block = &region->blocks[i];
    if (!(block->successors & leads_there)) continue;
    leads_there |= block_set_of(i);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->block);
    if (!(block->successors & ~leads_there) || !LLVMIsABranchInst(branch) ||
        ir_is_in(region->nest, LLVMGetCondition(branch)))
      continue;
    block->successors &= leads_there;
    int if_true = region_index_of(region, LLVMGetSuccessor(branch, 0));
    ARENA_PUSH(arena, region->assumptions, region->assumption_count,
               {LLVMGetCondition(branch), block_set_has(leads_there, (unsigned)if_true)});
  }
}

// A block that the assumptions cut off is left without dominators.
static void find_dominators(Region *region) {
  RegionBlock *blocks = region->blocks;
  blocks[0].dominators = 1;
  for (unsigned i = 0; i < region->block_count; i++) {
    if (!blocks[i].dominators) blocks[i].successors = 0;
    for (unsigned to = i + 1; to < region->block_count; to++) {
      if (!block_set_has(blocks[i].successors, to)) continue;
      BlockSet through = blocks[i].dominators | block_set_of(to);
      blocks[to].dominators = blocks[to].dominators ? blocks[to].dominators & through : through;
    }
  }
  for (unsigned i = region->block_count; i--;) {
    BlockSet common = blocks[i].successors ? ~(BlockSet)0 : 0;
    for (unsigned to = i + 1; to < region->block_count; to++)
      if (block_set_has(blocks[i].successors, to)) common &= blocks[to].followers;
    blocks[i].followers = common | block_set_of(i);
  }
}

// Counts the trips of a loop that leaves only at its end.
static bool count_trips(Arena *arena, Region *region, Loop *loop) {
  for (unsigned i = 0; i < region->block_count; i++)
    if (region->blocks[i].tests_exit && region->blocks[i].block != loop_latch(region->nest))
      return false;
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop_latch(loop));
  if (!LLVMIsABranchInst(branch)) return false;
  Term repeats = analysis_exit_count(region->analysis, loop, loop_latch(loop), region->nest);
  if (!repeats || (loop == region->inner && region->skips_rows))
    return counting_by_comparison(arena, region, loop);
  *(loop == region->inner ? &region->trips : &region->rows) =
      term_offset(region->analysis, repeats, 1);
  return true;
}

// Whether all that can pass over a row is one test of its counters, as that for an empty row is.
// Any other might leave the array with little to do.
static bool skips_only_empty_rows(const Region *region) {
  unsigned index = region->first_inner;
  while (!block_set_has(region->blocks[0].followers, index) ||
         !block_set_has(region->blocks[region->first_inner].dominators, index))
    index--;
  const RegionBlock *block = &region->blocks[index];
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->block);
  if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch)) return false;
  LLVMValueRef test = LLVMGetCondition(branch);
  Linear linear;
  for (unsigned i = 0; i < 2; i++)
    if (!LLVMIsAICmpInst(test) ||
        !analysis_linear(region->analysis, LLVMGetOperand(test, i), block->block, region->inner,
                         region->outer, &linear))
      return false;
  for (unsigned i = 0; i < 2; i++) {
    int way = region_index_of(region, LLVMGetSuccessor(branch, i));
    if (way >= 0 && block_set_has(region->blocks[way].followers, region->first_inner))
      return LLVMGetICmpPredicate(test) != (i ? LLVMIntNE : LLVMIntEQ);
  }
  return false;
}

static bool inner_leaves_at_its_end(const Region *region) {
  for (unsigned i = 0; i < region->block_count; i++) {
    const RegionBlock *from = &region->blocks[i];
    if (from->section != SECTION_INNER || from->block == loop_latch(region->inner)) continue;
    for (unsigned to = i; to < region->block_count; to++)
      if (block_set_has(from->successors, to) && region->blocks[to].section != SECTION_INNER)
        return false;
  }
  return true;
}

// Exits whose turn can be computed become a limit; the array tests the others.
static void limit_trips(Region *region) {
  region->resumes = true;
  for (unsigned i = 0; i < region->block_count; i++) {
    RegionBlock *block = &region->blocks[i];
    if (!block->tests_exit) continue;
    Term count = analysis_exit_count(region->analysis, region->inner, block->block, region->nest);
    block->tests_exit = !count;
    region->has_exits |= !count;
    if (count)
      region->trips =
          region->trips ? term_apply(region->analysis, TERM_UMIN, region->trips, count) : count;
  }
}

static Refusal count_region(Arena *arena, Region *region) {
  if (region->outer) {
    if (!count_trips(arena, region, region->outer))
      return (Refusal){"its trips cannot be counted beforehand", NULL};
    region->skips_rows = !block_set_has(region->blocks[0].followers, region->first_inner);
    if (region->skips_rows && !skips_only_empty_rows(region))
      return (Refusal){"only some of its trips run the inner loop", NULL};
    if (!inner_leaves_at_its_end(region) || !count_trips(arena, region, region->inner))
      return (Refusal){"its inner loop's trips differ unevenly from row to row", NULL};
  } else {
    count_trips(arena, region, region->inner);
  }
  if (!region->trips) {
    limit_trips(region);
    return (Refusal){region->trips || region->has_exits ? NULL : "it never ends", NULL};
  }
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop_latch(region->nest));
  region->exit = LLVMGetSuccessor(branch, LLVMGetSuccessor(branch, 0) == loop_header(region->nest));
  for (unsigned i = 0; i < region->block_count; i++) region->blocks[i].tests_exit = false;
  return (Refusal){0};
}

Refusal region_find(Arena *arena, Analysis *analysis, Loop *inner, Loop *outer, Region *region) {
  *region = (Region){analysis, inner, outer, .nest = outer ? outer : inner};
  unsigned count = loop_block_count(region->nest), instructions = 0;
  if (count > REGION_MOST_BLOCKS) return (Refusal){"it has too many branches", "split the loop"};
  LLVMBasicBlockRef order[REGION_MOST_BLOCKS];
  loop_blocks(analysis, region->nest, order);
  region->blocks = ARENA_NEW(arena, RegionBlock, count);
  region->block_count = count;

  unsigned first_inner = count;
  for (unsigned i = 0; i < count; i++) {
    if (order[i] == loop_header(inner)) first_inner = i;
    Section outside = i < first_inner ? SECTION_BEFORE : SECTION_AFTER;
    region->blocks[i] = (RegionBlock){
        order[i], .section = loop_contains(inner, order[i]) ? SECTION_INNER : outside};
    EACH_INSTRUCTION(instruction, order[i]) instructions++;
  }
  if (instructions > REGION_MOST_INSTRUCTIONS)
    return (Refusal){"its body is too large", "split the loop"};
  if (!link_blocks(region)) return (Refusal){"a goto jumps into a loop inside it", NULL};
  assume_rows_have_trips(arena, region, first_inner);
  find_dominators(region);
  region->first_inner = first_inner;
  return count_region(arena, region);
}
