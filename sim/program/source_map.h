// source_map.h: from instructions and cell operations back to the source.
#pragma once
#include "sim/program/program.h"

// Any part may be unknown: NULL or 0. The strings live as long as the program.
typedef struct {
  const char *file; // relative to where it was compiled, if it lies there
  unsigned line;
  const char *function;
} SourcePlace;

enum { SOURCE_MAX_INLINING = 16 };

// Where an instruction was written, followed by the calls that were inlined to bring it there.
// Inlined code of the C++ library counts as the user's call. Returns how many places there are: at
// least one.
unsigned source_of_instruction(const Program *program, uint32_t pc,
                               SourcePlace places[SOURCE_MAX_INLINING]);

// A symbol as the source names it; see support/readable_name.h.
const char *source_name(const Program *program, const char *symbol);

// Whether a remark is about a configuration that the compiler made from C.
bool source_is_compiled(const json_t *remark);

SourcePlace source_of_remark(const json_t *remark);
SourcePlace source_of_loop(const Program *program, uint32_t image);

// The loop's own place, unless the compiler recorded one for this operation.
SourcePlace source_of_operation(const Program *program, uint32_t image, unsigned context,
                                unsigned cell);

// The directory in which the program was compiled, or NULL.
const char *source_directory(const Program *program);

// "file:line, in function", or as much of it as is known, or else the address.
const char *source_describe(Arena *arena, SourcePlace place, uint32_t address);

// Whether one path is the other, or a tail of it.
bool source_same_file(const char *a, const char *b);
