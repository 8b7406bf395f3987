// The search. A variant is a point with a choice along each axis: the group size, the width, and
// each constant.
#include <wavegrid/tune.hpp>

#include <algorithm>
#include <array>

#include "analysis/contest.hpp"
#include "geometry/candidates.hpp"
#include "geometry/profile.hpp"
#include "runtime/kernel_state.hpp"
#include "runtime/tunings.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid {
namespace {

using analysis::Contest;
using Entrant = Contest::Entrant;
using Outcome = TuneVariant::Outcome;
using Point = std::vector<std::size_t>;

constexpr std::uint64_t max_variants = 4096;
constexpr std::size_t finalists = 6;
/// Less than this is noise, and the default stays.
constexpr double least_gain = 1.01;

double time_of(const Entrant* entrant) {
  return entrant->variant.outcome == Outcome::timed ? entrant->variant.median_milliseconds : 1e300;
}

template <class T>
void put_first(std::vector<T>& choices, const T& usual) {
  std::erase(choices, usual);
  choices.insert(choices.begin(), usual);
}

void check_values(const ConstantChoices& given, const Constant& constant) {
  for (const Number& value : given.values) {
    if (std::array<std::byte, 8> bytes{}; !value.store(constant.scalar, bytes.data()))
      fail("the constant {}: {}", quote(given.name), describe_misfit(value, constant.scalar));
  }
}

class Search {
 public:
  Search(Contest& contest, const DeviceInfo& device, Grid grid, const TuneOptions& options)
      : contest_(contest), options_(options), sizes_(options.group_sizes), widths_(options.widths) {
    const compile::Compiled& kernel = detail::Access::state(contest.by_default().kernel).declared();
    const Limits& limits = device.limits;
    if (sizes_.empty() && kernel.shape.is_open() && !options.kernel.group_size) {
      const std::uint32_t promise = options.kernel.max_group_threads;
      if (grid.unit == Grid::Unit::threads) {
        sizes_ =
            geometry::candidate_sizes(kernel.shape, grid.count, promise != 0 ? promise : max_uint32,
                                      limits, options.exhaustive);
      } else {
        notes.emplace_back(
            "in a grid of groups the size decides how many threads run, so it stays; give the grid "
            "in threads, or list sizes");
      }
    }
    if (widths_.empty() && options.kernel.width == 0 && kernel.pinned_width == 0) {
      for (std::uint32_t width = limits.min_width; width <= limits.max_width; width *= 2)
        widths_.push_back(width);
    }
    for (const std::uint32_t width : options.widths) geometry::checked_width(width);
    put_first(sizes_, contest.by_default().variant.group_size);
    put_first(widths_, contest.by_default().variant.width);
    lengths_ = {sizes_.size(), widths_.size()};
    for (const ConstantChoices& constant : options.constants) {
      check_constant(constant, kernel.signature);
      lengths_.push_back(constant.values.size() + 1);  // the first leaves it as it is
    }
    std::uint64_t along_axes = 0;
    for (const std::size_t length : lengths_) {
      combinations = saturating_multiply(combinations, length);
      along_axes += length;
    }
    if (const std::uint64_t asked = options.exhaustive ? combinations : along_axes;
        asked > max_variants)
      fail("there are {} variants to try, and the limit is {}; list fewer values", asked,
           max_variants);
  }

  void try_all() {
    std::vector<Entrant*> field;
    for (std::uint64_t number = 0; number < combinations; ++number) {
      Point point;
      for (std::uint64_t rest = number; const std::size_t length : lengths_) {
        point.push_back(rest % length);
        rest /= length;
      }
      field.push_back(&enter(point));
    }
    contest_.race(field, 5);
  }

  /// Moves to the best along one axis after another, until none has a better.
  void descend() {
    Point here(lengths_.size());
    for (std::size_t turn = 0, settled = 0; settled < lengths_.size() && turn < 4 * lengths_.size();
         ++turn) {
      const std::size_t axis = turn % lengths_.size();
      ++settled;
      if (lengths_[axis] == 1) continue;
      std::vector<Entrant*> field;
      for (Point point = here; field.size() < lengths_[axis];) {
        point[axis] = field.size();
        field.push_back(&enter(point));
      }
      contest_.race(field, 3);
      const auto best = std::ranges::min_element(field, {}, time_of);
      if (time_of(*best) >= time_of(field[here[axis]])) continue;
      here[axis] = static_cast<std::size_t>(best - field.begin());
      settled = 1;
    }
  }

  std::uint64_t combinations = 1;
  std::vector<std::string> notes;

 private:
  void check_constant(const ConstantChoices& given, const Signature& signature) const {
    if (given.values.empty())
      fail("the constant {} has no values to try; give it some", quote(given.name));
    if (std::ranges::count(options_.constants, given.name, &ConstantChoices::name) > 1)
      fail("the constant {} is listed twice; give all its values at once", quote(given.name));
    std::vector<std::string> names;
    for (const Constant& constant : signature.constants) {
      if (constant.name == given.name || (constant.id && constant.id == parse_unsigned(given.name)))
        return check_values(given, constant);
      names.push_back(constant.name.empty() ? text("{}", constant.id.value_or(0)) : constant.name);
    }
    fail("there is no constant {} to try. {}The kernel has: {}", quote(given.name),
         suggest(given.name, names), names.empty() ? "none" : join(names));
  }

  Entrant& enter(const Point& point) {
    std::vector<ConstantValue> constants;
    for (std::size_t i = 0; i < options_.constants.size(); ++i) {
      const auto& [name, values] = options_.constants[i];
      if (point[2 + i] != 0) constants.emplace_back(name, values[point[2 + i] - 1]);
    }
    return contest_.enter(sizes_[point[0]], widths_[point[1]], constants);
  }

  Contest& contest_;
  const TuneOptions& options_;
  std::vector<Extent> sizes_;
  std::vector<std::uint32_t> widths_;
  std::vector<std::size_t> lengths_;  // by axis
};

/// The first times are few, and luck is among the best of them. So those race again, for longer.
std::vector<TuneVariant> ranking(Contest& contest) {
  std::vector<Entrant*> all;
  for (Entrant& entrant : contest.entrants()) all.push_back(&entrant);
  std::ranges::stable_sort(all, {}, time_of);
  std::vector<Entrant*> last(
      all.begin(), all.begin() + std::ssize(std::span(all).first(std::min(finalists, all.size()))));
  last.push_back(&contest.by_default());
  contest.race(last, 15);
  Entrant* best = *std::ranges::min_element(last, {}, time_of);
  if (time_of(&contest.by_default()) < least_gain * time_of(best)) best = &contest.by_default();
  std::ranges::stable_sort(all, {}, time_of);
  put_first(all, best);
  std::vector<TuneVariant> variants;
  variants.reserve(all.size());
  for (const Entrant* entrant : all) variants.push_back(entrant->variant);
  return variants;
}

}  // namespace

TuneReport tune(const Device& device, const Source& source, Grid grid, const Arguments& arguments,
                const TuneOptions& options) {
  if (grid.empty())
    fail("a grid of {} is empty, so there is nothing to time", to_string(grid.count));
  if ((options.kernel.group_size && !options.group_sizes.empty()) ||
      (options.kernel.width != 0 && !options.widths.empty()))
    fail("a group size or a width is both fixed and to be tried; give only one of the two");
  const DeviceInfo& info = device.info();
  Contest contest(device, source, grid, arguments, options);
  Search search(contest, info, grid, options);
  options.exhaustive ? search.try_all() : search.descend();

  TuneReport report{.kernel = source.path.string(),
                    .device = info.name,
                    .driver = info.api + ", " + info.driver,
                    .size_class = detail::size_class_text(grid),
                    .variants = ranking(contest),
                    .combinations = search.combinations,
                    .saved_in = {},
                    .notes = contest.notes()};
  report.notes.insert(report.notes.end(), search.notes.begin(), search.notes.end());
  if (search.combinations == 1)
    report.notes.emplace_back(
        "nothing varies: leave the group size open, or list constants to try");
  if (info.kind >= DeviceInfo::Kind::software)
    report.notes.emplace_back("these are times on the CPU, which say nothing of a GPU");
  if (!options.remember) return report;
  const TuneVariant& best = report.best();
  if (!options.constants.empty() ||
      (grid.unit == Grid::Unit::groups && !options.group_sizes.empty())) {
    report.notes.emplace_back(
        "variants were compared on this grid and these values only; list none that is wrong for "
        "others");
  }
  try {
    report.saved_in = detail::remember(
        {info, detail::Access::state(contest.by_default().kernel).identity(), grid},
        {best.group_size, best.width, best.constants}, report.kernel);
  } catch (const Error& error) {
    report.notes.push_back(text("the winner is not remembered: {}", error.what()));
  }
  return report;
}

}  // namespace wavegrid
