#include "compiler/plan/room.h"
#include "arch/address_map.h"
#include "arch/image_cache.h"
#include "compiler/plan/code_size.h"
#include "compiler/plan/compound_version.h"
#include "compiler/plan/cost.h"
#include "compiler/plan/ranking.h"
#include "compiler/tuning/tuning.h"
#include <math.h>
#include <string.h>
#include <sys/param.h>

// Such a version runs only where a guard of another has failed.
static bool stands_in(const Version *version) {
  return version->site->taken_by || version->recipe.assumption != ASSUME_FAR_APART;
}

// Nobody knows which loops are long, but time goes where a trip is much work.
static double gain_for_code(const Planner *planner, const Applicant *applicant) {
  (void)planner;
  const Version *version = applicant->version;
  double trip = cost_gain_per_trip(version->compound ? *version->compound->kernels : version);
  if (stands_in(version)) trip /= 2;
  return fmin(trip, applicant->gain / LIKELY_REPEATS) * applicant->heat /
         (sqrt(1 + applicant->round) * (double)code_size_of_version(version));
}

// Each round comes wholly before the next.
static double gain_for_sram(const Planner *planner, const Applicant *applicant) {
  const Version *version = applicant->version;
  double merit = log2(2 + applicant->gain) * applicant->heat /
                 (double)(image_bytes(planner, version->image) + tables_bytes(version->tree));
  return merit / (1 + merit) - applicant->round;
}

// Every start of a far image costs the same few cycles, and so does the code for it.
static double starts_for_sram(const Planner *planner, const Applicant *applicant) {
  return applicant->heat / (double)image_bytes(planner, applicant->version->image);
}

// Gives up the last versions until `excess` bytes are saved.
static void cut_code(const Planner *planner, Images *images, uint64_t excess, Refusal refusal) {
  Ranking ranking = ranking_of(planner, images, gain_for_code);
  for (uint64_t saved = 0; ranking.count-- && saved < excess;) {
    saved += code_size_of_version(ranking.items[ranking.count].version);
    images_drop(planner, images, ranking.items[ranking.count].version, refusal);
  }
}

// Such a loop may be the hot one, whatever the guesses say, and would then be sorely missed.
static bool is_essential(const Applicant *applicant) {
  const Version *version = applicant->version;
  uint64_t bytes = code_size_of_version(version);
  if (version_is_insisted_on(version)) return true;
  if (src_loc_is_in_runtime(version->site->place.loc) && !nest_has_exits(version->tree))
    return true;
  if (version_is_plain(version) && !version->site->taken_by && bytes <= MAX_CHEAP_LAUNCH_BYTES)
    return true;
  // Where a guess is right, no other version gains anything.
  return !applicant->round && (bytes <= MAX_MODEST_LAUNCH_BYTES || version->site->paths.is_guess ||
                               applicant->gain >= ESSENTIAL_CYCLES_PER_BYTE * (double)bytes);
}

// Whether only an accident, or a trip or two, would have the core run the nest.
static bool spares_the_core(const Version *version) {
  const Nest *tree = version->tree;
  for (unsigned i = 0; i < tree->guard_count; i++)
    if (tree->guards[i].kind == GUARD_ENTRY) return false;
  return version_is_plain(version) && !version->site->taken_by && !tree->dependences->is_doubtful &&
         !version->max_row && !version->may_be_idle && !nest_has_exits(tree) &&
         version->min_total <= MAX_TRIPS_LEFT_ROLLED + 1 &&
         version->min_trips <= MAX_TRIPS_LEFT_ROLLED + 1;
}

// Returns the bytes that this saves.
static uint64_t leave_rolled(const Planner *planner, const Version *version, Reserves *reserves) {
  uint64_t bytes = spares_the_core(version) ? code_size_of_unrolling(version) : 0;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
  if (bytes) ARENA_PUSH(planner->arena, reserves->rolled, reserves->rolled_count, version->site);
  return bytes;
}

static void share_code(const Planner *planner, Images *images, Occupancy occupancy,
                       Reserves *reserves) {
  Ranking ranking = ranking_of(planner, images, gain_for_code);
  const Applicant *end = ranking.items + ranking.count;
  uint64_t wanted = 0, used = 0,
           limit = MAX(occupancy.code_bytes / LAUNCHES_SHARE_OF_CODE,
                       planner->machine->code_bytes / LAUNCHES_SHARE_OF_MEMORY);
  for (const Applicant *next = ranking.items; next < end; next++)
    wanted += code_size_of_version(next->version);
  if (wanted <= limit) {
    reserves->spare_code_bytes = limit - wanted;
    return;
  }
  for (const Applicant *next = ranking.items; next < end; next++) {
    if (!is_essential(next)) continue;
    used += code_size_of_version(next->version);
    limit += leave_rolled(planner, next->version, reserves);
  }
  limit = MAX(limit, used + (uint64_t)(MIN_SHARE_OF_INESSENTIAL * (double)used));
  for (const Applicant *next = ranking.items; next < end; next++) {
    uint64_t bytes = code_size_of_version(next->version);
    if (is_essential(next)) continue;
    if (used + bytes <= limit || next->is_proven) {
      used += bytes;
      limit += leave_rolled(planner, next->version, reserves);
    } else {
      images_drop(planner, images, next->version,
                  (Refusal){"the code that offloading may add went to loops that look hotter"});
    }
  }
}

static uint64_t bytes_of_images(const Planner *planner, const Images *images) {
  uint64_t bytes = 0;
  for (unsigned i = 0; i < images->count; i++) bytes += image_bytes(planner, images->items[i]);
  return bytes;
}

// All loops share the memory for copies, since only one runs at a time.
static uint64_t bytes_of_scratch(const Images *images) {
  uint64_t bytes = 0;
  for (unsigned i = 0; i < images->count; i++)
    for (unsigned n = 0; n < images->items[i]->version_count; n++)
      bytes = MAX(bytes, tables_bytes(images->items[i]->versions[n]->tree));
  return bytes;
}

static uint64_t spare_sram(const Planner *planner, Occupancy occupancy) {
  uint64_t sram = machine_sram_bytes(planner->machine);
  return (sram - MIN(sram, occupancy.variable_bytes)) / SHARE_OF_FREE_SRAM;
}

uint64_t room_for_images(const Planner *planner, Occupancy occupancy) {
  const Machine *machine = planner->machine;
  unsigned share = machine->outside_bytes ? IMAGES_SHARE_OF_SRAM : IMAGES_SHARE_OF_ONLY_MEMORY;
  return MIN(machine_sram_bytes(machine) / share, spare_sram(planner, occupancy));
}

typedef struct {
  const Planner *planner;
  Images *images;
  Refusal refusal;
  bool spares_marked_loops;
} Sharing;

static void limit_scratch(const Sharing *sharing, uint64_t limit) {
  Ranking ranking = ranking_of(sharing->planner, sharing->images, gain_for_sram);
  for (unsigned i = 0; i < ranking.count; i++)
    if (tables_bytes(ranking.items[i].version->tree) > limit)
      images_drop(sharing->planner, sharing->images, ranking.items[i].version, sharing->refusal);
}

// The runtime's loops for tables may run under their caller's claim, and a marked loop must not
// wait.
static bool may_be_far(const Image *image) {
  for (unsigned i = 0; i < image->version_count; i++)
    if (image->versions[i]->is_forced) return false;
  SrcLoc loc = image->versions[0]->site->place.loc;
  return !src_loc_is_in_runtime(loc) || strstr(loc.file, "/string/");
}

// The first images stay in the SRAM. Those beyond `near_limit` go far if they fit `cache_bytes`.
static void place_images(const Sharing *sharing, uint64_t near_limit, uint64_t cache_bytes) {
  const Planner *planner = sharing->planner;
  Ranking ranking =
      ranking_of(planner, sharing->images, cache_bytes ? starts_for_sram : gain_for_sram);
  PointerMap placed = {0};
  uint64_t used = 0;
  for (unsigned i = 0; i < 2 * ranking.count; i++) {
    Version *version = ranking.items[i % ranking.count].version;
    Image *image = version->image;
    if (!version_is_kept(version) || pointer_map_get(&placed, image)) continue;
    uint64_t bytes = image_bytes(planner, image);
    bool has_choice = may_be_far(image) && bytes + MAP_ROW_BYTES <= cache_bytes;
    if (has_choice && i < ranking.count) continue; // the others come first
    if (used + bytes <= near_limit ||
        (sharing->spares_marked_loops && version_is_insisted_on(version))) {
      used += bytes;
    } else if (has_choice) {
      image->is_far = true;
    } else {
      images_drop(planner, sharing->images, version, sharing->refusal);
      continue;
    }
    pointer_map_put(planner->arena, &placed, image, image);
  }
}

// A cache sends most images far. Where they only just overflow, a few stand-ins are a smaller loss.
static void avoid_cache(const Sharing *sharing, uint64_t room) {
  const Planner *planner = sharing->planner;
  uint64_t bytes = bytes_of_images(planner, sharing->images), rest = bytes;
  if (bytes <= room || bytes > room + room / SLIGHT_OVERFLOW) return;
  Ranking ranking = ranking_of(planner, sharing->images, gain_for_sram);
  Version **dropped = NULL;
  unsigned count = 0;
  while (ranking.count-- && rest > room) {
    const Applicant *last = &ranking.items[ranking.count];
    if (!stands_in(last->version) || last->is_proven || version_is_insisted_on(last->version) ||
        last->version->image->version_count > 1)
      continue;
    rest -= image_bytes(planner, last->version->image);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    ARENA_PUSH(planner->arena, dropped, count, last->version);
  }
  while (rest <= room && count)
    images_drop(planner, sharing->images, dropped[--count], sharing->refusal);
}

static void share_sram(const Planner *planner, Images *images, Occupancy occupancy,
                       Reserves *reserves) {
  Sharing sharing = {planner,
                     images,
                     {"the configurations' share of the SRAM went to loops that look hotter"},
                     true};
  uint64_t spare = spare_sram(planner, occupancy), excess = planner->options->retreat.sram_bytes;
  uint64_t wanted = MIN(bytes_of_images(planner, images), room_for_images(planner, occupancy));
  if (excess) {
    spare = MIN(spare, wanted + bytes_of_scratch(images));
    spare -= MIN(spare, excess);
    sharing.refusal = (Refusal){"the program would not have fitted the SRAM with it"};
    sharing.spares_marked_loops = false;
  }
  limit_scratch(&sharing, spare - MIN(wanted, spare / 2));
  uint64_t room = MIN(wanted, spare - bytes_of_scratch(images)), cache = 0;
  if (occupancy.allows_far_images) avoid_cache(&sharing, room);
  if (occupancy.allows_far_images && bytes_of_images(planner, images) > room) {
    room -= MIN(room, images->count * sizeof(FarImage));
    cache = (room - room / NEAR_SHARE_OF_IMAGES) / MAP_ROW_BYTES * MAP_ROW_BYTES;
  }
  place_images(&sharing, room - cache, cache);
  reserves->scratch_bytes = (uint32_t)bytes_of_scratch(images);
  reserves->cache_bytes = (uint32_t)cache;
}

Reserves room_share(const Planner *planner, Images *images, Occupancy occupancy) {
  const Retreat *retreat = &planner->options->retreat;
  Reserves reserves = {0};
  share_code(planner, images, occupancy, &reserves);
  if (retreat->code_bytes)
    cut_code(planner, images, retreat->code_bytes,
             (Refusal){"the program would not have fitted the instruction memory with it"});
  if (retreat->all_loops)
    cut_code(planner, images, UINT64_MAX,
             (Refusal){"the code generator could not compile the program with it"});
  if (retreat->code_bytes || strchr("sz", planner->options->level)) reserves.spare_code_bytes = 0;
  share_sram(planner, images, occupancy, &reserves);
  return reserves;
}
