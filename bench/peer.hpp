// CUB, behind an interface that needs no CUDA to compile.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace wavegrid::bench {

using Words = std::vector<std::uint32_t>;

struct Measured {
  double milliseconds = 0;
  Words output;  ///< Of one more run, into memory that was overwritten first.
};

/// The median of 15 calls of `run`, which times itself, after 0.2 s of calls that are not counted.
double median_of_runs(const std::function<double()>& run);

class Peer {
 public:
  virtual ~Peer() = default;

  virtual std::string name() const = 0;
  virtual std::string device_name() const = 0;

  virtual Measured copy(const Words& input) = 0;
  virtual Measured select_below(const Words& input, std::uint32_t limit) = 0;
  virtual Measured histogram(const Words& keys, std::uint32_t bins) = 0;
};

/// Null if the benchmark was built without CUDA, or there is no CUDA device.
std::unique_ptr<Peer> open_cub();

}  // namespace wavegrid::bench
