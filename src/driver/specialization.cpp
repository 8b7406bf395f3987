#include "driver/specialization.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "spirv/layout.hpp"
#include "spirv/reflect.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::driver {
namespace {

using enum spv::Op;
using std::uint64_t;

uint64_t bits_of(const VkSpecializationInfo& info, const VkSpecializationMapEntry& entry) {
  if (entry.offset > info.dataSize || entry.size > info.dataSize - entry.offset) {
    fail("constant {} lies past the {} bytes of their data", entry.constantID, info.dataSize);
  }
  uint64_t bits = 0;
  std::memcpy(&bits, static_cast<const std::byte*>(info.pData) + entry.offset,
              std::min(entry.size, sizeof bits));
  return bits;
}

/// Returns the value as text. A Number would not keep a NaN's bits.
std::string set(spirv::Instruction& constant, const spirv::Instruction& type, uint64_t bits) {
  if (constant.op != OpSpecConstant) {
    constant.op = bits != 0 ? OpSpecConstantTrue : OpSpecConstantFalse;
    return bits != 0 ? "1" : "0";
  }
  const ScalarType scalar = spirv::scalar_type(type);
  // A narrow literal fills its word with its sign, or with zeros.
  const std::size_t spare = 64 - 8 * size_of(scalar);
  bits <<= spare;
  bits = is_signed_integer(scalar) ? static_cast<uint64_t>(static_cast<std::int64_t>(bits) >> spare)
                                   : bits >> spare;
  for (std::size_t i = 0; i < std::min<std::size_t>(constant.operands.size(), 2); ++i) {
    constant.operands[i] = static_cast<std::uint32_t>(bits >> 32 * i);
  }
  return Number::load(scalar, reinterpret_cast<const std::byte*>(&bits)).to_string(scalar);
}

}  // namespace

std::string specialize(spirv::Module& module, const VkSpecializationInfo& info) {
  const spirv::Index index(module);
  std::multimap<std::uint32_t, spirv::Instruction*> constants;
  for (spirv::Instruction& global : module.globals) {
    const auto id = index.decoration(global.result, spv::Decoration::SpecId);
    if (id && global.op >= OpSpecConstantTrue && global.op <= OpSpecConstant) {
      constants.emplace(*id, &global);
    }
  }
  std::vector<std::string> settings;
  for (const auto& entry : std::span(info.pMapEntries, info.mapEntryCount)) {
    // Several may have one id, and then only one need have a name.
    std::string name = text("{}", entry.constantID);
    std::string value;
    for (auto [at, end] = constants.equal_range(entry.constantID); at != end; ++at) {
      spirv::Instruction& constant = *at->second;
      value = set(constant, index[constant.type], bits_of(info, entry));
      if (!index.name(constant.result).empty()) name = index.name(constant.result);
    }
    if (!value.empty()) settings.push_back(text("{}={}", name, value));
  }
  return join(settings);
}

}  // namespace wavegrid::driver
