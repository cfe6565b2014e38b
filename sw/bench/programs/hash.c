// Prints the XXH32 of a file's first 256 KiB, with Debian's xxHash.
#include <stdio.h>

#define XXH_STATIC_LINKING_ONLY
#define XXH_IMPLEMENTATION
#include <xxhash.h>

static unsigned char data[256 << 10];

int main(int argc, char **argv) {
  FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (!file) return 1;
  size_t bytes = fread(data, 1, sizeof data, file);
  printf("%08lx\n", (unsigned long)XXH32(data, bytes, 0));
  return fclose(file) != 0;
}
