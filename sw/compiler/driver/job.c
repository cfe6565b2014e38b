#include "compiler/driver/job.h"
#include "compiler/driver/linker_flags.h"
#include "compiler/driver/response_file.h"
#include "compiler/driver/target_flags.h"
#include "compiler/driver/words.h"
#include "compiler/plan/trace.h"
#include <stdio.h>
#include <string.h>

enum {
  NO_OFFLOAD,
  SINGLE_PHASE,
  QUICK_MAPPING,
  IMAGES_IN_SRAM,
  TABLE_COPIES,
  REMARKS,
  EMIT_GRAPHS,
  MAPPING,
  PRINT_AFTER,
  PROFILE
};

const struct option job_options[] = {
    {"no-offload", no_argument, NULL, NO_OFFLOAD},
    {"single-phase", no_argument, NULL, SINGLE_PHASE},
    {"quick-mapping", no_argument, NULL, QUICK_MAPPING},
    {"images-in-sram", no_argument, NULL, IMAGES_IN_SRAM},
    {"table-copies", required_argument, NULL, TABLE_COPIES},
    {"remarks", optional_argument, NULL, REMARKS},
    {"emit-graphs", required_argument, NULL, EMIT_GRAPHS},
    {"mapping", required_argument, NULL, MAPPING},
    {"print-after", required_argument, NULL, PRINT_AFTER},
    {"profile", required_argument, NULL, PROFILE},
    {0},
};

// getopt cannot read a compiler's command line, most of which is only passed on.
typedef struct {
  Arena *arena;
  Job *job;
  const char *const *next;
  const char *language;
  const char *complaint;
} Parser;

// The value of `option`, which is either the rest of `word` or the next word.
static const char *take_value(Parser *parser, const char *word, const char *option) {
  if (word[strlen(option)]) return word + strlen(option);
  if (*parser->next) return *parser->next++;
  parser->complaint = arena_printf(parser->arena, "option '%s' needs a value", option);
  return "";
}

static void add_input(Parser *parser, Input input) {
  ARENA_PUSH(parser->arena, parser->job->inputs, parser->job->input_count, input);
}

// What -x would call the file if its name says C++, and otherwise NULL.
static const char *cxx_language_of(const Job *job, const char *path, const char *extension) {
  if (is_among(extension, "cc cpp cxx c++ CC CPP CXX ")) return "c++";
  if (is_among(extension, "hh hpp hxx ")) return "c++-header";
  if (strcmp(extension, "ii") == 0) return "c++-cpp-output";
  if (!job->is_cxx) return NULL;
  if (is_among(extension, "c C ") || strcmp(path, "-") == 0) return "c++";
  return strcmp(extension, "h") == 0 ? "c++-header" : NULL;
}

static void add_file(Parser *parser, const char *path) {
  const char *dot = strrchr(path, '.'), *extension = dot ? dot + 1 : "";
  Input input = {INPUT_OBJECT, path, parser->language};
  if (!input.language) input.language = cxx_language_of(parser->job, path, extension);
  if (input.language ? starts_with(input.language, "assembler") : is_among(extension, "s S sx "))
    input.kind = INPUT_ASSEMBLY;
  else if (input.language || is_among(extension, "c C i h ") || strcmp(path, "-") == 0)
    input.kind = INPUT_C;
  else if (strcasecmp(extension, "loop") == 0)
    input.kind = INPUT_LOOP;
  add_input(parser, input);
}

static void set_printed_pass(Parser *parser, const char *name) {
  const char *names = "";
  for (Pass pass = 0; pass < PASSES; pass++) {
    if (strcasecmp(name, trace_pass_name(pass)) == 0) {
      parser->job->offload.print_after = trace_pass_name(pass);
      return;
    }
    names = arena_printf(parser->arena, "%s %s", names, trace_pass_name(pass));
  }
  parser->complaint = arena_printf(
      parser->arena, "--print-after: no pass is called '%s'. The passes are:%s", name, names);
}

static void set_long_option(Parser *parser, int option, const char *value) {
  Job *job = parser->job;
  switch (option) {
  case NO_OFFLOAD: job->offload.no_offload = true; break;
  case SINGLE_PHASE: job->offload.single_phase = true; break;
  case QUICK_MAPPING: job->offload.quick_mapping = true; break;
  case IMAGES_IN_SRAM: job->offload.images_in_sram = true; break;
  case EMIT_GRAPHS: job->offload.graph_directory = value; break;
  case MAPPING: job->offload.mapping_file = value; break;
  case PRINT_AFTER: set_printed_pass(parser, value); break;
  case PROFILE: WORDS_ADD(parser->arena, &job->profiles, value); break;
  case REMARKS:
    if (value)
      job->remarks_file = value;
    else
      job->remarks = true;
    break;
  default:
    if (value && is_among(value, "1 2 4 8 "))
      job->offload.table_copies = (unsigned)(*value - '0');
    else
      parser->complaint =
          arena_printf(parser->arena, "--table-copies takes 1, 2, 4 or 8, not '%s'", value);
  }
}

static void parse_long_option(Parser *parser, const char *word) {
  size_t length = strcspn(word + 2, "=");
  const char *value = word[2 + length] ? word + 3 + length : NULL;
  for (const struct option *option = job_options; option->name; option++) {
    if (strlen(option->name) != length || strncmp(option->name, word + 2, length) != 0) continue;
    if (option->has_arg == required_argument && !value && *parser->next) value = *parser->next++;
    if (option->has_arg == (value ? no_argument : required_argument)) break;
    set_long_option(parser, option->val, value);
    return;
  }
  parser->job->bad_option = word;
  parser->complaint = "bad option";
}

static void parse_level(Parser *parser, const char *word) {
  const char *level = word + 2;
  parser->job->is_fast = strcmp(level, "fast") == 0;
  if (is_among(level, "0 1 2 3 s z "))
    parser->job->offload.level = *level;
  else if (!*level || strcmp(level, "g") == 0)
    parser->job->offload.level = '1';
  else if (is_among(level, "fast 4 5 6 7 8 9 "))
    parser->job->offload.level = '3';
  else
    parser->complaint = arena_printf(parser->arena, "unknown optimisation level '%s'", word);
}

static void add_linker_option(Parser *parser, const char *word) {
  WordList words = {0};
  const char *complaint =
      response_file_expand(parser->arena, word, &words, &parser->job->files_read);
  if (complaint) parser->complaint = complaint;
  for (size_t i = 0; i < words.count; i++)
    add_input(parser, (Input){.kind = INPUT_LINKER_OPTION, .word = words.items[i]});
}

static bool parse_linker_option(Parser *parser, const char *word) {
  Arena *arena = parser->arena;
  Job *job = parser->job;
  if (starts_with(word, "-Wl,")) {
    char *rest = arena_printf(arena, "%s", word + 4);
    while (rest) add_linker_option(parser, strsep(&rest, ","));
  } else if (strcmp(word, "-Xlinker") == 0) {
    add_linker_option(parser, take_value(parser, word, word));
  } else if (is_among(word, "-l -L -T -u -e -z -Ttext -Tdata -Tbss --entry ")) {
    add_linker_option(parser, word);
    add_linker_option(parser, take_value(parser, word, word));
  } else if (is_among(word, "-l* -L* -T* --entry=* -shared -r ")) {
    add_linker_option(parser, word);
  } else if (starts_with(word, "-u") && !is_among(word, "-undef -unwindlib=* ")) {
    add_linker_option(parser, arena_printf(arena, "--undefined=%s", word + 2));
  } else if (is_among(word, "-nostdlib -nostartfiles -nodefaultlibs -nolibc ")) {
    job->no_start_files |= is_among(word, "-nostdlib -nostartfiles ");
    job->no_libraries |= strcmp(word, "-nostartfiles") != 0;
  } else {
    return false;
  }
  return true;
}

static void stop_at(Job *job, Stage stage) {
  if (stage < job->stage) job->stage = stage;
}

// Clang writes these files itself.
static void note_side_output(Parser *parser, const char *word) {
  Job *job = parser->job;
  const char *option = starts_with(word, "-MF") ? "-MF" : "-MJ";
  const char *path = take_value(parser, word, option);
  job->names_dependency_file |= option[2] == 'F';
  WORDS_ADD(parser->arena, &job->clang_outputs, option, path);
}

static void pass_to_clang(Parser *parser, const char *word) {
  Job *job = parser->job;
  if (is_among(word, "-Wp,-MD,* -Wp,-MMD,* ")) {
    pass_to_clang(parser, starts_with(word, "-Wp,-MD") ? "-MD" : "-MMD");
    word = arena_printf(parser->arena, "-MF%s", strchr(word + strlen("-Wp,"), ',') + 1);
  }
  if (is_among(word, "-MF* -MJ* ")) {
    note_side_output(parser, word);
    return;
  }
  if (is_among(word,
               "-E -M -MM -fsyntax-only -dumpmachine -dumpversion -print-* --print-* --version "))
    stop_at(job, STAGE_INSPECT);
  job->writes_dependencies |= is_among(word, "-MD -MMD ");
  job->names_dependency_target |= is_among(word, "-MT* -MQ* ");
  job->no_library_headers |= is_among(word, "-nostdinc -nostdlibinc ");
  if (starts_with(word, "-g")) job->has_debug_info = strcmp(word, "-g0") != 0;

  WORDS_ADD(parser->arena, &job->clang, target_flags_for_clang(parser->arena, word));
  if (is_among(word, "-D -U -MT -MQ -include -imacros -isystem -iquote -idirafter -iprefix "
                     "-iwithprefix -iwithprefixbefore -isysroot -B -Xclang -Xassembler "
                     "-Xpreprocessor -mllvm "))
    WORDS_ADD(parser->arena, &job->clang, take_value(parser, word, word));
}

static void add_include_directory(Parser *parser, const char *directory) {
  // Header-only libraries live there, but beside a C library that must not hide the core's.
  bool is_the_hosts = is_among(directory, "/usr/include /usr/include/ ");
  WORDS_ADD(parser->arena, &parser->job->clang, is_the_hosts ? "-idirafter" : "-I", directory);
}

static void parse_word(Parser *parser, const char *word) {
  Job *job = parser->job;
  if (is_among(word, "-target --sysroot --specs -specs --param "))
    word = arena_printf(parser->arena, "%s=%s", word, take_value(parser, word, word));
  if (target_flags_take(parser->arena, word, &parser->complaint) ||
      parse_linker_option(parser, word))
    return;
  if (word[0] != '-' || !word[1])
    add_file(parser, word);
  else if (starts_with(word, "--print-after") ||
           (starts_with(word, "--") && !is_among(word, "--std=* --print-* --version --verbose ")))
    parse_long_option(parser, word);
  else if (strcmp(word, "-c") == 0)
    stop_at(job, STAGE_OBJECT);
  else if (strcmp(word, "-S") == 0)
    stop_at(job, STAGE_ASSEMBLY);
  else if (is_among(word, "-v --verbose "))
    job->verbose = true;
  else if (starts_with(word, "-o"))
    job->output = take_value(parser, word, "-o");
  else if (starts_with(word, "-O"))
    parse_level(parser, word);
  else if (starts_with(word, "-I"))
    add_include_directory(parser, take_value(parser, word, "-I"));
  else if (starts_with(word, "-x")) {
    const char *language = take_value(parser, word, "-x");
    parser->language = strcmp(language, "none") == 0 ? NULL : language;
  } else {
    pass_to_clang(parser, word);
  }
}

const char *job_parse(Arena *arena, Job *job, const char *const *words) {
  WordList all = {0};
  words_append(arena, &all, NULL);
  Parser parser = {.arena = arena, .job = job};
  for (; *words && !parser.complaint; words++)
    parser.complaint = response_file_expand(arena, *words, &all, &job->files_read);
  for (parser.next = all.items; *parser.next && !parser.complaint;)
    parse_word(&parser, *parser.next++);
  return parser.complaint ? parser.complaint : linker_flags_sort(arena, job);
}

#define RECORD_FORMAT "trefoil level=%c no-offload=%c single-phase=%c table-copies=%c"

const char *job_record(Arena *arena, const Job *job) {
  const OffloadOptions *options = &job->offload;
  return arena_printf(arena, RECORD_FORMAT, options->level ? options->level : '2',
                      '0' + options->no_offload, '0' + options->single_phase,
                      '0' + (int)options->table_copies);
}

void job_recall(Job *job, const char *record) {
  char level, no_offload, single_phase, copies;
  if (sscanf(record, RECORD_FORMAT, &level, &no_offload, &single_phase, &copies) != 4) return;
  OffloadOptions *options = &job->offload;
  // The lower levels and those for size are attributes of each function already.
  if (!options->level && level == '3') options->level = level;
  options->no_offload |= no_offload == '1';
  options->single_phase |= single_phase == '1';
  if (!options->table_copies && strchr("1248", copies))
    options->table_copies = (unsigned)(copies - '0');
}
