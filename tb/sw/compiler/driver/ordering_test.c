// Whatever may tell a host something is ordered against the cache, and nothing else is.
#include "arch/instruction.h"
#include "arch/isa.h"
#include "arch/machine.h"
#include "arch/riscv.h"
#include "compiler/driver/elf_file.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

#define ORDERED "tb/sw/compiler/driver/programs/ordered.c"

static Arena arena;

static void need_cache(void) {
  if (!machine_built().cache_bytes) cr_skip_test("the machine has no cache");
}

TestSuite(ordering, .init = need_cache);

static uint32_t value_of(const ElfFile *file, const char *name) {
  const Elf32_Sym *symbol = elf_file_symbol(file, name);
  cr_assert(symbol, "no symbol %s", name);
  return symbol->st_value;
}

// A function's fences as F, its hinted accesses as H, and its others as m, but for the stack's.
static const char *accesses_of(const ElfFile *file, const char *name) {
  enum { SP = 2 };
  uint32_t start = value_of(file, name), previous = 0;
  const Elf32_Sym *symbol = elf_file_symbol(file, name);
  const ElfSection *code = &file->sections[symbol->st_shndx];
  const char *letters = "";
  for (uint32_t at = start, word; at < start + symbol->st_size; at += 4, previous = word) {
    memcpy(&word, code->bytes + (at - code->header.sh_addr), sizeof word);
    bool accesses = opcode_of(word) == OPCODE_LOAD || opcode_of(word) == OPCODE_STORE;
    if (previous == ISA_ORDERED_HINT)
      letters = text_of("%s%c", letters, accesses ? 'H' : '?');
    else if (opcode_of(word) == OPCODE_FENCE || (accesses && rs1_of(word) != SP))
      letters = text_of("%s%c", letters, accesses ? 'm' : 'F');
  }
  return letters;
}

static void expect_accesses(const ElfFile *file, const char *name, const char *want) {
  const char *got = accesses_of(file, name);
  cr_expect_str_eq(got, want, "%s has '%s', not '%s'", name, got, want);
}

static void expect_unordered(const ElfFile *file, const char *name) {
  cr_expect(!strpbrk(accesses_of(file, name), "FH?"), "%s: %s", name, accesses_of(file, name));
}

Test(ordering, shared_accesses_get_hints_and_barriers_get_fences) {
  static const char *const wanted[][2] = {
      {"bytes", "HH"},
      {"halves", "HH"},
      {"words", "HH"},
      {"floats", "HH"},
      {"doubles", "HHHH"},
      {"unaligned", "HHHH"},
      {"record", "FF"},
      {"outside", "H"},
      {"peripheral", "m"},
      {"window", "m"},
      {"lent", "mH"},
      {"repeated", "HHHH"},
      {"streamed", "mH"},
      {"barrier", "F"},
      {"signal_fence", "F"},
      {"cycles", "F"},
      {"arithmetic", ""},
      {"by_hand", "FmF"},
      {"__atomic_exchange_4", "HH"},
      {"__rt_host_call", "mFm"},
  };
  for (Words level = WORDS("-O2", "-Oz"); *level; level++) {
    ElfFile file = elf_file_read(&arena, compile(WORDS(ORDERED, *level)));
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
      expect_accesses(&file, wanted[i][0], wanted[i][1]);
    for (Words name = WORDS("local", "mailbox", "copy"); *name; name++)
      expect_unordered(&file, *name);
    for (Words name = WORDS("either", "or_else"); *name; name++)
      cr_expect(strchr(accesses_of(&file, *name), 'H'), "%s, %s", *name, *level);
    const char *poll = accesses_of(&file, "poll");
    cr_expect(poll[0] == 'H' && strchr(poll, 'F') && strchr(poll, 'm') == strrchr(poll, 'm'),
              "only the data may be read plainly: %s", poll);
    cr_expect_eq(value_of(&file, "__rt_ordered_end"), 0);
  }
}

static bool is_in_range(const ElfFile *file, const char *name) {
  uint32_t address = value_of(file, name);
  return address >= value_of(file, "__rt_ordered_start") &&
         address < value_of(file, "__rt_ordered_end");
}

Test(ordering, native_code_lies_in_the_ordered_range_and_the_libraries_do_not) {
  const char *object = scratch_path("a member.o"), *archive = scratch_path("lib:(x).a");
  const char *member = scratch_text("member.s", ".globl member\nmember: nop\nlast: ret\n");
  cr_assert_eq(trefoil(WORDS("cc", "-c", member, "-o", object)).status, 0);
  cr_assert_eq(trefoil(WORDS("ar", "rcs", archive, object)).status, 0);
  const char *loose = scratch_text("loose.s", ".globl loose\nloose: tail member\n");
  const char *source = scratch_text("main.c", "void loose(void); int main(void) { loose(); }");
  ElfFile file = elf_file_read(&arena, compile(WORDS(source, loose, archive, "-Wl,-M")));
  cr_expect(is_in_range(&file, "loose") && is_in_range(&file, "last"));
  cr_expect(!is_in_range(&file, "main") && !is_in_range(&file, "__rt_start"));
  cr_expect_eq(value_of(&file, "__rt_cache_control"), CACHE_ON);
}

Test(ordering, so_does_assembly_in_c_that_fences_round_it_cannot_order) {
  static const char *const waiters[] = {
      ("__attribute__((noinline)) void wait(int *p) {\n"
       "  __asm__ volatile(\"1: lw t0, 0(%0); beqz t0, 1b\" : : \"r\"(p) : \"t0\");\n}"),
      "__attribute__((naked)) void wait(int *p) { __asm__(\"lw a0, 0(a0); ret\"); }",
      "__asm__(\".section .text.own; .globl wait; wait: lw a0, 0(a0); ret\"); void wait(int *);",
  };
  for (size_t i = 0; i < sizeof waiters / sizeof *waiters; i++) {
    const char *text = text_of("%s\nint flag = 1; int main(void) { wait(&flag); }", waiters[i]);
    ElfFile file = elf_file_read(&arena, compile_text("wait.c", text, NULL));
    cr_expect(is_in_range(&file, "wait") && !is_in_range(&file, "main"), "%s", waiters[i]);
  }
}

// Whether the probe trapped or not.
Test(ordering, start_up_leaves_the_trap_registers_as_it_found_them) {
  const char *start = scratch_text(
      "start.s", ".section .text.entry.first,\"ax\"\n.globl _start\n.option norelax\n"
                 "_start: la gp, __global_pointer$\nla sp, __stack\nla tp, __tls_base\n"
                 "csrwi mcause, 5\ncsrwi mepc, 8\ncsrwi mtval, 9\ncsrwi mtvec, 12\n"
                 "li t0, 0x88\ncsrw mstatus, t0\ntail __rt_start\n");
  const char *program = compile_text(
      "main.c",
      "#include <stdio.h>\n"
      "#define CSR(name) ({ unsigned v; __asm__ volatile(\"csrr %0, \" #name : \"=r\"(v)); v; })\n"
      "int main(void) {\n"
      "  printf(\"%u %u %u %u %x\", CSR(mcause), CSR(mepc), CSR(mtval), CSR(mtvec),\n"
      "         CSR(mstatus) & 0x88);\n}\n",
      WORDS("-nostartfiles", start));
  cr_expect_str_eq(run_on_both(program, NULL).out, "5 8 9 12 88");
}

Test(ordering, start_up_turns_the_cache_on_and_notes_its_size) {
  const char *program = compile_text("size.c",
                                     "#include <stdio.h>\nextern unsigned __rt_cache_bytes;\n"
                                     "int main(void) { printf(\"%u\", __rt_cache_bytes); }",
                                     NULL);
  cr_expect_str_eq(run_on_both(program, NULL).out, text_of("%u", machine_built().cache_bytes));
}
