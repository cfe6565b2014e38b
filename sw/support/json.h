// json.h: what Jansson leaves to its callers.
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

// Members of an object: 0 or "" if absent or of another type.
static inline json_int_t json_integer_at(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

static inline const char *json_text_at(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static inline void json_set_integer(json_t *object, const char *key, uint64_t value) {
  json_object_set_new(object, key, json_integer((json_int_t)value));
}

// As file_write(), with a final newline. `flags` are those of json_dumps().
bool json_write(const char *path, const json_t *json, size_t flags);
