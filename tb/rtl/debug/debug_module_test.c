// The debug module through its JTAG pins, against the specification. The checker watches all along,
// and compares what the debugger is shown with the model.
#include "arch/isa.h"
#include "arch/riscv.h"
#include "sim/debug/debug_port.h"
#include "sim/model/trap.h"
#include "tb/support/dice.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>

enum { CSR_MCAUSE = 0x342, CSR_MTVAL = 0x343, CSR_MCYCLE = 0xb00, CSR_MINSTRET = 0xb02 };
enum { CSR_MSTATUS = 0x300, CSR_MIE = 0x304, CSR_MTVEC = 0x305, CSR_TIME = 0xc01, MSTATUS_MIE = 8 };
enum { NOP = 0x13, EBREAK = 0x00100073, SW_A1_AT_A0 = 0x00b52023, LW_A1_AT_A0 = 0x00052583 };
enum { FENCE = 0x0ff0000f, WFI = 0x10500073, JUMP_TO_SELF = 0x6f };
enum { FAR = MAP_OUTSIDE_BASE + 0x100000, SPARE_CODE = MAP_CODE_BASE + 0x400 };

static Program program;
static Run *run;
static RtlRun on_rtl;

static void begin_with(const char *path) {
  cr_assert_null(program_open(&program, path));
  run = run_create(&program, &program.machine, WORDS("busy"));
  run->debugger = DEBUGGER_OPENOCD;
  rtl_run_open(&on_rtl, run, 1);
  debug_port_open(&on_rtl);
}

static void begin_busy(void) { begin_with(compile(WORDS("-Isw", "tb/rtl/debug/programs/busy.c"))); }
static void begin_idle(void) { begin_with(compile_text("idle.c", "int main(void) {}", NULL)); }

static void end(void) {
  if (!run) return;
  cr_expect(run->state == RUN_GOING || run->state == RUN_EXITED, "%s", run->message);
  rtl_run_close(&on_rtl);
  run_destroy(run);
  program_close(&program);
}

TestSuite(debug_module, .fini = end, .timeout = 300);

static uint32_t address_of(const char *name) {
  const Symbol *symbol = program_symbol_named(&program, name);
  cr_assert(symbol, "no symbol %s", name);
  return symbol->address;
}

static uint32_t get(unsigned number) {
  uint32_t value;
  cr_assert(debug_port_read_register(&on_rtl, number, &value), "register %#x", number);
  return value;
}

static void set(unsigned number, uint32_t value) {
  cr_assert(debug_port_write_register(&on_rtl, number, value), "register %#x", number);
}

static uint32_t peek(uint32_t address) {
  uint32_t word;
  cr_assert_eq(debug_port_read(&on_rtl, address, &word, 4), 4, "address %#x", address);
  return word;
}

static void poke(uint32_t address, uint32_t word) {
  cr_assert_eq(debug_port_write(&on_rtl, address, &word, 4), 4, "address %#x", address);
}

static HaltCause go(uint32_t dcsr) {
  set(CSR_DCSR, dcsr);
  debug_port_resume(&on_rtl);
  while (!debug_port_has_halted_again(&on_rtl))
    cr_assert_eq(run->state, RUN_GOING, "%s", run->message);
  return get(CSR_DCSR) >> DCSR_CAUSE_SHIFT & 7;
}

static void set_trigger(unsigned number, uint32_t events, uint32_t address) {
  set(CSR_TSELECT, number);
  set(CSR_TDATA2, address);
  set(CSR_TDATA1, events | TRIGGER_ENABLED);
}

// Puts the words at this address, and makes them the next instructions.
#define PLACE_CODE(at, ...)                                                                        \
  place_code(at, (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}))

static void place_code(uint32_t address, const uint32_t *words, size_t bytes) {
  cr_assert_eq(debug_port_write(&on_rtl, address, words, bytes), bytes);
  set(CSR_DPC, address);
}

static uint32_t *behind_cache(uint32_t address) {
  return (uint32_t *)(on_rtl.memories.outside.bytes + (address - MAP_OUTSIDE_BASE));
}

static void expect_right_ending(void) {
  while (run->state == RUN_GOING) run_on_rtl(&on_rtl, run->counters.cycles + 1000);
  cr_expect(run->state == RUN_EXITED && run->status == 0, "%d: %s", run->status, run->message);
}

Test(debug_module, halts_steps_and_reads_at_any_moment_leave_the_results_right) {
  begin_busy();
  uint64_t seed = test_setting("SEED", 1);
  Dice dice = {seed};
  uint32_t data = program.machine.outside_bytes ? FAR : address_of("near");
  poke(address_of("far"), data);
  set_trigger(0, TRIGGER_EXECUTE, address_of("main"));
  go(0);
  set(CSR_TDATA1, 0);

  unsigned in_flight = 0;
  for (unsigned n = 0; n < 16; n++) {
    set(CSR_DCSR, 0);
    debug_port_resume(&on_rtl);
    rtl_run_cycles(&on_rtl, dice_below(&dice, 300));
    if (n % 4 == 0) peek(data + 4 * dice_below(&dice, 600)); // while it runs
    debug_port_halt(&on_rtl);
    in_flight += get(CSR_LOOP_STATUS) & LOOP_STATUS_IN_FLIGHT;
    peek(data + 4 * dice_below(&dice, 600));
    get(DM_FIRST_REGISTER + dice_below(&dice, CORE_REGISTERS));
    uint32_t retired = get(CSR_MINSTRET);
    cr_assert_eq(go(DCSR_STEP), HALT_STEP, "seed %lu", seed);
    cr_assert_eq(get(CSR_MINSTRET), retired + 1, "seed %lu", seed);
  }
  cr_expect_geq(in_flight, 2, "seed %lu", seed);
  cr_expect_eq(peek(peek(address_of("table")) + 8), 33);
  set(CSR_DCSR, 0);
  debug_port_resume(&on_rtl);
  expect_right_ending();
}

Test(debug_module, a_reset_in_a_loop_starts_again_with_or_without_a_halt) {
  begin_busy();
  set_trigger(0, TRIGGER_EXECUTE, address_of("add_up"));
  cr_assert_eq(go(0), HALT_TRIGGER);
  set(CSR_TDATA1, 0);
  debug_port_resume(&on_rtl);
  debug_port_set(&on_rtl, DM_CONTROL, DM_CONTROL_ACTIVE | DM_CONTROL_RESET | DM_CONTROL_HALT);
  cr_expect_eq(debug_port_get(&on_rtl, DM_STATUS) & (DM_STATUS_HALTED | DM_STATUS_RUNNING), 0);
  debug_port_halt(&on_rtl);
  cr_expect_eq(get(CSR_DPC), MAP_CODE_BASE);
  cr_expect_eq(get(CSR_MINSTRET), 0);
  cr_expect_eq(get(CSR_LOOP_STATUS), 0);
  cr_expect_neq(peek(address_of("near") + 4), 0);

  // As after a load: start-up then clears what the first run has left in .bss.
  poke(MAP_CODE_BASE, peek(MAP_CODE_BASE));
  debug_port_set(&on_rtl, DM_CONTROL, DM_CONTROL_ACTIVE | DM_CONTROL_RESET);
  debug_port_set(&on_rtl, DM_CONTROL, DM_CONTROL_ACTIVE);
  expect_right_ending();
}

Test(debug_module, triggers_halt_before_the_instruction_and_time_stands_still) {
  begin_idle();
  const uint32_t word = MAP_SRAM_BASE + 0x1234;
  PLACE_CODE(SPARE_CODE, NOP, LW_A1_AT_A0, NOP, SW_A1_AT_A0, SW_A1_AT_A0, WFI, EBREAK);
  poke(word, 7);
  set(DM_FIRST_REGISTER + REGISTER_A0, word);
  set(DM_FIRST_REGISTER + REGISTER_A1, 1);
  set_trigger(0, TRIGGER_LOAD | TRIGGER_STORE, word + 4);
  set_trigger(1, TRIGGER_LOAD, word + 3);
  set_trigger(2, TRIGGER_STORE | TRIGGER_RANGE, (word & ~63U) | 31);
  set_trigger(3, TRIGGER_EXECUTE, SPARE_CODE + 8);

  for (unsigned n = 1; n <= 3; n++) {
    cr_assert_eq(go(0), HALT_TRIGGER);
    cr_expect_eq(get(CSR_DPC), SPARE_CODE + 4 * n);
    cr_expect_eq(get(DM_FIRST_REGISTER + REGISTER_A1), n == 1 ? 1 : 5 + n);
    cr_expect_eq(peek(word), 7);
    if (n == 2) set(DM_FIRST_REGISTER + REGISTER_A1, 8);
    set_trigger((unsigned[]){0, 1, 3, 2}[n], 0, 0);
  }
  uint32_t cycle = get(CSR_MCYCLE), time = get(CSR_TIME);
  cr_expect(get(CSR_MCYCLE) == cycle && get(CSR_TIME) == time);

  for (unsigned n = 0; n < 3; n++) cr_assert_eq(go(DCSR_STEP | DCSR_EBREAK), HALT_STEP);
  cr_expect_eq(go(DCSR_STEP | DCSR_EBREAK), HALT_EBREAK);
  cr_expect_eq(get(CSR_DPC), SPARE_CODE + 24);
  cr_expect_eq(peek(word), 8);

  // Neither a step nor the debugger's own instructions take an interrupt that is pending.
  poke(MAP_MTIMECMP, 0);
  poke(MAP_MTIMECMP + 4, 0);
  set(CSR_MIE, 1 << IRQ_TIMER);
  set(CSR_MSTATUS, MSTATUS_MIE);
  set(CSR_DPC, SPARE_CODE);
  cr_assert_eq(go(DCSR_STEP), HALT_STEP);
  cr_expect_eq(get(CSR_DPC), SPARE_CODE + 4);
}

static uint32_t error_of_command(uint32_t command) {
  debug_port_set(&on_rtl, DM_COMMAND, command);
  uint32_t error = debug_port_get(&on_rtl, DM_ABSTRACT_CS) & DM_ABSTRACT_ERROR;
  debug_port_set(&on_rtl, DM_ABSTRACT_CS, error);
  return error >> 8;
}

static uint32_t error_of_read(uint32_t address, unsigned size) {
  debug_port_set(&on_rtl, DM_BUS_CS,
                 DM_BUS_ERROR | DM_BUS_READS_ON_ADDRESS | size << DM_BUS_SIZE_SHIFT);
  debug_port_set(&on_rtl, DM_BUS_ADDRESS, address);
  uint32_t error = debug_port_get(&on_rtl, DM_BUS_CS) & DM_BUS_ERROR;
  debug_port_set(&on_rtl, DM_BUS_CS, error);
  return error >> 12;
}

Test(debug_module, what_fails_says_why_and_changes_nothing) {
  begin_idle();
  for (unsigned n = 8; n <= 9; n++) set(DM_FIRST_REGISTER + n, 100 + n);
  cr_expect_eq(error_of_command(DM_COMMAND_READ | 1 << 20 | DM_FIRST_REGISTER), 2); // 64 bits
  cr_expect_eq(error_of_command(2 << 24), 2);
  cr_expect_eq(error_of_command(DM_COMMAND_READ | (DM_FIRST_REGISTER + CORE_REGISTERS)), 3);
  cr_expect_eq(error_of_command(DM_COMMAND_READ | 0x180), 3);
  cr_expect_eq(error_of_command(DM_COMMAND_WRITE | CSR_MACHINE_ID), 3);
  cr_expect_eq(error_of_command(DM_COMMAND_WRITE | CSR_DEBUG_DATA), 3);
  cr_expect_eq(error_of_read(0, 2), 2);
  cr_expect_eq(error_of_read(MAP_CODE_BASE + program.machine.code_bytes, 2), 2);
  cr_expect_eq(error_of_read(MAP_SRAM_BASE + 2, 2), 3);
  cr_expect_eq(error_of_read(MAP_SRAM_BASE, 3), 4);
  for (unsigned n = 8; n <= 9; n++) cr_expect_eq(get(DM_FIRST_REGISTER + n), 100 + n);
  cr_expect_eq(get(CSR_MCAUSE), 0);

  const uint32_t last = MAP_SRAM_BASE + run->model->memory.sram_bytes - 8;
  cr_expect_eq(debug_port_read(&on_rtl, last, (char[16]){0}, 16), 8);
  for (const uint32_t *base = (const uint32_t[]){SPARE_CODE, last - 16, 0}; *base; base++) {
    char text[13] = "";
    debug_port_write(&on_rtl, *base, "............", 12);
    debug_port_write(&on_rtl, *base + 1, "abcdefghij", 10);
    debug_port_read(&on_rtl, *base + 1, text, 11);
    cr_expect_str_eq(text, "abcdefghij.");
  }

  // A scan that breaks off after nine bits, and would then look like a write of sbdata0.
  poke(last, 1);
  debug_port_set(&on_rtl, DM_BUS_ADDRESS, last);
  debug_port_set(&on_rtl, DM_DATA0, DMI_WRITE << 7);
  debug_port_get(&on_rtl, DM_DATA0);
  jtag_scan(&on_rtl, DM_BUS_DATA << 2, 9);
  cr_expect_eq(peek(last), 1);

  PLACE_CODE(SPARE_CODE, JUMP_TO_SELF);
  debug_port_resume(&on_rtl);
  cr_expect_eq(error_of_command(DM_COMMAND_READ | DM_FIRST_REGISTER), 4);
}

Test(debug_module, a_halt_ends_a_host_call_that_nobody_answers) {
  begin_idle();
  PLACE_CODE(SPARE_CODE, NOP, EBREAK);
  run->state = RUN_INTERRUPTED; // so the simulator serves no call
  debug_port_resume(&on_rtl);
  rtl_run_cycles(&on_rtl, 100);
  cr_assert(on_rtl.rtl.out->host_call.valid);
  debug_port_halt(&on_rtl);
  run->state = RUN_GOING;
  cr_expect_not(on_rtl.rtl.out->host_call.valid);
  cr_expect_eq(get(CSR_DPC), SPARE_CODE + 4);
  cr_expect_eq(get(CSR_MCAUSE), 0);
}

Test(debug_module, the_cache_hides_nothing_and_loses_nothing) {
  if (!machine_built().cache_bytes) cr_skip_test("the machine has no cache");
  begin_idle();
  set(CSR_CACHE, CACHE_ON);
  set(DM_FIRST_REGISTER + REGISTER_A0, FAR);
  set(DM_FIRST_REGISTER + REGISTER_A1, 5);
  const uint32_t code = FAR + 0x1000; // in outside memory too
  PLACE_CODE(code, NOP, SW_A1_AT_A0, EBREAK, NOP, LW_A1_AT_A0, EBREAK);
  cr_assert_eq(go(DCSR_EBREAK), HALT_EBREAK);
  cr_expect_eq(*behind_cache(FAR), 5);
  cr_expect_eq(peek(FAR), 5);

  poke(FAR, 6);
  cr_expect_eq(*behind_cache(FAR), 6);
  poke(code + 8, NOP);
  cr_assert_eq(go(DCSR_EBREAK), HALT_EBREAK);
  cr_expect_eq(get(DM_FIRST_REGISTER + REGISTER_A1), 6);

  // A store whose write-back fails during a halt is still the program's to hear of.
  PLACE_CODE(SPARE_CODE, NOP, SW_A1_AT_A0, JUMP_TO_SELF, FENCE);
  set(CSR_MTVEC, SPARE_CODE + 8);
  set(CSR_DCSR, 0);
  debug_port_resume(&on_rtl);
  rtl_run_cycles(&on_rtl, 500);
  const uint32_t outside_bytes = on_rtl.memories.outside.byte_count;
  on_rtl.memories.outside.byte_count = 0;
  debug_port_halt(&on_rtl);
  on_rtl.memories.outside.byte_count = outside_bytes;
  cr_expect_eq(peek(code), NOP);
  set(CSR_DPC, SPARE_CODE + 12);
  cr_assert_eq(run->state, RUN_GOING, "%s", run->message);
  debug_port_resume(&on_rtl);
  debug_port_halt(&on_rtl);
  cr_expect_eq(get(CSR_MCAUSE), CAUSE_STORE_ACCESS);
  cr_expect_eq(get(CSR_MTVAL), FAR);
  run->state = RUN_GOING; // the model's bus never fails
}
