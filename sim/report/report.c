#include "sim/report/report.h"
#include "sim/report/sections.h"
#include "support/json.h"
#include <math.h>
#include <string.h>

// These keep a page under 5 MB, whatever the program and however long it ran.
enum {
  MAX_FUNCTIONS = 20,
  MAX_CORE_LOOPS = 10,
  MAX_CAUSES = 12,
  MAX_ARRAY_LOOPS = 60,
  MAX_DRAWN_CELLS = 12000
};

extern const char report_css[], report_js[];
__asm__(".pushsection .rodata\n"
        "report_css: .incbin \"sim/report/report.css\"\n.byte 0\n"
        "report_js: .incbin \"sim/report/report.js\"\n.byte 0\n"
        ".popsection");

const char *report_check_stats(const Program *program, const json_t *stats) {
  if (json_integer_at(stats, "program") != program_checksum(program)) {
    return "it is from another program, or from an earlier build of this one; run it again";
  }
  return NULL;
}

static void write_totals(Page *page, const Profile *profile) {
  const Machine *machine = &page->program->machine;
  page_put(page,
           "<div class=totals><p><b>%s</b>%s<p><b>%s</b>instructions<p><b>%s</b>array "
           "busy<p><b>%s</b>core waiting</div>\n",
           page_count(page, page_number(page->stats, "cycles")), page->unit,
           page_count(page, page_number(page->stats, "instructions")),
           page_percent(page, profile->array, page->cycles),
           page_percent(page, profile->waiting, page->cycles));
  page_put(page, "<p class=note>%s, with %u&times;%u cells.\n",
           strcmp(page->unit, "cycles") == 0
               ? "Measured on the RTL"
               : "From the golden model, which counts steps, not cycles, and knows no conflicts",
           machine->rows, machine->columns);
}

static void write_functions(Page *page, const Profile *profile) {
  page_put(page, "<h2>Functions</h2><p class=note>Inlined code counts for the function in which it "
                 "was written.");
  page_begin_table(page, "Function|Core|Array|Of the run|");
  FunctionCycles rest = {.name = "all others"};
  for (size_t n = MAX_FUNCTIONS; n < profile->function_count; n++) {
    rest.core += profile->functions[n].core;
    rest.array += profile->functions[n].array;
  }
  for (size_t n = 0; n < profile->function_count && n <= MAX_FUNCTIONS; n++) {
    const FunctionCycles *function = n < MAX_FUNCTIONS ? &profile->functions[n] : &rest;
    page_put(page, "<tr><td>%s<td>%s<td>%s<td>%s<td><div class=bar>",
             page_text(page, function->name), page_count(page, function->core),
             page_count(page, function->array),
             page_percent(page, function->core + function->array, page->cycles));
    page_bar(page, "core", function->core, page->cycles);
    page_bar(page, "kernel", function->array, page->cycles);
    page_put(page, "</div>\n");
  }
  page_end_table(page);
}

static void write_core_loops(Page *page, const CoreLoops *loops) {
  page_put(page, "<h2>Hottest loops on the core</h2>");
  if (!loops->count || !loops->items[0].cycles) page_put(page, "<p>None that the compiler saw.");
  for (size_t n = 0; n < loops->count && n < MAX_CORE_LOOPS && loops->items[n].cycles; n++) {
    const CoreLoop *loop = &loops->items[n];
    page_put(page, "<details%s><summary><b>%s</b> %s: %s %s", n < 3 ? " open" : "",
             page_percent(page, (double)loop->cycles, page->cycles), page_place(page, loop->place),
             page_count(page, (double)loop->cycles), page->unit);
    if (loop->bus_words)
      page_put(page, ", %s misses, %s bus words", page_count(page, (double)loop->misses),
               page_count(page, (double)loop->bus_words));
    for (size_t k = 0; k < loop->cause_count && k < MAX_CAUSES; k++)
      page_put(page, "<br><span class=reason>%s</span>", page_text(page, loop->causes[k]));
    page_put(page, "</summary>");
    if (loop->advice) page_put(page, "<p>Advice: %s", page_text(page, loop->advice));
    page_source(page, loop->place.file, loop->place.line, loop->end_line);
    page_put(page, "</details>\n");
  }
}

static void write_loop_row(Page *page, const LoopCycles *loop, size_t number) {
  double iterations = page_number(loop->stats, "iterations");
  page_put(page, "<tr><td><a href=#loop%zu>%s</a><td>%s<td>%s<td>%s<td>%s<td>%s", number,
           page_place(page, loop->place), page_count(page, loop->array),
           page_percent(page, loop->array, page->cycles), page_count(page, loop->core),
           page_count(page, page_number(loop->stats, "calls")), page_count(page, iterations));
  page_put(page, "<td>%.2f<td>%g<td>%g<td>%s<td>%s\n", loop->array / fmax(iterations, 1),
           page_number(loop->remark, "ii"), page_number(loop->remark, "unroll"),
           page_count(page, page_number(loop->stats, "conflict_cycles")),
           page_count(page, page_number(loop->stats, "overlap_instructions")));
  if (page_number(page->stats, "bus_words") <= 0) return;
  page_put(page, "<td>%s<td>%s<td>%s\n", page_count(page, page_number(loop->stats, "misses")),
           page_count(page, page_number(loop->stats, "bus_words")),
           page_count(page, page_number(loop->stats, "staged_bytes")));
}

static void write_array_loops(Page *page, const Profile *profile) {
  size_t count = 0;
  while (count < profile->loop_count && profile->loops[count].array > 0) count++;
  page_put(page, "<h2>Loops on the array</h2>");
  if (count == 0) {
    page_put(page, "<p>None ran.");
    return;
  }
  size_t shown = count < MAX_ARRAY_LOOPS ? count : MAX_ARRAY_LOOPS;
  page_begin_table(
      page, arena_printf(
                &page->arena,
                "Loop|Array|Of the run|Core|Calls|Iterations|Each|II|Unroll|Conflicts|Overlap%s",
                page_number(page->stats, "bus_words") > 0 ? "|Misses|Bus words|Staged bytes" : ""));
  for (size_t n = 0; n < shown; n++) write_loop_row(page, &profile->loops[n], n);
  page_end_table(page);
  if (shown < count) page_put(page, "<p class=note>And %zu shorter loops.", count - shown);
  unsigned contexts_left = MAX_DRAWN_CELLS / machine_cells(&page->program->machine);
  for (size_t n = 0; n < shown; n++)
    loop_section_write(page, &profile->loops[n], n, &contexts_left);
}

void report_write(FILE *out, const char *title, const Program *program, const json_t *stats) {
  const char *engine = json_string_value(json_object_get(stats, "engine"));
  Page page = {.out = out,
               .program = program,
               .stats = stats,
               .cycles = fmax(page_number(stats, "cycles"), 1),
               .unit = engine && strcmp(engine, "rtl") == 0 ? "cycles" : "steps"};
  Profile profile = profile_gather(&page);
  page_put(&page,
           "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport "
           "content=\"width=device-width\">\n"
           "<title>%s: Trefoil report</title><link rel=icon "
           "href=data:,><style>\n%s</style>\n<main><h1>%s</h1>\n",
           page_text(&page, title), report_css, page_text(&page, title));
  write_totals(&page, &profile);
  timeline_write(&page);
  write_functions(&page, &profile);
  write_core_loops(&page, &profile.on_core);
  write_array_loops(&page, &profile);
  page_put(&page,
           "</main><svg width=0 height=0><marker id=arrow viewBox=\"0 0 8 8\" refX=8 refY=4 "
           "markerWidth=5 markerHeight=5 orient=auto>"
           "<path d=\"M0 0L8 4L0 8z\" fill=currentColor "
           "/></marker></svg>\n<script>\n%s</script></html>\n",
           report_js);
  arena_free(&page.arena);
}
