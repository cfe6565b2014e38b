#include "compiler/driver/cxx_gaps.h"
#include <regex.h>
#include <stdbool.h>

// Clang has not found the name, or the linker its definition. Colours may come between words.
#define UNDECLARED(names) "error: .*named '(" names ")'.* in namespace 'std"
#define UNDEFINED(names) "undefined symbol: ([^(]* )?(std::(__1::)?)?(" names ")"

static const struct {
  const char *pattern, *gap;
} gaps[] = {
    {"error: .*with exceptions disabled|" UNDEFINED(
         "__cxa_(throw|rethrow|[a-z]+_(catch|exception))|__gxx_personality|[a-z_]+_exception|"
         "exception_ptr"),
     "exceptions; where the library would throw, it prints a message and aborts"},
    {"error: .*requires -frtti|" UNDEFINED("__dynamic_cast|__cxxabiv1|typeinfo for|type_info"),
     "run-time type information, which typeid and dynamic_cast need"},
    {UNDECLARED(
         "j?thread|this_thread|[a-z_]*mutex|condition_variable.*|async|future|promise|latch|"
         "barrier|[a-z]+_semaphore") "|" UNDEFINED("__cxx_atomic_|__libcpp_atomic_|__call_once"),
     "threads or locks; std::atomic works, but for waiting"},
    {UNDECLARED("filesystem") "|error: .*undefined template 'std::basic_(i|o)?f(stream|ilebuf)",
     "file streams or <filesystem>; use <cstdio>"},
    {UNDEFINED("w?c(in|out|err|log)$|basic_(i|o|io)?(string)?(stream|ios)|ios_base|locale|ctype<"),
     "streams or locales, nor <regex> or <format>, which need them; use <cstdio>"},
    {UNDEFINED("to_chars"), "to_chars() for floating point; use snprintf()"},
    {UNDEFINED("basic_string<wchar_t|to_wstring|sto[a-z]+\\(.*wchar_t"), "std::wstring"},
    {UNDECLARED("random_device"), "source of entropy for std::random_device"},
    {UNDEFINED("pmr::"), "memory resources in std::pmr"},
    {UNDEFINED("(generic|system|error)_category|system_error|error_(code|condition)|"
               "__throw_system_error"),
     "error categories in <system_error>; use errno"},
    {UNDEFINED("gslice"), "std::gslice"},
};

static bool matches(const char *pattern, const char *log) {
  regex_t expression;
  if (regcomp(&expression, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0) return false;
  bool found = regexec(&expression, log, 0, NULL, 0) == 0;
  regfree(&expression);
  return found;
}

const char *cxx_gaps_explain(Arena *arena, const char *log) {
  const char *notes = "";
  for (size_t i = 0; *log && i < sizeof gaps / sizeof *gaps; i++)
    if (matches(gaps[i].pattern, log))
      notes = arena_printf(arena, "%snote: C++ on Trefoil has no %s\n", notes, gaps[i].gap);
  return notes;
}
