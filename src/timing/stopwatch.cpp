#include "timing/stopwatch.hpp"

#include <utility>

namespace wavegrid {
namespace {

/// Each turn waits for the last, so a GPU takes some 0.2 ms.
constexpr const char* hold_kernel = R"(
RWStructuredBuffer<uint> word;
[numthreads(1, 1, 1)] void main(uniform uint turns) {
  uint x = word[0];
  for (uint i = 0; i < turns; ++i) x = (x ^ x >> 15) * 0x9e3779b1 + 1;
  word[0] = x;
})";

}  // namespace

Stopwatch::Stopwatch(Device device, bool always_ahead) : device_(std::move(device)) {
  if (!always_ahead && !device_.info().id.starts_with("cuda")) return;
  hold_ = device_.load(Source::slang(hold_kernel));
  word_ = device_.allocate<std::uint32_t>(1);
}

double Stopwatch::milliseconds(const std::function<void()>& work) const {
  if (hold_) (*hold_)(Groups{1}, {{"word", word_}, {"turns", 25000}});
  const Timer timer = device_.start_timer();
  work();
  return timer.milliseconds();
}

}  // namespace wavegrid
