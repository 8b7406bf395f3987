#include <algorithm>

#include <wavegrid/device.hpp>

#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "cli/operand_name.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::cli {
namespace {

const char* kind_name(const Resource& resource) {
  switch (resource.kind) {
    case Resource::Kind::buffer: return "buffer";
    case Resource::Kind::image: return "image";
    case Resource::Kind::uniforms: return "uniform";
    case Resource::Kind::sampled_image: return "sampled image";
    case Resource::Kind::sampler: return "sampler";
    case Resource::Kind::image_sampler: return "image and sampler";
    case Resource::Kind::uniform_texel_buffer: return "uniform texel buffer";
    case Resource::Kind::storage_texel_buffer: return "storage texel buffer";
    case Resource::Kind::push_constants: break;
  }
  return "push constant";
}

const char* access_of(const Parameter& parameter, const Resource& resource) {
  return !parameter.used ? "unused" : resource.written ? "written" : "read";
}

/// The type of the buffer that a parameter is or points at, if any.
const BufferType* buffer_of(const Parameter& parameter, const Resource& resource) {
  if (parameter.field) return parameter.field->pointee.get();
  return resource.views.empty() ? nullptr : &resource.views.front();
}

std::string type_of(const Constant& constant) {
  return std::string(constant.is_bool ? "bool" : name_of(constant.scalar));
}

Json to_json(const Layout& layout) {
  Json fields = Json::array();
  for (const Field& field : layout.fields) {
    if (layout.is_struct())
      fields.push_back(
          {{"name", field.name}, {"type", field.type_name()}, {"offset", field.offset}});
  }
  return {{"type", layout.name}, {"size", layout.size}, {"fields", fields}};
}

Json to_json(const Signature& signature, const Parameter& parameter) {
  const Resource& resource = signature.resources[parameter.resource];
  Json json{{"name", signature.short_name(parameter)},
            {"names", parameter.names},
            {"kind", kind_name(resource)},
            {"type", signature.describe(parameter)},
            {"required", parameter.used},
            {"access", access_of(parameter, resource)}};
  if (resource.kind != Resource::Kind::push_constants)
    json.update({{"set", resource.set}, {"binding", resource.binding}});
  if (resource.count) json["count"] = *resource.count;
  if (parameter.field) json["offset"] = parameter.field->offset;
  if (const BufferType* buffer = buffer_of(parameter, resource)) {
    json["element"] = to_json(buffer->element);
    if (buffer->header.size != 0) json["header"] = to_json(buffer->header);
  }
  return json;
}

Json to_json(const Device& device, const Kernel& kernel, const PipelineInfo& pipeline) {
  const Signature& signature = pipeline.signature;
  Json parameters = Json::array();
  for (const Parameter& parameter : signature.parameters)
    parameters.push_back(to_json(signature, parameter));
  Json constants = Json::array();
  for (const Constant& constant : signature.constants) {
    constants.push_back(
        {{"name", constant.name},
         {"id", constant.id ? Json(*constant.id) : Json()},
         {"type", type_of(constant)},
         {"value", constant.value ? Json(constant.value->to_string(constant.scalar)) : Json()}});
  }
  return {{"version", 1},
          {"entry", kernel.entry()},
          {"device", device.info().id},
          {"group_size", cli::to_json(pipeline.group_size)},
          {"group_size_is_open", kernel.group_size_is_open()},
          {"max_group_threads", pipeline.max_group_threads},
          {"width", pipeline.width},
          {"registers", pipeline.registers != 0 ? Json(pipeline.registers) : Json()},
          {"spilled_bytes", pipeline.spilled_bytes ? Json(*pipeline.spilled_bytes) : Json()},
          {"driver_shared_bytes", pipeline.shared_bytes ? Json(*pipeline.shared_bytes) : Json()},
          {"shared_bytes", signature.shared_bytes},
          {"uses_barriers", signature.uses_barriers},
          {"uses_waves", signature.uses_waves},
          {"features", signature.features},
          {"parameters", parameters},
          {"constants", constants}};
}

std::string parameter_lines(const Signature& signature) {
  std::size_t column = 0;
  for (const Parameter& parameter : signature.parameters)
    column = std::max(column, signature.short_name(parameter).size());
  std::string lines;
  for (const Parameter& parameter : signature.parameters) {
    const Resource& resource = signature.resources[parameter.resource];
    const std::string place = parameter.field
                                  ? kind_name(resource)
                                  : text("binding {}.{}", resource.set, resource.binding);
    lines += text("  {:{}}  {} ({}, {})\n", signature.short_name(parameter), column,
                  signature.describe(parameter), place, access_of(parameter, resource));
    if (const std::string usage = usage_of(signature, parameter); !usage.empty())
      lines += text("    run takes {}\n", usage);
    const BufferType* buffer = buffer_of(parameter, resource);
    if (buffer == nullptr) continue;
    for (const Layout* layout : {&buffer->header, &buffer->element}) {
      if (!layout->is_struct()) continue;
      lines += text("    {}, {} bytes\n", layout == &buffer->header ? "the header" : "each element",
                    layout->size);
      for (const Field& field : layout->fields)
        lines += text("      at {:<4} {} {}\n", field.offset, field.type_name(), field.name);
    }
  }
  return lines;
}

std::string usage_lines(const PipelineInfo& pipeline) {
  std::string lines = text("shared memory  {}", bytes_text(pipeline.signature.shared_bytes));
  if (pipeline.shared_bytes && pipeline.shared_bytes != pipeline.signature.shared_bytes)
    lines += text(" (the driver takes {})", bytes_text(*pipeline.shared_bytes));
  lines += "\n";
  if (pipeline.registers != 0) lines += text("registers      {} a thread\n", pipeline.registers);
  if (pipeline.spilled_bytes)
    lines += text("spills         {} a thread\n", bytes_text(*pipeline.spilled_bytes));
  return lines;
}

std::string to_text(const Device& device, const Kernel& kernel, const PipelineInfo& pipeline) {
  const Signature& signature = pipeline.signature;
  std::string result =
      text("entry point    {}\n", kernel.entry()) +
      text("runs on        {} ({})\n", device.info().name, device.info().id) +
      text("group size     {}{}\n", to_string(pipeline.group_size),
           kernel.group_size_is_open() ? " (open: --group-size sets it)" : "") +
      text("promise        at most {} threads a group\n", pipeline.max_group_threads) +
      text("wave width     {}\n", pipeline.width) + usage_lines(pipeline) +
      text("features       {}\n", signature.features.empty() ? "none" : join(signature.features));
  if (!signature.parameters.empty()) result += "parameters\n" + parameter_lines(signature);
  if (!signature.constants.empty()) result += "constants\n";
  for (const Constant& constant : signature.constants) {
    const std::string place = constant.id ? text("id {}", *constant.id) : "link-time";
    result += text("  {}{}{} ({})\n", constant.name.empty() ? "" : constant.name + "  ",
                   type_of(constant),
                   constant.value ? " = " + constant.value->to_string(constant.scalar) : "", place);
  }
  return result;
}

}  // namespace

void info(const KernelFlags& flags, bool json) {
  const KernelOptions options = kernel_options(flags);
  const Source source = Source::file(flags.path);
  const Device device = Device::open(flags.device);
  const Kernel kernel = device.load(source, options);
  write_message("compiler", kernel.warnings());
  const PipelineInfo pipeline = kernel.pipeline();
  json ? write_json(to_json(device, kernel, pipeline))
       : write_result(to_text(device, kernel, pipeline));
}

}  // namespace wavegrid::cli
