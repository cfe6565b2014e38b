#include "arch/packed.h"
#include <stdlib.h>

// How a word is divided, and its elements read.
typedef struct {
  unsigned bits;
  bool is_signed;
} Element;

static const Element s8 = {8, true}, u8 = {8, false}, s16 = {16, true}, u16 = {16, false};
static const Element s32 = {32, true};

static int64_t get(Element type, uint64_t word, unsigned index) {
  int64_t range = INT64_C(1) << type.bits;
  int64_t value = (int64_t)(word >> index * type.bits & (uint64_t)(range - 1));
  return type.is_signed && value >= range / 2 ? value - range : value;
}

static uint32_t placed(Element type, int64_t value, unsigned index) {
  return ((uint32_t)value & UINT32_MAX >> (32 - type.bits)) << index * type.bits;
}

static int64_t clamp(Element type, int64_t value) {
  int64_t range = INT64_C(1) << type.bits, least = type.is_signed ? -range / 2 : 0;
  return value < least ? least : value >= least + range ? least + range - 1 : value;
}

typedef enum {
  EACH_ADD,
  EACH_SUB,
  EACH_ADD_SAT,
  EACH_SUB_SAT,
  EACH_MIN,
  EACH_MAX,
  EACH_AVERAGE,
  EACH_LESS,
  EACH_EQUAL,
  EACH_DISTANCE,
} Each;

static int64_t combine(Each each, Element type, int64_t x, int64_t y) {
  switch (each) {
  case EACH_ADD: return x + y;
  case EACH_SUB: return x - y;
  case EACH_ADD_SAT: return clamp(type, x + y);
  case EACH_SUB_SAT: return clamp(type, x - y);
  case EACH_MIN: return x < y ? x : y;
  case EACH_MAX: return x < y ? y : x;
  case EACH_AVERAGE: return (x + y + 1) >> 1;
  case EACH_LESS: return x < y ? -1 : 0;
  case EACH_EQUAL: return x == y ? -1 : 0;
  default: return llabs(x - y);
  }
}

static uint32_t elementwise(Each each, Element type, uint32_t a, uint32_t b) {
  uint32_t result = 0;
  for (unsigned n = 0; n < 32 / type.bits; n++)
    result |= placed(type, combine(each, type, get(type, a, n), get(type, b, n)), n);
  return result;
}

static uint32_t product(Element of_b, Element of_c, uint32_t b, uint32_t c, unsigned index) {
  return (uint32_t)(get(of_b, b, index) * get(of_c, c, index));
}

static uint32_t dot(Element of_b, Element of_c, uint32_t b, uint32_t c) {
  uint32_t sum = 0;
  for (unsigned n = 0; n < 32 / of_b.bits; n++) sum += product(of_b, of_c, b, c, n);
  return sum;
}

static uint32_t multiply_add_halves(uint32_t a, uint32_t b, uint32_t c) {
  return placed(u16, get(u16, a, 0) + product(u16, u16, b, c, 0), 0) |
         placed(u16, get(u16, a, 1) + product(u16, u16, b, c, 1), 1);
}

static int64_t shift_to_nearest(int64_t value, unsigned amount) {
  return (value + (INT64_C(1) << amount >> 1)) >> amount;
}

static int64_t multiply_q31(uint32_t b, uint32_t c) {
  return shift_to_nearest(get(s32, b, 0) * get(s32, c, 0), 31);
}

static int64_t shift_away(int64_t value, unsigned amount) {
  return value < 0 ? -shift_to_nearest(-value, amount) : shift_to_nearest(value, amount);
}

// Fills a word with elements of `source`, each shifted and clamped.
static uint32_t shift_each(Element to, Element from, uint64_t source, uint32_t amount) {
  uint32_t result = 0;
  for (unsigned n = 0; n < 32 / to.bits; n++)
    result |= placed(to, clamp(to, get(from, source, n) >> amount % from.bits), n);
  return result;
}

// Fills a word with bytes of `source`, which three bits of the selector name for each element.
static uint32_t pick_bytes(Element to, Element from, uint64_t source, uint32_t selector) {
  uint32_t result = 0;
  for (unsigned n = 0; n < 32 / to.bits; n++)
    result |= placed(to, get(from, source, selector >> 3 * n & 7), n);
  return result;
}

uint32_t packed_compute(Op op, uint32_t a, uint32_t b, uint32_t c) {
  const uint64_t both = (uint64_t)b << 32 | a;
  switch (op) {
  case OP_DOT4: return a + dot(s8, s8, b, c);
  case OP_DOT4U: return a + dot(u8, u8, b, c);
  case OP_DOT4SU: return a + dot(s8, u8, b, c);
  case OP_DOT2: return a + dot(s16, s16, b, c);
  case OP_DOT2U: return a + dot(u16, u16, b, c);
  case OP_DOT2SU: return a + dot(s16, u16, b, c);
  case OP_PMULADD16: return multiply_add_halves(a, b, c);

  case OP_MULQ: return (uint32_t)multiply_q31(b, c);
  case OP_MULQ_SAT: return (uint32_t)clamp(s32, multiply_q31(b, c));
  case OP_SRA_ROUND: return (uint32_t)shift_to_nearest(get(s32, b, 0), c % 32);
  case OP_SRA_AWAY: return (uint32_t)shift_away(get(s32, b, 0), c % 32);
  case OP_SAT_S8: return (uint32_t)clamp(s8, get(s32, b, 0) >> c % 32);
  case OP_SAT_S16: return (uint32_t)clamp(s16, get(s32, b, 0) >> c % 32);
  case OP_ADD_SAT: return elementwise(EACH_ADD_SAT, s32, a, b);
  case OP_SUB_SAT: return elementwise(EACH_SUB_SAT, s32, a, b);

  case OP_SAD4: return a + dot(u8, u8, elementwise(EACH_DISTANCE, u8, b, c), 0x01010101);

  case OP_PADD8: return elementwise(EACH_ADD, u8, a, b);
  case OP_PADD16: return elementwise(EACH_ADD, u16, a, b);
  case OP_PSUB8: return elementwise(EACH_SUB, u8, a, b);
  case OP_PSUB16: return elementwise(EACH_SUB, u16, a, b);
  case OP_PADDS8: return elementwise(EACH_ADD_SAT, s8, a, b);
  case OP_PADDS16: return elementwise(EACH_ADD_SAT, s16, a, b);
  case OP_PSUBS8: return elementwise(EACH_SUB_SAT, s8, a, b);
  case OP_PSUBS16: return elementwise(EACH_SUB_SAT, s16, a, b);
  case OP_PADDUS8: return elementwise(EACH_ADD_SAT, u8, a, b);
  case OP_PADDUS16: return elementwise(EACH_ADD_SAT, u16, a, b);
  case OP_PSUBUS8: return elementwise(EACH_SUB_SAT, u8, a, b);
  case OP_PSUBUS16: return elementwise(EACH_SUB_SAT, u16, a, b);
  case OP_PMIN8: return elementwise(EACH_MIN, s8, a, b);
  case OP_PMIN16: return elementwise(EACH_MIN, s16, a, b);
  case OP_PMAX8: return elementwise(EACH_MAX, s8, a, b);
  case OP_PMAX16: return elementwise(EACH_MAX, s16, a, b);
  case OP_PMINU8: return elementwise(EACH_MIN, u8, a, b);
  case OP_PMINU16: return elementwise(EACH_MIN, u16, a, b);
  case OP_PMAXU8: return elementwise(EACH_MAX, u8, a, b);
  case OP_PMAXU16: return elementwise(EACH_MAX, u16, a, b);
  case OP_PAVGU8: return elementwise(EACH_AVERAGE, u8, a, b);
  case OP_PAVGU16: return elementwise(EACH_AVERAGE, u16, a, b);
  case OP_PLT8: return elementwise(EACH_LESS, s8, a, b);
  case OP_PLT16: return elementwise(EACH_LESS, s16, a, b);
  case OP_PLTU8: return elementwise(EACH_LESS, u8, a, b);
  case OP_PLTU16: return elementwise(EACH_LESS, u16, a, b);
  case OP_PEQ8: return elementwise(EACH_EQUAL, u8, a, b);
  case OP_PEQ16: return elementwise(EACH_EQUAL, u16, a, b);
  case OP_PABSDIFFU8: return elementwise(EACH_DISTANCE, u8, a, b);
  case OP_PSHR16: return shift_each(u16, u16, b, c);
  case OP_PSRA16: return shift_each(s16, s16, b, c);

  case OP_PERM: return pick_bytes(u8, u8, both, c);
  case OP_WIDEN_S: return pick_bytes(s16, s8, both, c);
  case OP_WIDEN_U: return pick_bytes(u16, u8, both, c);
  case OP_BYTE_S: return (uint32_t)get(s8, b, c % 4);
  case OP_NARROW_S16: return shift_each(s16, s32, both, c);
  case OP_NARROW_S8: return shift_each(s8, s16, both, c);
  case OP_NARROW_U8: return shift_each(u8, s16, both, c);
  default: abort();
  }
}

unsigned packed_bytes_before_tail(unsigned edge_arg, unsigned covered_trips) {
  unsigned before = edge_arg % PACKED_TAIL_HALVES;
  if (covered_trips <= before) return 0;
  unsigned bytes = (covered_trips - before) * (edge_arg & PACKED_TAIL_HALVES ? 2 : 1);
  return bytes >= 4 ? PACKED_ALL_BYTES : (1U << bytes) - 1;
}

unsigned packed_bytes_of_predicate(uint32_t predicate, bool skip_on_zero) {
  unsigned ones = 0;
  for (unsigned n = 0; n < 4; n++) ones |= (predicate >> 8 * n & 1) << n;
  return skip_on_zero ? ones : ones ^ PACKED_ALL_BYTES;
}

bool packed_predicate_is_uniform(uint32_t predicate) {
  unsigned bytes = packed_bytes_of_predicate(predicate, true);
  return bytes == 0 || bytes == PACKED_ALL_BYTES;
}

uint32_t packed_mask_of_bytes(unsigned bytes) {
  uint32_t mask = 0;
  for (unsigned n = 0; n < 4; n++) mask |= (bytes >> n & 1) * 0xffU << 8 * n;
  return mask;
}
