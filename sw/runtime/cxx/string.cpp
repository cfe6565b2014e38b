// string.cpp: the members of std::string that its header leaves out of line, and its conversions.
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>
#include <utility>

_LIBCPP_BEGIN_NAMESPACE_STD

#define INSTANTIATE(...) template __VA_ARGS__;
_LIBCPP_STRING_V1_EXTERN_TEMPLATE_LIST(INSTANTIATE, char)
template string operator+ <char, char_traits<char>, allocator<char>>(const char *, const string &);

namespace {

// `read` is one of the family of strtol() and strtod().
template <class Number, class... Base>
Number parse(const char *caller, const string &text, size_t *length,
             Number read(const char *, char **, Base...), Base... base) {
  char *end;
  int earlier_error = exchange(errno, 0);
  Number value = read(text.c_str(), &end, base...);
  if (exchange(errno, earlier_error) == ERANGE)
    __libcpp_verbose_abort("%s: \"%s\" is out of range", caller, text.c_str());
  if (end == text.c_str()) __libcpp_verbose_abort("%s: \"%s\" is no number", caller, text.c_str());
  if (length) *length = static_cast<size_t>(end - text.c_str());
  return value;
}

template <class Integer> string integer_text(Integer value) {
  char room[numeric_limits<Integer>::digits10 + 2], *end = room + sizeof room, *first = end;
  auto rest = static_cast<make_unsigned_t<Integer>>(value);
  if (value < 0) rest = -rest;
  do *--first = static_cast<char>('0' + rest % 10);
  while (rest /= 10);
  if (value < 0) *--first = '-';
  return {first, end};
}

template <class Real> string real_text(const char *format, Real value) {
  string text(static_cast<size_t>(snprintf(nullptr, 0, format, value)), '\0');
  snprintf(text.data(), text.size() + 1, format, value);
  return text;
}

} // namespace

static_assert(sizeof(int) == sizeof(long));
int stoi(const string &text, size_t *length, int base) {
  return parse("stoi", text, length, strtol, base);
}

long stol(const string &text, size_t *length, int base) {
  return parse("stol", text, length, strtol, base);
}

unsigned long stoul(const string &text, size_t *length, int base) {
  return parse("stoul", text, length, strtoul, base);
}

long long stoll(const string &text, size_t *length, int base) {
  return parse("stoll", text, length, strtoll, base);
}

unsigned long long stoull(const string &text, size_t *length, int base) {
  return parse("stoull", text, length, strtoull, base);
}

float stof(const string &text, size_t *length) { return parse("stof", text, length, strtof); }
double stod(const string &text, size_t *length) { return parse("stod", text, length, strtod); }

long double stold(const string &text, size_t *length) {
  return parse("stold", text, length, strtold);
}

string to_string(int value) { return integer_text(value); }
string to_string(unsigned value) { return integer_text(value); }
string to_string(long value) { return integer_text(value); }
string to_string(unsigned long value) { return integer_text(value); }
string to_string(long long value) { return integer_text(value); }
string to_string(unsigned long long value) { return integer_text(value); }
string to_string(float value) { return real_text<double>("%f", value); }
string to_string(double value) { return real_text("%f", value); }
string to_string(long double value) { return real_text("%Lf", value); }

_LIBCPP_END_NAMESPACE_STD
