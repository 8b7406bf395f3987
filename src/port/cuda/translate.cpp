// A kernel's whole text: the prelude, its parameters and its body.
#include <algorithm>
#include <set>

#include "port/cuda/prelude.hpp"
#include "port/cuda/writer.hpp"
#include "support/arithmetic.hpp"
#include "support/disk_cache.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::port::cuda {
namespace {

std::string host_type(ScalarType scalar) {
  const auto bits = static_cast<std::uint32_t>(8 * size_of(scalar));
  if (is_float(scalar)) return Scalar{Scalar::Kind::real, bits}.name();
  const char* whole = bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long long";
  return text("{}{}", !is_signed_integer(scalar) ? "unsigned " : bits == 8 ? "signed " : "", whole);
}

std::string unique(std::string name, std::set<std::string>& taken) {
  while (!taken.insert(name).second) name += "x_";
  return name;
}

bool is_dense(const Field& field) {
  std::uint64_t stride = size_of(field.scalar);
  for (auto axis = field.axes.rbegin(); axis != field.axes.rend(); ++axis) {
    if (axis->stride != stride) return false;
    stride *= axis->count;
  }
  return true;
}

/// The kernel reads it by offsets. The members are for a caller, and those with gaps are just
/// bytes.
std::string block_type(const Signature& signature, std::uint32_t resource,
                       const std::string& name) {
  std::vector<const wavegrid::Parameter*> members;
  for (const wavegrid::Parameter& parameter : signature.parameters) {
    if (parameter.resource == resource && parameter.field && is_dense(*parameter.field))
      members.push_back(&parameter);
  }
  const auto field_of = [](const wavegrid::Parameter* member) {
    return member->field.value_or(Field{});
  };
  std::ranges::stable_sort(members, {},
                           [&](const auto* member) { return field_of(member).offset; });
  std::string code = text("struct __align__(16) {} {{\n", name);
  std::uint64_t end = 0;
  const auto pad_to = [&](std::uint64_t offset) {
    if (offset > end) code += text("  unsigned char from{}[{}];\n", end, offset - end);
  };
  std::set<std::string> taken;
  for (const wavegrid::Parameter* member : members) {
    const Field field = field_of(member);
    if (field.offset < end) continue;
    pad_to(field.offset);
    code += text("  {} {}", host_type(field.scalar),
                 unique(identifier(signature.short_name(*member)), taken));
    for (const Field::Axis& axis : field.axes) code += text("[{}]", axis.count);
    code += ";\n";
    end = field.end();
  }
  pad_to(round_up(signature.resources[resource].size, 16));
  return code + "};\n\n";
}

std::string pointer_type(const Resource& buffer, const Form& form, bool has_addresses) {
  const BufferType& view = buffer.views.front();
  const auto scalar =
      view.header.size == 0 && !view.raw ? view.element.dense_scalar() : std::nullopt;
  const std::string element = scalar ? host_type(*scalar) : "void";
  if (buffer.written) return element + "*";
  // A written one is never __restrict__, with which CUDA keeps values in registers over a barrier.
  return text("const {}*{}", element, form.overlaps || has_addresses ? "" : " __restrict__");
}

/// The second bound is how many blocks must fit the 65536 registers of a multiprocessor.
std::string launch_bounds(const Kernel& kernel) {
  const std::uint32_t threads = kernel.max_group_threads;
  if (kernel.max_registers == 0) return text("{}", threads);
  return text("{}, {}", threads, std::max(65536 / kernel.max_registers / threads, 1U));
}

std::vector<std::string> resource_names(const Signature& signature) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (std::uint32_t i = 0; i < signature.resources.size(); ++i) {
    const Resource::Kind kind = signature.resources[i].kind;
    const auto parameter =
        std::ranges::find(signature.parameters, i, &wavegrid::Parameter::resource);
    const bool has_name = kind == Resource::Kind::buffer && parameter != signature.parameters.end();
    names.push_back(unique(identifier(has_name ? signature.short_name(*parameter)
                                      : kind == Resource::Kind::push_constants ? "constants"
                                                                               : "uniforms"),
                           taken));
  }
  return names;
}

}  // namespace

std::string identity() {
  // The number goes up with each change to what is written, but for one to the prelude.
  std::string all = text("cuda 1 {}", WAVEGRID_VERSION);
  for (const EmbeddedFile& file : prelude_files()) all += file.contents;
  return digest(all);
}

std::string entry_of(const Kernel& kernel) {
  return identifier(kernel.module.entry().string(2)) + "kernel";
}

std::string translate(const Kernel& kernel, const Form& form) {
  const Signature& signature = kernel.signature;
  check_parameters(signature);
  const std::vector<std::string> names = resource_names(signature);
  const std::string entry = entry_of(kernel);
  std::string types;
  std::vector<std::string> declared;
  for (const auto [kind, resource] : parameters_of(kernel, form)) {
    using enum Parameter::Kind;
    const std::string name = kind < thread_count ? names[resource] : "";
    const std::string type = text("{}_{}type", entry, name);
    if (kind == block || kind == block_pointer) types += block_type(signature, resource, type);
    switch (kind) {
      case pointer:
        declared.push_back(
            pointer_type(signature.resources[resource], form, signature.uses_addresses) + " " +
            name);
        break;
      case size: declared.push_back(text("unsigned long long {}bytes", name)); break;
      case table: declared.push_back("const wg::Buffer* __restrict__ " + name); break;
      case block: declared.push_back(text("const __grid_constant__ {} {}", type, name)); break;
      case block_pointer: declared.push_back(text("const {}* __restrict__ {}", type, name)); break;
      case thread_count: declared.emplace_back("uint3 thread_count"); break;
      case first_group: declared.emplace_back("uint3 first_group"); break;
      case group_counts: declared.emplace_back("const unsigned* group_counts"); break;
    }
  }
  const Body body = write_body(kernel, form, names);
  std::string code;
  for (const EmbeddedFile& file : prelude_files()) {
    if (file.name != "waves.cuh" || signature.uses_waves) code += text("{}\n", file.contents);
  }
  code += types + body.tables;
  // Settled constants leave dead code, and comparisons and divisions that it never reaches.
  code += "#pragma nv_diagnostic push\n#pragma nv_diag_suppress 39, 68, 111, 128, 179, 186, 549\n";
  code += text("extern \"C\" __global__ void __launch_bounds__({}) {}({}{}) {{\n{}}}\n",
               launch_bounds(kernel), entry, declared.empty() ? "" : "\n    ",
               join(declared, ",\n    "), body.code);
  return code + "#pragma nv_diagnostic pop\n";
}

}  // namespace wavegrid::port::cuda
