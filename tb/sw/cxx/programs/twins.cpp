// Loops as C++ programmers write them. For each it prints a name, and then the result and the
// cycles of it and of its twin in twins.c.
#include "twins.h"
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <span>
#include <trefoil.h>
#include <vector>

using std::vector;

namespace twins {

TWIN void scale(vector<int> &out, const vector<int> &in, int gain) {
  std::transform(in.begin(), in.end(), out.begin(), [gain](int x) { return x * gain + 1; });
}

TWIN int sum(const vector<int> &in) { return std::accumulate(in.begin(), in.end(), 0); }

TWIN int dot(std::span<const int8_t> a, std::span<const int8_t> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0);
}

// Its stores could change the vectors themselves, for all that the types say.
TWIN void blend(vector<uint8_t> &out, const vector<uint8_t> &a, const vector<uint8_t> &b) {
  for (size_t i = 0; i < out.size(); i++) out[i] = static_cast<uint8_t>((a[i] + b[i] + 1) >> 1);
}

template <class Real> TWIN void saxpy(vector<Real> &y, const vector<Real> &x, Real a) {
  auto add = [&](size_t count) {
    for (size_t i = 0; i < count; i++) y[i] += a * x[i];
  };
  add(x.size());
}

TWIN int find(const vector<int> &in, int key) { return std::ranges::find(in, key) - in.begin(); }

TWIN int count(const vector<uint8_t> &in, uint8_t limit) {
  return std::ranges::count_if(in, [&](uint8_t x) { return x > limit; });
}

TWIN void clamp(vector<int> &data, int low, int high) {
  for (int &x : data) x = std::clamp(x, low, high);
}

TWIN void fill(vector<int> &out, const int &value) { std::fill(out.begin(), out.end(), value); }

TWIN int largest(const vector<int> &in) { return *std::max_element(in.begin(), in.end()); }

template <class Element> struct Matrix {
  int side;
  vector<Element> &elements;

  Element &operator()(int row, int column) const { return elements[row * side + column]; }

  TWIN void set_product(const Matrix &a, const Matrix &b) const {
    for (int i = 0; i < side; i++)
      for (int j = 0; j < side; j++) {
        Element sum = 0;
        for (int k = 0; k < side; k++) sum += a(i, k) * b(k, j);
        (*this)(i, j) = sum;
      }
  }
};

} // namespace twins

namespace {

// The compiler knows neither the sizes nor the arguments.
volatile int one = 1;
vector<int> words(WORDS *one), other_words(WORDS *one), word_results(WORDS *one);
vector<uint8_t> bytes(BYTES *one), other_bytes(BYTES *one), byte_results(BYTES *one);
vector<float> floats(WORDS *one), float_results(WORDS *one);
int scalar_result;

TWIN void reset_results() {
  word_results = other_words;
  byte_results = bytes;
  float_results = floats;
  scalar_result = 0;
}

template <class Element> TWIN unsigned checksum(const vector<Element> &elements) {
  unsigned sum = 0, weight = 1;
  for (Element element : elements) sum += static_cast<int>(element) * (weight += 2);
  return sum;
}

TWIN void compare(const char *name, void (*in_cxx)(), void (*in_c)()) {
  printf("%s", name);
  for (auto work : {in_cxx, in_c}) {
    reset_results();
    uint64_t start = trefoil_cycles();
    work();
    auto cycles = static_cast<unsigned>(trefoil_cycles() - start);
    printf(" %u %u",
           scalar_result + checksum(word_results) + checksum(byte_results) +
               checksum(float_results),
           cycles);
  }
  printf("\n");
}

#define COMPARE(name, in_cxx, in_c) compare(#name, [] { in_cxx; }, [] { in_c; })

std::span<const int8_t> as_signed(const vector<uint8_t> &data) {
  return {reinterpret_cast<const int8_t *>(data.data()), data.size()};
}

} // namespace

int main() {
  for (int i = 0; i < BYTES; i++) bytes[i] = i * 37, other_bytes[i] = i * i >> 3;
  for (int i = 0; i < WORDS; i++) {
    words[i] = i * 7919 % 1009 - 500;
    other_words[i] = i ^ 0x155;
    floats[i] = static_cast<float>(i);
  }

  COMPARE(scale, twins::scale(word_results, words, 3 * one),
          c_scale(word_results.data(), words.data(), WORDS * one, 3 * one));
  COMPARE(sum, scalar_result = twins::sum(words), scalar_result = c_sum(words.data(), WORDS * one));
  COMPARE(dot, scalar_result = twins::dot(as_signed(bytes), as_signed(other_bytes)),
          scalar_result =
              c_dot(as_signed(bytes).data(), as_signed(other_bytes).data(), BYTES * one));
  COMPARE(blend, twins::blend(byte_results, bytes, other_bytes),
          c_blend(byte_results.data(), bytes.data(), other_bytes.data(), BYTES * one));
  COMPARE(saxpy, twins::saxpy(float_results, floats, static_cast<float>(one)),
          c_saxpy(float_results.data(), floats.data(), WORDS * one, static_cast<float>(one)));
  COMPARE(find, scalar_result = twins::find(words, words[WORDS - 3]),
          scalar_result = c_find(words.data(), WORDS * one, words[WORDS - 3]));
  COMPARE(count, scalar_result = twins::count(bytes, 99 * one),
          scalar_result = c_count(bytes.data(), BYTES * one, 99 * one));
  COMPARE(clamp, twins::clamp(word_results, 50 * one, 700 * one),
          c_clamp(word_results.data(), WORDS * one, 50 * one, 700 * one));
  COMPARE(fill, twins::fill(word_results, 5 * one),
          c_fill(word_results.data(), WORDS * one, 5 * one));
  COMPARE(largest, scalar_result = twins::largest(words),
          scalar_result = c_largest(words.data(), WORDS * one));
  using Matrix = twins::Matrix<int>;
  COMPARE(
      product,
      Matrix(SIDE * one, word_results).set_product({SIDE * one, words}, {SIDE * one, other_words}),
      c_product(word_results.data(), words.data(), other_words.data(), SIDE * one));
}
