#include "support/readable_name.h"
#include <cstdlib>
#include <cstring>
#include <llvm/Demangle/Demangle.h>
#include <string>

static bool take(const char *&text, const char *start) {
  bool is_there = strncmp(text, start, strlen(start)) == 0;
  if (is_there) text += strlen(start);
  return is_there;
}

// Between parentheses, < and > may be operators.
static void skip_brackets(const char *&text) {
  int round = 0, other = 0;
  do {
    round += (*text == '(') - (*text == ')');
    if (!round) other += (*text == '<' || *text == '[') - (*text == '>' || *text == ']');
  } while (*++text && (round > 0 || other > 0));
}

static std::string without_brackets(const char *text) {
  std::string name;
  while (*text) {
    if (take(text, "(anonymous namespace)::") || take(text, "__1::") || take(text, " const"))
      continue;
    if (take(text, "operator")) {
      size_t length = *text == '(' || *text == '[' ? 2 : strspn(text, "+-*/%^&|~!=<>,");
      if (*text == ' ') length = strcspn(text, "(<[");
      // The last < of `operator<<int>` opens the template's arguments.
      if (length > 1 && text[length - 1] == '<' && (isalnum(text[length]) || text[length] == '_'))
        length--;
      name.append("operator").append(text, length);
      text += length;
    } else if (take(text, "$_") || take(text, "'lambda")) {
      name += "lambda";
      text += strspn(text, "0123456789'");
    } else if (strchr("(<[", *text)) {
      skip_brackets(text);
    } else {
      name += *text++;
    }
  }
  return name;
}

// A lambda's name holds the whole declaration of the function round it.
static std::string simplified(const char *declaration) {
  std::string name = without_brackets(declaration);
  for (size_t at; (at = name.find("lambda::operator()")) != name.npos;)
    name.erase(at + strlen("lambda"), strlen("::operator()"));
  // The algorithms of std::ranges are objects: `sort` is an instance of `__sort::__fn`.
  const std::string ranges = "std::ranges::";
  if (name.rfind(ranges + "__", 0) == 0 && name.find("::__fn::operator()") != name.npos)
    return name.erase(name.find("::__fn::")).erase(ranges.size(), strlen("__"));
  size_t return_type_end = name.find_last_of(" *&", name.find("operator"));
  return return_type_end == name.npos ? name : name.substr(return_type_end + 1);
}

const char *readable_name(Arena *arena, const char *symbol) {
  if (take(symbol, "__cxx_global_var_init")) return "static initialisation";
  if (strncmp(symbol, "_Z", 2) != 0) return symbol;
  std::string mangled(symbol, strcspn(symbol, "."));
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str())) return symbol;
  char *full = demangler.isFunction() ? demangler.getFunctionName(nullptr, nullptr)
                                      : demangler.finishDemangle(nullptr, nullptr);
  std::string name = demangler.isSpecialName() ? without_brackets(full) : simplified(full);
  free(full);
  return arena_printf(arena, "%s", name.c_str());
}
