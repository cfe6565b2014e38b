// retreat.h: decides what offloading gives up when a build has failed.
//
// Each function changes the job's options, and returns whether another attempt could end otherwise.
#pragma once
#include "compiler/driver/driver.h"

// `log` is what the linker said.
bool retreat_after_link(const Driver *driver, const char *log);
bool retreat_if_overlap_is_unsafe(const Driver *driver, const char *program);
bool retreat_wholly(const Driver *driver);
