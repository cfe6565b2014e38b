// The UART, the GPIO pins and the timer in `trefoil run`.
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

Test(run_peripherals, serve_a_program_with_no_host) {
  const char *program = compile(WORDS("tb/rtl/boards/programs/alone.c", "-Os", "--no-offload"));
  for (Engine engine = ON_RTL; engine <= ON_MODEL; engine++) {
    Outcome run = run_with(engine, WORDS("--no-host", "--gpio", "0xa500"), program, NULL, "a\r\n");
    cr_expect_eq(run.status, 3, "%s", run.err);
    cr_expect_str_eq(run.out,
                     "1 argument, data 1234, zero 0\ntyped a\r\nno files, and time passes\n");
    cr_expect(strstr(run.err, "--00000000 at ") && strstr(run.err, "--10100101 at "), "%s",
              run.err);
    cr_expect_eq(run_with(engine, WORDS("--no-host"), program, NULL, "").status, 1);
  }
  cr_expect(strstr(run_with(ON_MODEL, WORDS("--no-host"), program, WORDS("word"), "").err,
                   "no arguments"));
  cr_expect(strstr(run_with(ON_MODEL, WORDS("--gpio", "12"), program, NULL, "").err, "such as 0x"));
}

Test(run_peripherals, work_beside_a_host_and_take_only_words) {
  const char *source = "#include <trefoil/board.h>\n"
                       "int main(void) {\n"
                       "  int byte;\n"
                       "  while ((byte = trefoil_uart_receive()) < 0) continue;\n"
                       "  trefoil_uart_send(byte + 1);\n"
                       "  trefoil_timer_set_alarm(trefoil_timer_now() + 100);\n"
                       "  asm volatile(\"csrs mie, %0; wfi\" :: \"r\"(1 << 7));\n"
                       "  *(volatile char *)UART_SEND = '!';\n"
                       "}\n";
  const char *program = compile_text("echo.c", source, WORDS("--no-offload"));
  for (Engine engine = ON_RTL; engine <= ON_MODEL; engine++) {
    Outcome run = run_with(engine, NULL, program, NULL, "a");
    cr_expect_str_eq(run.out, "b");
    cr_expect(strstr(run.err, "fault in") && strstr(run.err, "0x48000000"), "%s", run.err);
  }
}
