#include <algorithm>
#include <cctype>
#include <map>
#include <tuple>

#include "port/metal/metal.hpp"
#include "spirv/index.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::port::metal {
namespace {

/// The entries that every GPU of Metal's has in each table. One buffer is kept for the sizes.
const std::map<std::string, std::uint32_t, std::less<>>& capacities() {
  static const std::map<std::string, std::uint32_t, std::less<>> all{
      {"buffer", 30}, {"texture", 31}, {"sampler", 16}};
  return all;
}

/// What a name has in common with the one that Slang makes of it for MSL.
std::string words_in(std::string_view name) {
  std::string words;
  for (const char c : name) {
    const bool parts = std::isalnum(static_cast<unsigned char>(c)) == 0;
    if (!parts) words += c;
    if (parts && !words.empty() && words.back() != ' ') words += ' ';
  }
  return std::string(trim(words));
}

struct Used {
  std::string name;
  std::uint32_t resource;
};

/// The variables of the SPIR-V that the kernel uses, by their words.
std::map<std::string, Used> used_resources(const compile::Compiled& compiled) {
  const spirv::Index index(compiled.module);
  const std::vector<Resource>& resources = compiled.signature.resources;
  std::map<std::string, Used> used;
  for (const spirv::Instruction& global : compiled.module.globals) {
    if (global.op != spv::Op::OpVariable || index.users(global.result).empty()) continue;
    const bool is_pushed = global.as<spv::StorageClass>(0) == spv::StorageClass::PushConstant;
    const auto resource = std::ranges::find_if(resources, [&](const Resource& each) {
      if (each.kind == Resource::Kind::push_constants) return is_pushed;
      return index.decoration(global.result, spv::Decoration::Binding) == each.binding &&
             index.decoration(global.result, spv::Decoration::DescriptorSet) == each.set;
    });
    if (resource == resources.end()) continue;
    const Used found{index.name(global.result),
                     static_cast<std::uint32_t>(resource - resources.begin())};
    const auto [other, is_new] = used.emplace(words_in(found.name), found);
    if (!is_new && other->second.resource != found.resource) {
      fail("the parameters {} and {} get the same name in MSL; rename one",
           quote(other->second.name), quote(found.name));
    }
  }
  return used;
}

void renumber_if_needed(std::vector<Binding>& bindings, const std::string& table,
                        std::uint32_t capacity) {
  std::set<std::uint32_t> taken;
  bool fits = true;
  for (const Binding& binding : bindings) {
    if (binding.table == table)
      fits &= taken.insert(binding.index).second && binding.index < capacity;
  }
  if (fits) return;
  std::uint32_t count = 0;
  for (Binding& binding : bindings) {
    if (binding.table == table) binding.index = count++;
  }
  if (count > capacity) {
    fail("the kernel binds {} {}s, and the export to Metal allows {}; use fewer", count, table,
         capacity);
  }
}

}  // namespace

std::vector<Binding> find_bindings(Msl& msl, const compile::Compiled& compiled) {
  std::map<std::string, Used> used = used_resources(compiled);
  std::vector<Binding> bindings;
  for (const Variable& parameter : msl.parameters) {
    const std::string_view attribute = parameter.attribute;
    const std::size_t open = attribute.find('(');
    Binding binding{.table = std::string(attribute.substr(0, open)),
                    .variable = parameter.name,
                    .resource = std::nullopt};
    if (!capacities().contains(binding.table)) continue;
    const std::string_view digits = attribute.substr(open + 1, attribute.size() - open - 2);
    binding.index = static_cast<std::uint32_t>(parse_unsigned(digits).value_or(0));
    if (const auto node = used.extract(words_in(stem_of(parameter.name))))
      binding.resource = node.mapped().resource;
    bindings.push_back(binding);
  }
  // One that only a constant kept in use is gone from the MSL. But it may also lie within another.
  for (const auto& entry : used) {
    const auto may_hold_it = [&](const Binding& each) {
      return !each.resource || entry.second.name.starts_with(text("{}.", stem_of(each.variable)));
    };
    if (std::ranges::none_of(bindings, may_hold_it)) continue;
    fail(
        "{} gets no binding of its own in MSL; declare it as a global with a plain name, outside "
        "any ParameterBlock or constant buffer",
        quote(entry.second.name));
  }
  std::ranges::stable_sort(
      bindings, {}, [](const Binding& binding) { return std::tie(binding.table, binding.index); });
  for (const auto& [table, capacity] : capacities()) renumber_if_needed(bindings, table, capacity);
  for (const Binding& binding : bindings) {
    std::ranges::find(msl.parameters, binding.variable, &Variable::name)->attribute =
        text("{}({})", binding.table, binding.index);
  }
  return bindings;
}

std::uint32_t next_index(const std::vector<Binding>& bindings, std::string_view table) {
  std::uint32_t next = 0;
  for (const Binding& binding : bindings) {
    if (binding.table == table) next = std::max(next, binding.index + 1);
  }
  return next;
}

}  // namespace wavegrid::port::metal
