// process.h: runs another program, without a shell.
#pragma once
#include "support/arena.h"

// Words that grow at the end. `items` always ends in NULL, like argv.
typedef struct {
  const char **items;
  size_t count;
} WordList;

void words_append(Arena *arena, WordList *list, const char *const *words); // up to their NULL
#define WORDS_ADD(arena, list, ...)                                                                \
  words_append(arena, list, (const char *const[]){__VA_ARGS__, NULL})

// Files for the standard streams. NULL shares the caller's.
typedef struct {
  const char *in, *out, *err;
} Redirection;

// Looks for words[0] in PATH, runs it and waits. Returns its exit status, 128 plus the number of
// the signal that ended it, or -1 with errno set if it could not be started.
int process_run(const char *const *words, Redirection streams);
