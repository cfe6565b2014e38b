// remarks.h: tells the user what became of each loop.
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

// As `file:line: remark:` diagnostics, in source order, without the runtime's own loops.
void remarks_print(FILE *stream, json_t *loops);

// As JSON. A failure leaves its cause in errno.
bool remarks_write(const char *path, json_t *loops);
