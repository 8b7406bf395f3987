#include "profile/profiler.hpp"

#include "profile/requests.hpp"

namespace wavegrid::profiler {
namespace {

using std::uint32_t;
using std::uint64_t;

constexpr uint64_t most_unsampled_threads = uint64_t{1} << 22;
constexpr uint64_t sampled_threads = uint64_t{1} << 20;

}  // namespace

struct Profiler::Tally final : engine::Tally {
  explicit Tally(const engine::Code& code)
      : lane_counter(code.width),
        request_counter(code),
        blocks(code.blocks.size()),
        requests(code.metering.requests.size()) {}

  void ran(uint32_t block, const engine::Lanes& lanes, engine::Column condition) override {
    lane_counter.count(lanes, condition, blocks[block]);
  }
  void requested(uint32_t request, const engine::Lanes& lanes,
                 const engine::Addresses& addresses) override {
    request_counter.count(request, lanes, addresses, requests[request]);
  }

  LaneCounter lane_counter;
  RequestCounter request_counter;
  std::vector<LaneCounts> blocks;
  std::vector<Cost> requests;
};

Profiler::Profiler(uint32_t sample) : sample_(sample) {}

Profiler::~Profiler() = default;

void Profiler::expect(Subject subject) {
  subject_ = std::move(subject);
  last_launch_.reset();
}

uint64_t Profiler::groups_to_count(const geometry::Tiling& tiling) const {
  const uint64_t groups = tiling.group_count.volume();
  if (sample_ == ProfileOptions::every_group) return groups;
  if (sample_ != 0) return std::min<uint64_t>(groups, sample_);
  const uint64_t threads = tiling.group_size.volume();
  return groups <= most_unsampled_threads / threads ? groups : sampled_threads / threads;
}

void Profiler::launch_started(const engine::Code& code) {
  code_ = &code;
  tallies_.clear();
}

engine::Tally& Profiler::add_tally() {
  auto tally = std::make_unique<Tally>(*code_);
  const std::scoped_lock lock(mutex_);
  return *tallies_.emplace_back(std::move(tally));
}

void Profiler::launch_ended(const engine::Code& code, const engine::Launch& launch) {
  Tally& sum = *tallies_.front();
  for (const std::unique_ptr<Tally>& tally : std::span(tallies_).subspan(1)) {
    for (std::size_t at = 0; at < sum.blocks.size(); ++at) sum.blocks[at] += tally->blocks[at];
    for (std::size_t at = 0; at < sum.requests.size(); ++at) {
      sum.requests[at] += tally->requests[at];
    }
  }
  ledger_.add(code, subject_, sum.blocks, sum.requests);
  const geometry::Tiling& tiling = launch.tiling;
  last_launch_ = {
      .kernel = subject_.name,
      .grid = Groups(tiling.group_count),
      .group_size = tiling.group_size,
      .group_count = tiling.group_count,
      .last_group_size = tiling.last_size,
      .width = code.width,
      .counted_groups = launch.end_group,
      .counted_first = launch.end_group != tiling.group_count.volume() && !launch.sample};
}

}  // namespace wavegrid::profiler
