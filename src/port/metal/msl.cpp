#include "port/metal/msl.hpp"

#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::port::metal {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::string_view kernel = "[[kernel]] void ";

std::size_t locate(std::string_view code, std::string_view part, std::size_t from = 0) {
  const std::size_t at = code.find(part, from);
  if (at == none) fail_internal("the MSL that Slang wrote has no {}", quote(part));
  return at;
}

std::vector<Variable> parse_parameters(std::string_view list) {
  std::vector<Variable> parameters;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at <= list.size() && !list.empty(); ++at) {
    const char c = at < list.size() ? list[at] : ',';
    depth += static_cast<int>(c == '<' || c == '(') - static_cast<int>(c == '>' || c == ')');
    if (c != ',' || depth != 0) continue;
    parameters.push_back(Variable::parse(list.substr(start, at - start)));
    start = at + 1;
  }
  return parameters;
}

struct Context {
  Variable variable;
  std::size_t next_line = 0;
};

/// The variable that holds the globals. It has no type if there is none.
Context context_of(std::string_view body) {
  constexpr std::string_view space = "    thread ";
  const std::size_t at = body.find(text("{}KernelContext_", space));
  if (at == none) return {};
  const std::size_t end = locate(body, ";\n", at);
  return {Variable::parse(body.substr(at + space.size(), end - at - space.size())), end + 2};
}

}  // namespace

Variable Variable::parse(std::string_view declaration) {
  Variable variable;
  if (const std::size_t open = declaration.find("[["); open != none) {
    variable.attribute = declaration.substr(open + 2, locate(declaration, "]]", open) - open - 2);
    declaration = declaration.substr(0, open);
  }
  declaration = trim(declaration);
  const std::size_t name = declaration.rfind(' ') + 1;
  variable.type = trim(declaration.substr(0, name));
  variable.name = declaration.substr(name);
  return variable;
}

Msl Msl::parse(std::string_view code) {
  constexpr std::string_view last_include = "using namespace metal;\n";
  constexpr std::string_view opening = ")\n{\n";
  const std::size_t declarations = locate(code, last_include) + last_include.size();
  const std::size_t entry = locate(code, kernel);
  const std::size_t name = entry + kernel.size();
  const std::size_t open = locate(code, "(", name);
  const std::size_t close = locate(code, opening, open);
  Msl msl;
  msl.includes = code.substr(0, declarations);
  msl.declarations = code.substr(declarations, entry - declarations);
  msl.entry = code.substr(name, open - name);
  msl.parameters = parse_parameters(code.substr(open + 1, close - open - 1));
  msl.body = code.substr(close + opening.size());
  return msl;
}

std::string Msl::text(std::string_view entry_attribute) const {
  std::vector<std::string> list;
  for (const auto& [type, name, attribute] : parameters) {
    if (attribute.empty()) fail_internal("the MSL parameter {} has no attribute", quote(name));
    list.push_back(wavegrid::text("\n    {} {} [[{}]]", type, name, attribute));
  }
  return wavegrid::text("{}\n{}{}[[{}]]\n{}{}({})\n{{\n{}{}\n", includes, helpers, declarations,
                        entry_attribute, kernel, entry, join(list, ","), prologue,
                        body.substr(0, body.rfind('}') + 1));
}

bool Msl::contains(std::string_view part) const {
  return declarations.find(part) != none || body.find(part) != none;
}

void Msl::replace(std::string_view part, std::string_view replacement) {
  for (std::string* code : {&declarations, &body}) {
    for (auto at = code->find(part); at != none; at = code->find(part, at + replacement.size()))
      code->replace(at, part.size(), replacement);
  }
}

std::vector<Variable> Msl::members_of(std::string_view type) const {
  const std::string opening = wavegrid::text("struct {}\n{{\n", type);
  const std::size_t at = declarations.find(opening);
  if (at == none) return {};
  const std::size_t first = at + opening.size();
  const std::string_view all =
      std::string_view(declarations).substr(first, locate(declarations, "};", first) - first);
  std::vector<Variable> members;
  for (const std::string_view member : split(all, ';')) {
    if (!trim(member).empty()) members.push_back(Variable::parse(member));
  }
  return members;
}

std::vector<Variable> Msl::globals() const {
  return members_of(context_of(body).variable.type);
}

void Msl::set_global(const Variable& global, std::string_view value) {
  const Context context = context_of(body);
  body.insert(context.next_line,
              wavegrid::text("    {}.{} = {};\n", context.variable.name, global.name, value));
}

std::string_view stem_of(std::string_view name) {
  return name.substr(0, name.rfind('_'));
}

}  // namespace wavegrid::port::metal
