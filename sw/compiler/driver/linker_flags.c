#include "compiler/driver/linker_flags.h"
#include "arch/address_map.h"
#include "compiler/driver/words.h"
#include <stdlib.h>

typedef struct {
  Arena *arena;
  Job *job;
  const Input *next, *end;
  const char *word;  // the present one
  const char *name;  // the same with one leading dash
  const char *value; // set by has_value()
  const char *complaint;
} Sorter;

static void keep(Sorter *sorter, Input input) {
  ARENA_PUSH(sorter->arena, sorter->job->inputs, sorter->job->input_count, input);
}

// Whether the word is this option, as "-name value", "-name=value" or, for one letter, "-nvalue".
static bool has_value(Sorter *sorter, const char *option) {
  bool is_letter = !option[2];
  const char *word = is_letter ? sorter->word : sorter->name;
  if (!starts_with(word, option)) return false;
  const char *rest = word + strlen(option);
  if (*rest && !is_letter && *rest != '=') return false;
  if (!*rest && sorter->next < sorter->end) {
    sorter->value = sorter->next++->word;
    return true;
  }
  if (!*rest)
    sorter->complaint =
        arena_printf(sorter->arena, "the linker's option '%s' needs a value", option);
  sorter->value = rest + (*rest == '=');
  return true;
}

static void refuse(Sorter *sorter, const char *advice) {
  sorter->complaint =
      arena_printf(sorter->arena, "'%s' is not supported: %s", sorter->word, advice);
}

static void add_library(Sorter *sorter, const char *name) {
  // The C library and the runtime hold all of these, and Debian's own libm.a does not link.
  if (!is_among(name, "m c g gcc c_nano g_nano m_nano nosys semihost gloss atomic "
                      "c++ c++abi stdc++ stdc++_nano supc++ "))
    keep(sorter,
         (Input){.kind = INPUT_LINKER_OPTION, .word = arena_printf(sorter->arena, "-l%s", name)});
}

static bool take_placement(Sorter *sorter) {
  if (has_value(sorter, "-Ttext") || has_value(sorter, "-Ttext-segment")) {
    if (strtoul(sorter->value, NULL, 16) != MAP_CODE_BASE)
      refuse(sorter, arena_printf(sorter->arena,
                                  "the core starts at %#x, and code lies there; leave it out",
                                  MAP_CODE_BASE));
  } else if (has_value(sorter, "-Tdata") || has_value(sorter, "-Tbss") ||
             has_value(sorter, "-Trodata-segment")) {
    refuse(sorter, "place the data with a linker script (-T) that starts from trefoil.ld");
  } else if (has_value(sorter, "-T") || has_value(sorter, "-script")) {
    WORDS_ADD(sorter->arena, &sorter->job->scripts, sorter->value);
  } else {
    return false;
  }
  return true;
}

static bool take_output(Sorter *sorter) {
  Job *job = sorter->job;
  if (has_value(sorter, "-Map"))
    job->map_file = sorter->value;
  else if (has_value(sorter, "-dependency-file"))
    job->link_rule_file = sorter->value;
  else if (is_among(sorter->name, "-o -output -output=* "))
    refuse(sorter, "give -o to 'trefoil cc' itself");
  else if (is_among(sorter->name, "-r -relocatable -shared -Bshareable "))
    refuse(sorter, "make a static library with 'trefoil ar rcs'");
  else if (has_value(sorter, "-oformat") && !starts_with(sorter->value, "elf32"))
    refuse(sorter, "programs are ELF files; convert one with llvm-objcopy");
  else
    return starts_with(sorter->name, "-oformat");
  return true;
}

static bool take_option(Sorter *sorter) {
  Job *job = sorter->job;
  if (is_among(sorter->name, "-version -help "))
    job->linker_query = sorter->word;
  else if (is_among(sorter->name, "-gc-sections "))
    job->collects_sections = true;
  else if (is_among(sorter->name, "-s -strip-all "))
    job->strips = true;
  else if (has_value(sorter, "-library-path") || has_value(sorter, "-L"))
    WORDS_ADD(sorter->arena, &job->directories, sorter->value);
  else if (has_value(sorter, "-library") || has_value(sorter, "-l"))
    add_library(sorter, sorter->value);
  else // The warning is GNU ld's alone.
    return is_among(sorter->name, "-no-warn-rwx-segment* -warn-rwx-segments ") ||
           take_placement(sorter) || take_output(sorter);
  return true;
}

const char *linker_flags_sort(Arena *arena, Job *job) {
  Sorter sorter = {
      .arena = arena, .job = job, .next = job->inputs, .end = job->inputs + job->input_count};
  job->inputs = NULL;
  job->input_count = 0;
  while (sorter.next < sorter.end && !sorter.complaint) {
    const Input *input = sorter.next++;
    sorter.word = input->word;
    sorter.name = input->word + starts_with(input->word, "--");
    if (input->kind != INPUT_LINKER_OPTION || !take_option(&sorter)) keep(&sorter, *input);
  }
  if (job->input_count == 1 && is_among(job->inputs->word, "-v -V "))
    job->linker_query = job->inputs->word;
  return sorter.complaint;
}
