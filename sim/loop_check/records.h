// records.h: the section .trefoil.checks, in which the compiler marks where the two versions of a
// loop part and where they meet again. docs/running.md has the format.
#pragma once
#include "sim/model/model.h"
#include "sim/program/program.h"

typedef enum { RECORD_CLAIM, RECORD_DEAD, RECORD_CHECK, RECORD_END } RecordKind;

typedef struct Record Record;
struct Record {
  RecordKind kind;
  uint32_t id;
  Record *next; // at the same address

  // Of a claim.
  const json_t *remark;
  unsigned block_register, block_bytes;

  // Of a dead variable, whose address is in the one register.
  uint32_t dead_bytes;

  // Of a part of a checkpoint.
  uint32_t exit, part;
  uint8_t *registers;
  size_t register_count;
};

typedef struct {
  Record **at; // for each word of the code
  CodeMap code;
} Records;

static inline bool record_is_checkpoint(const Record *record) {
  return record->kind >= RECORD_CHECK;
}

// The results that one way has shown at a checkpoint.
enum { CHECKPOINT_MAX_VALUES = 1024 };
typedef struct {
  uint32_t exit, pc;
  unsigned count, parts;
  uint32_t values[CHECKPOINT_MAX_VALUES];
} Checkpoint;

// Returns NULL, or why the program's loops cannot be checked.
const char *records_read(Records *records, Arena *arena, const Program *program);

static inline const Record *records_at(const Records *records, uint32_t pc) {
  uint32_t word = code_map_index(&records->code, pc);
  return word < records->code.words ? records->at[word] : NULL;
}

// The claim record of the instruction at pc, or NULL.
const Record *records_claim_at(const Records *records, uint32_t pc);

// Adds to the checkpoint whatever parts of this loop's lie at the model's pc. Returns true if that
// completes it.
bool records_collect(const Records *records, uint32_t id, const Model *model,
                     Checkpoint *checkpoint);
