// picture.h: what the three examples share. Each filters a grey picture, and prints a checksum of
// the result and the cycles that the filter took. Without a file it draws its own picture.
#pragma once
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <trefoil.h>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNM
#define STBI_NO_LINEAR
#include <stb_image.h>

#ifndef COPIES
#define COPIES 8 // unless an argument says otherwise
#endif

typedef struct {
  int width, height;
  uint8_t *pixels;
} Picture;

static _Noreturn void give_up(const char *subject, const char *cause) {
  fprintf(stderr, "%s: %s\n", subject, cause);
  exit(1);
}

static Picture picture_blank(int width, int height) {
  if (width < 1 || height < 1) give_up("picture", "too small for the filter");
  Picture picture = {width, height, calloc((size_t)width, (size_t)height)};
  if (!picture.pixels) give_up("picture", strerror(ENOMEM));
  return picture;
}

// Dim rings with sharp edges, under noise.
static Picture picture_drawn(int width, int height) {
  Picture picture = picture_blank(width, height);
  uint32_t noise = 1;
  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      noise = noise * 1664525 + 1013904223;
      picture.pixels[y * width + x] = (uint8_t)(64 + ((x * x + y * y) >> 3 & 64) + (noise >> 27));
    }
  }
  return picture;
}

// `path` names a binary PGM or PPM, or is NULL.
static Picture picture_read(const char *path) {
  if (!path) return picture_drawn(48, 40);
  Picture picture;
  FILE *file = fopen(path, "rb");
  if (!file) give_up(path, strerror(errno));
  picture.pixels = stbi_load_from_file(file, &picture.width, &picture.height, NULL, 1);
  if (!picture.pixels) give_up(path, stbi_failure_reason());
  fclose(file);
  return picture;
}

// `path` is where to write a PGM, or NULL.
static void picture_finish(Picture picture, const char *path, uint64_t cycles) {
  const size_t count = (size_t)picture.width * (size_t)picture.height;
  uint32_t checksum = 0;
  for (size_t i = 0; i < count; i++) checksum = checksum * 31 + picture.pixels[i];
  printf("checksum %08lx\ncycles %lu\n", (unsigned long)checksum, (unsigned long)cycles);
  if (!path) return;
  FILE *file = fopen(path, "wb");
  if (!file || fprintf(file, "P5\n%d %d\n255\n", picture.width, picture.height) < 0 ||
      fwrite(picture.pixels, 1, count, file) != count || fclose(file) != 0) {
    give_up(path, strerror(errno));
  }
}

// The first argument: how many copies of the table to make, or 0 for "plain", the filter in plain
// C.
static inline unsigned copies_asked_for(int argc, char **argv) {
  if (argc < 2) return COPIES;
  const char *word = argv[1];
  if (argc <= 4 && strcmp(word, "plain") == 0) return 0;
  if (argc <= 4 && strlen(word) == 1 && strchr("1248", *word)) return (unsigned)(*word - '0');
  give_up("Arguments", "[1 | 2 | 4 | 8 | plain [IN.pgm [OUT.pgm]]]");
}
