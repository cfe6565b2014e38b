#include "sim/debug/debug_port.h"

// A core that never finishes its instruction must not keep the user from ending the run.
static bool is_abandoned(const RtlRun *on_rtl) {
  return on_rtl->run->interruption && *on_rtl->run->interruption;
}

// Returns the result of the operation before.
static uint32_t operate(RtlRun *on_rtl, unsigned operation, unsigned address, uint32_t value) {
  for (;;) {
    uint64_t reply =
        jtag_scan(on_rtl, (uint64_t)address << 34 | (uint64_t)value << 2 | operation, DMI_BITS);
    if (reply % 4 != DMI_BUSY) return (uint32_t)(reply >> 2);
    if (is_abandoned(on_rtl)) return 0;
    jtag_select(on_rtl, JTAG_DTMCS);
    jtag_scan(on_rtl, DTMCS_DMI_RESET, 32);
    jtag_select(on_rtl, JTAG_DMI);
  }
}

uint32_t debug_port_get(RtlRun *on_rtl, unsigned address) {
  operate(on_rtl, DMI_READ, address, 0);
  return operate(on_rtl, DMI_NOTHING, 0, 0);
}

void debug_port_set(RtlRun *on_rtl, unsigned address, uint32_t value) {
  operate(on_rtl, DMI_WRITE, address, value);
}

void debug_port_open(RtlRun *on_rtl) {
  jtag_reset(on_rtl);
  jtag_select(on_rtl, JTAG_DMI);
  debug_port_set(on_rtl, DM_CONTROL, DM_CONTROL_ACTIVE);
}

void debug_port_await(RtlRun *on_rtl, uint32_t status) {
  while ((debug_port_get(on_rtl, DM_STATUS) & status) != status && !is_abandoned(on_rtl)) continue;
}

void debug_port_halt(RtlRun *on_rtl) {
  debug_port_set(on_rtl, DM_CONTROL, DM_CONTROL_ACTIVE | DM_CONTROL_HALT);
  debug_port_await(on_rtl, DM_STATUS_HALTED);
  debug_port_set(on_rtl, DM_CONTROL, DM_CONTROL_ACTIVE);
}

void debug_port_resume(RtlRun *on_rtl) {
  debug_port_set(on_rtl, DM_CONTROL, DM_CONTROL_ACTIVE | DM_CONTROL_RESUME);
}

bool debug_port_has_halted_again(RtlRun *on_rtl) {
  const uint32_t both = DM_STATUS_RESUMED | DM_STATUS_HALTED;
  return (debug_port_get(on_rtl, DM_STATUS) & both) == both;
}

// Waits for a command or an access, and clears its error.
static bool has_succeeded(RtlRun *on_rtl, unsigned address, uint32_t busy, uint32_t error) {
  uint32_t state;
  do state = debug_port_get(on_rtl, address);
  while (state & busy && !is_abandoned(on_rtl));
  if (state & error) debug_port_set(on_rtl, address, error);
  return !(state & error);
}

static bool command(RtlRun *on_rtl, uint32_t word) {
  debug_port_set(on_rtl, DM_COMMAND, word);
  return has_succeeded(on_rtl, DM_ABSTRACT_CS, DM_ABSTRACT_BUSY, DM_ABSTRACT_ERROR);
}

bool debug_port_read_register(RtlRun *on_rtl, unsigned number, uint32_t *value) {
  if (!command(on_rtl, DM_COMMAND_READ | number)) return false;
  *value = debug_port_get(on_rtl, DM_DATA0);
  return true;
}

bool debug_port_write_register(RtlRun *on_rtl, unsigned number, uint32_t value) {
  debug_port_set(on_rtl, DM_DATA0, value);
  return command(on_rtl, DM_COMMAND_WRITE | number);
}

// Accesses of one size, one after another.
typedef struct {
  uint32_t address, count;
  unsigned bytes;
} Stretch;

static Stretch next_stretch(uint32_t address, uint32_t left) {
  if (address % 4 == 0 && left >= 4) return (Stretch){address, left / 4, 4};
  return (Stretch){address, 1, address % 2 == 0 && left >= 2 ? 2 : 1};
}

static uint32_t mode_of(Stretch stretch) {
  return stretch.bytes / 2 << DM_BUS_SIZE_SHIFT | DM_BUS_INCREMENTS;
}

// The address stops at an access that fails.
static uint32_t bytes_moved(RtlRun *on_rtl, Stretch stretch) {
  if (has_succeeded(on_rtl, DM_BUS_CS, DM_BUS_BUSY, DM_BUS_ERROR))
    return stretch.count * stretch.bytes;
  return debug_port_get(on_rtl, DM_BUS_ADDRESS) - stretch.address;
}

// Each read of the data starts the next access, but none may follow the last: it could be a
// device's.
static uint32_t read_stretch(RtlRun *on_rtl, Stretch stretch, uint8_t *bytes) {
  uint32_t mode = mode_of(stretch) | DM_BUS_READS_ON_ADDRESS;
  debug_port_set(on_rtl, DM_BUS_CS, mode | DM_BUS_READS_ON_DATA);
  debug_port_set(on_rtl, DM_BUS_ADDRESS, stretch.address);
  for (size_t n = 0; n < stretch.count; n++) {
    uint32_t before = n + 1 < stretch.count ? operate(on_rtl, DMI_READ, DM_BUS_DATA, 0)
                                            : operate(on_rtl, DMI_WRITE, DM_BUS_CS, mode);
    if (n > 0) memory_put(bytes + (n - 1) * stretch.bytes, stretch.bytes, before);
  }
  memory_put(bytes + (size_t)(stretch.count - 1) * stretch.bytes, stretch.bytes,
             debug_port_get(on_rtl, DM_BUS_DATA));
  return bytes_moved(on_rtl, stretch);
}

static uint32_t write_stretch(RtlRun *on_rtl, Stretch stretch, const uint8_t *bytes) {
  debug_port_set(on_rtl, DM_BUS_CS, mode_of(stretch));
  debug_port_set(on_rtl, DM_BUS_ADDRESS, stretch.address);
  for (size_t n = 0; n < stretch.count; n++)
    debug_port_set(on_rtl, DM_BUS_DATA, memory_get(bytes + n * stretch.bytes, stretch.bytes));
  return bytes_moved(on_rtl, stretch);
}

uint32_t debug_port_read(RtlRun *on_rtl, uint32_t address, void *bytes, uint32_t count) {
  uint32_t done = 0;
  for (uint32_t end = 0; done == end && done < count;) {
    Stretch stretch = next_stretch(address + done, count - done);
    end += stretch.count * stretch.bytes;
    done += read_stretch(on_rtl, stretch, (uint8_t *)bytes + done);
  }
  return done;
}

uint32_t debug_port_write(RtlRun *on_rtl, uint32_t address, const void *bytes, uint32_t count) {
  uint32_t done = 0;
  for (uint32_t end = 0; done == end && done < count;) {
    Stretch stretch = next_stretch(address + done, count - done);
    end += stretch.count * stretch.bytes;
    done += write_stretch(on_rtl, stretch, (const uint8_t *)bytes + done);
  }
  return done;
}
