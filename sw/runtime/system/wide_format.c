// wide_format.c: the wprintf and wscanf families.
#include "runtime/system/format.h"
#include "runtime/system/host.h"
#include "runtime/system/stream.h"

typedef struct {
  wchar_t *next;
  size_t room; // with that of the final zero
} Buffer;

static bool put_in_file(Sink *sink, wint_t character) {
  return fputwc((wchar_t)character, sink->target) != WEOF;
}

static bool put_in_buffer(Sink *sink, wint_t character) {
  Buffer *buffer = sink->target;
  if (buffer->room == 1) return false;
  buffer->room--;
  *buffer->next++ = (wchar_t)character;
  return true;
}

static wint_t get_from_file(Source *source) { return fgetwc(source->origin); }
static void unget_to_file(Source *source, wint_t character) { ungetwc(character, source->origin); }

static wint_t get_from_text(Source *source) {
  wint_t character = format_take(source->origin);
  return character ? character : WEOF;
}

static void unget_to_text(Source *source, wint_t character) {
  (void)character;
  ((Format *)source->origin)->wide--;
}

REPLACEABLE int vfwprintf(FILE *file, const wchar_t *format, va_list values) {
  HOLD(lock_of(file));
  fwide(file, 1);
  return __rt_format_print(&(Sink){put_in_file, file}, (Format){.wide = format}, values);
}

REPLACEABLE int vswprintf(wchar_t *text, size_t room, const wchar_t *format, va_list values) {
  if (!room) return -1;
  Buffer buffer = {text, room};
  int count = __rt_format_print(&(Sink){put_in_buffer, &buffer}, (Format){.wide = format}, values);
  text[room - buffer.room] = '\0';
  return count;
}

REPLACEABLE int vfwscanf(FILE *file, const wchar_t *format, va_list values) {
  HOLD(lock_of(file));
  return __rt_format_scan(&(Source){get_from_file, unget_to_file, file}, (Format){.wide = format},
                          values);
}

REPLACEABLE int vswscanf(const wchar_t *text, const wchar_t *format, va_list values) {
  Source source = {get_from_text, unget_to_text, &(Format){.wide = text}};
  return __rt_format_scan(&source, (Format){.wide = format}, values);
}

REPLACEABLE int vwprintf(const wchar_t *format, va_list values) {
  return vfwprintf(stdout, format, values);
}
REPLACEABLE int vwscanf(const wchar_t *format, va_list values) {
  return vfwscanf(stdin, format, values);
}

#define RETURN_WITH_VALUES(function, ...)                                                          \
  va_list values;                                                                                  \
  va_start(values, format);                                                                        \
  int result = function(__VA_ARGS__, values);                                                      \
  va_end(values);                                                                                  \
  return result

REPLACEABLE int wprintf(const wchar_t *format, ...) { RETURN_WITH_VALUES(vwprintf, format); }
REPLACEABLE int wscanf(const wchar_t *format, ...) { RETURN_WITH_VALUES(vwscanf, format); }

REPLACEABLE int fwprintf(FILE *file, const wchar_t *format, ...) {
  RETURN_WITH_VALUES(vfwprintf, file, format);
}

REPLACEABLE int fwscanf(FILE *file, const wchar_t *format, ...) {
  RETURN_WITH_VALUES(vfwscanf, file, format);
}

REPLACEABLE int swprintf(wchar_t *text, size_t room, const wchar_t *format, ...) {
  RETURN_WITH_VALUES(vswprintf, text, room, format);
}

REPLACEABLE int swscanf(const wchar_t *text, const wchar_t *format, ...) {
  RETURN_WITH_VALUES(vswscanf, text, format);
}
