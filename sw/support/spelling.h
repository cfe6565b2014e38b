// spelling.h: finds the word that a user probably meant.
#pragma once

// Start with `Suggestion suggestion = {.typed = word}`, and offer it each correct word.
typedef struct {
  const char *typed;
  const char *best; // NULL while nothing offered was close
  unsigned edits;
} Suggestion;

void spelling_offer(Suggestion *suggestion, const char *word);
