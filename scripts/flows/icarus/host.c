// host.c: the system tasks of icarus_bench.v, as a VPI module. They load a program, and serve its
// host calls and outside memory. The run ends as one of `trefoil run` does, with its cycles in a
// file.
//   vvp -m host.vpi bench.vvp +max_cycles=N CYCLES_FILE PROGRAM [ARGUMENTS...]
#include "sim/program/program.h"
#include "sim/rtl/outside_memory.h"
#include "sim/semihosting/semihosting.h"
#include "support/file.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vpi_user.h>

enum { FAULT_STATUS = 125, MAX_ARGUMENTS = 12 };
enum { RESPONSE_WORDS = sizeof(AxiResponse) / sizeof(uint32_t) };

typedef struct {
  Arena arena;
  Machine machine;
  Program program;
  Host host;
  OutsideMemory outside;
  AxiResponse response;
  vpiHandle code, banks[MAP_BANKS];
  const char *cycles_file;
} Bench;

#define FAIL(format, ...) (fprintf(stderr, "icarus: " format "\n", __VA_ARGS__), exit(FAULT_STATUS))

static void take_arguments(vpiHandle arguments[MAX_ARGUMENTS]) {
  vpiHandle all = vpi_iterate(vpiArgument, vpi_handle(vpiSysTfCall, NULL));
  for (vpiHandle next; (next = vpi_scan(all));) *arguments++ = next;
}

// Valid until the next call. A bit of `bval` marks an unknown.
static const s_vpi_vecval *value_of(vpiHandle signal) {
  s_vpi_value value = {.format = vpiVectorVal};
  vpi_get_value(signal, &value);
  return value.value.vector;
}

static uint32_t word_of(vpiHandle signal) { return (uint32_t)value_of(signal)->aval; }

static void put_value(vpiHandle signal, s_vpi_vecval *words) {
  vpi_put_value(signal, &(s_vpi_value){vpiVectorVal, {.vector = words}}, NULL, vpiNoDelay);
}

static void put_words(vpiHandle signal, const void *words, size_t count) {
  s_vpi_vecval value[RESPONSE_WORDS] = {0};
  for (size_t n = 0; n < count; n++) memcpy(&value[n].aval, (const uint32_t *)words + n, 4);
  put_value(signal, value);
}

static bool lies_in(uint32_t base, uint32_t size, uint32_t address, uint32_t count) {
  return address - base <= size && count <= size - (address - base);
}

static vpiHandle word_at(const Bench *bench, uint32_t address) {
  int word = (int)(address % MAP_REGION_BYTES / 4);
  if (address < MAP_SRAM_BASE) return vpi_handle_by_index(bench->code, word);
  return vpi_handle_by_index(bench->banks[word % MAP_BANKS], word / MAP_BANKS);
}

static void write_on_chip(const Bench *bench, uint32_t address, const uint8_t *bytes,
                          uint32_t count) {
  for (uint32_t n = 0; n < count; n++) {
    vpiHandle word = word_at(bench, address + n);
    s_vpi_vecval value = *value_of(word);
    ((uint8_t *)&value.aval)[(address + n) % 4] = bytes ? bytes[n] : 0;
    ((uint8_t *)&value.bval)[(address + n) % 4] = 0;
    put_value(word, &value);
  }
}

static bool host_writes(void *context, uint32_t address, const void *bytes, uint32_t count) {
  Bench *bench = context;
  if (lies_in(MAP_OUTSIDE_BASE, bench->outside.byte_count, address, count))
    outside_memory_write(&bench->outside, address - MAP_OUTSIDE_BASE, bytes, count);
  else if (lies_in(MAP_SRAM_BASE, machine_sram_bytes(&bench->machine), address, count))
    write_on_chip(bench, address, bytes, count);
  else
    return false;
  return true;
}

static bool host_reads(void *context, uint32_t address, void *bytes, uint32_t count) {
  const Bench *bench = context;
  if (lies_in(MAP_OUTSIDE_BASE, bench->outside.byte_count, address, count))
    return memcpy(bytes, bench->outside.bytes + (address - MAP_OUTSIDE_BASE), count), true;
  if (!lies_in(MAP_SRAM_BASE, machine_sram_bytes(&bench->machine), address, count)) return false;
  for (uint32_t n = 0; n < count; n++) {
    const s_vpi_vecval *value = value_of(word_at(bench, address + n));
    if (((const uint8_t *)&value->bval)[(address + n) % 4])
      FAIL("the host is to read an unknown byte at 0x%08x", address + n);
    ((uint8_t *)bytes)[n] = ((const uint8_t *)&value->aval)[(address + n) % 4];
  }
  return true;
}

static void load_segment(Bench *bench, const Segment *segment) {
  if (segment->address >= MAP_OUTSIDE_BASE) {
    host_writes(bench, segment->address, segment->contents, segment->content_bytes);
    return;
  }
  write_on_chip(bench, segment->address, NULL, segment->bytes);
  write_on_chip(bench, segment->address, segment->contents, segment->content_bytes);
}

// The flat module's names are paths in the RTL.
static vpiHandle find_ram(vpiHandle design, const char *path_end) {
  vpiHandle all = vpi_iterate(vpiMemory, design), found = NULL;
  for (vpiHandle memory; (memory = vpi_scan(all));)
    if (strstr(vpi_get_str(vpiName, memory), path_end)) found = memory;
  if (!found) FAIL("the design has no memory %s", path_end);
  return found;
}

// $trefoil_load(response, design)
static PLI_INT32 load(PLI_BYTE8 *context) {
  Bench *bench = (Bench *)context;
  s_vpi_vlog_info command;
  vpi_get_vlog_info(&command);
  if (command.argc < 4)
    FAIL("%s needs a limit, a file for the cycles, and a program", command.argv[0]);
  bench->cycles_file = command.argv[2];
  bench->machine = machine_built();
  const char *refusal = program_open(&bench->program, command.argv[3]);
  if (!refusal) refusal = program_check_fit(&bench->program, &bench->machine);
  if (refusal) FAIL("cannot run %s: %s", command.argv[3], refusal);

  vpiHandle arguments[MAX_ARGUMENTS] = {0};
  take_arguments(arguments);
  bench->code = find_ram(arguments[1], "u_soc.u_code.u_ram.words");
  for (unsigned bank = 0; bank < MAP_BANKS; bank++) {
    const char *path = arena_printf(&bench->arena, "u_soc.u_memory.g_bank[%u].u_ram.words", bank);
    bench->banks[bank] = find_ram(arguments[1], path);
  }
  outside_memory_open(&bench->outside, bench->machine.outside_bytes);
  outside_memory_reset(&bench->outside, &bench->response);
  put_words(arguments[0], &bench->response, RESPONSE_WORDS);
  for (size_t n = 0; n < bench->program.segment_count; n++)
    load_segment(bench, &bench->program.segments[n]);
  semihosting_open(&bench->host, &bench->arena, (TargetMemory){bench, host_reads, host_writes},
                   (const char *const *)command.argv + 3);
  return 0;
}

// $trefoil_bus(response, awvalid, ...), in the order below
static PLI_INT32 serve_bus(PLI_BYTE8 *context) {
  Bench *bench = (Bench *)context;
  vpiHandle arguments[MAX_ARGUMENTS] = {0};
  take_arguments(arguments);
  AxiRequest request = {0};
  uint32_t *pins[] = {&request.awvalid, &request.awaddr, &request.awlen,  &request.wvalid,
                      &request.wdata,   &request.wstrb,  &request.bready, &request.arvalid,
                      &request.araddr,  &request.arlen,  &request.rready};
  for (size_t n = 0; n < sizeof pins / sizeof *pins; n++) *pins[n] = word_of(arguments[1 + n]);
  outside_memory_cycle(&bench->outside, &request, &bench->response);
  put_words(arguments[0], &bench->response, RESPONSE_WORDS);
  return 0;
}

static bool is_host_call(const Bench *bench, uint32_t pc) {
  uint32_t before = word_of(word_at(bench, pc - 4));
  return semihosting_is_marked(before, word_of(word_at(bench, pc + 4)));
}

// $trefoil_call(handled, result, pc, operation, argument, cycles)
static PLI_INT32 serve_call(PLI_BYTE8 *context) {
  Bench *bench = (Bench *)context;
  vpiHandle arguments[MAX_ARGUMENTS] = {0};
  take_arguments(arguments);
  uint32_t pc = word_of(arguments[2]), cycles = word_of(arguments[5]);
  uint32_t handled =
      lies_in(MAP_CODE_BASE, bench->machine.code_bytes, pc - 4, 12) && is_host_call(bench, pc);
  HostReply reply = {HOST_RETURNS, 0};
  if (handled)
    reply = semihosting_call(&bench->host, word_of(arguments[3]), word_of(arguments[4]), cycles);
  if (reply.outcome == HOST_EXITS) {
    const char *text = arena_printf(&bench->arena, "%u\n", cycles);
    if (!file_write(bench->cycles_file, text, strlen(text)))
      FAIL("cannot write %s", bench->cycles_file);
    exit((int)(reply.value & UINT8_MAX));
  }
  if (reply.outcome != HOST_RETURNS) FAIL("the program failed in cycle %u", cycles);
  put_words(arguments[0], &handled, 1);
  put_words(arguments[1], &reply.value, 1);
  return 0;
}

// Verilog-2005's $finish has no status.
static PLI_INT32 fail(PLI_BYTE8 *context) {
  (void)context;
  exit(FAULT_STATUS);
}

static void register_tasks(void) {
  static Bench bench;
  const s_vpi_systf_data tasks[] = {{.tfname = "$trefoil_load", .calltf = load},
                                    {.tfname = "$trefoil_bus", .calltf = serve_bus},
                                    {.tfname = "$trefoil_call", .calltf = serve_call},
                                    {.tfname = "$trefoil_fail", .calltf = fail}};
  for (size_t n = 0; n < sizeof tasks / sizeof *tasks; n++) {
    s_vpi_systf_data task = tasks[n];
    task.type = vpiSysTask;
    task.user_data = (PLI_BYTE8 *)&bench;
    vpi_register_systf(&task);
  }
}

void (*vlog_startup_routines[])(void) = {register_tasks, NULL};
