#include "compiler/driver/loop_remarks.h"
#include "compiler/driver/bound.h"
#include "compiler/emit/guard_causes.h"
#include "compiler/llvm/names.h"
#include "compiler/plan/compound_version.h"
#include "compiler/plan/estimate.h"
#include "compiler/tuning/tuning.h"
#include "support/json.h"

static json_t *add_remark(const Remarks *remarks, LoopPlace place, bool offloaded) {
  json_t *remark = json_pack("{so si si si so sb}", "file", json_text(place.loc.file), "line",
                             place.loc.line, "column", place.loc.column, "end_line", place.end_line,
                             "function", json_text(place.function), "offloaded", offloaded);
  if (place.library) json_object_set_new(remark, "library", json_text(place.library));
  if (src_loc_is_in_runtime(place.loc) || src_file_is_cxx_library(place.loc.file))
    json_object_set_new(remark, "runtime", json_true());
  json_array_append_new(remarks->loops, remark);
  return remark;
}

static void add_advice(const Remarks *remarks, const Site *site, json_t *remark) {
  const Advice *advice = pointer_map_get(&remarks->advice, site->handle);
  if (advice)
    json_object_update_new(remark, json_pack("{so sf}", "advice", json_text(advice->text),
                                             "advice_gain", advice->gain));
}

// `site` is NULL for a loop that the optimiser has removed.
static void add_refusal(const Remarks *remarks, LoopPlace place, const Site *site,
                        const char *reason) {
  if (!place.loc.line) return;
  json_t *remark = add_remark(remarks, place, false);
  json_object_set_new(remark, "reason", json_text(reason));
  if (site) add_advice(remarks, site, remark);
  if (site && site->kind == SITE_BLOCK) json_object_set_new(remark, "block", json_true());
}

static const Table *copies_of(const Nest *tree, const Stream *stream) {
  for (const Table *table = tree->tables; table < tree->tables + tree->table_count; table++) {
    int32_t offset;
    if (term_distance(table->source, stream->address, &offset) && offset >= stream->low &&
        offset < stream->high)
      return table;
  }
  return NULL;
}

static unsigned fewest_trips(const Version *version) {
  return version->min_trips > version->min_total ? version->min_trips : version->min_total;
}

// For a table that could have copies, but has none in this version.
static const char *reason_for_one_copy(const Remarks *remarks, const Version *version,
                                       const Stream *stream) {
  const Site *site = version->site;
  for (unsigned i = 0; i < site->version_count; i++) {
    const Version *other = site->versions[i];
    if (!copies_of(other->tree, stream)) continue;
    if (!version_is_kept(other)) return "there was no room for a version with copies";
    if (fewest_trips(other) <= fewest_trips(version)) return "another version has copies";
    return arena_printf(remarks->program->arena, "another version has copies, from %u trips",
                        fewest_trips(other));
  }
  if (2 * stream_span(stream) >
      machine_sram_bytes(remarks->planner->machine) / SCRATCH_SHARE_OF_SRAM)
    return "copies would not fit";
  return version_inner_loop(version)->ragged.stride ? "its loop's rows differ in length"
                                                    : "copies would not pay";
}

static const char *table_reason(const Remarks *remarks, const Version *version,
                                const Stream *stream) {
  Arena *arena = remarks->program->arena;
  unsigned asked = remarks->planner->options->table_copies, trips = fewest_trips(version);
  const Table *table = copies_of(version->tree, stream);
  if (table)
    return arena_printf(arena, "%s %u entries, %s%s",
                        table->is_counters ? "private counters for" : "look-ups in", table->count,
                        asked ? "as --table-copies says" : "as many as pay",
                        trips > 1 ? arena_printf(arena, ", from %u trips", trips) : "");
  if (asked == 1) return "--table-copies says so";
  const char *obstacle = tables_obstacle(version->tree, stream, asked);
  return obstacle ? obstacle : reason_for_one_copy(remarks, version, stream);
}

// As in `(odd ? a : b)[0]`, or where the optimiser has merged the accesses of two branches.
static bool only_chooses(const Expr *index) {
  if (index->opcode == EXPR_AFFINE || index->type == TYPE_I1) return true;
  if (index->opcode == EXPR_SELECT) return only_chooses(index->in[1]) && only_chooses(index->in[2]);
  bool scales = index->opcode == EXPR_ADD || index->opcode == EXPR_SHL || index->opcode == EXPR_MUL;
  return scales && ((index->in[1]->opcode == EXPR_AFFINE && only_chooses(index->in[0])) ||
                    (index->in[0]->opcode == EXPR_AFFINE && only_chooses(index->in[1])));
}

// Not every address that depends on data is in what a user would call a table.
static bool is_table(const Stream *stream) {
  EACH_EXPR_IN(member, stream->members, stream->member_count) {
    if (tables_is_candidate(stream) && member->opcode == EXPR_LOAD &&
        !only_chooses(member->in[AT_INDEX]))
      return true;
  }
  return false;
}

static json_t *tables_of(const Remarks *remarks, const Version *version) {
  const Streams *streams = &version->tree->dependences->streams;
  json_t *tables = json_array();
  for (unsigned i = 0; i < streams->count; i++) {
    const Stream *stream = streams->items[i];
    if (!is_table(stream)) continue;
    const Table *table = copies_of(version->tree, stream);
    const Expr *first = stream->members[0];
    LLVMValueRef object = (LLVMValueRef)nest_class_of(version->tree, first->access)->handle;
    const char *name = stream->object ? names_in_source(remarks->program->arena, object) : "";
    json_array_append_new(tables,
                          json_pack("{so si si si ss}", "name", json_text(name), "line",
                                    first->loc.line, "copies", table ? table->copies : 1, "bytes",
                                    table ? table->copies * table->count * table->element_bytes : 0,
                                    "reason", table_reason(remarks, version, stream)));
  }
  return tables;
}

static json_t *sources_of(const Remarks *remarks, const Candidate *chosen) {
  const Mapping *mapping = &chosen->mapping;
  unsigned cells = machine_cells(remarks->planner->machine);
  json_t *sources = json_array();
  for (unsigned word = 0; word < mapping->config.contexts * cells; word++) {
    if (mapping->node_of_word[word] < 0) continue;
    SrcLoc loc = chosen->selection.graph.nodes[mapping->node_of_word[word]].loc;
    json_array_append_new(sources,
                          json_pack("{si si so si}", "context", word / cells, "cell", word % cells,
                                    "file", json_text(loc.file), "line", loc.line));
  }
  return sources;
}

static json_t *figures_of(const Remarks *remarks, const Version *version) {
  const Candidate *chosen = version->chosen;
  const Bounds *bounds = &chosen->mapping.bounds;
  Arena *arena = remarks->program->arena;
  unsigned checks = 0;
  for (unsigned i = 0; i < version->tree->guard_count; i++)
    checks += version->tree->guards[i].kind == GUARD_DEPENDENCE;
  json_t *figures = json_pack(
      "{si si si si sf so ss si si si si si si}", "operations", chosen->selection.graph.node_count,
      "unroll", chosen->kernel->unroll, "ii", chosen->mapping.ii, "mii", bounds->mii, "map_seconds",
      version->map_seconds, "tables", tables_of(remarks, version), "bound",
      bound_describe(arena, remarks->planner->machine, version), "length", chosen->mapping.length,
      "critical_path", bounds->critical_path, "recurrence_ii", bounds->recurrence_ii, "resource_ii",
      bounds->resource_ii, "fewest_trips", version->min_trips, "checks", checks);
  if (chosen->kernel->jam > 1)
    json_object_set_new(figures, "jam", json_integer(chosen->kernel->jam));
  if (version->max_row) json_object_set_new(figures, "longest_row", json_integer(version->max_row));
  const Reentry *reentry = version->site->paths.reentry;
  if (reentry) json_set_integer(figures, "rare_line", reentry->path->rare_line);
  return figures;
}

// What `trefoil run` needs to know of an image.
static void describe_image(const Remarks *remarks, const Emitter *emitter, const Image *image,
                           json_t *remark) {
  const Version *version = image->versions[0];
  const Selection *selection = &version->chosen->selection;
  json_object_set_new(remark, "symbol",
                      json_string(llvm_name(pointer_map_get(&emitter->symbols, image))));
  json_object_set_new(remark, "sources", sources_of(remarks, version->chosen));
  FloatUse floats = FLOATS_NONE;
  for (unsigned i = 0; i < image->version_count; i++) {
    const Nest *tree = image->versions[i]->tree;
    if (tree->dependences->relies_on_restrict)
      json_object_set_new(remark, "assumes_restrict", json_true());
    if (tree->floats > floats) floats = tree->floats;
  }
  if (floats)
    json_object_set_new(remark, "floats",
                        json_string(floats == FLOATS_EXACT ? "exact" : "relaxed"));
  for (unsigned i = 0; i < selection->live_in_count; i++)
    if (!selection->live_ins[i])
      json_object_update_new(
          remark,
          json_pack("{si si}", "block_register", version->site->registers->numbers[i],
                    "block_bytes", 4 * (selection->spilled_count + selection->spilled_results)));
}

// NULL if there is none.
static const Version *first_kept_version(const Site *site) {
  for (unsigned i = 0; i < site->version_count; i++)
    if (version_is_kept(site->versions[i])) return site->versions[i];
  return NULL;
}

// What holds for the version as a whole goes on the remark of its outermost loop.
static void describe_version(const Remarks *remarks, const Version *version, json_t *remark) {
  Arena *arena = remarks->program->arena;
  const char *doubt = guard_causes_doubt(arena, version);
  if (doubt)
    json_object_set_new(remark, "only_if", json_text(arena_printf(arena, "%s keep apart", doubt)));
  if (version->tested_pointers)
    json_object_set_new(remark, "staged",
                        json_string(version->strips->carries ? "in strips" : "whole"));
  if (version == first_kept_version(version->site)) add_advice(remarks, version->site, remark);
}

// Each loop that stays a loop gets the figures of its own kernel, or of the busiest.
static void add_compound_loop(const Remarks *remarks, const Emitter *emitter,
                              const Version *version, const Site *site) {
  const Version *kernel = compound_version_kernel_of(version, site);
  if (!kernel && !compound_version_controls(version, site)) return;
  if (!kernel) kernel = compound_version_kernel_of(version, version->inner);
  json_t *remark = add_remark(remarks, site->place, true);
  json_object_update_new(remark, figures_of(remarks, kernel));
  json_object_set_new(remark, "phases", json_integer(version->chosen->mapping.config.phase_count));
  if (site == version->site) describe_version(remarks, version, remark);
  if (site == version->inner) describe_image(remarks, emitter, version->image, remark);
  if (site == kernel->inner)
    json_object_set_new(remark, "nest_line", json_integer(version->site->place.loc.line));
  else
    json_object_set_new(remark, "inner_line", json_integer(kernel->inner->place.loc.line));
}

static void add_compound(const Remarks *remarks, const Emitter *emitter, const Version *version,
                         const Site *site) {
  add_compound_loop(remarks, emitter, version, site);
  for (unsigned i = 0; i < site->child_count; i++)
    add_compound(remarks, emitter, version, site->children[i]);
}

static void add_image(const Remarks *remarks, const Emitter *emitter, const Image *image) {
  const Version *version = image->versions[0];
  if (version->compound) {
    add_compound(remarks, emitter, version, version->site);
    return;
  }
  json_t *figures = figures_of(remarks, version),
         *remark = add_remark(remarks, version->inner->place, true);
  json_object_update(remark, figures);
  describe_image(remarks, emitter, image, remark);
  if (version->site->kind == SITE_BLOCK) json_object_set_new(remark, "block", json_true());
  if (!version->site->child_count && version->site->kind != SITE_ROUNDS)
    json_object_set_new(remark, "estimate", estimate_to_json(version));
  if (version->inner != version->site) {
    json_object_set_new(remark, "nest_line", json_integer(version->site->place.loc.line));
    json_t *outer = add_remark(remarks, version->site->place, true);
    json_object_update(outer, figures);
    json_object_set_new(outer, "inner_line", json_integer(version->inner->place.loc.line));
    remark = outer;
  }
  describe_version(remarks, version, remark);
  json_decref(figures);
}

static bool is_kept_inside(const Site *site) {
  for (const Site *around = site->parent; around; around = around->parent)
    for (unsigned i = 0; i < around->version_count; i++)
      if ((around->versions[i]->inner == site ||
           compound_version_kernel_of(around->versions[i], site) ||
           compound_version_controls(around->versions[i], site)) &&
          version_is_kept(around->versions[i]))
        return true;
  return false;
}

static const char *fate_of(const Site *site) {
  if (site->fate) return site->fate;
  for (; site->child_count == 1; site = site->children[0])
    if (is_kept_inside(site->children[0])) return "is collapsed into its inner loop";
  return "is unrolled fully";
}

// For a site without a version of its own that is kept. NULL if it needs no remark.
static const char *reason_for(const Remarks *remarks, const Site *site) {
  const Site *taker = site->taken_by;
  if (is_kept_inside(site)) return NULL;
  if (taker && first_kept_version(taker))
    return arena_printf(remarks->program->arena,
                        "it %s inside the loop on line %u, which is offloaded", fate_of(site),
                        taker->place.loc.line);
  if (site->version_count) return site->versions[0]->image->dropped_for.reason;
  return taker ? taker->versions[0]->image->dropped_for.reason : site->refusal.reason;
}

void loop_remarks_add(const Remarks *remarks, const Emitter *emitter, const Site *site) {
  for (unsigned i = 0; i < site->version_count; i++) {
    const Version *version = site->versions[i];
    if (version_is_kept(version) && version == version->image->versions[0])
      add_image(remarks, emitter, version->image);
  }
  for (unsigned i = 0; i < site->child_count; i++)
    loop_remarks_add(remarks, emitter, site->children[i]);
  const char *reason = first_kept_version(site) ? NULL : reason_for(remarks, site);
  // Code that has no loop is expected to stay on the core, unless it was about to leave it.
  if (reason && (site->kind == SITE_LOOP || site->version_count))
    add_refusal(remarks, site->place, site, reason);
}

void loop_remarks_note_written(Remarks *remarks) {
  EACH_FUNCTION(function, remarks->program->module) {
    if (LLVMIsDeclaration(function)) continue;
    Analysis *analysis = analysis_open(function);
    for (unsigned i = 0; i < analysis_loop_count(analysis); i++) {
      LlvmLoop *loop = analysis_loop(analysis, i);
      bool is_forced = loop_has_option(loop, MARK_OFFLOAD);
      if (is_forced) loop_add_option(loop, "llvm.loop.unroll.disable");
      if (loop_place(loop).end_line)
        ARENA_PUSH(remarks->program->arena, remarks->written, remarks->written_count,
                   {loop_place(loop), is_forced});
    }
    analysis_close(analysis);
  }
}

static const char *key_of(Arena *arena, const json_t *file, json_int_t line, json_int_t column) {
  return arena_printf(arena, "%lld:%lld:%s", line, column, json_string_value(file));
}

// By place: a remark of each loop, an offloaded one if there is any.
static json_t *index_remarks(const Remarks *remarks) {
  const Program *program = remarks->program;
  json_t *by_place = json_object(), *remark;
  size_t index;
  json_array_foreach(remarks->loops, index, remark) {
    const char *key = key_of(program->arena, json_object_get(remark, "file"),
                             json_integer_value(json_object_get(remark, "line")),
                             json_integer_value(json_object_get(remark, "column")));
    if (!json_object_get(by_place, key) || json_is_true(json_object_get(remark, "offloaded")))
      json_object_set(by_place, key, remark);
  }
  return by_place;
}

void loop_remarks_complete(const Remarks *remarks) {
  Program *program = remarks->program;
  json_t *by_place = index_remarks(remarks);
  for (unsigned i = 0; i < remarks->written_count; i++) {
    LoopPlace place = remarks->written[i].place;
    json_t *file = json_text(place.loc.file);
    const char *key = key_of(program->arena, file, place.loc.line, place.loc.column);
    json_decref(file);
    if (!json_object_get(by_place, key)) {
      add_refusal(remarks, place, NULL, "the optimiser unrolled it fully or did without it");
      json_object_set(by_place, key,
                      json_array_get(remarks->loops, json_array_size(remarks->loops) - 1));
    }
    const char *reason =
        json_string_value(json_object_get(json_object_get(by_place, key), "reason"));
    if (reason && remarks->written[i].is_forced && !remarks->planner->options->no_offload)
      program_fail(program, arena_printf(program->arena,
                                         "%s:%u: error: the loop is marked TREFOIL_OFFLOAD, but %s",
                                         place.loc.file, place.loc.line, reason));
  }
  json_decref(by_place);
}
