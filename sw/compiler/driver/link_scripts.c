#include "compiler/driver/link_scripts.h"
#include "compiler/driver/elf_file.h"
#include "compiler/driver/named_sections.h"
#include "support/file.h"
#include <string.h>
#include <unistd.h>

enum { MAX_INCLUDE_DEPTH = 8 };

#define BLANKS " \t\r\n"
#define PUNCTUATION "(){};:,="

static bool holds(const WordList *list, const char *word) {
  for (size_t i = 0; i < list->count; i++)
    if (strcmp(list->items[i], word) == 0) return true;
  return false;
}

// As the linker looks for it.
static const char *find_script(const Driver *driver, const char *name) {
  const WordList *directories = &driver->job->directories;
  const char *path = name;
  for (size_t i = 0; i <= directories->count && access(path, F_OK) != 0; i++)
    path = arena_printf(driver->arena, "%s/%s",
                        i < directories->count ? directories->items[i] : driver->runtime, name);
  return path;
}

// Returns NULL at the end of the text.
static const char *next_word(Arena *arena, const char **text) {
  const char *start = *text + strspn(*text, BLANKS);
  while (strncmp(start, "/*", 2) == 0 || *start == '#') {
    const char *closing = *start == '#' ? "\n" : "*/", *end = strstr(start + 1, closing);
    if (!end) return NULL;
    start = end + strlen(closing);
    start += strspn(start, BLANKS);
  }
  if (!*start) return NULL;
  bool is_quoted = *start == '"';
  start += is_quoted;
  size_t length = strcspn(start, is_quoted ? "\"" : BLANKS PUNCTUATION);
  if (!length && !is_quoted) length = 1;
  *text = start + length + (is_quoted && start[length]);
  return arena_printf(arena, "%.*s", (int)length, start);
}

static void read_words(const Driver *driver, const char *name, unsigned depth, WordList *words) {
  const char *text = file_read(driver->arena, find_script(driver, name), NULL);
  bool is_included = false;
  for (const char *word; text && (word = next_word(driver->arena, &text));) {
    if (is_included && depth < MAX_INCLUDE_DEPTH) read_words(driver, word, depth + 1, words);
    is_included = strcmp(word, "INCLUDE") == 0;
    WORDS_ADD(driver->arena, words, word);
  }
}

LinkScripts link_scripts_read(const Driver *driver) {
  const WordList *users = &driver->job->scripts;
  LinkScripts scripts = {0};
  for (size_t i = 0; i < users->count; i++) {
    WordList words = {0};
    read_words(driver, users->items[i], 0, &words);
    // A script that inserts its sections adds to the default one, as it would with GNU ld.
    scripts.replaces_default |= !holds(&words, "INSERT");
    words_append(driver->arena, &scripts.words, words.items);
  }
  if (!scripts.replaces_default) {
    WORDS_ADD(driver->arena, &scripts.paths,
              arena_printf(driver->arena, "%s/trefoil.ld", driver->runtime));
    read_words(driver, scripts.paths.items[0], 0, &scripts.words);
  }
  words_append(driver->arena, &scripts.paths, users->items);
  return scripts;
}

bool link_scripts_mention(const LinkScripts *scripts, const char *word) {
  return holds(&scripts->words, word);
}

// These descriptions match before those of any script, /DISCARD/ included.
static const char *save_our_sections(Arena *arena, const char *const *objects) {
  WordList names = {0};
  WORDS_ADD(arena, &names, ".note.trefoil", ".trefoil.loops");
  for (; *objects; objects++) {
    ElfFile file = elf_file_read(arena, *objects);
    for (const ElfSection *part = file.sections; part < file.sections + file.section_count; part++)
      if (strncmp(part->name, ".trefoil.", strlen(".trefoil.")) == 0 &&
          !(part->header.sh_flags & SHF_ALLOC) && !holds(&names, part->name))
        WORDS_ADD(arena, &names, part->name);
  }
  const char *text = "";
  for (size_t i = 0; i < names.count; i++)
    text = arena_printf(arena, "%s  %s : { *(%s) }\n", text, names.items[i], names.items[i]);
  return arena_printf(arena, "OVERWRITE_SECTIONS {\n%s}\n", text);
}

// The sections within each `*(...)`. An earlier script has placed them, so KEEP is all that acts.
static const char *keep_gathered_sections(Arena *arena, const WordList *words) {
  const char *text = "";
  unsigned depth = 0;
  for (size_t i = 1; i + 1 < words->count; i++) {
    const char *word = words->items[i];
    if (*word == '(')
      depth += depth || strcmp(words->items[i - 1], "*") == 0;
    else if (*word == ')')
      depth -= depth > 0;
    else if (depth && *words->items[i + 1] != '(' && !strchr("*+-,", *word) &&
             named_sections_is_users(word))
      text = arena_printf(arena, "%s KEEP(*(%s))", text, word);
  }
  return *text ? arena_printf(arena, "SECTIONS { .kept_by_name : {%s } }\n", text) : "";
}

const char *link_scripts_supplement(const Driver *driver, const LinkScripts *scripts,
                                    const char *const *objects) {
  Arena *arena = driver->arena;
  return arena_printf(
      arena, "%s%s", save_our_sections(arena, objects),
      driver->job->collects_sections ? "" : keep_gathered_sections(arena, &scripts->words));
}
