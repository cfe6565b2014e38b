// task_stacks.h: lays out a program that switches stacks, as a scheduler does. The core has one
// stack limit, and tasks' stacks lie among the data and in the heaps. So the main stack moves from
// above all those to below them, where one limit guards it and no other stack can trip it.
#pragma once
#include "compiler/driver/driver.h"
#include "compiler/driver/elf_file.h"

// Adds the linker's options with which `program` must be linked again, and returns whether there
// are any. They must precede the scripts. runtime/system/tasks.h has the symbols that they define.
bool task_stacks_add_options(Arena *arena, const ElfFile *program, WordList *options);
