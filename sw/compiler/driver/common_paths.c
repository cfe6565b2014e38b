#include "compiler/driver/common_paths.h"
#include "compiler/lift/lift.h"
#include "compiler/lift/rare_paths.h"

static CommonPath lift_without(const Program *program, Analysis *analysis, LlvmLoop *loop,
                               const PointerMap *sites, Rarity rarity) {
  const Site *site = pointer_map_get(sites, loop);
  const RarePaths *rare = rare_paths_find(program, analysis, loop, rarity);
  if (!rare) return (CommonPath){0};
  return (CommonPath){
      lift_common_path(program, analysis, loop, sites, (SourceLoop *)site->handle, &rare->blocks),
      rare->line,
      rare->loop_instructions,
      rare->measured_share,
      rare->is_short,
      rare};
}

void common_paths_lift(const Program *program, Analysis *analysis, LlvmLoop *loop,
                       const PointerMap *sites) {
  Site *site = pointer_map_get(sites, loop);
  Paths *paths = &site->paths;
  if (site->is_forced) return;
  if (site->nest && site->child_count)
    paths->checked = lift_with_checks(program, analysis, loop, sites, (SourceLoop *)site->handle);
  if (!site->nest)
    paths->unobstructed = lift_without(program, analysis, loop, sites, RARE_OBSTACLES);
  paths->cheap = lift_without(program, analysis, loop, sites, RARE_COSTLY);
  if (!paths->unobstructed.nest && !paths->cheap.nest) return;
  // It stays 0 unless the loop gets a version that starts again.
  Origin *done = ARENA_NEW(program->arena, Origin, 1);
  *done = (Origin){program_word(program, 0), .depth = loop_depth(loop) - 1};
  paths->trips_done = term_symbol(((const SourceLoop *)site->handle)->terms,
                                  (Symbol){"done", RANGE_ANY, .handle = done});
}
