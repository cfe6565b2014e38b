// syntax.h: the words of the IR's text, which the printer and the parser share.
//
//   symbol %a, address
//   symbol %n
//   class 0
//   loop i1, trips %n {
//     v0: i32 = phi 0
//     v1: i32 = load.u16 %a + 2*i1
//     v2: i32 = add v0, v1
//     next v0 = v2
//   }
//   v3: i32 = last v2, of i1
//   result at_exit v3
//
// A line is a keyword, its operands, and then attributes, each after a comma. An attribute that is
// zero or absent is left out. An operand is a value or a term. A semicolon begins a comment.
#pragma once
#include "compiler/ir/nest.h"

typedef enum {
  FIELD_FLAG,
  FIELD_NUMBER,
  FIELD_LOOP,
  FIELD_TERM,
  FIELD_VALUE,
  FIELD_REAL,
  FIELD_SCENARIOS,
  FIELD_RANGE, // left out if it is RANGE_ANY
  FIELD_SECTION,
  FIELD_CONTENTS, // of a MemoryClass
} FieldKind;

// An attribute, and the member that holds it. A list ends with a NULL name.
typedef struct {
  const char *name;
  FieldKind kind;
  size_t offset;
} Field;

extern const Field SYMBOL_FIELDS[], CLASS_FIELDS[], TABLE_FIELDS[], ARRAY_GUARD_FIELDS[],
    KERNEL_FIELDS[];
extern const Field LOOP_FIELDS[], LOOP_INPUT_FIELDS[];
extern const Field EXPR_FIELDS[], ACCESS_FIELDS[], ACCESS_INPUT_FIELDS[];

// Each ends with NULL.
extern const char *const ALIAS_NAMES[], *const GUARD_NAMES[], *const RESULT_NAMES[],
                                                                  *const SECTION_NAMES[];
