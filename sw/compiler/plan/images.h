// images.h: the configurations of the whole program. Copies of a loop that map alike share one.
#pragma once
#include "compiler/plan/plan.h"
#include "support/pointer_map.h"
#include <jansson.h>

struct Image {
  const char *name; // an identifier that is the same in every compilation
  unsigned number;
  Version **versions;
  unsigned version_count;
  double worth;        // of all its versions; infinite if the user insists on it
  Refusal dropped_for; // its reason is NULL while the image is kept
  bool is_far;         // it lies in outside memory; see arch/image_cache.h
  Image *same_words;
};

typedef struct {
  Image **items;
  unsigned count;
  PointerMap by_words;
  json_t *names; // how many begin alike
} Images;

// Gives an image to each version of the site and of those in it.
void images_collect(const Planner *planner, Images *images, const Site *site);
// Leaves a version to the core. An image that has no others goes off the list.
void images_drop(const Planner *planner, Images *images, Version *version, Refusal refusal);
void images_close(Images *images);

size_t image_bytes(const Planner *planner, const Image *image);

// Spends more effort on the mappings that are kept, beginning with those that save the most.
void images_polish(const Planner *planner, const Images *images);

// Serves --emit-graphs and --mapping. Returns NULL, or a diagnostic that fails the compilation.
const char *images_exchange(const Planner *planner, const Images *images);

// Whether they are copies of one loop as it was written.
bool sites_are_at_one_place(const Site *one, const Site *other);

static inline bool version_is_plain(const Version *version) {
  const Recipe *recipe = &version->recipe;
  return recipe->assumption == ASSUME_FAR_APART && !recipe->tables.copies && !recipe->coalesces &&
         !recipe->has_short_rows;
}

static inline bool version_is_insisted_on(const Version *version) {
  return version->is_forced && version_is_plain(version);
}

static inline bool version_is_kept(const Version *version) {
  return !version->image->dropped_for.reason;
}
