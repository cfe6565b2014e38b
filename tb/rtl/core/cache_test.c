// The core's side of the cache, and code in outside memory.
#include "arch/machine.h"
#include "tb/rtl/core/probes.h"
#include <criterion/criterion.h>

static void need_outside_memory(void) {
  if (!machine_built().outside_bytes) cr_skip_test("this machine has no outside memory");
}

TestSuite(core_cache, .init = need_outside_memory);

Test(core_cache, its_registers_keep_their_legal_bits) {
  const uint32_t bytes = machine_built().cache_bytes;
  const Probe probes[] = {
      {"on", "li t0, -1; csrw CSR_CACHE, t0; csrr a0, CSR_CACHE", text_of("%u", bytes | !!bytes)},
      {"off", "csrw CSR_CACHE, zero; csrr a0, CSR_CACHE", text_of("%u", bytes)},
      {"start", "li t0, -1; csrw CSR_ORDERED_START, t0; csrr a0, CSR_ORDERED_START",
       bytes ? "-4" : "0"},
      {"end", "li t0, 71; csrw CSR_ORDERED_END, t0; csrr a0, CSR_ORDERED_END", bytes ? "68" : "0"},
  };
  probes_check(probes, COUNT_OF(probes), "", false);
}

// Calls the code in outside memory, where it crosses the end of a line.
#define FAR(code)                                                                                  \
  ".pushsection .outside.code, \"ax\"; .balign 256; .skip 244; 5: " code "; ret; .popsection\n"    \
  "la t0, 5b; jalr t0"

Test(core_cache, code_runs_from_outside_memory_with_the_cache_on_and_off) {
  const char *end = text_of("MAP_OUTSIDE_BASE+%u", machine_built().outside_bytes);
  const Probe probes[] = {
      {"a loop", FAR("li t1, 5; 2: add a0, a0, t1; addi t1, t1, -1; bnez t1, 2b"), "15"},
      {"jumps", FAR("beqz a0, 2f; li a0, 9; 2: j 3f; li a0, 8; 3: bnez a0, 2b; addi a0, a0, 1"),
       "1"},
      {"late results", FAR("li t1, 7; sw t1, 0(s0); lw t2, 0(s0); mul t2, t2, t2; div a0, t2, t1"),
       "7"},
      {"a trap", FAR("li a0, 3; 1: lw a0, 0(zero); li a0, 4"), "3", "5", "0"},
      {"instret", FAR("csrw minstret, zero; nop; fence; nop; rdinstret a0"), "3"},
      {"a store to the next instruction",
       FAR("la t1, 2f; li t2, 0x00600513; sw t2, 0(t1); 2: li a0, 5"), "6"},
      {"an interrupt", TIMER_IN("60") "csrw mie, t2; csrsi mstatus, 8\n" FAR("1: j 1b"), "0",
       "0x80000007", "0"},
      {"past the end", text_of("li t0, %s; jr t0", end), "0", "1", end, end},
  };
  for (unsigned on = 0; on < 2; on++) {
    Probe all[1 + COUNT_OF(probes)] = {
        {"the switch", text_of("csrwi CSR_CACHE, %u; csrw CSR_ORDERED_END, zero", on), "0"}};
    memcpy(all + 1, probes, sizeof probes);
    probes_check(all, COUNT_OF(all), "", false);
  }
}

Test(core_cache, no_interrupt_parts_the_hint_from_its_access) {
  Probe probes[8];
  for (unsigned n = 0; n < COUNT_OF(probes); n++) {
    probes[n] =
        (Probe){"mepc is never at the load",
                text_of("la t0, 3f; csrw mtvec, t0\n" TIMER_IN(
                            "%u") "csrw mie, t2; csrsi mstatus, 8\n"
                                  "2: .word ISA_ORDERED_HINT; 4: lw t1, 0(s0); j 2b\n"
                                  "3: csrr t0, mepc; la t1, 4b; sub t0, t0, t1; seqz a0, t0",
                        30 + n),
                "0"};
  }
  probes_check(probes, COUNT_OF(probes), "", true);
}
