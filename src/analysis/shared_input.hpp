// Gives each run of a program the same standard input.
#pragma once

#include <sys/types.h>

#include <array>
#include <cstddef>
#include <string>

namespace wavegrid::analysis {

/// A file is rewound. A pipe is relayed and remembered, but only as far as a run reads it: it may
/// never end, and what follows may be meant for another command.
class SharedInput {
 public:
  static constexpr std::size_t max_bytes = std::size_t{256} << 20;  ///< That it remembers.

  explicit SharedInput(std::size_t runs);
  SharedInput(const SharedInput&) = delete;
  SharedInput& operator=(const SharedInput&) = delete;
  ~SharedInput();

  /// Returns the descriptor that the run is to read.
  int start_run();
  /// To be called often during a run. It does not wait.
  void feed();
  void end_run();

  /// Whether a run read more than a later one can be given.
  bool is_cut() const { return is_cut_; }

 private:
  std::size_t unread() const;
  void take(std::size_t count);

  off_t file_start_;
  bool relays_;
  std::string kept_;
  bool is_cut_ = false;

  // Of this run.
  std::array<int, 2> relay_{-1, -1};
  bool ends_with_kept_ = false;
  std::size_t given_ = 0;  // of what was kept
  std::size_t lent_ = 0;   // copied to the relay, and still in the pipe
};

}  // namespace wavegrid::analysis
