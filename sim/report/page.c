#include "sim/report/page.h"
#include "support/file.h"
#include "support/text.h"
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_TEXT_BYTES = 400, MAX_SOURCE_LINES = 32, MAX_SOURCE_BYTES = 16 << 20 };

void page_put(Page *page, const char *format, ...) {
  va_list values;
  va_start(values, format);
  vfprintf(page->out, format, values);
  va_end(values);
}

static const char *escaped(Page *page, const char *text, size_t length) {
  static const char more[] = "&hellip;";
  bool is_cut = length > MAX_TEXT_BYTES;
  if (is_cut) length = MAX_TEXT_BYTES;
  while (is_cut && length > 0 && text_continues_character(text[length])) length--;
  char *html = arena_alloc(&page->arena, length * strlen("&#255;") + sizeof more), *end = html;
  for (size_t n = 0; n < length; n++) {
    unsigned char byte = (unsigned char)text[n];
    if (byte < ' ' && byte != '\t') byte = ' ';
    end += sprintf(end, strchr("<>&\"'", byte) ? "&#%d;" : "%c", byte);
  }
  if (is_cut) memcpy(end, more, sizeof more);
  return html;
}

const char *page_text(Page *page, const char *text) {
  return text ? escaped(page, text, strlen(text)) : "";
}

double page_number(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}

const char *page_string(Page *page, const json_t *object, const char *key) {
  return page_text(page, json_string_value(json_object_get(object, key)));
}

const char *page_count(Page *page, double count) {
  return count >= 0 && count < 0x1p63 ? text_grouped(&page->arena, (json_int_t)count) : "?";
}

const char *page_percent(Page *page, double part, double whole) {
  return arena_printf(&page->arena, "%.1f&nbsp;%%", whole > 0 ? 100 * part / whole : 0);
}

const char *page_place(Page *page, SourcePlace place) {
  const char *function = page_text(page, place.function);
  if (!place.file || !*place.file) return *function ? function : "unnamed";
  const char *slash = strrchr(place.file, '/');
  return arena_printf(&page->arena, "<span title=\"%s\">%s:%u</span>%s%s",
                      page_text(page, place.file), page_text(page, slash ? slash + 1 : place.file),
                      place.line, *function ? ", in " : "", function);
}

void page_begin_table(Page *page, const char *headings) {
  page_put(page, "<div class=scroll><table><tr><th>");
  for (; *headings; headings++) page_put(page, *headings == '|' ? "<th>" : "%c", *headings);
  page_put(page, "\n");
}

void page_end_table(Page *page) { page_put(page, "</table></div>\n"); }

void page_bar(Page *page, const char *kind, double part, double whole) {
  if (part > 0 && whole > 0)
    page_put(page, "<i class=%s style=\"width:%.2f%%\"></i>", kind, 100 * part / whole);
}

static const char *read_text(Arena *arena, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MAX_SOURCE_BYTES)
    return NULL;
  const char *text = file_read(arena, path, NULL);
  return text && strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

// Clang records a path relative to the part that it shares with the compilation's directory.
static const char *find_source(Arena *arena, const char *directory, const char *file) {
  const char *text = NULL, *end = directory && *file != '/' ? strchr(directory, '\0') : NULL;
  for (; end && !text; end = memrchr(directory, '/', (size_t)(end - directory))) {
    text =
        read_text(arena, arena_printf(arena, "%.*s/%s", (int)(end - directory), directory, file));
  }
  return text ? text : read_text(arena, file);
}

void page_source(Page *page, const char *file, unsigned first_line, unsigned last_line) {
  if (!file || first_line == 0) return;
  Arena arena = {0};
  const char *text = find_source(&arena, source_directory(page->program), file);
  if (text) page_put(page, "<pre class=source>");
  for (unsigned line = 1; text && *text && line <= last_line; line++) {
    size_t length = strcspn(text, "\r\n");
    if (line >= first_line && line - first_line == MAX_SOURCE_LINES) {
      page_put(page, "<span><b></b>&hellip;</span>");
      break;
    }
    if (line >= first_line)
      page_put(page, "<span data-line=%u><b>%u</b>%s</span>", line, line,
               escaped(page, text, length));
    text += length;
    text += *text == '\r';
    text += *text == '\n';
  }
  if (text) page_put(page, "</pre>\n");
  arena_free(&arena);
}
