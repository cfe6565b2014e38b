// text.h: text for tables that line up in a terminal.
#pragma once
#include "support/arena.h"
#include <stdbool.h>

// "1,234,567", for a count that is not negative.
const char *text_grouped(Arena *arena, long long count);

// In UTF-8.
static inline bool text_continues_character(char byte) { return (byte & 0xc0) == 0x80; }
int text_characters(const char *text);
