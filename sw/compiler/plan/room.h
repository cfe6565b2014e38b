// room.h: shares the memories out among the versions of the whole program. Images that the SRAM
// cannot hold go to outside memory if they may. A loop that gets no room stays on the core.
#pragma once
#include "compiler/plan/images.h"

// What the program takes without offloading.
typedef struct {
  uint64_t variable_bytes; // of the SRAM
  uint64_t code_bytes;     // estimated
  bool allows_far_images;
} Occupancy;

typedef struct {
  uint32_t scratch_bytes;    // of the SRAM, for the copies of tables,
  uint32_t cache_bytes;      // and for those of far images
  uint64_t spare_code_bytes; // that may go to making the core's way cheaper
  Site **rolled; // nests whose inner loops the core does not unroll, since it hardly runs them
  unsigned rolled_count;
  bool stages; // some loop has buffers in the scratch memory
} Reserves;

// The most that images may take of the SRAM.
uint64_t room_for_images(const Planner *planner, Occupancy occupancy);

// Afterwards `images` has only those that are kept.
Reserves room_share(const Planner *planner, Images *images, Occupancy occupancy);
