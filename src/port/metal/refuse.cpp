#include <algorithm>
#include <array>

#include "port/metal/metal.hpp"
#include "spirv/constants.hpp"
#include "spirv/index.hpp"
#include "spirv/reflect.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::port::metal {
namespace {

using enum spv::Op;

constexpr std::uint32_t max_group_threads = 1024;
constexpr std::uint64_t max_shared_bytes = 32768;

[[noreturn]] void refuse(std::string_view what, std::string_view fix) {
  fail("the kernel uses {}, which cannot be exported to Metal; {}", what, fix);
}

void refuse_features(const Signature& signature) {
  for (const std::string& feature : signature.features) {
    const auto has = [&](std::string_view part) { return feature.find(part) != std::string::npos; };
    if (feature == "shaderFloat64") refuse("doubles", "use float");
    if (has("Int64Atomic")) refuse("64-bit atomics", "use 32-bit ones");
    if (has("Float") && has("Atomic") && feature != "shaderBufferFloat32AtomicAdd") {
      refuse(text("the float atomics of {}", feature),
             "add 32-bit floats in a buffer, or use compare-and-swap on their bits");
    }
  }
  if (signature.uses_addresses)
    refuse("buffer addresses", "bind a buffer in place of each pointer");
}

bool declares(const spirv::Module& module, const std::string& name) {
  const spirv::Index index(module);
  return std::ranges::any_of(module.globals, [&](const spirv::Instruction& global) {
    return global.op == OpVariable && index.name(global.result) == name;
  });
}

/// Slang would read and write a whole word for each.
bool has_narrow_scalars(const BufferType& view) {
  return std::ranges::any_of(view.element.fields,
                             [](const Field& field) { return size_of(field.scalar) < 4; });
}

void refuse_parameters(const compile::Compiled& compiled) {
  const Signature& signature = compiled.signature;
  for (const Parameter& parameter : signature.parameters) {
    const Resource& resource = signature.resources[parameter.resource];
    if (!resource.used) continue;
    const std::string name = quote(parameter.names.front());
    if (resource.count) refuse("the array of resources " + name, "declare each by itself");
    if (resource.is_texel_buffer()) refuse("the texel buffer " + name, "use a StructuredBuffer");
    if (resource.kind == Resource::Kind::image_sampler)
      refuse("the combined image and sampler " + name, "declare a Texture and a SamplerState");
    // A ByteAddressBuffer has a view for each type that it is used at, all under its one name.
    const bool is_raw = !resource.views.empty() && resource.views.front().raw;
    const auto is_own = [&](const std::string& other) {
      return other == parameter.names.front() || !declares(compiled.module, other);
    };
    if (resource.views.size() > 1 && !(is_raw && std::ranges::all_of(parameter.names, is_own)))
      refuse("aliases of the binding of " + name, "give each buffer a binding of its own");
    if (is_raw && std::ranges::any_of(resource.views, has_narrow_scalars)) {
      refuse("an 8- or 16-bit load or store of the ByteAddressBuffer " + name,
             "use whole words, or a StructuredBuffer of that type");
    }
  }
}

void refuse_limits(const compile::Compiled& compiled) {
  if (compiled.max_group_threads > max_group_threads) {
    fail("groups of up to {} threads were asked for, and Metal allows {}; make them smaller",
         compiled.max_group_threads, max_group_threads);
  }
  if (compiled.signature.shared_bytes > max_shared_bytes) {
    fail("the kernel has {} of shared memory, and Metal allows {}; use less",
         bytes_text(compiled.signature.shared_bytes), bytes_text(max_shared_bytes));
  }
}

void refuse_wave_operand(const spirv::Index& index, const spirv::Instruction& instruction) {
  constexpr std::array votes{OpGroupNonUniformElect,      OpGroupNonUniformAll,
                             OpGroupNonUniformAny,        OpGroupNonUniformAllEqual,
                             OpGroupNonUniformQuadAllKHR, OpGroupNonUniformQuadAnyKHR};
  if (instruction.type == spirv::Id::none || std::ranges::count(votes, instruction.op) != 0) return;
  const spirv::Instruction* type = &index[instruction.type];
  if (type->op == OpTypeVector) type = &index[type->id(0)];
  if (type->op == OpTypeBool) refuse("a wave operation on a bool", "make the value a uint");
  if (type->op == OpTypeInt && type->word(0) == 64) {
    refuse("a wave operation on a 64-bit integer",
           "use wg::shuffle or wg::this_wave(), which move it as two words");
  }
}

void refuse_instructions(const spirv::Module& module) {
  const spirv::Index index(module);
  const spirv::Constants constants(index);
  constexpr std::uint32_t orders =
      0x1e;  // Acquire, Release, AcquireRelease, SequentiallyConsistent
  for (const spirv::Instruction* instruction : index.reachable()) {
    const spv::Op op = instruction->op;
    // Slang would write a group barrier, at which threads wait for one another.
    if (op == OpMemoryBarrier) {
      refuse("a memory barrier without a sync",
             "use one that ends in WithGroupSync, or split the work into two launches");
    }
    const bool is_atomic = (op >= OpAtomicLoad && op <= OpAtomicXor) || op == OpAtomicFAddEXT;
    if (is_atomic && (constants.find(instruction->id(2)).value_or(0) & orders) != 0)
      refuse("an atomic with a memory order", "make it relaxed, and order memory by barriers");
    if (op == OpExtInst && index[instruction->id(0)].string(0) == "NonSemantic.DebugPrintf")
      refuse("printf", "remove it");
    if (spirv::is_wave_operation(*instruction)) refuse_wave_operand(index, *instruction);
  }
  for (const spirv::Instruction& note : module.annotations) {
    if (note.op != OpDecorate || index.users(note.id(0)).empty()) continue;
    const auto decoration = note.as<spv::Decoration>(1);
    if (decoration == spv::Decoration::Coherent || decoration == spv::Decoration::Volatile) {
      refuse("the coherent or volatile " + quote(index.name(note.id(0))),
             "let groups share data by atomics, or between two launches");
    }
  }
}

}  // namespace

void refuse_unsupported(const compile::Compiled& compiled) {
  refuse_features(compiled.signature);
  refuse_parameters(compiled);
  refuse_limits(compiled);
  refuse_instructions(compiled.module);
}

}  // namespace wavegrid::port::metal
