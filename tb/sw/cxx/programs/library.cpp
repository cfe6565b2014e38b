// Uses each part of the library that has code outside the headers, and prints what it finds.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <ranges>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

struct Noisy {
  int number;
  explicit Noisy(int number) : number(number) { printf("+%d ", number); }
  Noisy(const Noisy &) = delete;
  virtual ~Noisy() { printf("-%d ", number); }
};

// More than the 32 exit handlers that C promises.
template <int Number> Noisy &local_static() {
  static Noisy object(Number);
  return object;
}

Noisy first(100), second(101);
[[gnu::init_priority(200)]] Noisy earliest(99);

void statics() {
  []<int... Numbers>(std::integer_sequence<int, Numbers...>) {
    (local_static<Numbers>(), ...);
    atexit([] { printf("between "); });
    (local_static<Numbers + 20>(), ...);
  }(std::make_integer_sequence<int, 24>());
}

void strings(int seed) {
  std::string text = "short";
  for (int i = 0; i < 5; i++) text += " " + std::to_string(seed * -1234567 * i);
  text.replace(text.find("rt"), 2, "uted").insert(0, 3, '>');
  size_t length;
  int number = std::stoi("  -0x7f and more", &length, 16);
  printf("\n%s %d %zu %g %llu %s %s\n", text.c_str(), number, length, std::stod("2.5e3"),
         std::stoull("18446744073709551615"), std::to_string(INT64_MIN).c_str(),
         std::to_string(0.125F).c_str());
  std::out_of_range error(text.substr(3, 7)), copy("other");
  copy = error;
  printf("%s\n", static_cast<std::exception &>(copy).what());
}

void containers(int seed) {
  std::vector<int> numbers;
  numbers.reserve(3);
  for (int i = 0; i < 200; i++) numbers.push_back((i + seed) * 7919 % 257 - 128);
  std::ranges::sort(numbers);
  std::unordered_map<int, int> counts;
  for (int number : numbers) counts[number / 3]++;
  std::map<int, int> ordered(counts.begin(), counts.end());
  std::deque<int> queue;
  for (auto [key, count] : ordered | std::views::take(9)) queue.push_front(key * count);
  // NOLINTNEXTLINE(modernize-avoid-bind)
  std::function<int(int)> less_first = std::bind(std::minus(), std::placeholders::_1, numbers[0]);
  for (int number : queue) printf("%d ", less_first(number));
  printf("%d\n", std::ranges::is_sorted(numbers) && counts.load_factor() <= 1);
}

void pointers() {
  std::weak_ptr<Noisy> watcher;
  {
    auto owner = std::make_shared<Noisy>(200);
    watcher = owner;
    printf("%ld ", watcher.lock().use_count());
    std::shared_ptr<Noisy> adopted = std::make_unique<Noisy>(201);
  }
  struct alignas(256) Aligned {
    char byte;
  };
  auto aligned = std::make_unique<Aligned[]>(3);
  volatile size_t too_much = SIZE_MAX / 2;
  void *volatile refused = operator new[](too_much, std::nothrow);
  void *volatile address = aligned.get();
  printf("%d %d %d\n", !watcher.lock(), !refused, reinterpret_cast<uintptr_t>(address) % 256 == 0);
  operator delete[](refused);
}

} // namespace

int main(int argc, char **) {
  auto start = std::chrono::steady_clock::now();
  std::atomic<int> seed = argc;
  statics();
  strings(++seed);
  containers(seed);
  pointers();
  printf("%d\n", std::chrono::steady_clock::now() > start);
}
