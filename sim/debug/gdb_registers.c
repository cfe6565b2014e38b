#include "sim/debug/gdb_registers.h"
#include "arch/isa.h"
#include "arch/riscv.h"

enum { GDB_PC = 32, GDB_FIRST_CSR = 65, CSRS = 4096 };

static const struct {
  const char *name;
  unsigned number;
} csrs[] = {{"mstatus", 0x300},
            {"misa", 0x301},
            {"mie", 0x304},
            {"mtvec", 0x305},
            {"mscratch", 0x340},
            {"mepc", 0x341},
            {"mcause", 0x342},
            {"mtval", 0x343},
            {"mip", 0x344},
            {"mcycle", 0xb00},
            {"minstret", 0xb02},
            {"mcycleh", 0xb80},
            {"minstreth", 0xb82},
            {"stack_limit", CSR_STACK_LIMIT},
            {"loop_status", CSR_LOOP_STATUS},
            {"loop_fault", CSR_LOOP_FAULT},
            {"loop_image", CSR_LOOP_IMAGE}};

static const char *with_register(Arena *arena, const char *text, const char *name, unsigned number,
                                 const char *type) {
  return arena_printf(arena, "%s<reg name='%s' bitsize='32' regnum='%u' type='%s'/>", text, name,
                      number, type);
}

// Without an OS ABI, Debian's GDB assumes Linux, and steps by planting breakpoints.
const char *gdb_registers_describe(Arena *arena, const Machine *machine) {
  const char *text = "<?xml version='1.0'?><target><architecture>riscv:rv32</architecture>"
                     "<osabi>none</osabi><feature name='org.gnu.gdb.riscv.cpu'>";
  for (unsigned n = 0; n < CORE_REGISTERS; n++)
    text = with_register(arena, text, arena_printf(arena, "x%u", n), n, "int");
  text = with_register(arena, text, "pc", GDB_PC, "code_ptr");
  text = arena_printf(arena, "%s</feature><feature name='org.gnu.gdb.riscv.csr'>", text);
  if (machine->zfinx) text = with_register(arena, text, "fcsr", GDB_FIRST_CSR + CSR_FCSR, "int");
  for (size_t n = 0; n < sizeof csrs / sizeof *csrs; n++)
    text = with_register(arena, text, csrs[n].name, GDB_FIRST_CSR + csrs[n].number, "uint32");
  return arena_printf(arena, "%s</feature></target>", text);
}

// GDB wants all the general ones at every step, so they are not fetched through the pins.
bool gdb_registers_read(const Debuggee *debuggee, uint32_t number, uint32_t *value) {
  if (number <= GDB_PC) {
    *value = number == GDB_PC ? debuggee->pc : number ? debuggee->on_rtl->rtl.crf[number] : 0;
    return true;
  }
  return number - GDB_FIRST_CSR < CSRS &&
         debug_port_read_register(debuggee->on_rtl, number - GDB_FIRST_CSR, value);
}

bool gdb_registers_write(Debuggee *debuggee, uint32_t number, uint32_t value) {
  if (number == GDB_PC) {
    debuggee_set_pc(debuggee, value);
    return true;
  }
  if (number < GDB_PC)
    return debug_port_write_register(debuggee->on_rtl, DM_FIRST_REGISTER + number, value);
  return number - GDB_FIRST_CSR < CSRS &&
         debug_port_write_register(debuggee->on_rtl, number - GDB_FIRST_CSR, value);
}
