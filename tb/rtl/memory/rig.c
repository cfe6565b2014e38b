#include "rig.h"
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(rig, condition, format, ...)                                                         \
  REQUIRE(condition, "seed %u, cycle %u: " format, dice_seed(), (rig)->unit.cycle, __VA_ARGS__)

static uint32_t *model_word(const Rig *rig, unsigned row, unsigned bank) {
  return (uint32_t *)rig->model.sram + row * MAP_BANKS + bank;
}

static void connect_ports(Rig *rig) {
  // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CONNECT(name) rig->ports.name = unit_signal(&rig->unit, "", #name, sizeof *rig->ports.name)
  CONNECT(step_i), CONNECT(slack_i), CONNECT(lane_valid_i), CONNECT(lane_access_i);
  CONNECT(stall_o), CONNECT(lane_data_o), CONNECT(lane_fault_o), CONNECT(lane_misaligned_o);
  CONNECT(lane_last_o), CONNECT(lanes_idle_o);
  CONNECT(core_valid_i), CONNECT(core_access_i), CONNECT(core_done_o), CONNECT(core_response_o);
  CONNECT(row_valid_i), CONNECT(row_access_i), CONNECT(row_ready_o), CONNECT(row_data_o);
  CONNECT(bus_valid_o), CONNECT(bus_access_o), CONNECT(bus_done_i), CONNECT(bus_error_i);
  CONNECT(bus_data_i), CONNECT(device_valid_o), CONNECT(device_access_o);
  CONNECT(core_order_i), CONNECT(device_error_i), CONNECT(device_data_i);
  CONNECT(core_refused_o), CONNECT(device_signals_i), CONNECT(may_fault_late_o);
  CONNECT(cache_i), CONNECT(cache_o), CONNECT(late_fault_o);
  CONNECT(burst_o), CONNECT(burst_i), CONNECT(burst_read_ready_o);
#undef CONNECT
  for (unsigned bank = 0; bank < MAP_BANKS; bank++) {
    char ram[32];
    (void)snprintf(ram, sizeof ram, ".g_bank[%u].u_ram", bank);
    rig->banks[bank] = (RigBank){unit_signal(&rig->unit, ram, "words", 4),
                                 unit_signal(&rig->unit, ram, "enable_i", 1),
                                 unit_signal(&rig->unit, ram, "write_i", 1)};
  }
}

void rig_reset(Rig *rig) {
  const RigPorts *ports = &rig->ports;
  unit_reset(&rig->unit);
  *ports->step_i = *ports->core_valid_i = *ports->row_valid_i = 0;
  for (unsigned row = 0; row < RIG_ROWS; row++) {
    for (unsigned bank = 0; bank < MAP_BANKS; bank++) {
      *model_word(rig, row, bank) = rig->banks[bank].words[row];
    }
  }
  memcpy(rig->model.outside, rig->outside, RIG_OUTSIDE_BYTES);
  memset(rig->model.switches, 0xff, sizeof rig->model.switches);
  rig->model.generator = (GeneratorRegisters){0};
  memset(rig->issued, 0, sizeof rig->issued);
  memset(rig->answers, 0, sizeof rig->answers);
  memset(rig->faults_to_come, 0, sizeof rig->faults_to_come);
  bursts_reset(&rig->bursts, ports->burst_i);
  rig->core_busy = false;
  rig->rows_asked = 0;
}

static bool is_refused(uint32_t address) {
  return address - MAP_OUTSIDE_BASE < MAP_REGION_BYTES &&
         (address & RIG_BUS_ERROR_BIT || address / 4 == RIG_BROKEN_WORD / 4);
}

static bool is_refused_in_burst(uint32_t address, bool write) {
  return is_refused(address) || (write && address == RIG_READ_ONLY_WORD);
}

// A step may miss in every lane, behind the core, and each miss waits for a line's write-back.
static unsigned patience(const Rig *rig) {
  return RIG_PATIENCE_CYCLES * (rig->ports.cache_i->on ? 100 : 1);
}

Rig *rig_open(unsigned stream) {
  Rig *rig = calloc(1, sizeof *rig);
  const Machine machine = {.bank_bytes = 4 * RIG_ROWS, .outside_bytes = RIG_OUTSIDE_BYTES};
  cr_assert(rig && memory_open(&rig->model, &machine));
  rig->dice = dice_for(stream);
  rig->unit = unit_open("u_memory", dice_word(&rig->dice));
  rig->outside = calloc(RIG_OUTSIDE_BYTES, 1);
  fill_randomly(rig->outside, 1 << 15, &rig->dice);
  rig->bursts = (Bursts){.bytes = rig->outside, .refuses = is_refused_in_burst};
  connect_ports(rig);
  *rig->ports.slack_i = *rig->ports.core_order_i = 0;
  *rig->ports.cache_i = (CacheOrders){0};
  rig_reset(rig);
  return rig;
}

void rig_compare_memories(const Rig *rig) {
  for (unsigned row = 0; row < RIG_ROWS; row++) {
    for (unsigned bank = 0; bank < MAP_BANKS; bank++) {
      const uint32_t got = rig->banks[bank].words[row];
      CHECK(rig, got == *model_word(rig, row, bank), "bank %u, row %u holds %#x, want %#x", bank,
            row, got, *model_word(rig, row, bank));
    }
  }
  CHECK(rig, !memcmp(rig->outside, rig->model.outside, RIG_OUTSIDE_BYTES), "%s differs",
        "outside memory");
}

void rig_close(Rig *rig) {
  rig->every_cycle = NULL;
  rig_flush(rig);
  rig_compare_memories(rig);
  unit_close(&rig->unit);
  memory_close(&rig->model);
  free(rig->outside);
  free(rig);
}

// A store whose second word the bus refuses has written its first.
static Answer expected_of_packed(Rig *rig, Access access, unsigned lane) {
  MemoryPlaces places;
  unsigned taken = access.skipped ^ 0xf, accepted = 0;
  if (memory_locate(&rig->model, for_model(access, lane), access.write, &places) != MEMORY_OK)
    return (Answer){MEMORY_BAD_ADDRESS, 0};
  for (unsigned n = 0; n < places.count && !is_refused(places.addresses[n]); n++)
    accepted |= 1U << (places.addresses[n] - access.address);
  Answer answer = {0};
  if (accepted) answer = model_answer(&rig->model, as_packed(access, accepted), lane);
  return accepted == taken ? answer : (Answer){MEMORY_BAD_ADDRESS, 0};
}

// The peripherals show outside memory again, so that the model can answer for them.
static Answer expected_answer(Rig *rig, Access access, unsigned lane) {
  if (access.address - MAP_PERIPHERAL_BASE < MAP_REGION_BYTES) {
    access.address = MAP_OUTSIDE_BASE + access.address % RIG_OUTSIDE_BYTES;
  }
  if (lane == MEMORY_CORE && access.address == RIG_DEVICE && access.size == 2) {
    return (Answer){MEMORY_OK, access.write ? 0 : rig->device_register};
  }
  if (access.is_packed) return expected_of_packed(rig, access, lane);
  if (is_refused(access.address)) {
    return (Answer){access.address % (1U << access.size) ? MEMORY_MISALIGNED : MEMORY_BAD_ADDRESS,
                    0};
  }
  return model_answer(&rig->model, access, lane);
}

static void answer_bus_and_device(Rig *rig) {
  const RigPorts *ports = &rig->ports;
  const BusAccess bus = *ports->bus_access_o;
  *ports->bus_done_i = *ports->bus_valid_o && dice_one_in(&rig->dice, 2);
  *ports->bus_error_i = dice_below(&rig->dice, 2);
  *ports->bus_data_i = dice_word(&rig->dice);
  if (*ports->bus_done_i) {
    CHECK(rig, bus.address - MAP_PERIPHERAL_BASE < 2 * MAP_REGION_BYTES,
          "nobody asked the bus for %#x", bus.address);
    uint32_t *word = (uint32_t *)rig->outside + bus.address % RIG_OUTSIDE_BYTES / 4;
    const bool is_part_of_word = bus.size == 2 && bus.address % 4 == 0 && bus.bytes;
    CHECK(rig, is_part_of_word || bus.bytes == ((1U << (1U << bus.size)) - 1) << bus.address % 4,
          "bytes %#x do not suit size %u at %#x", bus.bytes, bus.size, bus.address);
    *ports->bus_error_i = (bus.address & RIG_BUS_ERROR_BIT) != 0;
    if (!*ports->bus_error_i && bus.write) write_bytes(word, bus.bytes, bus.data);
    if (!*ports->bus_error_i && !bus.write) *ports->bus_data_i = *word;
  }

  bursts_answer(&rig->bursts, &rig->dice, ports->burst_o, ports->burst_i);

  const Access device = *ports->device_access_o;
  CHECK(rig, !*ports->device_valid_o || device.address - MAP_SWITCH_BASE >= 4 * MAP_BANKS,
        "the access to sub-switch %#x left the memory", device.address);
  *ports->device_error_i = device.address != RIG_DEVICE;
  if (*ports->device_signals_i != (device.address == RIG_DEVICE)) {
    *ports->device_signals_i = device.address == RIG_DEVICE;
    unit_settle(&rig->unit);
  }
  *ports->device_data_i = rig->device_register;
  CHECK(rig,
        !(*ports->bus_valid_o || (*ports->device_valid_o && *ports->device_signals_i)) ||
            ports->cache_o->flushed,
        "%s", "an access leaves before the cache is flushed");
  if (*ports->device_valid_o && device.address == RIG_DEVICE && device.write) {
    rig->device_register = device.data;
  }
}

static void check_core(Rig *rig) {
  const unsigned waited = rig->unit.cycle - rig->core_began;
  if (!*rig->ports.core_done_o) {
    CHECK(rig,
          !rig->core_busy || waited < patience(rig) ||
              (rig->core_access.address == GENERATOR_COUNT && waited < 100000),
          "the core starves at %#x", rig->core_access.address);
    return;
  }
  CHECK(rig, rig->core_busy, "%s", "the core got an answer without asking");
  const Response got = *rig->ports.core_response_o;
  const Answer want = rig->core_answer;
  const MemoryStatus status = !got.fault       ? MEMORY_OK
                              : got.misaligned ? MEMORY_MISALIGNED
                                               : MEMORY_BAD_ADDRESS;
  CHECK(rig, status == want.status && (status || rig->core_access.write || got.data == want.value),
        "the core at %#x got status %d and %#x, want %d and %#x", rig->core_access.address, status,
        (uint32_t)got.data, want.status, want.value);
  rig->core_busy = false;
  rig->core_accesses++;
  if (waited > rig->longest_core_wait) rig->longest_core_wait = waited;
}

static void check_late_fault(Rig *rig) {
  const LateFault fault = *rig->ports.late_fault_o;
  if (!fault.valid) return;
  const unsigned slot = (rig->steps - 1 - fault.age) % 4, lane = fault.lane;
  const Access access = rig->issued[slot].accesses[lane];
  CHECK(rig,
        rig->faults_to_come[slot] >> lane & 1 && fault.address == access.address &&
            fault.write == access.write,
        "lane %u faults at %#x, for an access to %#x", lane, (uint32_t)fault.address,
        access.address);
  CHECK(rig, *rig->ports.stall_o && *rig->ports.may_fault_late_o, "%s",
        "a fault comes unannounced");
  rig->faults_come[slot] |= 1U << lane;
}

static void check_lanes(const Rig *rig) {
  const RigPorts *ports = &rig->ports;
  const unsigned last = (rig->steps - 1) % 4;
  const unsigned due = (rig->steps - 2 - *ports->slack_i) % 4;
  CHECK(rig, !(rig->faults_to_come[due] & ~rig->faults_come[due]), "lanes %#x do not fault",
        rig->faults_to_come[due]);
  for (unsigned lane = 0; lane < MACHINE_LANES; lane++) {
    const uint32_t address = rig->issued[last].accesses[lane].address;
    const MemoryStatus status = !(*ports->lane_fault_o >> lane & 1)     ? MEMORY_OK
                                : *ports->lane_misaligned_o >> lane & 1 ? MEMORY_MISALIGNED
                                                                        : MEMORY_BAD_ADDRESS;
    CHECK(rig, status == rig->answers[last][lane].status, "lane %u at %#x has status %d, want %d",
          lane, address, status, rig->answers[last][lane].status);
    CHECK(rig, !status || ports->lane_last_o[lane].address == address,
          "lane %u blames %#x, want %#x", lane, ports->lane_last_o[lane].address, address);
    CHECK(rig, ports->lane_data_o[lane] == rig->answers[due][lane].value,
          "lane %u loaded %#x from %#x, want %#x", lane, ports->lane_data_o[lane],
          rig->issued[due].accesses[lane].address, rig->answers[due][lane].value);
  }
}

// Called after the edge at which the port was ready.
static void finish_row(Rig *rig, unsigned port) {
  const RowAccess access = rig->ports.row_access_i[port];
  const unsigned waited = rig->unit.cycle - rig->row_began[port];
  for (unsigned bank = 0; bank < MAP_BANKS; bank++) {
    uint32_t *word = model_word(rig, access.row, bank);
    if (!(access.banks >> bank & 1)) continue;
    if (access.write) write_bytes(word, access.bytes, access.data);
    CHECK(rig, access.write || rig->ports.row_data_o[bank] == *word,
          "row port %u read %#x from bank %u, want %#x", port, rig->ports.row_data_o[bank], bank,
          *word);
  }
  rig->rows_asked &= ~(1U << port);
  rig->row_accesses[port]++;
  if (waited > rig->longest_row_wait) rig->longest_row_wait = waited;
}

static void watch_banks(Rig *rig) {
  bool busy = false;
  for (unsigned bank = 0; bank < MAP_BANKS; bank++) {
    if (!*rig->banks[bank].enable) continue;
    *(*rig->banks[bank].write ? &rig->banks_written : &rig->banks_read) |= 1U << bank;
    busy = true;
  }
  rig->busy_cycles += busy;
}

static void run_cycle(Rig *rig) {
  const RigPorts *ports = &rig->ports;
  if (rig->every_cycle) rig->every_cycle(rig);
  *ports->row_valid_i = rig->rows_asked;
  answer_bus_and_device(rig);
  unit_settle(&rig->unit);
  if (!*ports->stall_o) check_lanes(rig);
  check_late_fault(rig);
  watch_banks(rig);
  bursts_clock(&rig->bursts, ports->burst_o, ports->burst_i, *ports->burst_read_ready_o);
  const uint8_t ready = *ports->row_ready_o;
  CHECK(rig, !(ready & ~rig->rows_asked), "row ports %#x are ready without asking", ready);

  unit_tick(&rig->unit);
  *ports->step_i = *ports->core_valid_i = *ports->core_order_i = 0;
  ports->cache_i->stale = false;
  check_core(rig);
  for (unsigned port = 0; port < RIG_ROW_PORTS; port++) {
    if (ready >> port & 1) finish_row(rig, port);
    CHECK(rig,
          !(rig->rows_asked >> port & 1) ||
              rig->unit.cycle - rig->row_began[port] < RIG_PATIENCE_CYCLES,
          "row port %u starves", port);
  }
}

void rig_pause(Rig *rig) { run_cycle(rig); }

static bool is_cached(const Rig *rig, Access access) {
  return rig->ports.cache_i->on && access.address - MAP_OUTSIDE_BASE < RIG_OUTSIDE_BYTES;
}

void rig_step(Rig *rig, Step step) {
  *rig->ports.lane_valid_i = step.lanes;
  memcpy(rig->ports.lane_access_i, step.accesses, sizeof step.accesses);
  for (unsigned waited = 0; *rig->ports.stall_o; waited++) {
    CHECK(rig, waited < patience(rig), "step %u starves", rig->steps);
    run_cycle(rig);
    rig->stall_cycles++;
  }
  *rig->ports.step_i = 1;
  run_cycle(rig);

  const unsigned slot = rig->steps++ % 4;
  rig->issued[slot] = step;
  rig->faults_to_come[slot] = rig->faults_come[slot] = 0;
  for (unsigned lane = 0; lane < MACHINE_LANES; lane++) {
    rig->answers[slot][lane] =
        step.lanes >> lane & 1 ? expected_answer(rig, step.accesses[lane], lane) : (Answer){0};
    if (rig->answers[slot][lane].status == MEMORY_BAD_ADDRESS &&
        is_cached(rig, step.accesses[lane])) {
      rig->answers[slot][lane].status = MEMORY_OK;
      rig->faults_to_come[slot] |= 1U << lane;
      rig->late_faults++;
    }
  }
}

void rig_drain(Rig *rig) {
  for (unsigned step = 0; step < 3; step++) rig_step(rig, (Step){0});
  CHECK(rig, *rig->ports.lanes_idle_o, "%s", "the lanes are not idle after three empty steps");
  while (!rig->every_cycle && (rig->core_busy || rig->rows_asked)) run_cycle(rig);
}

void rig_flush(Rig *rig) {
  rig_drain(rig);
  rig->ports.cache_i->flush = true;
  for (unsigned waited = 0; !rig->ports.cache_o->flushed; waited++) {
    CHECK(rig, waited < patience(rig), "%s", "a flush never ends");
    run_cycle(rig);
  }
  rig->ports.cache_i->flush = false;
}

void rig_set_slack(Rig *rig, unsigned slack) {
  for (unsigned step = 0; step < 3; step++) rig_step(rig, (Step){0});
  *rig->ports.slack_i = slack;
}

void rig_start_core(Rig *rig, Access access) {
  *rig->ports.core_valid_i = 1;
  *rig->ports.core_access_i = rig->core_access = access;
  rig->core_answer = expected_answer(rig, access, MEMORY_CORE);
  rig->core_began = rig->unit.cycle;
  rig->core_busy = true;
}

void rig_start_ordered(Rig *rig, Access access) {
  rig_start_core(rig, access);
  *rig->ports.core_order_i = ORDER_ACCESS;
}

// It comes with a store that it must not make.
void rig_start_fence(Rig *rig) {
  const Access store = store_of(MAP_SRAM_BASE, 4, ~*model_word(rig, 0, 0));
  rig_start_core(rig, load_of(MAP_SRAM_BASE, 4));
  *rig->ports.core_access_i = rig->core_access = store;
  *rig->ports.core_order_i = ORDER_FENCE;
}

void rig_start_row(Rig *rig, unsigned port, RowAccess access) {
  rig->ports.row_access_i[port] = access;
  rig->rows_asked |= 1U << port;
  rig->row_began[port] = rig->unit.cycle;
}

Response rig_core(Rig *rig, Access access) {
  rig_start_core(rig, access);
  while (rig->core_busy) run_cycle(rig);
  return *rig->ports.core_response_o;
}

void rig_set_switches(Rig *rig, unsigned sub_switch, uint8_t banks) {
  cr_assert(!rig_core(rig, store_of(MAP_SWITCH_BASE + 4 * sub_switch, 4, banks)).fault);
}
