// Every name that the user chose goes through `quote`, so none can end the comment.
#include <algorithm>

#include "port/metal/metal.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::port::metal {
namespace {

std::string describe_field(const std::string& name, const Field& field) {
  std::vector<std::string> strides;
  for (const Field::Axis& axis : field.axes) strides.push_back(std::to_string(axis.stride));
  const bool is_dense = field.axes.empty() ||
                        (field.axes.size() == 1 && field.axes[0].stride == size_of(field.scalar));
  return text("//       byte {}: {}, {}{}\n", field.offset, quote(name), field.type_name(),
              is_dense ? "" : " with strides of " + join(strides, " and "));
}

std::string describe_buffer(const Resource& resource) {
  const BufferType& view = resource.views.front();
  const char* access = resource.written ? "written" : "read only";
  if (view.raw) return text("buffer of bytes, {}\n", access);
  std::string lines = text("buffer of {}, {} bytes each, {}\n", quote(view.element.name),
                           view.element.size, access);
  if (!view.element.is_struct()) return lines;
  for (const Field& field : view.element.fields) lines += describe_field(field.name, field);
  return lines;
}

std::string describe_binding(const Binding& binding, const Signature& signature) {
  std::string lines = text("//   [[{}({})]] ", binding.table, binding.index);
  if (!binding.resource) return lines + quote(stem_of(binding.variable)) + ": not used\n";
  const Resource& resource = signature.resources[*binding.resource];
  // Metal rounds a block up to its alignment, which is at most that of four 64-bit numbers.
  if (resource.kind == Resource::Kind::uniforms || resource.kind == Resource::Kind::push_constants)
    lines += text("uniform block of {} bytes\n", (resource.size + 31) / 32 * 32);
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.resource != binding.resource) continue;
    const std::string name = signature.short_name(parameter);
    if (parameter.field) {
      lines += describe_field(name, *parameter.field);
    } else if (resource.kind == Resource::Kind::buffer) {
      lines += text("{}: {}", quote(name), describe_buffer(resource));
    } else {
      lines += text("{}: {}\n", quote(name), signature.describe(parameter));
    }
  }
  return lines;
}

std::string describe_constants(const Signature& signature) {
  std::string lines;
  for (const Constant& constant : signature.constants) {
    if (!constant.value) continue;
    lines +=
        text("//   {} = {}\n", quote(constant.name), constant.value->to_string(constant.scalar));
  }
  return lines.empty() ? "" : "//\n// Constants, which are settled in the code:\n" + lines;
}

}  // namespace

std::string write_manual(const Manual& manual) {
  const Signature& signature = manual.compiled.signature;
  const Extent& size = manual.compiled.shape.size;
  std::string lines = text(
      R"(// {} as Metal Shading Language, by wavegrid {}.
//
// Entry point: {}
// Group size: pass MTLSize({}, {}, {}) as threadsPerThreadgroup. No group may have over {} threads.
// Dispatch: dispatchThreads runs it as wavegrid's `Threads`, with smaller groups at the edges, and
//   dispatchThreadgroups as `Groups`. Make the call that matches the launch that it was written for.
// Compile it with fast math off, or floats may give other results.
)",
      quote(std::filesystem::path(manual.path).filename().string()), WAVEGRID_VERSION, manual.entry,
      size.x, size.y, size.z, manual.compiled.max_group_threads);
  if (manual.width != 0)
    lines += text("// It counts on a threadExecutionWidth of {}.\n", manual.width);
  if (!manual.bindings.empty()) lines += "//\n// Bindings:\n";
  for (const Binding& binding : manual.bindings) {
    lines += describe_binding(binding, signature);
    if (binding.table != "buffer" || manual.sizes_index != binding.index + 1) continue;
    lines +=
        text("//   [[buffer({0})]] sizes: uint32[{0}], the bytes of the buffer at each index\n",
             binding.index + 1);
  }
  return lines + describe_constants(signature) + "\n";
}

}  // namespace wavegrid::port::metal
