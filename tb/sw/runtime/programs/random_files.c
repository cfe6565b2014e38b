// Does seeded random things to the file argv[1], and prints a digest of all that the library said.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t state, digest;
static unsigned char buffer[1500];

static uint32_t below(uint32_t limit) {
  state = state * 1664525 + 1013904223;
  return (uint32_t)((uint64_t)state * limit >> 32);
}

static void note(long value) { digest = digest * 31 + (uint32_t)value; }

static size_t any_size(void) { return below(below(4) ? 40 : sizeof buffer); }

static void read_something(FILE *file) {
  size_t count = 0;
  switch (below(4)) {
  case 0: count = fread(buffer, 1, any_size(), file); break;
  case 1: note(fgetc(file)); break;
  case 2:
    if (fgets((char *)buffer, 2 + (int)below(90), file))
      while (buffer[count]) count++;
    break;
  default: note(ungetc(fgetc(file), file));
  }
  for (size_t i = 0; i < count; i++) note(buffer[i]);
  note((long)count);
  note(feof(file) != 0);
}

static void write_something(FILE *file) {
  size_t count = any_size();
  for (size_t i = 0; i < count; i++) buffer[i] = (unsigned char)(below(20) ? 1 + below(255) : '\n');
  switch (below(3)) {
  case 0: note((long)fwrite(buffer, 1, count, file)); break;
  case 1: note(fputc((int)below(256), file)); break;
  default: note(fprintf(file, "%d\n", (int)below(100000)));
  }
}

// C asks for a seek between reading and writing.
static void seek_somewhere(FILE *file) {
  long position = ftell(file);
  switch (below(3)) {
  case 0: note(fseek(file, (long)below(3000), SEEK_SET)); break;
  case 1: note(fseek(file, -(long)below((uint32_t)position + 1), SEEK_CUR)); break;
  default: note(fseek(file, 0, SEEK_END));
  }
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  state = (uint32_t)strtoul(argv[2], NULL, 10);
  static const char *const modes[] = {"w+", "r+", "a+", "r+b", "w+b", "ab+"};
  for (int round = 0; round < 12; round++) {
    FILE *file = fopen(argv[1], modes[round % 6]);
    if (!file) return 1;
    if (round % 4 == 3) setvbuf(file, NULL, round == 3 ? _IONBF : _IOLBF, BUFSIZ);
    note(fseek(file, 0, SEEK_SET));
    for (int burst = 0; burst < 10; burst++) {
      void (*act)(FILE *) = below(2) ? read_something : write_something;
      for (uint32_t count = 1 + below(5); count; count--) act(file);
      note(ftell(file));
      seek_somewhere(file);
    }
    note(fclose(file));
    printf("%s %08lx\n", modes[round % 6], (unsigned long)digest);
  }
}
