// clocks.cpp: the clocks of <chrono>, on those of the C library.
#include <__chrono/steady_clock.h>
#include <__chrono/system_clock.h>
#include <ctime>

_LIBCPP_BEGIN_NAMESPACE_STD
namespace chrono {

static microseconds read(clockid_t clock) {
  timespec now;
  clock_gettime(clock, &now);
  return seconds(now.tv_sec) + microseconds(now.tv_nsec / 1000);
}

steady_clock::time_point steady_clock::now() noexcept { return time_point(read(CLOCK_MONOTONIC)); }
system_clock::time_point system_clock::now() noexcept { return time_point(read(CLOCK_REALTIME)); }

time_t system_clock::to_time_t(const time_point &time) noexcept {
  return duration_cast<seconds>(time.time_since_epoch()).count();
}

system_clock::time_point system_clock::from_time_t(time_t time) noexcept {
  return time_point(seconds(time));
}

} // namespace chrono
_LIBCPP_END_NAMESPACE_STD
