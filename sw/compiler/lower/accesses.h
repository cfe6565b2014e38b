// accesses.h: loads and stores of any width and alignment, as the accesses that lanes can make.
#pragma once
#include "compiler/lower/integers.h"

// Where and when an instruction accesses memory.
typedef struct {
  LLVMValueRef instruction;
  Expr *address, *guard;
  Section section;
  bool is_certain, is_hoisted;
  bool keeps_value;
} AccessSite;

Integer access_load(Body *body, const AccessSite *site);
void access_store(Body *body, const AccessSite *site, Integer value);

// A call from <trefoil.h>; the site's address is the table's window. `value` is NULL for a load.
Expr *access_window(Body *body, const AccessSite *site, Expr *index, Expr *value, Expr *lane);
