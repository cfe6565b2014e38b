#include <string.h>

char *strcpy(char *restrict target, const char *restrict source) {
  return memcpy(target, source, strlen(source) + 1);
}
