#include "spirv/shared_bytes.hpp"

#include <algorithm>

#include "support/arithmetic.hpp"

namespace wavegrid::spirv {

std::uint64_t shared_bytes(const Index& index, const Layouts& layouts) {
  std::uint64_t total = 0;
  for (const Instruction& global : index.module().globals) {
    if (global.op != spv::Op::OpVariable ||
        global.as<spv::StorageClass>(0) != spv::StorageClass::Workgroup ||
        index.users(global.result).empty()) {
      continue;
    }
    const Id type = index.pointee(global.result).result;
    const std::uint64_t size = layouts.natural_size(type);
    // Blocks with an explicit layout all start at the same address.
    total = index.decoration(type, spv::Decoration::Block) ? std::max(total, size)
                                                           : saturating_add(total, size);
  }
  return total;
}

}  // namespace wavegrid::spirv
