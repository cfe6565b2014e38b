#include "sim/debug/breakpoints.h"

static const uint32_t ebreak = 0x00100073;

static size_t index_of(const Breakpoints *points, uint32_t address) {
  size_t n = 0;
  while (n < points->count && points->planted[n].address != address) n++;
  return n;
}

bool breakpoints_has(const Breakpoints *points, uint32_t address) {
  return index_of(points, address) < points->count;
}

static bool plant(RtlRun *on_rtl, Breakpoint *point) {
  return debug_port_read(on_rtl, point->address, &point->instruction, 4) == 4 &&
         debug_port_write(on_rtl, point->address, &ebreak, 4) == 4;
}

static void lift(RtlRun *on_rtl, const Breakpoint *point) {
  debug_port_write(on_rtl, point->address, &point->instruction, 4);
}

bool breakpoints_add(Breakpoints *points, uint32_t address) {
  if (breakpoints_has(points, address)) return true;
  Breakpoint point = {.address = address};
  if (address % 4 || points->count == MAX_BREAKPOINTS || !plant(points->on_rtl, &point))
    return false;
  points->planted[points->count++] = point;
  return true;
}

void breakpoints_remove(Breakpoints *points, uint32_t address) {
  size_t n = index_of(points, address);
  if (n == points->count) return;
  lift(points->on_rtl, &points->planted[n]);
  points->planted[n] = points->planted[--points->count];
}

// The hardware matches the smallest aligned range, of a power of two of bytes, that holds it.
static void program(RtlRun *on_rtl, unsigned number, Trigger trigger) {
  uint32_t spread = trigger.address ^ (trigger.address + trigger.bytes - 1);
  uint32_t ignored = spread ? UINT32_MAX >> __builtin_clz(spread) : 0;
  debug_port_write_register(on_rtl, CSR_TSELECT, number);
  debug_port_write_register(on_rtl, CSR_TDATA2, (trigger.address & ~ignored) | ignored / 2);
  debug_port_write_register(
      on_rtl, CSR_TDATA1,
      trigger.events ? trigger.events | TRIGGER_ENABLED | (ignored ? TRIGGER_RANGE : 0) : 0);
}

static unsigned number_of(const Breakpoints *points, Trigger trigger) {
  unsigned n = 0;
  while (n < TRIGGERS && memcmp(&points->triggers[n], &trigger, sizeof trigger) != 0) n++;
  return n;
}

bool breakpoints_add_trigger(Breakpoints *points, Trigger trigger) {
  if (number_of(points, trigger) < TRIGGERS) return true;
  unsigned number = number_of(points, (Trigger){0});
  if (number == TRIGGERS || trigger.bytes == 0) return false;
  program(points->on_rtl, number, points->triggers[number] = trigger);
  return true;
}

void breakpoints_remove_trigger(Breakpoints *points, Trigger trigger) {
  unsigned number = number_of(points, trigger);
  if (number < TRIGGERS) program(points->on_rtl, number, points->triggers[number] = (Trigger){0});
}

void breakpoints_remove_all(Breakpoints *points) {
  while (points->count > 0) lift(points->on_rtl, &points->planted[--points->count]);
  breakpoints_arm(points, false);
  memset(points->triggers, 0, sizeof points->triggers);
}

static bool overlap(uint32_t first, uint32_t first_bytes, uint32_t second, uint32_t second_bytes) {
  return first - second < second_bytes || second - first < first_bytes;
}

const Trigger *breakpoints_trigger_at(const Breakpoints *points, Trigger access) {
  for (const Trigger *trigger = points->triggers; trigger < points->triggers + TRIGGERS;
       trigger++) {
    if (trigger->events & access.events &&
        overlap(trigger->address, trigger->bytes, access.address, access.bytes))
      return trigger;
  }
  return NULL;
}

void breakpoints_arm(Breakpoints *points, bool armed) {
  for (unsigned n = 0; n < TRIGGERS; n++) {
    if (points->triggers[n].events)
      program(points->on_rtl, n, armed ? points->triggers[n] : (Trigger){0});
  }
}

uint32_t breakpoints_read(const Breakpoints *points, uint32_t address, void *bytes,
                          uint32_t count) {
  count = debug_port_read(points->on_rtl, address, bytes, count);
  for (const Breakpoint *point = points->planted; point < points->planted + points->count;
       point++) {
    for (uint32_t byte = 0; byte < 4; byte++) {
      uint32_t offset = point->address + byte - address;
      if (offset < count) ((uint8_t *)bytes)[offset] = (uint8_t)(point->instruction >> 8 * byte);
    }
  }
  return count;
}

uint32_t breakpoints_write(Breakpoints *points, uint32_t address, const void *bytes,
                           uint32_t count) {
  Breakpoint *end = points->planted + points->count;
  for (const Breakpoint *point = points->planted; point < end; point++)
    if (overlap(point->address, 4, address, count)) lift(points->on_rtl, point);
  uint32_t written = debug_port_write(points->on_rtl, address, bytes, count);
  for (Breakpoint *point = points->planted; point < end; point++)
    if (overlap(point->address, 4, address, count)) plant(points->on_rtl, point);
  return written;
}
