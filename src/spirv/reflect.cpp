#include "spirv/reflect.hpp"

#include <algorithm>
#include <set>

#include "spirv/constants.hpp"
#include "spirv/layout.hpp"
#include "spirv/rewrite.hpp"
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

std::optional<Format> format_of(spv::ImageFormat format, const std::string& image) {
  using enum spv::ImageFormat;
  // In the order of Format.
  constexpr std::array formats{
      R8,       Rg8,     Rgba8, R16,    Rg16,    Rgba16, R16f,    Rg16f,    Rgba16f, R32f,
      Rg32f,    Rgba32f, R8ui,  Rg8ui,  Rgba8ui, R16ui,  Rg16ui,  Rgba16ui, R32ui,   Rg32ui,
      Rgba32ui, R8i,     Rg8i,  Rgba8i, R16i,    Rg16i,  Rgba16i, R32i,     Rg32i,   Rgba32i};
  if (format == Unknown) return std::nullopt;
  const auto found = std::ranges::find(formats, format);
  if (found == formats.end()) {
    fail(
        "the image {} has a packed, signed-normalized or 64-bit format, which is not supported; "
        "use one such as rgba8, rgba16f or r32ui",
        quote(image));
  }
  return static_cast<Format>(found - formats.begin());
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
    signature_.uses_addresses =
        index_.module().has(spv::Capability::PhysicalStorageBufferAddresses);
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
    if (storage == StorageClass::Workgroup && is_used(id)) {
      // Shared blocks with an explicit layout all start at the same address.
      if (!index_.decoration(type.result, Decoration::Block)) {
        add_size(signature_.shared_bytes, id);
      } else {
        signature_.shared_bytes =
            std::max(signature_.shared_bytes, layouts_.natural_size(type.result));
      }
    }
    if (storage == StorageClass::PushConstant) {
      add_members(id, type, Resource::Kind::push_constants);
    } else if (!index_.decoration(id, Decoration::Binding)) {
      return;
    } else if (type.op == OpTypeStruct) {
      const bool is_buffer = storage == StorageClass::StorageBuffer ||
                             index_.decoration(type.result, Decoration::BufferBlock);
      is_buffer ? add_buffer(id, type) : add_members(id, type, Resource::Kind::uniforms);
    } else if (is_used(id) || is_storage_image(type)) {
      add_image(id, type);
    } else {
      add_name(signature_.dropped, index_.name(id));
    }
  }

  /// The resource at the variable's binding, which all aliases of the binding share.
  std::uint32_t resource_for(Id variable, Resource::Kind kind) {
    const Resource wanted{.kind = kind,
                          .set = index_.decoration(variable, Decoration::DescriptorSet).value_or(0),
                          .binding = index_.decoration(variable, Decoration::Binding).value_or(0)};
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
    resources[found].used |= is_used(variable);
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
      if (user->is_access_chain()) return may_write(user->result);
      if (user->op == OpLoad)
        return index_[user->type].op == OpTypeImage && may_write(user->result);
      return user->op != OpArrayLength && user->op != OpAtomicLoad && user->op != OpImageRead &&
             user->op != OpImageQuerySize;
    });
  }

  void add_buffer(Id variable, const Instruction& block) {
    const std::uint32_t resource = resource_for(variable, Resource::Kind::buffer);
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

  static bool is_storage_image(const Instruction& type) {
    return type.op == OpTypeImage &&
           (type.as<spv::Dim>(1) == spv::Dim::Dim2D || type.as<spv::Dim>(1) == spv::Dim::Dim3D) &&
           type.word(3) == 0 && type.word(4) == 0 && type.word(5) == 2;
  }

  void add_image(Id variable, const Instruction& type) {
    const std::uint32_t resource = resource_for(variable, Resource::Kind::image);
    std::vector<std::string> names;
    add_with_suffixes(names, index_.name(variable));
    const std::string name = names.empty() ? binding_name(resource) : names.front();
    if (!is_storage_image(type)) {
      const bool is_array = type.op == OpTypeArray || type.op == OpTypeRuntimeArray;
      fail(
          "{} is {}, which is not supported. A kernel can take buffers, uniforms, and 2D and 3D "
          "storage images (RWTexture2D, image2D)",
          quote(name),
          is_array
              ? "an array of descriptors"
              : "a sampler, a sampled or layered image, a texel buffer or another opaque type");
    }
    Resource& image = signature_.resources[resource];
    image.image = {.dimensions = type.as<spv::Dim>(1) == spv::Dim::Dim2D ? 2U : 3U,
                   .format = format_of(type.as<spv::ImageFormat>(6), name),
                   .texel = scalar_type(index_[type.id(0)])};
    image.written |= may_write(variable);
    name_resource(resource, names);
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
    const std::uint32_t resource = resource_for(variable, kind);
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
};

}  // namespace

Signature reflect(const Module& module) {
  return Reflector(module).run();
}

std::vector<Constant> specialization_constants(const Module& module) {
  const Index index(module);
  std::vector<Constant> constants;
  for (const Instruction& global : module.globals) {
    const auto id = index.decoration(global.result, Decoration::SpecId);
    if (!id || *id - missing_threads_id < 6) continue;  // wavegrid's own
    Constant constant{.name = index.name(global.result), .id = id};
    if (global.op == OpSpecConstant) {
      const std::array words{global.word(0), global.operands.back().word};
      constant.scalar = scalar_type(index[global.type]);
      constant.value = Number::load(constant.scalar, reinterpret_cast<const std::byte*>(&words));
    } else {
      constant.is_bool = true;
      constant.value = global.op == OpSpecConstantTrue;
    }
    const auto twin = std::ranges::find(constants, id, &Constant::id);
    if (twin != constants.end() && twin->name.empty()) {
      *twin = constant;
    } else if (twin == constants.end() || !constant.name.empty()) {
      constants.push_back(constant);
    }
  }
  return constants;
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

DeclaredGroupSize declared_group_size(const Module& module) {
  const Index index(module);
  DeclaredGroupSize declared;
  std::vector<Operand> sizes;
  for (const Instruction& mode : module.modes) {
    const auto kind = mode.as<spv::ExecutionMode>(1);
    if (kind == spv::ExecutionMode::LocalSize || kind == spv::ExecutionMode::LocalSizeId) {
      sizes.assign(mode.operands.begin() + 2, mode.operands.end());
    }
  }
  for (const Instruction& global : module.globals) {
    if (index.decoration(global.result, Decoration::BuiltIn) ==
        static_cast<std::uint32_t>(spv::BuiltIn::WorkgroupSize)) {
      sizes = global.operands;
    }
  }
  if (sizes.size() != 3) fail("the entry point does not say how large its groups are");
  const Constants constants(index);
  bool is_computed = false;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    declared.size[axis] = sizes[axis].word;
    if (!sizes[axis].is_id) continue;
    const Id id{sizes[axis].word};
    declared.size[axis] = detail::axis(constants.get(id, "the group size"));
    declared.spec_ids.at(axis) = index.decoration(constants.origin(id), Decoration::SpecId);
    is_computed |= index[constants.origin(id)].op == OpSpecConstantOp;
  }
  if (is_computed) declared.spec_ids = {};
  return declared;
}

}  // namespace wavegrid::spirv
