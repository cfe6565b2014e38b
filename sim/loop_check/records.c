#include "sim/loop_check/records.h"
#include "arch/riscv.h"
#include "sim/program/source_map.h"
#include "support/json.h"
#include <stdlib.h>

static bool has_compiled_loops(const Program *program) {
  const json_t *loops = program_loops(program);
  for (size_t n = 0; n < json_array_size(loops); n++) {
    if (source_is_compiled(json_array_get(loops, n))) return true;
  }
  return false;
}

static const json_t *remark_of(const Program *program, const char *image) {
  const json_t *loops = program_loops(program);
  for (size_t n = 0; n < json_array_size(loops); n++) {
    const json_t *remark = json_array_get(loops, n);
    if (strcmp(json_text_at(remark, "symbol"), image) == 0) return remark;
  }
  return NULL;
}

static bool parse_number(const char *word, uint32_t *number) {
  if (!word) return false;
  char *end;
  *number = (uint32_t)strtoul(word, &end, 10);
  return *end == '\0';
}

static bool parse_register(const char *word, uint8_t *number) {
  static const char *const names[] = {"zero", "ra", "sp",  "gp",  "tp", "t0", "t1", "t2",
                                      "s0",   "s1", "a0",  "a1",  "a2", "a3", "a4", "a5",
                                      "a6",   "a7", "s2",  "s3",  "s4", "s5", "s6", "s7",
                                      "s8",   "s9", "s10", "s11", "t3", "t4", "t5", "t6"};
  for (*number = 0; *number < CORE_REGISTERS; ++*number) {
    if (strcmp(word, names[*number]) == 0) return true;
  }
  return false;
}

static bool parse_claim(Record *record, const Program *program, const char *image) {
  record->remark = remark_of(program, image);
  record->block_register = (unsigned)json_integer_at(record->remark, "block_register");
  record->block_bytes = (unsigned)json_integer_at(record->remark, "block_bytes");
  return record->remark && record->block_register < CORE_REGISTERS;
}

static bool parse(Record *record, Arena *arena, const Program *program, char *text) {
  char *rest;
  const char *kind = strtok_r(text, " ", &rest);
  if (!kind || !parse_number(strtok_r(NULL, " ", &rest), &record->id)) return false;
  if (strcmp(kind, "claim") == 0) return parse_claim(record, program, rest);

  if (strcmp(kind, "dead") == 0) {
    record->kind = RECORD_DEAD;
    if (!parse_number(strtok_r(NULL, " ", &rest), &record->dead_bytes)) return false;
  } else {
    record->kind = strcmp(kind, "end") == 0 ? RECORD_END : RECORD_CHECK;
    if ((record->kind == RECORD_CHECK && strcmp(kind, "check") != 0) ||
        !parse_number(strtok_r(NULL, " ", &rest), &record->exit) ||
        !parse_number(strtok_r(NULL, " ", &rest), &record->part))
      return false;
  }
  for (const char *word; (word = strtok_r(NULL, " ", &rest));) {
    uint8_t number;
    if (!parse_register(word, &number)) return false;
    ARENA_PUSH(arena, record->registers, record->register_count, number);
  }
  return record->kind != RECORD_DEAD || record->register_count == 1;
}

// A checkpoint has no instruction, so one may fall through into another of the same loop. Paths
// that jump to the address pass only the later one, and all paths pass that.
static bool supersedes(const Record *later, const Record *earlier) {
  return record_is_checkpoint(later) && record_is_checkpoint(earlier) && later->id == earlier->id &&
         (later->exit != earlier->exit || later->part <= earlier->part);
}

static void append(Record **link, Record *record) {
  while (*link) {
    if (supersedes(record, *link))
      *link = (*link)->next;
    else
      link = &(*link)->next;
  }
  *link = record;
}

const char *records_read(Records *records, Arena *arena, const Program *program) {
  static const char damaged[] = "its section .trefoil.checks is damaged";
  CodeMap code = program_code_map(program, &program->machine);
  *records = (Records){ARENA_NEW(arena, Record *, code.words), code};
  const Elf_Data *section = program_section(program, ".trefoil.checks");
  if (!section || !section->d_buf) {
    return has_compiled_loops(program)
               ? "it does not mark its loops for checking, as programs from earlier releases do "
                 "not. Link it again with this 'trefoil cc'"
               : NULL;
  }
  const char *at = section->d_buf, *end = at + section->d_size;
  while (at < end) {
    const char *text = at + sizeof(uint32_t);
    if (text >= end || !memchr(text, '\0', (size_t)(end - text))) return damaged;
    uint32_t word = code_map_index(&code, memory_get((const uint8_t *)at, sizeof word));
    at = text + strlen(text) + 1;
    if (word == code.words) continue; // the linker discarded this code
    Record *record = ARENA_NEW(arena, Record, 1);
    if (!parse(record, arena, program, arena_printf(arena, "%s", text))) return damaged;
    append(&records->at[word], record);
  }
  return NULL;
}

const Record *records_claim_at(const Records *records, uint32_t pc) {
  const Record *record = records_at(records, pc);
  while (record && record->kind != RECORD_CLAIM) record = record->next;
  return record;
}

bool records_collect(const Records *records, uint32_t id, const Model *model,
                     Checkpoint *checkpoint) {
  for (const Record *record = records_at(records, model->pc); record; record = record->next) {
    if (!record_is_checkpoint(record) || record->id != id) continue;
    if (record->part == 0) checkpoint->count = checkpoint->parts = 0;
    if (record->part < checkpoint->parts) continue; // an interrupt has returned to it
    checkpoint->parts++;
    for (size_t n = 0; n < record->register_count && checkpoint->count < CHECKPOINT_MAX_VALUES; n++)
      checkpoint->values[checkpoint->count++] = model->x[record->registers[n]];
    checkpoint->exit = record->exit;
    checkpoint->pc = model->pc;
    if (record->kind == RECORD_END) return true;
  }
  return false;
}
