// feature_format.h: how programs store their needs, and how hardware numbers its features. The
// host's driver includes it too, so it needs no C file.
//
// A feature is something that machines of one shape may differ in: the core's claim instructions,
// its Zfinx, its fetch from outside memory, or what the table in ops.h names. The first feature set
// is all that hardware without feature registers can have: the features of the operations that have
// no sub-opcode.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FEATURE_CLAIM "claim"
#define FEATURE_ZFINX "zfinx"
#define FEATURE_OUTSIDE_CODE "outside.code"

// An operation's feature has the number OPS_CODE(); those of the core lie in a gap between these.
enum {
  FEATURE_CODE_CLAIM = 64,
  FEATURE_CODE_ZFINX = 65,
  FEATURE_CODE_OUTSIDE_CODE = 66,
  FEATURE_CODES = 256
};

enum { FEATURE_NAME_BYTES = 24 };

typedef struct {
  char name[FEATURE_NAME_BYTES]; // padded with NULs
  uint64_t cells;                // bit n: cell n. 1 for a feature of the core
} Feature;

// A name from a file, fit to be printed.
typedef struct {
  char text[FEATURE_NAME_BYTES];
} FeatureName;

static inline FeatureName feature_name(const char *stored, size_t bytes) {
  FeatureName name = {{0}};
  for (size_t n = 0; n < bytes && n + 1 < sizeof name.text && stored[n]; n++)
    name.text[n] = (char)(stored[n] >= ' ' && stored[n] <= '~' ? stored[n] : '?');
  return name;
}

// A program's ELF notes.
#define FEATURE_NOTE_OWNER "Trefoil"
enum {
  // One word: the identity of the machine that it was built for. 0 if it needs more than the first
  // feature set, so that a loader which reads no other note refuses it.
  FEATURE_NOTE_IDENTITY = 1,
  // That identity, and then Features. Those with no cells are padding.
  FEATURE_NOTE_NEEDS = 2,
};

// The section with the program's JSON. It has the second name if the program needs more than the
// first feature set, so that tools which do not compare features refuse it.
#define FEATURE_INFO_SECTION ".trefoil.info"
#define FEATURE_LATER_INFO_SECTION ".trefoil.fmt2"

enum { MACHINE_ID_SHAPE = 0xffff };

static inline uint32_t feature_fold_cells(uint64_t cells) {
  return (uint32_t)(cells ^ cells >> 16 ^ cells >> 32) & 0xffff;
}

// Whether a machine has all of the first set that another has, as far as their identities tell:
// they are the same, or it has the other's shape and lacks nothing.
static inline bool feature_id_covers(uint32_t id, uint32_t other) {
  uint64_t all_cells = (UINT64_C(1) << (other & 7) * (other >> 3 & 7)) - 1;
  return id == other || id == ((other & MACHINE_ID_SHAPE) | feature_fold_cells(all_cells) << 16);
}
