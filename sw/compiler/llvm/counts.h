// counts.h: lays a profile's edges over a function, and works out how often each block ran. The
// counts stay in its metadata for frequency.h, and as branch weights for the core's code.
#pragma once
#include "compiler/llvm/program.h"

enum { NO_BLOCK = -1 };

// What the simulator saw of one way out of a branch. Blocks are numbered in their function's order.
typedef struct {
  int from; // ends in the branch
  int via;  // the next whose other instructions ran, if any
  int to;   // ends in the next branch; NO_BLOCK if the function returned
  double count;
  double streak; // how often in a row it was taken, as its mean taking saw it
} CountedEdge;

typedef struct {
  double starts, trips; // in all
  double long_trips;    // of the start that the mean trip belongs to; 0 if that was not measured
  bool is_stale;        // other parts of the program have changed since
} LoopCounts;

// Every block that an edge names must exist.
void counts_attach(const Program *program, LLVMValueRef source, double calls,
                   const CountedEdge *edges, unsigned edge_count, bool is_stale);

// Whether a profile has seen this very function, even if it never ran.
bool counts_are_attached(LLVMValueRef function);

// These hold though blocks have since been split. The first two give 0 where there are no counts.
double counts_of_calls(LLVMValueRef function);
double counts_of_block(LLVMBasicBlockRef block);
bool counts_of_loop(LlvmLoop *loop, LoopCounts *counts);
