// Decodes a picture with Debian's stb_image, and writes its pixels to stdout.
#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>

int main(int argc, char **argv) {
  int width, height, channels;
  stbi_uc *pixels = argc == 2 ? stbi_load(argv[1], &width, &height, &channels, 3) : NULL;
  if (!pixels) return 1;
  size_t rows = fwrite(pixels, (size_t)width * 3, (size_t)height, stdout);
  stbi_image_free(pixels);
  return rows != (size_t)height;
}
