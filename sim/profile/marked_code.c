#include "sim/profile/marked_code.h"
#include "arch/instruction.h"
#include "arch/isa.h"
#include "arch/riscv.h"

// Longer than a straight run of code is likely to be. A loop that has lost its marks uses them up.
enum { MAX_FOLLOWED_INSTRUCTIONS = 1 << 14 };

static uint32_t word_at(const MarkedCode *code, uint32_t pc) {
  return code_map_index(&code->edges->map, pc);
}

static void read_unit(MarkedCode *code, Dwarf_Die *unit) {
  Dwarf_Lines *lines;
  size_t count;
  if (dwarf_getsrclines(unit, &lines, &count) != 0) return;
  for (size_t n = 0; n + 1 < count; n++) {
    Dwarf_Line *line = dwarf_onesrcline(lines, n);
    Dwarf_Addr begin = 0, end = 0;
    bool is_last = true;
    Mark mark = 0;
    dwarf_lineendsequence(line, &is_last);
    dwarf_linediscriminator(line, &mark);
    dwarf_lineaddr(line, &begin);
    dwarf_lineaddr(dwarf_onesrcline(lines, n + 1), &end);
    if (is_last || !mark_kind(mark)) continue;
    for (uint32_t pc = (uint32_t)begin; pc < end && word_at(code, pc) < code->edges->map.words;
         pc += 4)
      code->marks[word_at(code, pc)] = mark;
  }
}

MarkedCode marked_code_open(Arena *arena, const Program *program, const Edges *edges) {
  MarkedCode code = {.edges = edges};
  const Elf_Data *section = program_section(program, MARKS_SECTION);
  if (!section || !section->d_buf || !program->dwarf) return code;
  code.table = json_loadb(section->d_buf, section->d_size, 0, NULL);
  code.code = ARENA_NEW(arena, uint32_t, edges->map.words);
  for (uint32_t word = 0; word < edges->map.words; word++)
    code.code[word] = program_instruction(program, code_map_address(&edges->map, word));
  code.marks = ARENA_NEW(arena, Mark, edges->map.words);
  Dwarf_Die unit;
  for (Dwarf_CU *cursor = NULL;
       dwarf_get_units(program->dwarf, cursor, &cursor, NULL, NULL, &unit, NULL) == 0;)
    read_unit(&code, &unit);
  return code;
}

void marked_code_close(MarkedCode *code) { json_decref(code->table); }

static bool decides(uint32_t word) {
  return opcode_of(word) == OPCODE_BRANCH || (opcode_of(word) == OPCODE_JALR && !rd_of(word));
}

Mark marked_code_decision(const MarkedCode *code, uint32_t pc) {
  Mark mark = code->marks[word_at(code, pc)];
  return mark_kind(mark) > MARK_BODY && decides(code->code[word_at(code, pc)]) ? mark : 0;
}

// 0 if the way ends here.
static uint32_t next_after(const MarkedCode *code, uint32_t pc, View view) {
  uint32_t word = code->code[word_at(code, pc)];
  if (!decides(word) && (opcode_of(word) != OPCODE_JAL || rd_of(word))) return pc + 4;
  const Edge *edge = edges_busiest(code->edges, pc, view);
  return edge ? edge->target : 0;
}

Destination marked_code_follow(const MarkedCode *code, uint32_t pc, const Edge *edge, View view) {
  Destination found = {0};
  Mark own = mark_of(MARK_BODY, mark_number(code->marks[word_at(code, pc)]));
  uint32_t next = edge->target;
  for (unsigned n = 0;
       n < MAX_FOLLOWED_INSTRUCTIONS && word_at(code, next) < code->edges->map.words; n++) {
    found.goes_back |= next <= pc;
    found.pc = pc = next;
    Mark mark = code->marks[word_at(code, pc)];
    uint32_t word = code->code[word_at(code, pc)];
    if (!found.body && mark_kind(mark) == MARK_BODY && mark != own) found.body = mark;
    // A return has no edges, whatever mark it has inherited.
    bool is_taken = edges_from(code->edges, pc);
    if (is_taken && (view == VIEW_AS_RUN || mark_kind(mark) != MARK_GUARD))
      found.decision = marked_code_decision(code, pc);
    found.starts_loop = view == VIEW_AS_RUN && opcode_of(word) == ISA_OPCODE_LOOP &&
                        funct3_of(word) == ISA_FUNCT3_START;
    if (found.decision || found.starts_loop) break;
    found.calls |= (opcode_of(word) == OPCODE_JAL || opcode_of(word) == OPCODE_JALR) && rd_of(word);
    next = next_after(code, pc, view);
  }
  return found;
}
