// site_paths.h: what a site holds for paths.h.
#pragma once
#include "compiler/ir/nest.h"

// A loop whose rare paths are exits.
typedef struct {
  const Nest *nest; // NULL if there is none
  unsigned rare_line;
  unsigned loop_instructions; // of the whole loop, of which the core needs a second copy
  double measured_share;      // of the trips that take a rare path; 0 without a profile
  bool is_short;              // by the look of it
  const void *handle;         // for the front end
} CommonPath;

// The terms on which the array runs a common path, and starts again after each rare trip.
typedef struct {
  const CommonPath *path;
  double rival_trip_cycles; // of a common trip, in the version that runs otherwise
  double departure_cycles;  // that each rare trip costs more than in that version
} Reentry;

typedef struct {
  // Given.
  CommonPath unobstructed; // without what the array cannot do
  CommonPath cheap;        // also without the inner loops and long branches of some trips
  Term trips_done;         // a symbol for those before the array's start, if there is either
  const Nest *checked;     // of a nest whose assertions are `check` statements, or NULL

  bool is_unchecked; // the site's nest is that one, without them and behind guards

  // Estimated: a variant for each guess at the size of a window.
  struct Site **windows;
  unsigned window_count;

  // Of a variant of the site.
  unsigned mode_count;
  uint32_t sides; // bit n is the side that the nth unswitching keeps
  bool has_more_modes;
  bool lacks_paths;       // its nest does, so it cannot tell what a trip on the core may change
  bool is_guess;          // its exits only test that, so it is no search
  const Reentry *reentry; // or NULL
} Paths;
