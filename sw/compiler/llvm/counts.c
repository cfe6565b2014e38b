#include "compiler/llvm/counts.h"
#include "compiler/tuning/tuning.h"
#include "support/pointer_map.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

// An attribute of the function, and metadata on the terminator of each block and of each latch.
static const char CALLS[] = "trefoil.calls", RUNS[] = "trefoil.runs", TRIPS[] = "trefoil.trips";
static const char WEIGHTS[] = "branch_weights";
static const LLVMAttributeIndex WHOLE_FUNCTION = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;

enum { MAX_NUMBERS = 4, MAX_SWEEPS = 16, MAX_PIECES = 64, WEIGHT_SUM = 1 << 16 };

// Distances are in instructions. An edge would have ended at a branch that has edges of its own, so
// passing one counts for more than any way without.
static const double PAST_BRANCH = 1e6;

typedef struct Block Block;

typedef struct {
  Block *target;
  double count, squares; // the latter is the sum of count * streak
  double crossings;      // of edges on their way from one branch to the next
} Way;

struct Block {
  LLVMBasicBlockRef block;
  Way *ways; // by successor
  unsigned way_count;
  double length;
  bool is_seen;     // its branch has edges
  bool is_measured; // and its ways have their counts from them
  double inflow;
  double *distances; // to this block, by number; NULL until they are needed
};

typedef struct {
  const Program *program;
  Analysis *analysis;
  Block *blocks; // one more stands for the caller
  unsigned count;
  PointerMap by_block;
} Function;

static void list_blocks(Function *function, LLVMValueRef source) {
  Arena *arena = function->program->arena;
  function->blocks = ARENA_NEW(arena, Block, LLVMCountBasicBlocks(source) + 1);
  EACH_BLOCK(block, source) {
    Block *added = &function->blocks[function->count++];
    added->block = block;
    EACH_INSTRUCTION(instruction, block) added->length++;
    pointer_map_put(arena, &function->by_block, block, added);
  }
  for (Block *block = function->blocks; block->block; block++) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block->block);
    block->way_count = LLVMGetNumSuccessors(end);
    block->ways = ARENA_NEW(arena, Way, block->way_count);
    for (unsigned i = 0; i < block->way_count; i++)
      block->ways[i].target = pointer_map_get(&function->by_block, LLVMGetSuccessor(end, i));
  }
}

// Bellman and Ford's algorithm. Most ways lead forwards, so a few sweeps backwards do.
static const double *distances_to(const Function *function, int number) {
  Block *blocks = function->blocks,
        *goal = &blocks[number < 0 ? function->count : (unsigned)number];
  if (goal->distances) return goal->distances;
  double *distances = ARENA_NEW(function->program->arena, double, function->count + 1);
  for (unsigned i = 0; i <= function->count; i++)
    distances[i] = &blocks[i] == goal ? 0 : (double)INFINITY;
  for (bool is_changed = true; is_changed;) {
    is_changed = false;
    for (unsigned i = function->count; i--;) {
      double rest = blocks[i].way_count ? (double)INFINITY : distances[function->count];
      for (unsigned n = 0; n < blocks[i].way_count; n++)
        rest = fmin(rest, distances[blocks[i].ways[n].target - blocks]);
      rest += blocks[i].is_seen ? PAST_BRANCH : blocks[i].length;
      is_changed |= rest < distances[i];
      distances[i] = fmin(distances[i], rest);
    }
  }
  return goal->distances = distances;
}

// Branches keep their order through code generation, so `to` decides. Other instructions may move,
// so `via` only tells apart two ways that join before the next branch.
static Way *way_of(const Function *function, const Block *from, const CountedEdge *edge) {
  const double *to = distances_to(function, edge->to),
               *via = edge->via < 0 ? NULL : distances_to(function, edge->via);
  Way *best = NULL;
  double least = INFINITY;
  for (Way *way = from->ways; way < from->ways + from->way_count; way++) {
    ptrdiff_t first = way->target - function->blocks;
    double detour =
        via && via[first] < PAST_BRANCH ? via[first] : PAST_BRANCH + fmod(to[first], PAST_BRANCH);
    double distance = 2 * PAST_BRANCH * floor(to[first] / PAST_BRANCH) + detour;
    if (distance < least) best = way, least = distance;
  }
  return best;
}

static void set_count(Way *way, double count) {
  way->target->inflow += count - way->count;
  way->count = count;
}

// Through the branches that the core's code did without, as when it knew their outcome.
static void cross(const Function *function, const Way *first, CountedEdge edge) {
  const Block *block = first->target;
  for (unsigned steps = 0; !block->is_seen && steps < function->count; steps++) {
    if (block - function->blocks == edge.via) edge.via = NO_BLOCK;
    Way *way = way_of(function, block, &edge);
    if (!way) return;
    way->crossings += edge.count;
    block = way->target;
  }
}

static void place_edges(const Function *function, const CountedEdge *edges, unsigned count) {
  for (unsigned i = 0; i < count; i++) function->blocks[edges[i].from].is_seen = true;
  for (const CountedEdge *edge = edges; edge < edges + count; edge++) {
    Way *way = way_of(function, &function->blocks[edge->from], edge);
    if (!way) continue;
    function->blocks[edge->from].is_measured = true;
    set_count(way, way->count + edge->count);
    way->squares += edge->count * edge->streak;
    cross(function, way, *edge);
  }
}

static double runs_of(const Block *block) {
  double outflow = 0;
  for (unsigned i = 0; i < block->way_count; i++) outflow += block->ways[i].count;
  return block->is_measured ? outflow : fmax(0, block->inflow);
}

static double starts_of(const Function *function, LlvmLoop *loop) {
  const Block *before = pointer_map_get(&function->by_block, loop_preheader(loop));
  return before ? runs_of(before) : 0;
}

// For a plain jump, and for a branch that the core's code did without, as by unrolling its loop.
static void pass_on(const Function *function, Block *block) {
  LlvmLoop *loop = analysis_loop_at(function->analysis, block->block);
  unsigned trips = loop && block->way_count == 2 && loop_latch(loop) == block->block
                       ? loop_constant_trips(function->analysis, loop)
                       : 0;
  double runs = runs_of(block), starts = trips ? starts_of(function, loop) : 0, crossings = 0;
  for (unsigned i = 0; i < block->way_count; i++) crossings += block->ways[i].crossings;
  for (Way *way = block->ways; way < block->ways + block->way_count; way++) {
    bool repeats = trips && way->target->block == loop_header(loop);
    double share = crossings > 0 ? way->crossings / crossings : 1.0 / block->way_count;
    set_count(way, trips ? starts * (repeats ? trips - 1 : 1) : runs * share);
  }
}

// The exits are counted by the same branches as the trips, so they give the surest number of
// starts. A branch stays in the loop for a streak that ends with the loop, unless another exit ends
// it. So the shortest streak is the truest.
static LoopCounts count_loop(const Function *function, LlvmLoop *loop) {
  LLVMBasicBlockRef *blocks = llvm_blocks_of(function->program->arena, function->analysis, loop);
  double shortest = INFINITY, ends = 0;
  for (unsigned i = 0; i < loop_block_count(loop); i++) {
    const Block *block = pointer_map_get(&function->by_block, blocks[i]);
    double stays = 0, squares = 0;
    bool exits = false;
    for (const Way *way = block->ways; way < block->ways + block->way_count; way++) {
      bool is_inside = loop_contains(loop, way->target->block);
      exits |= !is_inside;
      *(is_inside ? &stays : &ends) += way->count;
      squares += is_inside ? way->squares : 0;
    }
    if (exits && block->is_measured) shortest = fmin(shortest, 1 + squares / fmax(1, stays));
  }
  return (LoopCounts){ends > 0 ? ends : starts_of(function, loop),
                      runs_of(pointer_map_get(&function->by_block, blocks[0])),
                      .long_trips = isinf(shortest) ? loop_constant_trips(function->analysis, loop)
                                                    : shortest};
}

static LLVMContextRef context_of(LLVMValueRef value) {
  return LLVMGetTypeContext(LLVMTypeOf(value));
}

static unsigned kind_named(LLVMValueRef holder, const char *name) {
  return LLVMGetMDKindIDInContext(context_of(holder), name, (unsigned)strlen(name));
}

static void set_metadata(LLVMValueRef instruction, const char *kind, LLVMMetadataRef *fields,
                         size_t count) {
  LLVMContextRef context = context_of(instruction);
  LLVMSetMetadata(instruction, kind_named(instruction, kind),
                  LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, fields, count)));
}

static void write_numbers(LLVMBasicBlockRef block, const char *kind, const double *numbers,
                          unsigned count) {
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
  LLVMMetadataRef fields[MAX_NUMBERS];
  for (unsigned i = 0; i < count; i++)
    fields[i] =
        LLVMValueAsMetadata(LLVMConstReal(LLVMDoubleTypeInContext(context_of(end)), numbers[i]));
  set_metadata(end, kind, fields, count);
}

static bool read_numbers(LLVMBasicBlockRef block, const char *kind, double *numbers) {
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block), fields[MAX_NUMBERS];
  LLVMValueRef node = LLVMGetMetadata(end, kind_named(end, kind));
  if (node) LLVMGetMDNodeOperands(node, fields);
  for (unsigned i = 0; node && i < LLVMGetMDNodeNumOperands(node); i++)
    numbers[i] = LLVMConstRealGetDouble(fields[i], &(LLVMBool){0});
  return node;
}

static void write_trips(const Function *function, LlvmLoop *loop, bool is_stale) {
  LoopCounts counts = count_loop(function, loop);
  const double numbers[MAX_NUMBERS] = {counts.starts, counts.trips, counts.long_trips, is_stale};
  if (loop_latch(loop)) write_numbers(loop_latch(loop), TRIPS, numbers, MAX_NUMBERS);
}

static void write_calls(Arena *arena, LLVMValueRef function, double calls) {
  const char *text = arena_printf(arena, "%.0f", calls);
  LLVMAddAttributeAtIndex(function, WHOLE_FUNCTION,
                          LLVMCreateStringAttribute(context_of(function), CALLS,
                                                    (unsigned)strlen(CALLS), text,
                                                    (unsigned)strlen(text)));
}

// Another run may take a way that this one never did.
static void write_weights(const Program *program, const Block *block) {
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block->block);
  double runs = runs_of(block);
  if (!block->is_measured || runs < MIN_MEASURED_RUNS || LLVMIsACallBrInst(end)) return;
  LLVMMetadataRef *fields = ARENA_NEW(program->arena, LLVMMetadataRef, 1 + block->way_count);
  fields[0] =
      LLVMMDStringInContext2(LLVMGetModuleContext(program->module), WEIGHTS, strlen(WEIGHTS));
  for (unsigned i = 0; i < block->way_count; i++) {
    double share = fmax(block->ways[i].count / runs, MIN_BRANCH_SHARE / block->way_count);
    fields[1 + i] =
        LLVMValueAsMetadata(program_word(program, (uint32_t)ceil(share * (double)WEIGHT_SUM)));
  }
  set_metadata(end, "prof", fields, 1 + block->way_count);
}

void counts_attach(const Program *program, LLVMValueRef source, double calls,
                   const CountedEdge *edges, unsigned edge_count, bool is_stale) {
  Function function = {program, .analysis = analysis_open(source)};
  list_blocks(&function, source);
  function.blocks->inflow = fmax(calls, edge_count > 0); // a trap enters a handler without a call
  place_edges(&function, edges, edge_count);
  for (unsigned sweep = 0; sweep < MAX_SWEEPS; sweep++)
    for (Block *block = function.blocks; block->block; block++)
      if (!block->is_measured) pass_on(&function, block);
  for (const Block *block = function.blocks; block->block; block++) {
    write_numbers(block->block, RUNS, &(double){runs_of(block)}, 1);
    write_weights(program, block);
  }
  for (unsigned i = 0; i < analysis_loop_count(function.analysis); i++)
    write_trips(&function, analysis_loop(function.analysis, i), is_stale);
  write_calls(program->arena, source, runs_of(function.blocks));
  analysis_close(function.analysis);
}

bool counts_are_attached(LLVMValueRef function) {
  return LLVMGetStringAttributeAtIndex(function, WHOLE_FUNCTION, CALLS, (unsigned)strlen(CALLS));
}

double counts_of_calls(LLVMValueRef function) {
  LLVMAttributeRef calls =
      LLVMGetStringAttributeAtIndex(function, WHOLE_FUNCTION, CALLS, (unsigned)strlen(CALLS));
  return calls ? strtod(LLVMGetStringAttributeValue(calls, &(unsigned){0}), NULL) : 0;
}

// The last piece of a block has its terminator. An earlier piece may have become a loop.
double counts_of_block(LLVMBasicBlockRef block) {
  double runs[MAX_NUMBERS] = {0};
  if (counts_of_calls(LLVMGetBasicBlockParent(block)) <= 0) return 0;
  for (unsigned pieces = 0; pieces < MAX_PIECES && !read_numbers(block, RUNS, runs); pieces++) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    unsigned ways = LLVMGetNumSuccessors(end);
    if (ways) block = LLVMGetSuccessor(end, ways > 1 && LLVMGetSuccessor(end, 0) == block);
  }
  return runs[0];
}

bool counts_of_loop(LlvmLoop *loop, LoopCounts *counts) {
  double numbers[MAX_NUMBERS] = {0};
  bool is_counted = loop_latch(loop) && read_numbers(loop_latch(loop), TRIPS, numbers);
  *counts = (LoopCounts){numbers[0], numbers[1], numbers[2], numbers[3] > 0};
  return is_counted;
}
