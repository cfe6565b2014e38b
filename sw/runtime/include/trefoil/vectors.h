// vectors.h: the vector types of <trefoil.h>, with their loads and stores.
//
// The operations are macros round functions that take pointers, because a host without AVX warns
// of every function that passes 32 bytes of vector by value.
#ifndef TREFOIL_VECTORS_H
#define TREFOIL_VECTORS_H

#include <stddef.h>
#include <stdint.h>

typedef uint32_t trefoil_u32x8 __attribute__((vector_size(32), aligned(4), may_alias));
typedef uint16_t trefoil_u16x8 __attribute__((vector_size(16), aligned(2), may_alias));
typedef uint8_t trefoil_u8x8 __attribute__((vector_size(8), aligned(1), may_alias));
typedef int32_t trefoil_i32x8 __attribute__((vector_size(32), aligned(4), may_alias));
typedef int16_t trefoil_i16x8 __attribute__((vector_size(16), aligned(2), may_alias));
typedef int8_t trefoil_i8x8 __attribute__((vector_size(8), aligned(1), may_alias));

// The vector of the pointer's element type whose element k is from[k * stride].
#define trefoil_load8(from) trefoil_load8_strided(from, 1)
#define trefoil_load8_strided(from, stride)                                                        \
  (*TREFOIL_IMPL_FOR(from, load)((trefoil_u32x8[1]){{0}}, (from), (ptrdiff_t)(stride)))

// Sets to[k * stride] to element k of a vector of any type, converted as by assignment.
#define trefoil_store8(to, ...) trefoil_store8_strided(to, 1, __VA_ARGS__)
#define trefoil_store8_strided(to, stride, ...)                                                    \
  TREFOIL_IMPL_FOR(to, store)((to), (ptrdiff_t)(stride), TREFOIL_IMPL_WORDS(__VA_ARGS__))

#define TREFOIL_IMPL_INLINE static __inline__ __attribute__((always_inline, unused))
#define TREFOIL_IMPL_EACH_LANE(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)

// A pointer to a temporary copy of a vector, widened to words.
#define TREFOIL_IMPL_WORDS(...)                                                                    \
  ((trefoil_u32x8[1]){__builtin_convertvector((__VA_ARGS__), trefoil_u32x8)})

// clang-format off
#define TREFOIL_IMPL_FOR(pointer, verb) (__extension__ _Generic(*(pointer), \
  uint32_t: trefoil_impl_##verb##_u32, uint16_t: trefoil_impl_##verb##_u16, \
  uint8_t: trefoil_impl_##verb##_u8, int32_t: trefoil_impl_##verb##_i32, \
  int16_t: trefoil_impl_##verb##_i16, int8_t: trefoil_impl_##verb##_i8))

#define TREFOIL_IMPL_LOAD_LANE(k) from[(k) * stride],
#define TREFOIL_IMPL_STORE_LANE(k) to[(k) * stride] = (__typeof__(*to))(*vector)[k];

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define TREFOIL_IMPL_ACCESSORS(name, Element) \
  TREFOIL_IMPL_INLINE trefoil_##name##x8 *trefoil_impl_load_##name( \
      void *room, const Element *from, ptrdiff_t stride) { \
    trefoil_##name##x8 *vector = (trefoil_##name##x8 *)room; \
    *vector = (trefoil_##name##x8){TREFOIL_IMPL_EACH_LANE(TREFOIL_IMPL_LOAD_LANE)}; \
    return vector; \
  } \
  TREFOIL_IMPL_INLINE void trefoil_impl_store_##name( \
      Element *to, ptrdiff_t stride, const trefoil_u32x8 *vector) { \
    TREFOIL_IMPL_EACH_LANE(TREFOIL_IMPL_STORE_LANE) \
  }
// NOLINTEND(bugprone-macro-parentheses)

TREFOIL_IMPL_ACCESSORS(u32, uint32_t)
TREFOIL_IMPL_ACCESSORS(u16, uint16_t)
TREFOIL_IMPL_ACCESSORS(u8, uint8_t)
TREFOIL_IMPL_ACCESSORS(i32, int32_t)
TREFOIL_IMPL_ACCESSORS(i16, int16_t)
TREFOIL_IMPL_ACCESSORS(i8, int8_t)
// clang-format on

#endif
