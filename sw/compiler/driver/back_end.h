// back_end.h: makes native objects with LLVM.
#pragma once
#include "compiler/driver/driver.h"

#define CORE_TRIPLE "riscv32-unknown-elf"
#define CORE_TUNING "rocket" // of LLVM's pipeline models, the nearest to the core's

// Optimises the whole program in the file `bitcode`, offloads its loops and generates its code.
// Appends a remark for each loop to `loops`.
bool back_end_compile(const Driver *driver, const char *bitcode, const char *object, json_t *loops);

bool back_end_assemble(const Driver *driver, const char *assembly, const char *object);
