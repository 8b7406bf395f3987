// All rules that one run can judge, as one observer of the engine.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "check/findings.hpp"
#include "check/leeway.hpp"
#include "engine/observer.hpp"

namespace wavegrid::checker {

class Arena;

/// A byte of a device's memory.
struct Spot {
  std::uint32_t allocation = 0;  ///< The high word of its address.
  std::uint64_t offset = 0;
};

/// What the launches of a run have shown.
struct Observations {
  Findings findings;
  std::map<std::pair<std::string, std::uint32_t>, bool> lines;  ///< Whether a thread reached each.
  std::optional<Location> cut_ballot;
  std::optional<Location> last_writer;  ///< Of the spot that is traced.
  std::uint64_t launches = 0;
  std::uint64_t threads = 0;
  std::uint64_t shadow_bytes = 0;
  bool order_matters = false;
  bool adds_floats = false;
  bool adds_halves = false;
  bool makes_halves = false;
  bool has_waited = false;
  bool ran_out_of_steps = false;
  bool lost_count = false;  ///< As Races says.
};

class Checker final : public engine::Observer {
 public:
  Checker(std::shared_ptr<Arena> arena, std::optional<Spot> traced);
  ~Checker() override;

  /// Names the kernel of the next launch, and gives the leeway of each of its slots.
  void expect(std::string kernel, std::vector<Leeway> leeways = {}) {
    kernel_ = std::move(kernel);
    leeways_ = std::move(leeways);
  }
  Observations& observations() { return seen_; }
  /// Of all launches so far.
  std::uint64_t threads_started() const { return threads_started_; }

  void launch_started(const engine::Dispatch& dispatch) override;
  void launch_ended() override;
  void group_started(std::uint32_t seat, std::uint64_t group) override;
  void group_ended(std::uint32_t seat) override;
  void accessed(const engine::Cohort& cohort, const engine::AccessEvent& event) override;
  void reached(const engine::Cohort& cohort, std::uint32_t probe) override;
  void barrier_opened(std::uint32_t seat) override;
  void faulted(const engine::Cohort& cohort, std::uint32_t probe,
               const engine::Details& details) override;
  void waited(const engine::WaitEvent& event) override;

 private:
  struct Rules;

  void trace(const engine::Cohort& cohort, const engine::AccessEvent& event);
  void note_coverage();

  std::shared_ptr<Arena> arena_;
  std::optional<Spot> traced_;
  std::string kernel_;
  std::vector<Leeway> leeways_;
  std::unique_ptr<Rules> rules_;  // during a launch
  Observations seen_;
  std::uint64_t threads_started_ = 0;
};

}  // namespace wavegrid::checker
