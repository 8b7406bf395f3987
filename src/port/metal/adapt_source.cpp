#include <algorithm>
#include <array>
#include <cctype>

#include "compile/slang.hpp"
#include "port/metal/metal.hpp"
#include "spirv/index.hpp"
#include "spirv/rewrite.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::port::metal {
namespace {

using Tokens = std::vector<std::string>;

/// The module `wavegrid_msl` has each of these, with its own prefix.
constexpr auto redirected = std::to_array<std::string_view>(
    {"WaveActiveAllEqual", "WaveActiveBallot", "WaveActiveCountBits", "WaveGetActiveMulti",
     "WaveGetConvergedMulti", "WaveGetLaneLtMask", "WaveGetNumWaves", "WaveMatch",
     "WavePrefixCountBits"});

constexpr auto constant_attributes = std::to_array<std::string_view>(
    {"constant_id", "vk_constant_id", "specialization_constant", "SpecializationConstant"});

bool is_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

std::size_t token_length(std::string_view rest) {
  const auto up_to = [&](std::string_view end, std::size_t from) {
    const std::size_t at = rest.find(end, from);
    return at == std::string_view::npos ? rest.size() : at + end.size();
  };
  if (rest.starts_with("//")) return std::min(rest.find('\n'), rest.size());
  if (rest.starts_with("/*")) return up_to("*/", 2);
  if (rest.front() == '"') {
    std::size_t at = 1;
    while (at < rest.size() && rest[at] != '"' && rest[at] != '\n') at += rest[at] == '\\' ? 2 : 1;
    return std::min(at + 1, rest.size());
  }
  const auto word =
      static_cast<std::size_t>(std::ranges::find_if_not(rest, is_word) - rest.begin());
  return std::max<std::size_t>(word, 1);
}

/// Words, comments, strings and single characters, which together are the whole text.
Tokens tokens_of(std::string_view code) {
  Tokens tokens;
  while (!code.empty()) {
    tokens.emplace_back(code.substr(0, token_length(code)));
    code.remove_prefix(tokens.back().size());
  }
  return tokens;
}

/// The places of the tokens that are not blanks, comments or part of a directive.
std::vector<std::size_t> code_in(const Tokens& tokens) {
  std::vector<std::size_t> places;
  bool in_directive = false;
  bool is_continued = false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string& token = tokens[at];
    in_directive = token == "#" || (in_directive && (token != "\n" || is_continued));
    if (token != "\r") is_continued = token == "\\";
    if (!in_directive && !trim(token).empty() && !token.starts_with("//") &&
        !token.starts_with("/*"))
      places.push_back(at);
  }
  return places;
}

}  // namespace

/// Of a specialization constant, as places among the tokens.
struct SourceAdapter::Declaration {
  std::vector<std::size_t> dropped;  // the attribute, and modifiers that `static const` replaces
  std::optional<Number> id;
  std::size_t type = 0;
  std::size_t name = 0;
  std::vector<std::size_t> initializer;

  /// `code[at]` is the attribute's name.
  static std::optional<Declaration> find(const Tokens& tokens, const std::vector<std::size_t>& code,
                                         std::size_t at) {
    const auto token = [&](std::size_t i) -> std::string_view {
      return i < code.size() ? std::string_view(tokens[code[i]]) : ";";
    };
    Declaration found;
    if (token(at + 1) == "(" && token(at + 3) == ")") found.id = Number::parse(token(at + 2));
    while (token(at - 1) == ":" || token(at - 1) == "vk") --at;
    if (token(at - 1) != "[") return std::nullopt;
    while (token(at - 1) == "[") --at;
    for (int depth = 0; token(at) != ";" && (depth > 0 || found.dropped.empty()); ++at) {
      depth += static_cast<int>(token(at) == "[") - static_cast<int>(token(at) == "]");
      found.dropped.push_back(code[at]);
    }
    std::vector<std::size_t> words;
    for (; token(at) != "=" && token(at) != ";" && token(at) != ","; ++at) {
      const bool is_replaced =
          token(at) == "const" || token(at) == "static" || token(at) == "uniform";
      (is_replaced ? found.dropped : words).push_back(code[at]);
    }
    if (words.size() < 2) return std::nullopt;
    found.type = words[words.size() - 2];
    found.name = words.back();
    for (int depth = 0; token(at) != ";" && (depth > 0 || token(at) != ","); ++at) {
      depth += static_cast<int>(token(at) == "(") - static_cast<int>(token(at) == ")");
      found.initializer.push_back(code[at]);
    }
    return found;
  }
};

SourceAdapter::SourceAdapter(const compile::Compiled& compiled) {
  for (const Constant& constant : compiled.signature.constants) {
    if (constant.id) constants_.push_back(constant);
  }
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    const std::uint32_t id = spirv::full_group_size_id + axis;
    constants_.push_back({.name = "", .id = id, .value = compiled.shape.size[axis]});
    settled_.insert(id);  // a kernel need not import them
  }
  // Images have a function of the same name, and only its receiver's type tells the two apart.
  const spirv::Index index(compiled.module);
  dimensions_are_of_buffers_ =
      std::ranges::none_of(compiled.signature.resources, &Resource::is_image) &&
      std::ranges::count(index.reachable(), spv::Op::OpArrayLength, &spirv::Instruction::op) != 0;
}

void SourceAdapter::redirect(Tokens& tokens, bool is_built_in) const {
  for (std::string& token : tokens) {
    if (std::ranges::count(redirected, token) != 0 ||
        (token == "GetDimensions" && (is_built_in || dimensions_are_of_buffers_))) {
      token.insert(0, "wavegrid_");
    } else if (lower_case(token) == "sv_groupindex") {
      token = group_index;
    }
  }
}

void SourceAdapter::settle(Tokens& tokens, const Declaration& declaration) {
  std::vector<const Constant*> matches;
  for (const Constant& constant : constants_) {
    const std::string name = constant.name.substr(constant.name.rfind('.') + 1);
    if (declaration.id ? declaration.id->to_double() == constant.id
                       : name == tokens[declaration.name])
      matches.push_back(&constant);
  }
  // One that is not in the SPIR-V is not used, so any value will do.
  std::string value = declaration.initializer.empty() ? "1" : "";
  if (matches.size() == 1 || (declaration.id && !matches.empty())) {
    const Constant& constant = *matches.front();
    value = compile::slang_literal(constant, constant.value.value_or(0));
    settled_.insert(constant.id.value_or(0));
  }
  for (const std::size_t at : declaration.dropped) tokens[at].clear();
  if (!value.empty()) {
    for (const std::size_t at : declaration.initializer) tokens[at].clear();
    tokens[declaration.name] += text(" = {}({})", tokens[declaration.type], value);
  }
  tokens[declaration.dropped.front()] = "static const ";
}

std::string SourceAdapter::adapt_file(std::string_view code) {
  if (code.find("\nmodule wavegrid_msl;") != std::string_view::npos) return std::string(code);
  Tokens tokens = tokens_of(code);
  redirect(tokens, code.find("\nimplementing wavegrid;") != std::string_view::npos);
  const bool is_redirected = std::ranges::any_of(tokens, [](const std::string& token) {
    return token.starts_with("wavegrid_Wave") || token == "wavegrid_GetDimensions";
  });
  const std::vector<std::size_t> places = code_in(tokens);
  for (std::size_t at = 0; at < places.size(); ++at) {
    if (std::ranges::count(constant_attributes, tokens[places[at]]) == 0) continue;
    if (const auto declaration = Declaration::find(tokens, places, at))
      settle(tokens, *declaration);
  }
  // At the end, so that every line keeps its number.
  return join(tokens, "") + (is_redirected ? "\n\nimport wavegrid_msl;\n" : "");
}

std::string SourceAdapter::adapt_macro(std::string_view value) const {
  Tokens tokens = tokens_of(value);
  redirect(tokens, false);
  return join(tokens, "");
}

void SourceAdapter::check_constants() const {
  for (const Constant& constant : constants_) {
    if (settled_.contains(constant.id.value_or(0))) continue;
    fail(
        "the constant {} cannot be given its value in MSL. Declare it by itself and outside any "
        "macro, as `[vk::constant_id({})] const TYPE NAME = VALUE;`, or make it a link-time "
        "constant",
        quote(constant.name), constant.id.value_or(0));
  }
}

}  // namespace wavegrid::port::metal
