#include "support/json.h"
#include "support/file.h"
#include <stdlib.h>
#include <string.h>

bool json_write(const char *path, const json_t *json, size_t flags) {
  char *text = json_dumps(json, flags);
  if (!text) abort();
  size_t length = strlen(text);
  text[length] = '\n';
  bool written = file_write(path, text, length + 1);
  free(text);
  return written;
}
