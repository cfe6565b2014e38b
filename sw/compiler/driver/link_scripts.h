// link_scripts.h: the linker scripts of a link: the default one, the user's, and what the driver
// adds to either.
#pragma once
#include "compiler/driver/driver.h"

typedef struct {
  WordList paths; // the default script, unless it is replaced, and then the user's
  WordList words; // of all these and the scripts that they include, without comments
  bool replaces_default;
} LinkScripts;

LinkScripts link_scripts_read(const Driver *driver);

// Whether the word stands in any script.
bool link_scripts_mention(const LinkScripts *scripts, const char *word);

// A last script. Whatever the others say, it saves the .trefoil.* sections of `objects`. Unless the
// user asked for --gc-sections, it also keeps the user's own sections that a script gathers.
const char *link_scripts_supplement(const Driver *driver, const LinkScripts *scripts,
                                    const char *const *objects);
