// src_loc.h: places in the user's source. `file` is NULL where none is known.
#pragma once
#include <stdbool.h>
#include <string.h>

typedef struct {
  const char *file;
  unsigned line, column;
} SrcLoc;

typedef struct {
  SrcLoc loc;
  const char *function; // where the loop was written
  unsigned end_line;    // 0 unless it was written as a loop
  // For a loop of the C++ library, the function of it that the user called; the rest is that
  // call's.
  const char *library;
} LoopPlace;

// The runtime is compiled so that its files have such names, even once its code is inlined.
static inline bool src_loc_is_in_runtime(SrcLoc loc) {
  return loc.file && strncmp(loc.file, "<runtime>/", strlen("<runtime>/")) == 0;
}

static inline bool src_file_is_cxx_library(const char *file) {
  return file && (strstr(file, "/include/c++/v1/") || strstr(file, "<runtime>/cxx/"));
}
