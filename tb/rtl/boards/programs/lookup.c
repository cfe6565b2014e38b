// Gathers from a replicated table in a phased loop. Prints the loop's answer, the core's, and the
// cycles that it all took.
#include <trefoil.h>
#include <unistd.h>

enum { COUNT = 40 };

uint32_t lookup(const uint8_t *indices, const trefoil_table *table, unsigned count);

static char *put_hexadecimal(char *text, uint32_t value) {
  TREFOIL_NO_OFFLOAD
  for (int shift = 28; shift >= 0; shift -= 4) *text++ = "0123456789abcdef"[value >> shift & 15];
  *text++ = '\n';
  return text;
}

int main(void) {
  static uint16_t entries[COUNT];
  static uint8_t indices[COUNT];
  const uint64_t began = trefoil_cycles();
  for (unsigned n = 0; n < COUNT; n++) entries[n] = (uint16_t)(n * 1237 + 5);
  for (unsigned n = 0; n < COUNT; n++) indices[n] = (uint8_t)(n * n % COUNT);

  uint32_t on_core = 0;
  TREFOIL_NO_OFFLOAD
  for (unsigned n = 0; n < COUNT; n++)
    on_core += (uint32_t)entries[indices[n]] * entries[indices[n]];
  const uint32_t on_array = lookup(indices, trefoil_table_create(entries, COUNT, 2, 8), COUNT);
  const uint64_t cycles = trefoil_cycles() - began;

  char text[32];
  char *end = put_hexadecimal(put_hexadecimal(text, on_array), on_core);
  end = put_hexadecimal(end, (uint32_t)cycles);
  write(STDOUT_FILENO, text, (size_t)(end - text));
  return on_array != on_core;
}
