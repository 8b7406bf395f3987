// The engine moves scalars, where a GPU moves up to 16 aligned bytes with one instruction.
#include <algorithm>

#include "engine/translate/translator.hpp"

namespace wavegrid::engine {
namespace {

using std::size_t;
using std::uint32_t;

/// How many leaves from the first on make one request.
size_t run_of(std::span<const Leaf> leaves, uint32_t alignment) {
  const Leaf& first = leaves.front();
  size_t dense = 1;
  while (dense < std::min<size_t>(leaves.size(), 4) && leaves[dense].bytes == first.bytes &&
         leaves[dense].offset == first.offset + dense * first.bytes) {
    ++dense;
  }
  const auto fits = [&](uint32_t count) {
    return dense >= count && (alignment | first.offset) % (count * first.bytes) == 0;
  };
  return fits(4) ? 4 : fits(2) ? 2 : 1;
}

}  // namespace

Translator::Object Translator::accessed(const Instruction& instruction, size_t at) {
  Object pointer = object(instruction, 0);
  constexpr auto aligned = static_cast<uint32_t>(spv::MemoryAccessMask::Aligned);
  if (pointer.type->is_address() && at + 1 < instruction.operands.size() &&
      (instruction.word(at) & aligned) != 0) {
    pointer.origin.alignment = static_cast<std::uint8_t>(
        std::clamp<uint32_t>(instruction.word(at + 1), 1, Request::max_bytes));
  }
  return pointer;
}

std::vector<Access> Translator::accesses(const Object& pointer, std::span<const Leaf> leaves,
                                         const Access& common, Probe::Kind kind) {
  std::vector<Access> all(leaves.size(), common);
  for (size_t at = 0; at < leaves.size(); ++at) {
    all[at].bytes = leaves[at].bytes;
    all[at].offset = leaves[at].offset;
  }
  if (!target_.metered || common.space == Space::own || pointer.origin.is_constant) return all;
  std::vector<Request>& requests = build_.graph.declarations.metering.requests;
  for (size_t first = 0, end = 0; first < leaves.size(); first = end) {
    end = first + run_of(leaves.subspan(first), pointer.origin.alignment);
    for (size_t at = first; at < end; ++at) {
      all[at].variable = static_cast<uint32_t>(requests.size());
      all[at].size = leaves[at].offset - leaves[first].offset;
    }
    requests.push_back({kind, build_.site, common.space, common.combine, pointer.origin.path});
  }
  return all;
}

}  // namespace wavegrid::engine
