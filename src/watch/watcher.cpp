#include "watch/watcher.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>

#include "check/shadow.hpp"
#include "engine/schedule_name.hpp"
#include "report/wording.hpp"
#include "support/disk_cache.hpp"
#include "support/environment.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "watch/examine.hpp"
#include "watch/journal.hpp"
#include "watch/saver.hpp"

namespace wavegrid::watch {
namespace {

using std::uint64_t;
using Kind = Entry::Kind;

/// The hostile schedule is slow, so a kernel gets it for this many dispatches, and after those only
/// for one with more groups than any so far, until one has had `ample_groups`.
constexpr uint64_t hostile_dispatches = 4;
constexpr uint64_t ample_groups = 16;
constexpr std::size_t most_remembered = 4096;

class Checking final : public Watcher {
 public:
  Checking(std::filesystem::path folder, const DeviceInfo& device)
      : folder_(std::move(folder)),
        settings_(Settings::read(folder_)),
        width_(device.limits.width),
        journal_(folder_) {
    if (!settings_.save_folder.empty())
      saver_.emplace(settings_.save_folder, settings_.shown_folder);
    journal_.add({Kind::device});
  }

  void run(const Kernel& kernel, const Names& names, const engine::Launch& given,
           engine::ThreadPool& pool) override {
    const std::scoped_lock lock(running_);
    History& history = history_of(kernel);
    const Occasion occasion{names, ++dispatches_, settings_.profile};
    EngineOptions options = given.options;
    options.schedule =
        history.takes_hostile_schedule(kernel, given) ? Schedule::hostile : Schedule::forward;
    options.max_steps = steps_under(options.schedule, settings_.max_steps);
    engine::Launch launch{
        .tiling = given.tiling,
        .descriptors = given.descriptors,
        .allocations = given.allocations,
        .options = options,
        .groups_keep_running = given.groups_keep_running && !settings_.profile.empty(),
        .base_group = given.base_group};
    journal_.add({Kind::dispatches, name_of(options.schedule), kernel.code.width});
    if (saver_) saver_->remember(kernel, launch);

    const Examination result = examine(kernel, history.portrait, names, launch, arena_, pool);
    const std::string title = title_of(history.portrait, names);
    if (result.seen.launches == 0) {
      note_failure("a dispatch of `" + title + "` ran unchecked", result.failure);
      engine::Observer idle;
      launch.observer = &idle;
      return engine::run(kernel.code, launch, pool);
    }
    for (const Finding& finding : result.seen.findings.all()) {
      journal_.add({Kind::finding, title, kernel.code.width, finding.count, "", finding},
                   [&](Entry& entry) {
                     add_context(entry.finding, kernel, history.portrait, occasion, &launch);
                     keep_source(kernel, entry);
                     if (saver_) saver_->save(entry.finding, kernel, occasion, launch);
                   });
    }
    journal_.add({.kind = Kind::threads, .count = result.seen.threads});
    journal_.add({.kind = Kind::shadow_bytes, .count = result.seen.shadow_bytes});
    if (result.seen.lost_count) journal_.add({.text = lost_count_note("`" + title + "`")});
    if (!result.failure) return;
    journal_.add({.text = text("a dispatch of `{}` was stopped before its end, so the program lost "
                               "its device",
                               title)});
    std::rethrow_exception(result.failure);
  }

  void exceeded(const Kernel& kernel, const Names& names, const std::string& reason) override {
    const std::string gpu = settings_.profile.empty() ? "the device" : settings_.profile;
    add_limit(kernel, names, text("this kernel is past what {} offers: {}", gpu, reason),
              "keep within the limits and features that the device reports");
  }

  void refused(const Kernel& kernel, const Names& names, const std::string& reason) override {
    add_limit(kernel, names,
              "wavegrid cannot run this kernel, so its pipeline was refused and it is not "
              "checked: " +
                  reason,
              "use only valid SPIR-V, and only the features that the device reports");
  }

 private:
  /// Of one entry point with one set of constants.
  struct History {
    Portrait portrait;
    uint64_t hostile_runs = 0;
    uint64_t hostile_groups = 0;

    /// Only a wait needs that schedule to show: races are found by order.
    bool takes_hostile_schedule(const Kernel& kernel, const engine::Launch& launch) {
      const auto& vigils = kernel.code.probes.vigils;
      const uint64_t groups = std::min(launch.tiling.group_count.volume(), ample_groups);
      if (!kernel.code.probes.order_matters ||
          std::ranges::all_of(vigils, [](auto& vigil) { return vigil.polled == 0; }) ||
          (hostile_runs >= hostile_dispatches && groups <= hostile_groups)) {
        return false;
      }
      ++hostile_runs;
      hostile_groups = std::max(hostile_groups, groups);
      return true;
    }
  };

  History& history_of(const Kernel& kernel) {
    std::string key =
        text("{} {} {}", kernel.hash, kernel.module.entry().string(2), kernel.constants);
    if (const auto known = histories_.find(key); known != histories_.end()) return known->second;
    if (histories_.size() == most_remembered) histories_.clear();
    return histories_.emplace(std::move(key), History{Portrait(kernel)}).first->second;
  }

  void note_failure(const std::string& what, const std::exception_ptr& failure) {
    try {
      std::rethrow_exception(failure);
    } catch (const Error& error) {
      journal_.add({.text = text("{}: {}", what, error.what())});
    }
  }

  /// Leaves the module for the command, which takes the text of the finding's lines from it.
  void keep_source(const Kernel& kernel, Entry& entry) const {
    const auto& places = entry.finding.locations;
    if (std::ranges::all_of(places, [](auto& place) { return place.line == 0; })) return;
    entry.module = digest(kernel.hash) + ".spv";
    if (std::error_code error; std::filesystem::exists(folder_ / entry.module, error)) return;
    PendingFile file(folder_ / entry.module);
    file.write(spirv::bytes_of(spirv::serialize(kernel.module)));
    file.commit();
  }

  void add_limit(const Kernel& kernel, const Names& names, const std::string& message,
                 const char* fix) {
    const Portrait portrait(kernel);
    const std::string title = title_of(portrait, names);
    const Finding finding{.rule = Rule::device_limit,
                          .message = report::printable(message, 1000),
                          .subject = settings_.profile,
                          .locations = {{title}},
                          .widths = {width_},
                          .fix = fix};
    // Sizes differ between dispatches and widths, and the limit that they pass does not.
    std::string cause = finding.message;
    std::erase_if(cause, [](char letter) { return letter >= '0' && letter <= '9'; });
    journal_.add({Kind::finding, text("{}\n{}\n{}", title, settings_.profile, cause), width_, 1, "",
                  finding},
                 [&](Entry& entry) {
                   add_context(entry.finding, kernel, portrait, {names, 0, {}}, nullptr);
                 });
  }

  const std::filesystem::path folder_;
  const Settings settings_;
  const std::uint32_t width_;
  Journal journal_;

  std::mutex running_;  // guards the rest
  std::shared_ptr<checker::Arena> arena_ = std::make_shared<checker::Arena>();
  std::map<std::string, History> histories_;
  uint64_t dispatches_ = 0;
  std::optional<Saver> saver_;
};

}  // namespace

std::unique_ptr<Watcher> Watcher::from_environment(const DeviceInfo& device) {
  const std::optional<std::string> folder = environment(folder_variable);
  return folder ? std::make_unique<Checking>(*folder, device) : nullptr;
}

}  // namespace wavegrid::watch
