#include "cli/check_options.hpp"

#include <algorithm>
#include <cmath>

#include "cli/options.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::cli {
namespace {

Tolerance parse_tolerance(const std::string& given) {
  const std::vector<std::string_view> parts = split(given, ',');
  const auto part = [&](std::size_t i) {
    const auto number = Number::parse(trim(parts[i]));
    if (parts.size() > 2 || !number || !std::isfinite(number->to_double()) ||
        number->to_double() < 0) {
      fail(
          "--tolerance takes RELATIVE[,ABSOLUTE], numbers from 0 up such as 1e-4,1e-6, and {} was "
          "given",
          quote(given));
    }
    return number->to_double();
  };
  return {.relative = part(0), .absolute = parts.size() > 1 ? part(1) : 0};
}

Rule parse_rule(const char* flag, const std::string& name) {
  return with_context(flag, [&] { return rule_named(name); });
}

std::vector<Rule> rules_besides(const std::vector<Rule>& excepted) {
  std::vector<Rule> rules;
  for (int i = 0; i <= static_cast<int>(Rule::device_limit); ++i) {
    if (std::ranges::count(excepted, static_cast<Rule>(i)) == 0)
      rules.push_back(static_cast<Rule>(i));
  }
  return rules;
}

}  // namespace

CheckOptions check_options(const CheckFlags& flags) {
  CheckOptions options;
  for (const std::string& width : items_of("--width", flags.widths))
    options.widths.push_back(parse_width(width));
  options.profiles = items_of("--as", flags.profiles);
  if (!flags.tolerance.empty()) options.tolerance = parse_tolerance(flags.tolerance);
  options.ignore = items_of("--ignore", flags.ignore);
  for (const std::string& name : items_of("--allow", flags.allow))
    options.allow.push_back(parse_rule("--allow", name));
  for (const std::string& name : items_of("--deny", flags.deny)) {
    const std::vector<Rule> rules =
        name == "warnings" ? rules_besides(options.allow) : std::vector{parse_rule("--deny", name)};
    options.deny.insert(options.deny.end(), rules.begin(), rules.end());
  }
  options.baseline = flags.baseline;
  options.max_steps = engine_options({.max_steps = flags.max_steps}).max_steps;
  return options;
}

}  // namespace wavegrid::cli
