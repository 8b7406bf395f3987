#include <wavegrid/tune.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include <nlohmann/json.hpp>

#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid {
namespace {

using Outcome = TuneVariant::Outcome;

/// The JSON has them all.
constexpr std::size_t most_rows = 10;
constexpr std::size_t most_thrown_out = 5;

std::string value_of(const ConstantValue& constant) {
  return constant.value.value_or(0).to_string();
}

std::string label_of(const TuneVariant& variant) {
  std::string label = text("{}, width {}", to_string(variant.group_size), variant.width);
  for (const ConstantValue& constant : variant.constants)
    label += text(", {}={}", constant.name, value_of(constant));
  return label;
}

double ratio(double a, double b) {
  return b > 0 ? a / b : 1;
}

std::string table_of(const TuneReport& report, std::span<const TuneVariant> timed) {
  std::size_t column = 7;
  for (const TuneVariant& variant : timed) column = std::max(column, label_of(variant).size());
  std::string lines = text("{:{}}  {:>10}  {:>19}  {:>8}\n", "variant", column, "median, ms",
                           "fastest to slowest", "/ winner");
  std::size_t left_out = 0;
  for (std::size_t row = 0; row < timed.size(); ++row) {
    const TuneVariant& one = timed[row];
    if (row >= most_rows && !one.is_default && row + 1 != timed.size()) {
      ++left_out;
      continue;
    }
    if (left_out != 0) lines += text("({} more)\n", std::exchange(left_out, 0));
    lines +=
        text("{:{}}  {:10.4f}  {:>19}  {:8.2f}{}\n", label_of(one), column, one.median_milliseconds,
             text("{:.4f} to {:.4f}", one.least_milliseconds, one.most_milliseconds),
             ratio(one.median_milliseconds, report.best().median_milliseconds),
             one.is_default ? "  the default" : "");
  }
  return lines;
}

}  // namespace

const TuneVariant& TuneReport::by_default() const {
  const auto found = std::ranges::find(variants, true, &TuneVariant::is_default);
  if (found == variants.end()) fail("this TuneReport is empty; get one from `tune`");
  return *found;
}

std::string TuneReport::to_text() const {
  const auto count =
      static_cast<std::size_t>(std::ranges::count(variants, Outcome::timed, &TuneVariant::outcome));
  std::string lines = text("{} on {} ({})\ntried {} of {} variants\n\n", kernel, device, driver,
                           variants.size(), combinations);
  lines += table_of(*this, std::span(variants).first(count));
  if (count != variants.size()) lines += text("\nthrown out: {}\n", variants.size() - count);
  for (std::size_t i = count; i < std::min(variants.size(), count + most_thrown_out); ++i) {
    const TuneVariant& one = variants[i];
    lines += text("  {}: {}{}\n", label_of(one),
                  one.outcome == Outcome::differs ? "its output differs: " : "",
                  split(one.reason, '\n').front());
  }
  lines += text("\nwinner: {}, ", label_of(best()));
  lines += best().is_default
               ? "the default\n"
               : text("{:.2f} times as fast as the default\n",
                      ratio(by_default().median_milliseconds, best().median_milliseconds));
  if (!saved_in.empty())
    lines +=
        text("It is remembered for {}, and --tuned (in C++, .tuned = true) uses it.\n", size_class);
  for (const std::string& note : notes) lines += text("note: {}\n", note);
  return lines;
}

std::string TuneReport::to_json() const {
  using Json = nlohmann::ordered_json;
  const auto describe = [](const TuneVariant& one) {
    constexpr std::array outcomes{"timed", "differs", "refused"};
    Json json{{"group_size", {one.group_size.x, one.group_size.y, one.group_size.z}},
              {"width", one.width},
              {"constants", Json::object()},
              {"is_default", one.is_default},
              {"outcome", outcomes.at(static_cast<std::size_t>(one.outcome))},
              {"registers", one.registers != 0 ? Json(one.registers) : Json()}};
    for (const ConstantValue& constant : one.constants)
      json["constants"][constant.name] = value_of(constant);
    json.update(one.outcome != Outcome::timed ? Json{{"reason", one.reason}}
                                              : Json{{"median_ms", one.median_milliseconds},
                                                     {"least_ms", one.least_milliseconds},
                                                     {"most_ms", one.most_milliseconds},
                                                     {"runs", one.runs}});
    return json;
  };
  Json json{{"version", 1},
            {"kernel", kernel},
            {"device", device},
            {"driver", driver},
            {"size_class", size_class},
            {"best", describe(best())},
            {"default", describe(by_default())},
            {"combinations", combinations},
            {"saved_in", saved_in.empty() ? Json() : Json(saved_in.string())},
            {"notes", notes},
            {"variants", Json::array()}};
  for (const TuneVariant& one : variants) json["variants"].push_back(describe(one));
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace wavegrid
