// Uses one of the operations that source_faults.sed spoils, as its argument says, or none of them.
#include <stdint.h>
#include <trefoil.h>

enum { COUNT = 40 };

int8_t bytes[COUNT] = {[20] = 0x40};
int32_t first[COUNT] = {[30] = -5}, second[COUNT] = {[30] = 7}, results[COUNT];

__attribute__((noinline)) static int64_t scale(int32_t value, uint32_t factor) {
  return (int64_t)value * factor; // multiply
}

__attribute__((noinline)) static void widen(void) {
  TREFOIL_OFFLOAD
  for (int n = 0; n < COUNT; n++) results[n] = (int32_t)bytes[n]; // widen
}

__attribute__((noinline)) static void choose(void) {
  TREFOIL_OFFLOAD
  for (int n = 0; n < COUNT; n++) results[n] = first[n] > second[n] ? first[n] : second[n]; // max
}

int main(int argc, char **argv) {
  const char choice = argc > 1 ? argv[1][0] : 0;
  first[0] = second[0] = argc; // the optimiser must not know the data
  bytes[0] = (int8_t)argc;
  if (choice == 's') return (int)(scale(argc, 0xc0000000 + (uint32_t)argc) >> 32);
  if (choice == 'w') widen();
  if (choice == 'c') choose();
  return results[argc];
}
