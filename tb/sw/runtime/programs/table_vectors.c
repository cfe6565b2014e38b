// Every vector type and helper of <trefoil.h>, against the same work in scalar C.
#include <assert.h>
#include <trefoil.h>

static volatile int opaque_count = 5, opaque_stride = 3;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define CHECK_TYPE(Element, Vector)                                                                \
  do {                                                                                             \
    static Element in[8 * 5 * 3], out[8 * 5 * 3];                                                  \
    const int count = opaque_count, stride = opaque_stride;                                        \
    for (int i = 0; i < 8 * 5 * 3; i++) in[i] = (Element)(i * 37 - 2000);                          \
    for (int i = 0; i < count; i++) {                                                              \
      const Vector near = trefoil_load8(in + 8 * i + 1);                                           \
      const Vector far = trefoil_load8_strided(in + 8 * i * stride, stride);                       \
      trefoil_store8_strided(out + 8 * 5 * 2 - 1 - 16 * i, -2, near ^ far >> 1);                   \
    }                                                                                              \
    for (int i = 0; i < 8 * count; i++) {                                                          \
      assert(out[8 * 5 * 2 - 1 - 2 * i] == (Element)(in[i + 1] ^ in[i * stride] >> 1));            \
      assert(out[2 * i] == 0);                                                                     \
    }                                                                                              \
  } while (0)
// NOLINTEND(bugprone-macro-parentheses)

static void pass_literals_and_mixed_types(void) {
  static const int8_t signed_bytes[8] = {-1, -2, 3, 4, 5, 6, 7, -128};
  trefoil_table *table = trefoil_table_create(signed_bytes, 8, 1, 0);
  uint16_t got[8];
  assert(table && trefoil_table_copies(table) == 8);
  trefoil_scatter8(table, (trefoil_i8x8){2, 2, 2, 2, 3, 3, 3, 3},
                   (trefoil_u32x8){1, 2, 3, 0x104, 5, 6, 7, 8});
  trefoil_store8(got, trefoil_gather8(table, (trefoil_i32x8){0, 1, 2, 3, 4, 5, 6, 7}));
  assert(got[0] == 255 && got[2] == 4 && got[3] == 8 && got[4] == 5 && got[7] == 128);
  trefoil_table_destroy(table);
}

int main(void) {
  const uint64_t start = trefoil_cycles();
  CHECK_TYPE(uint32_t, trefoil_u32x8);
  CHECK_TYPE(int32_t, trefoil_i32x8);
  CHECK_TYPE(uint16_t, trefoil_u16x8);
  CHECK_TYPE(int16_t, trefoil_i16x8);
  CHECK_TYPE(uint8_t, trefoil_u8x8);
  CHECK_TYPE(int8_t, trefoil_i8x8);
  pass_literals_and_mixed_types();
  assert(trefoil_cycles() >= start);
  return 0;
}
