// atomic.c: the calls that compilers make for atomic operations on a core without the A extension.
// There is one core, so an operation is atomic if no interrupt can split it, in any memory order.
// The other side may be a host, so each access to the object is ordered against the cache.
#include "arch/isa.h"
#include "runtime/system/cache.h"
#include "runtime/system/host.h"
#include "runtime/system/interrupts.h"
#include <stddef.h>

// The names are built in, so C can define them only under others. The memory orders come last, and
// are left out.
#define DEFINE(Result, name, ...)                                                                  \
  REPLACEABLE Result rt##name(__VA_ARGS__) __asm__(#name);                                         \
  Result rt##name(__VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): Word is a type
#define ACCESSORS(Word, bytes, letter, unsigned_letter)                                            \
  static Word load_##bytes(const volatile Word *object) {                                          \
    uint32_t value;                                                                                \
    __asm__ volatile(".insn %2\nl" unsigned_letter " %0, %1"                                       \
                     : "=r"(value)                                                                 \
                     : "m"(*object), "i"(ISA_ORDERED_HINT));                                       \
    return (Word)value;                                                                            \
  }                                                                                                \
  static void store_##bytes(volatile Word *object, Word value) {                                   \
    __asm__ volatile(".insn %2\ns" letter " %1, %0"                                                \
                     : "=m"(*object)                                                               \
                     : "r"(value), "i"(ISA_ORDERED_HINT));                                         \
  }

ACCESSORS(uint8_t, 1, "b", "bu")
ACCESSORS(uint16_t, 2, "h", "hu")
ACCESSORS(uint32_t, 4, "w", "w")

static uint64_t load_8(const volatile uint64_t *object) {
  uint32_t low = load_4((const volatile uint32_t *)object);
  return (uint64_t)load_4((const volatile uint32_t *)object + 1) << 32 | low;
}

static void store_8(volatile uint64_t *object, uint64_t value) {
  store_4((volatile uint32_t *)object, (uint32_t)value);
  store_4((volatile uint32_t *)object + 1, (uint32_t)(value >> 32));
}

#define UPDATE(Word, bytes, name, expression, result)                                              \
  DEFINE(Word, name, volatile Word *object, Word value) {                                          \
    uint32_t enabled = mask_interrupts();                                                          \
    Word before = load_##bytes(object), after = (Word)(expression);                                \
    store_##bytes(object, after);                                                                  \
    unmask_interrupts(enabled);                                                                    \
    return result;                                                                                 \
  }

#define OPERATION(Word, bytes, name, expression)                                                   \
  UPDATE(Word, bytes, __atomic_fetch_##name##_##bytes, expression, before)                         \
  UPDATE(Word, bytes, __atomic_##name##_fetch_##bytes, expression, after)                          \
  UPDATE(Word, bytes, __sync_fetch_and_##name##_##bytes, expression, before)                       \
  UPDATE(Word, bytes, __sync_##name##_and_fetch_##bytes, expression, after)

#define OPERATIONS(Word, bytes)                                                                    \
  OPERATION(Word, bytes, add, before + value)                                                      \
  OPERATION(Word, bytes, sub, before - value)                                                      \
  OPERATION(Word, bytes, and, (before & value))                                                    \
  OPERATION(Word, bytes, or, before | value)                                                       \
  OPERATION(Word, bytes, xor, before ^ value)                                                      \
  OPERATION(Word, bytes, nand, ~(before & value))                                                  \
  UPDATE(Word, bytes, __atomic_exchange_##bytes, value, before)                                    \
  UPDATE(Word, bytes, __sync_lock_test_and_set_##bytes, value, before)                             \
  DEFINE(Word, __atomic_load_##bytes, const volatile Word *object) {                               \
    uint32_t enabled = mask_interrupts();                                                          \
    Word value = load_##bytes(object);                                                             \
    unmask_interrupts(enabled);                                                                    \
    return value;                                                                                  \
  }                                                                                                \
  DEFINE(void, __atomic_store_##bytes, volatile Word *object, Word value) {                        \
    uint32_t enabled = mask_interrupts();                                                          \
    store_##bytes(object, value);                                                                  \
    unmask_interrupts(enabled);                                                                    \
  }                                                                                                \
  DEFINE(void, __sync_lock_release_##bytes, volatile Word *object) {                               \
    rt__atomic_store_##bytes(object, 0);                                                           \
  }                                                                                                \
  DEFINE(Word, __sync_val_compare_and_swap_##bytes, volatile Word *object, Word expected,          \
         Word value) {                                                                             \
    uint32_t enabled = mask_interrupts();                                                          \
    Word before = load_##bytes(object);                                                            \
    if (before == expected) store_##bytes(object, value);                                          \
    unmask_interrupts(enabled);                                                                    \
    return before;                                                                                 \
  }                                                                                                \
  DEFINE(bool, __sync_bool_compare_and_swap_##bytes, volatile Word *object, Word expected,         \
         Word value) {                                                                             \
    return rt__sync_val_compare_and_swap_##bytes(object, expected, value) == expected;             \
  }                                                                                                \
  DEFINE(bool, __atomic_compare_exchange_##bytes, volatile Word *object, Word *expected,           \
         Word value) {                                                                             \
    Word before = rt__sync_val_compare_and_swap_##bytes(object, *expected, value);                 \
    if (before == *expected) return true;                                                          \
    *expected = before;                                                                            \
    return false;                                                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

OPERATIONS(uint8_t, 1)
OPERATIONS(uint16_t, 2)
OPERATIONS(uint32_t, 4)
OPERATIONS(uint64_t, 8)

// Objects of any other size, or out of alignment.
static void copy(uint8_t *to, const uint8_t *from, size_t bytes) {
  uint32_t enabled = mask_interrupts();
  for (size_t n = 0; n < bytes; n++) store_1(to + n, load_1(from + n));
  unmask_interrupts(enabled);
}

DEFINE(void, __atomic_load, size_t bytes, const uint8_t *object, uint8_t *result) {
  copy(result, object, bytes);
}

DEFINE(void, __atomic_store, size_t bytes, uint8_t *object, const uint8_t *value) {
  copy(object, value, bytes);
}

// `value` and `result` may be the same.
DEFINE(void, __atomic_exchange, size_t bytes, uint8_t *object, const uint8_t *value,
       uint8_t *result) {
  uint32_t enabled = mask_interrupts();
  for (size_t n = 0; n < bytes; n++) {
    uint8_t before = load_1(object + n);
    store_1(object + n, value[n]);
    result[n] = before;
  }
  unmask_interrupts(enabled);
}

DEFINE(bool, __atomic_compare_exchange, size_t bytes, uint8_t *object, uint8_t *expected,
       const uint8_t *value) {
  uint32_t enabled = mask_interrupts();
  size_t equal = 0;
  while (equal < bytes && load_1(object + equal) == expected[equal]) equal++;
  if (equal == bytes)
    copy(object, value, bytes);
  else
    copy(expected, object, bytes);
  unmask_interrupts(enabled);
  return equal == bytes;
}

// Nothing ever waits for a lock, so a handler may use any atomic object.
DEFINE(bool, __atomic_is_lock_free, void) { return true; }

DEFINE(void, __sync_synchronize, void) { flush_cache(); }

// GCC calls this after arithmetic on an atomic float. Software floating point has no flags.
DEFINE(void, __atomic_feraiseexcept, void) {}

// <stdatomic.h> has macros for these, but C lets a program take their addresses.
DEFINE(void, atomic_thread_fence, void) { flush_cache(); }
DEFINE(void, atomic_signal_fence, void) { flush_cache(); }
DEFINE(bool, atomic_flag_test_and_set, uint8_t *flag) { return rt__atomic_exchange_1(flag, 1); }
DEFINE(void, atomic_flag_clear, uint8_t *flag) { rt__atomic_store_1(flag, 0); }

DEFINE(bool, atomic_flag_test_and_set_explicit, uint8_t *flag) {
  return rt__atomic_exchange_1(flag, 1);
}
DEFINE(void, atomic_flag_clear_explicit, uint8_t *flag) { rt__atomic_store_1(flag, 0); }
