// Scenarios T1 to T6 through <trefoil.h>. The argument names one; a failed assertion ends the run.
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <trefoil.h>

enum { ENTRIES = 256, VECTORS = 64 };

static uint32_t source[ENTRIES];
static trefoil_u16x8 indices[VECTORS], narrow[VECTORS];
static trefoil_u32x8 wide[VECTORS];

// Opaque, so that the loops below stay loops even for one vector.
static volatile int one = 1;

static uint32_t element(size_t size, size_t index) {
  uint32_t value = 0;
  memcpy(&value, (const char *)source + index * size, size);
  return value;
}

__attribute__((noinline)) static void gather_narrow(const trefoil_table *table, int count) {
  for (int i = 0; i < count; i++) {
    narrow[i] = __builtin_convertvector(trefoil_gather8(table, indices[i]), trefoil_u16x8);
  }
}

__attribute__((noinline)) static void gather_wide(const trefoil_table *table, int count) {
  TREFOIL_OFFLOAD
  for (int i = 0; i < count; i++) wide[i] = trefoil_gather8(table, indices[i]);
}

__attribute__((noinline)) static void scatter(trefoil_table *table, int count) {
  TREFOIL_OFFLOAD
  for (int i = 0; i < count; i++) trefoil_scatter8(table, indices[i], wide[i]);
}

static void gather_any_indices(unsigned copies) {
  for (size_t size = 1; size <= 4; size *= 2) {
    trefoil_table *table = trefoil_table_create(source, ENTRIES, size, copies);
    for (int i = 0; i < 8 * VECTORS; i++) indices[i / 8][i % 8] = (uint16_t)(rand() % ENTRIES);
    gather_narrow(table, VECTORS * one);
    gather_wide(table, VECTORS * one);
    for (int i = 0; i < 8 * VECTORS; i++) {
      assert(wide[i / 8][i % 8] == element(size, indices[i / 8][i % 8]));
      assert(narrow[i / 8][i % 8] == (uint16_t)wide[i / 8][i % 8]);
    }
    trefoil_table_destroy(table);
  }
}

static void set_switches(const uint8_t banks[8]) {
  for (unsigned n = 0; n < 8; n++) trefoil_switches_set(n, banks[n]);
}

// With only the even banks on, odd indices read as zero, whatever the size.
static void find_the_banks(void) {
  set_switches((const uint8_t[8]){0x55, 0x55, 0x55, 0x55});
  for (size_t size = 1; size <= 4; size *= 2) {
    trefoil_table *table = trefoil_table_create(source, ENTRIES, size, 4);
    gather_wide(table, one);
    for (int k = 0; k < 8; k++) {
      assert(wide[0][k] == (indices[0][k] % 2 ? 0 : element(size, indices[0][k])));
    }
    trefoil_table_destroy(table);
  }
}

static void write_through_one_copy(void) {
  trefoil_table *table = trefoil_table_create(source, 16, 4, 8);
  set_switches((const uint8_t[8]){[5] = 0xff});
  indices[0] = (trefoil_u16x8){1, 2, 3, 4, 5, 12, 7, 8};
  wide[0] = (trefoil_u32x8){0, 0, 0, 0, 0, 1234, 0, 0};
  scatter(table, one);
  for (unsigned i = 0; i < 8 * 16; i++) {
    assert(trefoil_table_get(table, i / 16, i % 16) == (i % 16 == 12 ? 1234 : source[i % 16]));
  }
}

static void gather_through(unsigned copies, const uint8_t banks[8], unsigned lanes_that_read) {
  trefoil_table *table = trefoil_table_create(source, 8, 4, copies);
  set_switches(banks);
  gather_wide(table, one);
  for (int k = 0; k < 8; k++) {
    assert(wide[0][k] == (lanes_that_read >> k & 1 ? source[indices[0][k]] : 0));
  }
}

// Each odd lane repeats its neighbour, so that four elements go through the four sub-switches.
static void scatter_through(const uint8_t banks[8], int reaches_every_copy) {
  trefoil_table *table = trefoil_table_create(source, 4, 4, 4);
  set_switches(banks);
  indices[0] = (trefoil_u16x8){2, 2, 3, 3, 0, 0, 1, 1};
  wide[0] = 1000 + __builtin_convertvector(indices[0], trefoil_u32x8);
  scatter(table, one);
  for (unsigned copy = 0; copy < 4; copy++) {
    for (unsigned index = 0; index < 4; index++) {
      const int changes = reaches_every_copy || index == indices[0][2 * copy];
      assert(trefoil_table_get(table, copy, index) == (changes ? 1000 + index : source[index]));
    }
  }
}

int main(int argc, char **argv) {
  for (uint32_t i = 0; i < ENTRIES; i++) source[i] = (i + 1) * 2654435761U | 0x01010101;
  switch (argc == 2 ? argv[1][1] : 0) {
  case '1': gather_any_indices(8); break;
  case '2':
    gather_any_indices(4);
    gather_any_indices(2);
    find_the_banks();
    break;
  case '3': write_through_one_copy(); break;
  case '4':
    indices[0] = (trefoil_u16x8){0, 5, 2, 3, 4, 1, 6, 7};
    gather_through(4, (const uint8_t[8]){[0] = 0x03, [2] = 0x30}, 0x33);
    indices[0] = (trefoil_u16x8){0, 1, 2, 3, 4, 7, 6, 5};
    gather_through(8, (const uint8_t[8]){[0] = 0x01, [5] = 0x20}, 0x21);
    break;
  case '5': scatter_through((const uint8_t[8]){0x55, 0xaa, 0x55, 0xaa}, 1); break;
  case '6': scatter_through((const uint8_t[8]){0x01, 0x08, 0x10, 0x80}, 0); break;
  default: return 2;
  }
}
