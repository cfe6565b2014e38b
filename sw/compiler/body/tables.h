// tables.h: finds look-up tables and histograms, and redirects their accesses to copies.
#pragma once
#include "compiler/body/dependences.h"

typedef struct {
  const Stream *stream;
  Expr **members; // of the stream: those that go to the copies
  unsigned member_count;
  int64_t low; // the first entry's offset in the stream
  Term source;
  uint32_t count, element_bytes;
  unsigned copies;
  bool is_counters;    // each lane counts in a copy of its own, and the copies are summed after
  LLVMValueRef window; // stands for the copies' address until they are made
} Table;

typedef struct {
  Table *items;
  unsigned count;
} Tables;

// Gives each as many copies as fit in `room` bytes. Tables that would get one are left out.
// `recurrence_steps` is what a trip must wait for the one before, or 0 if that is not its bound.
Tables tables_find(const Body *body, const Dependences *dependences, uint32_t room,
                   unsigned forced_copies, unsigned recurrence_steps);

// Needs every table's window.
Body *tables_redirect(const Body *body, Dependences *dependences, const Tables *tables);
