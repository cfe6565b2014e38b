// targets.h: the fuzzers' entry points, one a file. `make fuzz` renames each for libFuzzer.
// They return 0, and abort if a promise is broken.
#pragma once
#include "formats/loopasm/parser.h"

// The first byte chooses the machine.
int fuzz_loop_assembly(const uint8_t *data, size_t bytes);
int fuzz_loop_image(const uint8_t *data, size_t bytes);

// Both ends: the host's reader of replies, and through fuzz_boot_loader() the RTL.
int fuzz_boot_protocol(const uint8_t *data, size_t bytes);
void fuzz_boot_loader(const uint8_t *data, size_t bytes);

// The flash loader's RTL.
int fuzz_flash_image(const uint8_t *data, size_t bytes);

Machine fuzz_machine(uint8_t choice);

// Prints the loop, reads it back and compares the images; then runs it for a while on the model.
void fuzz_check_loop(Arena *arena, const Machine *machine, const WrittenLoop *loop);
