// program.h: a compiled program, read from its ELF file.
#pragma once
#include "arch/feature_set.h"
#include "sim/program/code_map.h"
#include "support/arena.h"
#include <elfutils/libdw.h>
#include <jansson.h>

typedef struct {
  uint32_t address, bytes; // in memory, where zeros follow the contents
  const uint8_t *contents;
  uint32_t content_bytes;
  bool is_executable;
} Segment;

typedef struct {
  const char *name;
  uint32_t address, bytes;
} Symbol;

// All zeros is a program with no contents, symbols or loops.
typedef struct {
  Arena arena;
  Elf *elf;
  Dwarf *dwarf;             // NULL if it was stripped
  json_t *info;             // the section FEATURE_INFO_SECTION, under either name
  json_t *readable_names;   // of the C++ symbols that source_name() has been asked about
  Machine machine;          // that it was compiled for
  FeatureSet needs;         // all that `machine` has, if the program does not say
  FeatureName unknown_need; // empty, or a feature that it needs and this release does not know
  Segment *segments;
  size_t segment_count;
  Symbol *symbols;
  size_t symbol_count;
} Program;

// These return NULL, or why the program is unusable. Close it in either case.
const char *program_open(Program *program, const char *path);
const char *program_check_fit(Program *program, const Machine *machine);
void program_close(Program *program);

// Of all that is loaded; it ties statistics to their program.
uint32_t program_checksum(const Program *program);

// NULL if there is none.
const Elf_Data *program_section(const Program *program, const char *name);
const Symbol *program_symbol_named(const Program *program, const char *name);
const Symbol *program_symbol_at(const Program *program, uint32_t address);

// The compiler's remarks, and the one for the loop whose image is at `image`, if any.
json_t *program_loops(const Program *program);
json_t *program_loop_at(const Program *program, uint32_t image);

// The image of the loop that a remark is about; 0 if it has none.
uint32_t program_loop_image(const Program *program, const json_t *remark);

// What is loaded from this address on, with its length; NULL if nothing is.
const uint8_t *program_contents(const Program *program, uint32_t address, size_t *available);

CodeMap program_code_map(const Program *program, const Machine *machine);

// The word that is loaded there; 0, which is no instruction, if none is.
uint32_t program_instruction(const Program *program, uint32_t pc);

// As loop_image_decode().
const char *program_loop_config(const Program *program, uint32_t image, LoopConfig *config);
