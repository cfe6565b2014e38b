// cache.h: the cache in front of outside memory.
#pragma once
#include <stdint.h>

extern uint32_t __rt_cache_bytes; // 0 unless the cache is on

// Turns it on, if the machine has one and the program was linked for it. Leaves no other trace.
void __rt_cache_open(void);

// Earlier stores reach outside memory, and later loads come from there.
static inline void flush_cache(void) { __asm__ volatile("fence" ::: "memory"); }
