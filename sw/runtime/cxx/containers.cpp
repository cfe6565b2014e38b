// containers.cpp: what the containers, algorithms and function objects leave out of line.
#include <algorithm>
#include <functional>
#include <unordered_map>

_LIBCPP_BEGIN_NAMESPACE_STD

// std::sort() comes here for plain numbers in their usual order. A comparison that it does not
// recognise gets the general algorithm from the header.
template <class Compare, class Iterator> void __sort(Iterator first, Iterator last, Compare) {
  sort(first, last, [](auto left, auto right) { return left < right; });
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a type
#define SORT(Number) template void __sort<__less<Number> &>(Number *, Number *, __less<Number> &);
SORT(char)
SORT(signed char)
SORT(unsigned char)
SORT(short)
SORT(unsigned short)
SORT(int)
SORT(unsigned)
SORT(long)
SORT(unsigned long)
SORT(long long)
SORT(unsigned long long)
SORT(float)
SORT(double)
SORT(long double)

static bool is_prime(size_t number) {
  for (size_t divisor = 2; divisor <= number / divisor; divisor++)
    if (number % divisor == 0) return false;
  return number > 1;
}

// The number of a hash table's buckets. Trial division costs far less than filling them.
size_t __next_prime(size_t least) {
  while (least && !is_prime(least)) least++;
  return least;
}

namespace placeholders {
const __ph<1> _1;
const __ph<2> _2;
const __ph<3> _3;
const __ph<4> _4;
const __ph<5> _5;
const __ph<6> _6;
const __ph<7> _7;
const __ph<8> _8;
const __ph<9> _9;
const __ph<10> _10;
} // namespace placeholders

_LIBCPP_END_NAMESPACE_STD
