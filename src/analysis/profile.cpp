// Runs the user's work once on a device that counts, and makes the report.
#include <wavegrid/profiler.hpp>

#include <algorithm>
#include <mutex>

#include "analysis/sources.hpp"
#include "analysis/targets.hpp"
#include "backend/cpu/cpu_backend.hpp"
#include "profile/advice.hpp"
#include "profile/profiler.hpp"
#include "report/wording.hpp"
#include "runtime/kernel_state.hpp"
#include "runtime/witness.hpp"
#include "support/fail.hpp"

namespace wavegrid {
namespace analysis {
namespace {

constexpr std::size_t most_launch_shapes = 1000;
constexpr std::uint32_t nvidia = 0x10de;

bool are_alike(const ProfiledLaunch& a, const ProfiledLaunch& b) {
  return a.kernel == b.kernel && a.grid.unit == b.grid.unit && a.grid.count == b.grid.count &&
         a.group_size == b.group_size && a.width == b.width;
}

/// The work may keep its device for longer than the profile takes, and with it this.
class LaunchLog final : public detail::Witness {
 public:
  explicit LaunchLog(std::uint32_t sample)
      : profiler_(std::make_shared<profiler::Profiler>(sample)) {}

  const std::shared_ptr<profiler::Profiler>& meter() const { return profiler_; }

  bool wants_calls() const override { return true; }

  void loading(const Source& source) override {
    const std::scoped_lock lock(mutex_);
    sources_.add(source);
  }

  void launch(const Launch& launch, const std::function<void()>& run) override {
    const std::scoped_lock lock(mutex_);
    if (is_over_)
      fail("this device's profile is over; launch inside the function that it was given to");
    const bool is_users = !launch.kernel.adapts_to_device;
    if (is_users && launch.kernel.language() == Language::spirv)
      sources_.add(launch.variant.compiled.module);
    uses_images_ |= std::ranges::any_of(launch.bindings, [](const backend::Binding& binding) {
      return binding.image != nullptr || (!binding.elements.empty() && binding.elements[0].image);
    });
    profiler_->expect({launch.kernel.name(), is_users, Sources::is_built_in});
    run();
    std::optional<ProfiledLaunch> made = profiler_->last_launch();
    if (!made) return;
    if (launch.grid) made->grid = *launch.grid;
    const auto known = std::ranges::find_if(
        launches_, [&](const ProfiledLaunch& other) { return are_alike(other, *made); });
    if (known != launches_.end()) {
      ++known->count;
    } else if (launches_.size() < most_launch_shapes) {
      launches_.push_back(std::move(*made));
    } else {
      ++unlisted_;
    }
  }

  void refused(const Error& /*error*/) override {}
  void copied(backend::Range /*source*/, backend::Range /*target*/) override {}
  void downloaded(backend::Range /*source*/, ElementType /*type*/,
                  std::span<const std::byte> /*bytes*/) override {}
  void downloaded(const detail::ImageState& /*image*/,
                  std::span<const std::byte> /*bytes*/) override {}

  ProfileReport finish(const DeviceInfo& device) {
    const std::scoped_lock lock(mutex_);
    is_over_ = true;
    const profiler::Ledger& ledger = profiler_->ledger();
    ProfileReport report;
    report.profile = device.name;
    report.launches = launches_;
    report.totals = ledger.totals;
    for (const auto& [place, counters] : ledger.lines) {
      if (place.line == 0 || counters.instructions == 0) continue;
      Location location{place.file, place.line};
      sources_.fill(location);
      const auto [file, is_new] = report.files.try_emplace(location.file);
      if (is_new) file->second = sources_.text_of(location.file);
      report.lines.push_back({std::move(location), counters});
    }
    report.advice = profiler::advise(ledger);
    for (Advice& advice : report.advice) sources_.fill(advice.location);
    add_notes(device, report);
    return report;
  }

 private:
  void add_notes(const DeviceInfo& device, ProfileReport& report) const {
    std::vector<std::string>& notes = report.notes;
    if (launches_.empty()) {
      notes.emplace_back("no thread ran, so nothing was counted");
    } else if (report.lines.empty()) {
      notes.emplace_back(
          "the SPIR-V has no lines, so there are only totals; give the source, or compile with -g");
    }
    if (const std::uint64_t outside = profiler_->ledger().lanes_outside; outside != 0) {
      notes.push_back(text(
          "{} out of bounds and left out, so memory is undercounted; `wavegrid check` shows where",
          report::counted(outside, "access was", "accesses were")));
    }
    if (device.vendor_id != nvidia && report.totals.requests + report.totals.shared_requests != 0) {
      notes.emplace_back(
          "sectors and banks are counted as on NVIDIA's GPUs (32-byte sectors, 32 banks of 4 "
          "bytes); this GPU's may differ");
    }
    if (uses_images_)
      notes.emplace_back(
          "images have no sectors here, since each GPU lays them out in its own way");
    if (unlisted_ != 0) {
      notes.push_back(text("{} counted and not listed, which may have been sampled",
                           report::counted(unlisted_, "more launch was", "more launches were")));
    }
  }

  std::mutex mutex_;
  std::shared_ptr<profiler::Profiler> profiler_;
  Sources sources_;
  std::vector<ProfiledLaunch> launches_;
  std::uint64_t unlisted_ = 0;
  bool uses_images_ = false;
  bool is_over_ = false;
};

}  // namespace
}  // namespace analysis

ProfileReport profile(const std::function<void(Device&)>& work, const ProfileOptions& options) {
  if (!work) fail("profile was given no function to call");
  const DeviceInfo identity = analysis::device_as(options.profile);
  const auto log = std::make_shared<analysis::LaunchLog>(options.sample);
  const EngineOptions engine{.max_steps = options.max_steps,
                             .interrupted = options.interrupted,
                             .print = [](std::string_view /*line*/) {}};
  Device device = detail::Access::make_device(cpu::open(
      identity, engine, {.meter = log->meter(), .skips_uncounted = options.skip_uncounted}));
  detail::Access::state(device).context->witness = log;
  work(device);
  return log->finish(identity);
}

}  // namespace wavegrid
