// link.h: makes a program of the job's objects, which are bitcode or native, loose or in archives.
//
// lld runs twice. First it only resolves symbols, and writes all the bitcode that the program needs
// as one module, in which whatever native code cannot see is internal. That module is compiled
// here; lld then links the result with the native code.
#pragma once
#include "compiler/driver/driver.h"

bool link_program(const Driver *driver);
