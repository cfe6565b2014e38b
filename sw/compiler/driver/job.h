// job.h: what one `trefoil cc` command asks for.
#pragma once
#include "compiler/plan/options.h"
#include "support/arena.h"
#include "support/process.h"
#include <getopt.h>

// Where the job stops. Of several, the earliest wins.
typedef enum { STAGE_INSPECT, STAGE_ASSEMBLY, STAGE_OBJECT, STAGE_PROGRAM } Stage;

// INPUT_C is C or C++.
typedef enum { INPUT_C, INPUT_ASSEMBLY, INPUT_LOOP, INPUT_OBJECT, INPUT_LINKER_OPTION } InputKind;

typedef struct {
  InputKind kind;
  const char *word;     // a path, or the linker's option
  const char *language; // from -x, or as it would name C++; or NULL
} Input;

typedef struct {
  Stage stage;
  Input *inputs; // in the user's order, which matters to the linker
  size_t input_count;
  const char *output;   // NULL if not named
  WordList clang;       // passed on to the front end
  WordList scripts;     // -T
  WordList directories; // -L
  WordList profiles;
  OffloadOptions offload; // its level is 0 if none was given
  bool remarks, verbose, has_debug_info, no_start_files, no_libraries;
  bool writes_dependencies, names_dependency_file, names_dependency_target;
  bool no_library_headers;
  bool is_cxx;            // the command is `trefoil c++`, which takes even .c files for C++
  bool is_fast;           // the last level was -Ofast
  bool collects_sections; // the user asked for --gc-sections
  bool strips;            // -Wl,-s, which waits until the driver has read the symbols
  const char *remarks_file, *map_file, *link_rule_file;
  const char *linker_query;     // such as --version, which links nothing
  WordList clang_outputs;       // -MF and -MJ, each followed by its file
  WordList files_read, outputs; // as far as they are known; the driver completes them
  const char *bad_option;       // a long option that is unknown or lacks its value
} Job;

// The long options, for suggestions.
extern const struct option job_options[];

// Adds `words` to the job, which starts as {.stage = STAGE_PROGRAM}. Returns NULL or a complaint.
const char *job_parse(Arena *arena, Job *job, const char *const *words);

// Objects remember the options that act at link time, since builds often give them only with -c.
// job_recall() adopts such a record where the job itself is silent.
const char *job_record(Arena *arena, const Job *job);
void job_recall(Job *job, const char *record);
