#include "spirv/reflect.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "spirv/constants.hpp"
#include "spirv/layout.hpp"
#include "spirv/reflect_images.hpp"
#include "spirv/shared_bytes.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::spirv {
namespace {

using enum spv::Op;
using spv::Decoration;
using spv::StorageClass;

void add_name(std::vector<std::string>& names, const std::string& name) {
  if (!name.empty() && std::ranges::find(names, name) == names.end()) names.push_back(name);
}

/// Adds "a.b.c", "b.c" and "c", leaving out the structs that Slang gathers loose parameters in.
void add_with_suffixes(std::vector<std::string>& names, const std::string& full) {
  const bool made_up = full.starts_with("globalParams.") || full.starts_with("entryPointParams.");
  if (!made_up) add_name(names, full);
  for (std::size_t dot = full.find('.'); dot != std::string::npos; dot = full.find('.', dot + 1)) {
    if (!parse_unsigned(full.substr(dot + 1))) add_name(names, full.substr(dot + 1));
  }
  add_name(names, full);
}

bool is_array(const Instruction& type) {
  return type.op == OpTypeArray || type.op == OpTypeRuntimeArray;
}

/// One argument must do for both of two variables at a binding.
void merge_alias(Resource& resource, const Resource& alias, const std::string& name) {
  const ImageType& image = resource.image;
  if (resource.count.has_value() != alias.count.has_value() ||
      image.dimensions != alias.image.dimensions || image.layered != alias.image.layered ||
      is_float(image.texel) != is_float(alias.image.texel) ||
      (image.format && alias.image.format && image.format != alias.image.format)) {
    fail(
        "{} shares binding {} of set {} with a parameter of another shape or format; give it its "
        "own",
        quote(name), alias.binding, alias.set);
  }
  if (resource.count != 0U)
    resource.count = alias.count == 0U ? alias.count : std::max(resource.count, alias.count);
  if (alias.image.format) resource.image.format = alias.image.format;
}

class Reflector {
 public:
  explicit Reflector(const Module& module)
      : index_(module), constants_(index_), layouts_(index_, constants_) {}

  Signature run() {
    for (const Instruction& global : index_.module().globals) {
      if (global.op == OpVariable) add_variable(global);
    }
    for (const Instruction* instruction : index_.reachable()) note_instruction(*instruction);
    for (const auto built_in :
         {spv::BuiltIn::SubgroupId, spv::BuiltIn::NumSubgroups,
          spv::BuiltIn::SubgroupLocalInvocationId, spv::BuiltIn::SubgroupEqMask,
          spv::BuiltIn::SubgroupLtMask, spv::BuiltIn::SubgroupLeMask, spv::BuiltIn::SubgroupGtMask,
          spv::BuiltIn::SubgroupGeMask}) {
      signature_.uses_waves |= !index_.built_ins(built_in).empty();
    }
    for (const SampledPair& pair : sampled_pairs(index_, constants_)) add_sampling(pair);
    signature_.uses_addresses =
        index_.module().has(spv::Capability::PhysicalStorageBufferAddresses);
    signature_.shared_bytes = shared_bytes(index_, layouts_);
    signature_.constants = specialization_constants(index_.module());
    signature_.features = required_features(index_);
    return std::move(signature_);
  }

 private:
  bool is_used(Id id) const { return !index_.users(id).empty(); }

  void note_instruction(const Instruction& instruction) {
    signature_.uses_waves |= is_wave_operation(instruction);
    if (instruction.op == OpControlBarrier) {
      const bool of_wave =
          constants_.find(instruction.id(0)) == static_cast<std::uint32_t>(spv::Scope::Subgroup);
      (of_wave ? signature_.uses_waves : signature_.uses_barriers) = true;
    }
    if (instruction.op == OpVariable) add_size(signature_.private_bytes, instruction.result);
  }

  void add_size(std::uint64_t& total, Id variable) const {
    total = saturating_add(total, layouts_.natural_size(index_.pointee(variable).result));
  }

  void add_variable(const Instruction& variable) {
    const Id id = variable.result;
    const Instruction& type = index_.pointee(id);
    const auto storage = variable.as<StorageClass>(0);
    if (storage == StorageClass::Private && is_used(id)) add_size(signature_.private_bytes, id);
    if (storage == StorageClass::PushConstant) {
      add_members(id, type, Resource::Kind::push_constants);
    } else if (index_.decoration(id, Decoration::Binding)) {
      add_descriptor(id, storage, is_array(type) ? index_[type.id(0)] : type);
    }
  }

  void add_descriptor(Id variable, StorageClass storage, const Instruction& type) {
    const bool is_block = type.op == OpTypeStruct;
    if (is_block && (storage == StorageClass::StorageBuffer ||
                     index_.decoration(type.result, Decoration::BufferBlock))) {
      add_buffer(variable, type);
    } else if (!is_block) {
      const char* what = unsupported_descriptor(index_, type);
      what != nullptr ? refuse(variable, what) : add_opaque(variable, type);
    } else if (count_of(variable)) {
      refuse(variable, "an array of uniform blocks");
    } else {
      add_members(variable, type, Resource::Kind::uniforms);
    }
  }

  void refuse(Id variable, const char* what) {
    if (!is_used(variable)) return add_name(signature_.dropped, index_.name(variable));
    fail(
        "{} is {}, which is not supported. A kernel can take uniforms, and buffers, texel buffers, "
        "samplers and 1D, 2D and 3D images or arrays of them",
        quote(name_of(variable)), what);
  }

  std::string name_of(Id variable) const {
    std::vector<std::string> names;
    add_with_suffixes(names, index_.name(variable));
    if (!names.empty()) return names.front();
    return text("{}.{}", index_.decoration(variable, Decoration::DescriptorSet).value_or(0),
                index_.decoration(variable, Decoration::Binding).value_or(0));
  }

  std::optional<std::uint32_t> count_of(Id variable) const {
    const Instruction& type = index_.pointee(variable);
    if (!is_array(type)) return std::nullopt;
    return type.op == OpTypeArray ? layouts_.length_of(type) : 0;
  }

  /// The resource at the variable's binding, which all aliases of the binding share.
  std::uint32_t resource_for(Id variable, Resource wanted) {
    const Resource::Kind kind = wanted.kind;
    wanted.set = index_.decoration(variable, Decoration::DescriptorSet).value_or(0);
    wanted.binding = index_.decoration(variable, Decoration::Binding).value_or(0);
    wanted.count = count_of(variable);
    auto& resources = signature_.resources;
    std::uint32_t found = 0;
    for (; found < resources.size(); ++found) {
      const Resource& other = resources[found];
      if (kind == Resource::Kind::push_constants || other.kind == Resource::Kind::push_constants ||
          other.set != wanted.set || other.binding != wanted.binding) {
        continue;
      }
      if (other.kind == kind) break;
      if (other.used && is_used(variable)) {
        fail("{} shares binding {} of set {} with a parameter of another kind; give it its own",
             quote(index_.name(variable)), wanted.binding, wanted.set);
      }
    }
    if (found == resources.size()) resources.push_back(wanted);
    Resource& resource = resources[found];
    if (!resource.used) {
      resource.count = wanted.count;
      resource.image = wanted.image;
    } else if (is_used(variable)) {
      merge_alias(resource, wanted, name_of(variable));
    }
    resource.used |= is_used(variable);
    return found;
  }

  std::string binding_name(std::uint32_t resource) const {
    const Resource& at = signature_.resources[resource];
    return at.kind == Resource::Kind::push_constants ? "push" : text("{}.{}", at.set, at.binding);
  }

  void name_resource(std::uint32_t resource, std::vector<std::string> names) {
    auto& parameters = signature_.parameters;
    auto parameter = std::ranges::find(parameters, resource, &Parameter::resource);
    if (parameter == parameters.end()) {
      parameter = parameters.insert(parameter, Parameter{.names = {}, .resource = resource});
    }
    names.push_back(binding_name(resource));
    for (const std::string& name : names) add_name(parameter->names, name);
    parameter->used = signature_.resources[resource].used;
  }

  /// Whether anything but a load can be reached from a pointer, or from an image loaded from it.
  bool may_write(Id pointer) const {
    return std::ranges::any_of(index_.users(pointer), [&](const Instruction* user) {
      if (user->is_access_chain() || user->op == OpCopyObject) return may_write(user->result);
      if (user->op == OpLoad) {
        const Instruction* type = &index_[user->type];
        if (type->op == OpTypeArray) type = &index_[type->id(0)];
        return type->op == OpTypeImage && may_write(user->result);
      }
      return user->op != OpArrayLength && user->op != OpAtomicLoad && user->op != OpImageRead &&
             user->op != OpImageQuerySize;
    });
  }

  void add_buffer(Id variable, const Instruction& block) {
    const std::uint32_t resource = resource_for(variable, {.kind = Resource::Kind::buffer});
    auto& views = signature_.resources[resource].views;
    // The command fills a buffer by its first view, so one that is in use goes first.
    const bool first_used = is_used(variable) && used_buffers_.insert(resource).second;
    views.insert(first_used ? views.begin() : views.end(), layouts_.buffer_type(block));
    signature_.resources[resource].written |=
        !index_.decoration(variable, Decoration::NonWritable) && may_write(variable);

    std::vector<std::string> names;
    add_with_suffixes(names, index_.name(variable));
    const std::string member = block.operands.size() == 1 ? index_.name(block.result, 0) : "";
    if (member != "__member0") {  // Slang's name for a block that the source does not have
      if (!member.empty() && names.empty()) add_name(names, member);
      add_name(names, index_.name(block.result));
      add_name(names, member);
    }
    name_resource(resource, names);
  }

  void add_opaque(Id variable, const Instruction& type) {
    const std::uint32_t at = resource_for(variable, opaque_descriptor(index_, type));
    opaque_resources_[variable] = at;
    Resource& resource = signature_.resources[at];
    if (resource.kind == Resource::Kind::image ||
        resource.kind == Resource::Kind::storage_texel_buffer) {
      resource.written |= may_write(variable);
    }
    std::vector<std::string> names;
    add_with_suffixes(names, index_.name(variable));
    name_resource(at, names);
  }

  void add_sampling(const SampledPair& pair) {
    const auto image = opaque_resources_.find(pair.image.variable);
    const auto sampler = opaque_resources_.find(pair.sampler.variable);
    if (pair.compares_depth) {
      if (image != opaque_resources_.end()) refuse(image->first, "a depth-comparison image");
      fail("it samples with a depth comparison, which is not supported; compare what it reads");
    }
    if (image == opaque_resources_.end() || sampler == opaque_resources_.end() ||
        !signature_.resources[image->second].is_image()) {
      return;
    }
    signature_.samplings.push_back({{image->second, pair.image.element},
                                    {sampler->second, pair.sampler.element},
                                    pair.offsets_or_projects});
  }

  /// Whether the kernel can read the field that lies `offset` bytes into what `pointer` points at.
  bool may_read(Id pointer, std::uint64_t offset) const {
    return std::ranges::any_of(index_.users(pointer), [&](const Instruction* user) {
      if (!user->is_access_chain()) return true;
      const Instruction* type = &index_.pointee(pointer);
      std::uint64_t rest = offset;
      for (std::size_t at = 1; at < user->operands.size(); ++at) {
        if (type->op != OpTypeStruct) return true;
        const auto member = static_cast<std::uint32_t>(constants_.find(user->id(at)).value_or(0));
        if (member != member_at(*type, rest)) return false;
        rest -= index_.decoration(type->result, Decoration::Offset, member).value_or(0);
        type = &index_[type->id(member)];
      }
      return may_read(user->result, rest);
    });
  }

  std::uint32_t member_at(const Instruction& type, std::uint64_t offset) const {
    std::uint32_t found = 0;
    std::uint32_t found_start = 0;
    for (std::uint32_t member = 0; member < type.operands.size(); ++member) {
      const auto start = index_.decoration(type.result, Decoration::Offset, member).value_or(0);
      if (start > offset || start < found_start) continue;
      found = member;
      found_start = start;
    }
    return found;
  }

  void add_members(Id variable, const Instruction& block, Resource::Kind kind) {
    const std::uint32_t resource = resource_for(variable, {.kind = kind});
    const std::string instance = index_.name(variable);
    const std::string block_name = struct_name(index_, block.result);
    std::uint64_t& size = signature_.resources[resource].size;
    for (std::uint32_t member = 0; member < block.operands.size(); ++member) {
      for (Field& field : layouts_.member_fields(block, member)) {
        Parameter parameter{
            .names = {}, .resource = resource, .used = may_read(variable, field.offset)};
        if (!instance.empty()) {
          add_with_suffixes(parameter.names, instance + "." + field.name);
        } else if (!index_.name(block.result, member).empty()) {
          add_with_suffixes(parameter.names, field.name);
        }
        if (!block_name.empty()) add_name(parameter.names, block_name + "." + field.name);
        add_name(parameter.names, binding_name(resource) + "." + field.name);
        size = std::max(size, round_up(field.end(), 4));
        parameter.field = std::move(field);
        signature_.parameters.push_back(std::move(parameter));
      }
    }
  }

  Index index_;
  Constants constants_;
  Layouts layouts_;
  Signature signature_;
  std::set<std::uint32_t> used_buffers_;
  std::map<Id, std::uint32_t> opaque_resources_;  // by variable
};

}  // namespace

Signature reflect(const Module& module) {
  return Reflector(module).run();
}

bool has_empty_array(const Module& module) {
  const Index index(module);
  const Constants constants(index);
  return std::ranges::any_of(module.globals, [&](const Instruction& global) {
    return global.op == OpTypeArray && constants.find(global.id(1)) == 0;
  });
}

bool has_shared_binding(const Module& module) {
  const Index index(module);
  std::set<std::pair<std::optional<std::uint32_t>, std::uint32_t>> taken;
  return std::ranges::any_of(module.globals, [&](const Instruction& global) {
    const auto binding = index.decoration(global.result, Decoration::Binding);
    return binding &&
           !taken.emplace(index.decoration(global.result, Decoration::DescriptorSet), *binding)
                .second;
  });
}

}  // namespace wavegrid::spirv
