// loop_section.c: one loop that ran on the array: what bounds it, its drawing, conflicts and
// tables.
#include "arch/address_map.h"
#include "formats/loopasm/printer.h"
#include "sim/report/sections.h"
#include "support/json.h"
#include <math.h>

enum { MAX_ACCESSES = 16, MAX_TABLES = 8, TABLE_ROWS = 2 };

// A cost below this share of the loop's cycles is not worth a sentence.
static const double notable_share = 0.1;

static void write_phases(Page *page, const LoopCycles *loop) {
  double conflict = page_number(loop->stats, "conflict_cycles"),
         outside = page_number(loop->stats, "outside_cycles");
  const struct {
    const char *kind, *name;
    double cycles;
  } parts[] = {
      {"load", "load", page_number(loop->stats, "load_cycles")},
      {"init", "init", page_number(loop->stats, "init_cycles")},
      {"kernel", "kernel at work", page_number(loop->stats, "kernel_cycles") - conflict - outside},
      {"conflict", "bank conflicts", conflict},
      {"waiting", "outside memory", outside},
      {"final", "final", page_number(loop->stats, "final_cycles")}};
  const size_t count = sizeof parts / sizeof *parts;
  page_put(page, "<div class=bar>");
  for (size_t n = 0; n < count; n++) page_bar(page, parts[n].kind, parts[n].cycles, loop->array);
  page_put(page, "</div><p class=legend>");
  for (size_t n = 0; n < count; n++) {
    if (parts[n].cycles > 0)
      page_put(page, "<span><i class=%s></i>%s %s</span>", parts[n].kind, parts[n].name,
               page_count(page, parts[n].cycles));
  }
}

static void write_schedule_bound(Page *page, const json_t *remark) {
  double ii = page_number(remark, "ii"), mii = page_number(remark, "mii"),
         unroll = page_number(remark, "unroll");
  if (ii <= 0) return;
  page_put(page, "<li>The kernel starts %g iteration%s every %g cycle%s", unroll,
           unroll == 1 ? "" : "s", ii, ii == 1 ? "" : "s");
  if (mii > 0 && ii > mii) page_put(page, ", against a lower bound of %g", mii);
  page_put(page, ".");
  if (json_object_get(remark, "resource_ii")) {
    page_put(page, " The cells and lanes allow an interval of %g, and the recurrences one of %g.",
             page_number(remark, "resource_ii"), page_number(remark, "recurrence_ii"));
  }
  if (*page_string(page, remark, "bound"))
    page_put(page, "<li>Bound: %s", page_string(page, remark, "bound"));
  if (*page_string(page, remark, "advice"))
    page_put(page, "<li>Advice: %s", page_string(page, remark, "advice"));
}

static void write_measured_bounds(Page *page, const LoopCycles *loop) {
  const json_t *stats = loop->stats;
  double conflict = page_number(stats, "conflict_cycles"),
         outside = page_number(stats, "outside_cycles");
  double load = page_number(stats, "load_cycles"), iterations = page_number(stats, "iterations");
  double steady =
      iterations * page_number(loop->remark, "ii") / fmax(page_number(loop->remark, "unroll"), 1);
  double start_up = loop->array - load - conflict - outside - steady,
         notable = notable_share * loop->array;
  if (steady > 0 && start_up > notable) {
    page_put(page,
             "<li>%s goes to starting and ending calls: init, filling and draining the pipeline, "
             "and final. A call makes %.1f iterations.",
             page_percent(page, start_up, loop->array),
             iterations / fmax(page_number(stats, "calls"), 1));
  }
  if (load > notable)
    page_put(page, "<li>%s goes to loading the configuration.",
             page_percent(page, load, loop->array));
  if (conflict > notable)
    page_put(page, "<li>%s is lost to bank conflicts, listed below.",
             page_percent(page, conflict, loop->array));
  if (outside > notable)
    page_put(page, "<li>%s is spent waiting for outside memory.",
             page_percent(page, outside, loop->array));
  if (page_number(stats, "staged_bytes") > 0)
    page_put(page,
             "<li>%s bytes were staged through the SRAM. Each strip counts as a call, and the time "
             "that the array waits for DMA is in none.",
             page_count(page, page_number(stats, "staged_bytes")));
}

static void write_bank_conflicts(Page *page, const json_t *banks) {
  double most = 0;
  for (size_t bank = 0; bank < MAP_BANKS; bank++)
    most = fmax(most, json_number_value(json_array_get(banks, bank)));
  page_begin_table(page, "Bank|Stalls|");
  for (size_t bank = 0; bank < MAP_BANKS; bank++) {
    double cycles = json_number_value(json_array_get(banks, bank));
    page_put(page, "<tr><td>%zu<td>%s<td><div class=bar>", bank, page_count(page, cycles));
    page_bar(page, "conflict", cycles, most);
    page_put(page, "</div>\n");
  }
  page_end_table(page);
}

static void write_access_conflicts(Page *page, const LoopCycles *loop, const LoopConfig *config) {
  const Machine *machine = &page->program->machine;
  const json_t *accesses = json_object_get(loop->stats, "access_conflicts");
  page_begin_table(page, "Access|Cell|Context|Stalls");
  for (size_t n = 0; n < json_array_size(accesses) && n < MAX_ACCESSES; n++) {
    const json_t *access = json_array_get(accesses, n);
    unsigned context = (unsigned)json_integer_at(access, "context");
    unsigned cell = (unsigned)json_integer_at(access, "cell");
    if (cell >= machine_cells(machine)) continue;
    SourcePlace place = source_of_operation(page->program, loop->image, context, cell);
    const char *text =
        context < config->contexts
            ? printer_word_text(&page->arena, machine,
                                &config->words[context * machine_cells(machine)], cell)
            : "";
    page_put(page, "<tr><td>%s <code>%s</code><td>%s<td>%u<td>%s\n",
             page_place(page, (SourcePlace){place.file, place.line, NULL}), page_text(page, text),
             machine_cell_name(machine, cell).text, context,
             page_count(page, page_number(access, "cycles")));
  }
  page_end_table(page);
}

static void write_conflicts(Page *page, const LoopCycles *loop, const LoopConfig *config) {
  if (page_number(loop->stats, "conflict_cycles") <= 0) return;
  page_put(page, "<h4>Conflicts</h4><p class=note>A stall counts for each bank, and each access, "
                 "that was late in it.<div class=pair>");
  write_bank_conflicts(page, json_object_get(loop->stats, "bank_conflicts"));
  write_access_conflicts(page, loop, config);
  page_put(page, "</div>");
}

static void write_layout(Page *page, unsigned copies, unsigned size) {
  unsigned span = MAP_BANKS / copies, per_word = 4 / size;
  page_put(page, "<div class=scroll><table class=layout><tr><th>");
  for (unsigned copy = 0; copy < copies; copy++) {
    page_put(page, "<th colspan=%u>copy %u<br>lane%s %u", span, copy, span > 1 ? "s" : "",
             copy * span);
    if (span > 1) page_put(page, "&ndash;%u", copy * span + span - 1);
  }
  page_put(page, "<tr><td>bank");
  for (unsigned bank = 0; bank < MAP_BANKS; bank++) page_put(page, "<td>%u", bank);
  for (unsigned row = 0; row < TABLE_ROWS; row++) {
    page_put(page, "<tr><td>row %u", row);
    for (unsigned bank = 0; bank < MAP_BANKS; bank++) {
      page_put(page, "<td class=%s>", bank / span % 2 ? "computes" : "accesses");
      for (unsigned n = 0; n < per_word; n++)
        page_put(page, " %u", (row * per_word + n) * span + bank % span);
    }
  }
  page_end_table(page);
}

static bool is_power_of_two_up_to(json_int_t number, json_int_t most) {
  return number > 0 && number <= most && (number & (number - 1)) == 0;
}

static void write_tables(Page *page, const LoopCycles *loop) {
  const json_t *chosen = json_object_get(loop->remark, "tables"),
               *used = json_object_get(loop->stats, "tables");
  if (json_array_size(chosen) + json_array_size(used) == 0) return;
  page_put(page, "<h4>Tables</h4><ul>");
  for (size_t n = 0; n < json_array_size(chosen) && n < MAX_TABLES; n++) {
    const json_t *table = json_array_get(chosen, n);
    page_put(page, "<li><code>%s</code> Copies: %g. %s", page_string(page, table, "name"),
             page_number(table, "copies"), page_string(page, table, "reason"));
  }
  page_put(page, "</ul>");
  for (size_t n = 0; n < json_array_size(used) && n < MAX_TABLES; n++) {
    const json_t *table = json_array_get(used, n);
    json_int_t copies = json_integer_at(table, "copies"), size = json_integer_at(table, "size");
    if (!is_power_of_two_up_to(copies, MAP_BANKS) || !is_power_of_two_up_to(size, 4)) continue;
    page_put(page,
             "<p>%s accesses went to %lld-byte elements in %lld %s. The first indices lie thus:",
             page_count(page, page_number(table, "accesses")), size, copies,
             copies == 1 ? "copy" : "copies");
    write_layout(page, (unsigned)copies, (unsigned)size);
  }
}

void loop_section_write(Page *page, const LoopCycles *loop, size_t number,
                        unsigned *contexts_left) {
  const Machine *machine = &page->program->machine;
  Arena arena = {0};
  LoopConfig config = {
      .words = ARENA_NEW(&arena, ContextWord, machine->contexts * machine_cells(machine))};
  bool is_known = !program_loop_config(page->program, loop->image, &config);
  if (!is_known) config.contexts = 0;

  page_put(page, "<section id=loop%zu><h3>%s</h3><p>%s %s, %s of the run.", number,
           page_place(page, loop->place), page_count(page, loop->array), page->unit,
           page_percent(page, loop->array, page->cycles));
  write_phases(page, loop);
  page_put(page, "<h4>What bounds it</h4><ul>");
  write_schedule_bound(page, loop->remark);
  write_measured_bounds(page, loop);
  page_put(page, "</ul>");
  page_source(page, loop->place.file, loop->place.line, loop->end_line);
  if (!is_known) {
    page_put(page,
             "<p class=note>The program made this configuration as it ran, so it cannot be drawn.");
  } else if (config.contexts > *contexts_left) {
    page_put(
        page,
        "<p class=note>Not drawn, to keep the page small. <code>trefoil disasm</code> prints it.");
  } else {
    array_drawing_write(page, loop, &config);
    *contexts_left -= config.contexts;
  }
  write_conflicts(page, loop, &config);
  write_tables(page, loop);
  page_put(page, "</section>\n");
  arena_free(&arena);
}
