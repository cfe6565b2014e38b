// src_loc.h: a place in the user's source. `file` is NULL where none is known.
#pragma once

typedef struct {
  const char *file;
  unsigned line, column;
} SrcLoc;
