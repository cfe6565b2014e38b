// table_scratch.h: the tables that the compiler puts round a loop. Only the compiler calls these.
//
// They borrow the gap between heap and stack, so they cost no search and leave the heap as it was.
// From making a table to releasing it, the program must therefore call none of its own functions.
// Tables may be released in any order. size is 1, 2 or 4, and copies 1, 2, 4 or 8.
#pragma once
#include <stdint.h>

// NOLINTBEGIN(bugprone-reserved-identifier): these are the implementation's

// A window on copies of `source`, fewer than asked if memory is short; or 0. The count may
// overstate the table: what lies past the end of its memory is not read.
uint32_t __trefoil_replicate(const void *source, uint32_t count, uint32_t size, uint32_t copies);

// A private window on exactly that many zeroed copies; or 0.
uint32_t __trefoil_private_counters(uint32_t count, uint32_t size, uint32_t copies);

// Adds the copies to `target`. An entry whose sum is zero is neither read nor written.
void __trefoil_merge_counters(uint32_t window, void *target, uint32_t count);

// 0 is allowed.
void __trefoil_release(uint32_t window);

// NOLINTEND(bugprone-reserved-identifier)
