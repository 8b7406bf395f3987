#include "io/python_literal.hpp"

#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::io {
namespace {

constexpr int max_depth = 32;

[[noreturn]] void fail_at(std::string_view rest) {
  fail("the .npy header cannot be read {}", rest.empty() ? "to its end" : "at " + quote(rest));
}

Literal take(std::string_view& rest, int depth) {
  rest = trim(rest);
  if (rest.empty() || depth > max_depth) fail_at(rest);
  const char first = rest.front();
  if (first == '\'' || first == '"') {
    const std::size_t end = rest.find(first, 1);
    if (end == std::string_view::npos) fail_at(rest);
    Literal string{Literal::Kind::string, std::string(rest.substr(1, end - 1))};
    rest.remove_prefix(end + 1);
    return string;
  }
  const std::size_t bracket = std::string_view("([{").find(first);
  if (bracket == std::string_view::npos) {
    Literal word{Literal::Kind::word, std::string(rest.substr(0, rest.find_first_of(" ,:)]}")))};
    if (word.text.empty()) fail_at(rest);
    rest.remove_prefix(word.text.size());
    return word;
  }
  Literal group{first == '{' ? Literal::Kind::dictionary : Literal::Kind::sequence};
  for (rest = trim(rest.substr(1)); !rest.starts_with(")]}"[bracket]); rest = trim(rest)) {
    group.items.push_back(take(rest, depth + 1));
    rest = trim(rest);
    if (rest.starts_with(',') || rest.starts_with(':')) rest.remove_prefix(1);
  }
  rest.remove_prefix(1);
  return group;
}

}  // namespace

const Literal& Literal::at(std::string_view key) const {
  for (std::size_t i = 0; kind == Kind::dictionary && i + 1 < items.size(); i += 2) {
    if (items[i].text == key) return items[i + 1];
  }
  fail("the .npy header has no {}", quote(key));
}

Literal parse_literal(std::string_view source) {
  return take(source, 0);
}

}  // namespace wavegrid::io
