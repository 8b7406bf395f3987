// The meter that `wavegrid::profile` gives the engine.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/meter.hpp"
#include "profile/ledger.hpp"

namespace wavegrid::profiler {

class Profiler final : public engine::Meter {
 public:
  /// `sample` is as in ProfileOptions.
  explicit Profiler(std::uint32_t sample);
  ~Profiler() override;

  /// Says what the next launch is of.
  void expect(Subject subject);
  /// That launch, if it had any groups. Its grid is given in groups.
  const std::optional<ProfiledLaunch>& last_launch() const { return last_launch_; }
  const Ledger& ledger() const { return ledger_; }

  std::uint64_t groups_to_count(const geometry::Tiling& tiling) const override;
  void launch_started(const engine::Code& code) override;
  engine::Tally& add_tally() override;
  void launch_ended(const engine::Code& code, const engine::Launch& launch) override;

 private:
  struct Tally;

  std::uint32_t sample_;
  Subject subject_;
  const engine::Code* code_ = nullptr;
  std::mutex mutex_;  // guards the list of tallies
  std::vector<std::unique_ptr<Tally>> tallies_;
  std::optional<ProfiledLaunch> last_launch_;
  Ledger ledger_;
};

}  // namespace wavegrid::profiler
