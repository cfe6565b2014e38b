#include "tb/rtl/core/probes.h"
#include <criterion/criterion.h>
#include <stdint.h>
#include <stdio.h>

enum { NO_TRAP = -1, FIELDS = 4 };
static const char *const FIELD_NAMES[FIELDS] = {"a0", "mcause", "mepc", "mtval"};

typedef struct {
  uint32_t got[FIELDS], wanted[FIELDS];
} Record;

// s1 is the next record, s2 where a trap resumes, and s3 the stack pointer.
static const char FRAME[] = "#include \"arch/address_map.h\"\n"
                            "#include \"arch/isa.h\"\n"
                            ".option norelax\n"
                            ".text\n"
                            "on_trap:\n"
                            "  csrr s4, mcause; sw s4, 4(s1)\n"
                            "  csrr s4, mepc; sw s4, 8(s1)\n"
                            "  csrr s4, mtval; sw s4, 12(s1)\n"
                            "  jr s2\n"
                            "next_probe:\n"
                            "  csrw mstatus, zero; csrw mie, zero; csrw CSR_STACK_LIMIT, zero\n"
                            "  csrwi CSR_LOOP_ABORT, LOOP_ABORT\n"
                            "  la t0, on_trap; csrw mtvec, t0\n"
                            "  li t0, MAP_MTIMECMP; li t1, -1; sw t1, 0(t0); sw t1, 4(t0)\n"
                            "  addi t0, s0, 64\n"
                            "0:addi t0, t0, -4; sw zero, 0(t0); bne t0, s0, 0b\n"
                            "  mv sp, s3; li a0, 0\n"
                            "  ret\n"
                            ".globl main\n"
                            "main:\n"
                            "  la s0, scratch; la s1, records; mv s3, sp\n";

static void write_probe(FILE *file, size_t n, const Probe *probe) {
  fprintf(file, "  la s2, end_%zu; call next_probe\n%s\n", n, probe->code);
  fprintf(file, "end_%zu: sw a0, 0(s1); addi s1, s1, %zu\n", n, sizeof(Record));
  fprintf(file, ".pushsection .data.records\n.word 0, %d, 0, 0, %s\n", NO_TRAP, probe->a0);
  if (probe->cause) {
    fprintf(file, ".word %s, %s, %s\n", probe->cause, probe->pc ? probe->pc : "1b", probe->value);
  } else {
    fprintf(file, ".word %d, 0, 0\n", NO_TRAP);
  }
  fputs(".popsection\n", file);
}

static const char *program_of(const Probe *probes, size_t count, const char *prelude) {
  const char *path = scratch_path("probes.S");
  FILE *file = fopen(path, "w");
  cr_assert_not_null(file);
  fputs(".section .data.records, \"aw\"\n.balign 4\nrecords:\n", file);
  fputs(".bss\n.balign 32\nscratch: .space 64\n", file);
  fputs(FRAME, file);
  fprintf(file, ".pushsection .data\n%s\n.popsection\n", prelude ? prelude : "");
  for (size_t n = 0; n < count; n++) write_probe(file, n, &probes[n]);
  fprintf(file, "  call next_probe; li a0, 1; la a1, records; li a2, %zu; call write\n",
          count * sizeof(Record));
  fputs("  li a0, 0; tail exit\n", file);
  fclose(file);
  return compile(WORDS(path, "-Isw"));
}

static void check_on(Engine engine, const char *program, const Probe *probes, size_t count) {
  Outcome run = run_on(engine, program, NULL);
  cr_assert_eq(run.status, 0, "%s", run.err);
  cr_assert_eq(run.out_bytes, count * sizeof(Record));
  for (size_t n = 0; n < count; n++) {
    Record record;
    memcpy(&record, run.out + n * sizeof record, sizeof record);
    for (unsigned field = 0; field < FIELDS; field++) {
      cr_expect_eq(record.got[field], record.wanted[field], "%s, on the %s: %s is %#x, want %#x",
                   probes[n].name, engine == ON_RTL ? "RTL" : "model", FIELD_NAMES[field],
                   record.got[field], record.wanted[field]);
    }
  }
}

void probes_check(const Probe *probes, size_t count, const char *prelude, bool timed) {
  const char *program = program_of(probes, count, prelude);
  if (!timed) check_on(ON_MODEL, program, probes, count);
  check_on(ON_RTL, program, probes, count);
}
