#include "analysis/run.hpp"

#include <algorithm>
#include <cfenv>
#include <mutex>

#include "analysis/grid_hint.hpp"
#include "analysis/ledger.hpp"
#include "backend/cpu/cpu_backend.hpp"
#include "runtime/kernel_state.hpp"
#include "support/fail.hpp"

namespace wavegrid::analysis {
namespace {

/// Huge as any type of number, or else not a number, so that no tolerance hides it.
constexpr std::uint32_t leftover = 0x7f7f7f7f;

class RoundingMode {
 public:
  explicit RoundingMode(int mode) { std::fesetround(mode); }
  RoundingMode(const RoundingMode&) = delete;
  RoundingMode& operator=(const RoundingMode&) = delete;
  ~RoundingMode() { std::fesetround(before_); }

 private:
  int before_ = std::fegetround();
};

/// The work may keep its device for longer than the run, and with it this.
class Recorder final : public detail::Witness {
 public:
  Recorder(Bench& bench, const Configuration& configuration)
      : bench_(&bench),
        configuration_(configuration),
        checker_(std::make_shared<checker::Checker>(
            bench.arena,
            configuration.traced ? std::optional(configuration.traced->second) : std::nullopt)) {}

  const std::shared_ptr<checker::Checker>& observer() const { return checker_; }

  std::optional<std::uint32_t> left_unset(backend::Range buffer) override {
    const std::scoped_lock lock(mutex_);
    ++outcome_.unset_buffers;
    last_unset_ = buffer;
    return configuration_.has_leftovers ? std::optional(leftover) : std::nullopt;
  }

  void uploaded(backend::Range target) override {
    const std::scoped_lock lock(mutex_);
    if (target.memory != last_unset_.memory || target.size != last_unset_.size) return;
    --outcome_.unset_buffers;
    last_unset_ = {};
  }

  void loading(const Source& source) override {
    const std::scoped_lock lock(mutex_);
    if (bench_ == nullptr) return;
    bench_->sources.add(source);
    outcome_.kernel = source.path.string();
    outcome_.used_device = true;
  }

  void refused(const Error& error) override {
    const std::scoped_lock lock(mutex_);
    refusal_ = error.what();
  }

  void launch(const Launch& launch, const std::function<void()>& run) override {
    const std::scoped_lock lock(mutex_);
    if (bench_ == nullptr)
      fail("this device's check is over; launch inside the function that it was given to");
    last_unset_ = {};
    if (variants_.insert(launch.variant.program.get()).second) meet(launch);
    const Signature& signature = launch.variant.compiled.signature;
    ledger_.note_launch(signature, launch.bindings);
    outcome_.kernel = launch.kernel.name();
    outcome_.widths.insert(launch.variant.width);
    outcome_.is_all_pinned &= launch.variant.is_pinned;
    if (signature.uses_waves) {
      const Extent size = launch.variant.group_size();
      const Extent last = launch.grid ? geometry::tile(*launch.grid, size).last_size : size;
      outcome_.wave_uses.insert({size.volume(), last.volume(), signature.shared_bytes != 0});
      outcome_.has_tall_groups |= size.y > 1;
    }
    checker_->expect(launch.kernel.name());
    {
      const RoundingMode rounding(configuration_.rounding);
      run();
    }
    if (!launch.kernel.adapts_to_device && outcome_.hints.size() < 4) {
      const std::vector<Finding>& found = checker_->observations().findings.all();
      std::string hint =
          grid_hint(launch, std::ranges::count(found, Rule::out_of_bounds, &Finding::rule) != 0);
      if (!hint.empty()) outcome_.hints.insert(std::move(hint));
    }
    tick();
  }

  void copied(backend::Range source, backend::Range target) override {
    const std::scoped_lock lock(mutex_);
    ledger_.note_copy(source, target);
  }

  void downloaded(backend::Range source, ElementType type,
                  std::span<const std::byte> bytes) override {
    const std::scoped_lock lock(mutex_);
    keep(ledger_.describe(source, type), bytes);
  }

  void downloaded(const detail::ImageState& image, std::span<const std::byte> bytes) override {
    const std::scoped_lock lock(mutex_);
    keep(ledger_.describe(image), bytes);
  }

  /// Only during a launch.
  void tick() const {
    if (bench_->tick) bench_->tick(checker_->threads_started());
  }

  bool has_refused_with(std::string_view message) const {
    return !refusal_.empty() && message.find(refusal_) != std::string_view::npos;
  }

  Outcome finish() {
    const std::scoped_lock lock(mutex_);
    bench_ = nullptr;
    outcome_.seen = std::move(checker_->observations());
    outcome_.seen.findings.drop_consequences();
    return std::move(outcome_);
  }

 private:
  void meet(const Launch& launch) {
    if (launch.kernel.language() == Language::spirv)
      bench_->sources.add(launch.variant.compiled.module);
    if (configuration_.surveys && !launch.kernel.adapts_to_device) bench_->refusals.survey(launch);
  }

  void keep(Download download, std::span<const std::byte> bytes) {
    if (bench_ == nullptr) return;
    if (configuration_.traced && configuration_.traced->first == download.key) {
      outcome_.writer = checker_->observations().last_writer;
    }
    // One that is ignored stays, empty, to show that its name is right.
    if (std::ranges::count(bench_->options.ignore, download.name()) == 0) {
      download.bytes.assign(bytes.begin(), bytes.end());
    } else {
      download.header = {};
    }
    outcome_.downloads.push_back(std::move(download));
  }

  std::mutex mutex_;
  Bench* bench_;  // null once the run is over
  Configuration configuration_;
  std::shared_ptr<checker::Checker> checker_;
  Ledger ledger_;
  std::set<const backend::Program*> variants_;
  backend::Range last_unset_ = {};  // since the last launch
  std::string refusal_;
  Outcome outcome_;
};

}  // namespace

const Download* Outcome::find(const Download::Key& key) const {
  const auto found = std::ranges::find(downloads, key, &Download::key);
  return found != downloads.end() ? &*found : nullptr;
}

Outcome run_once(Bench& bench, const Configuration& configuration) {
  const auto recorder = std::make_shared<Recorder>(bench, configuration);
  const EngineOptions options{.layout = configuration.layout,
                              .schedule = configuration.schedule,
                              .max_steps = bench.options.max_steps,
                              .interrupted = [recorder] { return recorder->tick(), false; },
                              .print = [](std::string_view /*line*/) {}};
  Device device = detail::Access::make_device(
      cpu::open(configuration.device, options, {recorder->observer(), configuration.samples}));
  const std::shared_ptr<detail::Context> context = detail::Access::state(device).context;
  context->witness = recorder;
  std::exception_ptr failure;
  bool is_refusal = false;
  try {
    bench.work(device);
  } catch (const Error& error) {
    failure = std::current_exception();
    is_refusal = recorder->has_refused_with(error.what());
  } catch (...) {
    failure = std::current_exception();
  }
  Outcome outcome = recorder->finish();
  outcome.used_device |= context->backend->statistics().bytes_allocated != 0;
  outcome.failure = failure;
  outcome.is_refusal = is_refusal;
  return outcome;
}

}  // namespace wavegrid::analysis
