// Atomics, fences and barriers.
#include "port/cuda/writer.hpp"
#include "support/fail.hpp"

namespace wavegrid::port::cuda {

using enum spv::Op;
using Semantics = spv::MemorySemanticsMask;

namespace {

constexpr Semantics both_ways = Semantics::AcquireRelease | Semantics::SequentiallyConsistent;

bool has(std::uint64_t semantics, Semantics any) {
  return (semantics & static_cast<std::uint64_t>(any)) != 0;
}

/// {0} is the address, {1} and {2} the operands.
const char* pattern_for(spv::Op op, Scalar type, bool is_shared) {
  switch (op) {
    case OpAtomicLoad: return is_shared ? "wg::load_fresh<{3}>({0}, 0)" : "wg::load_atomic({0})";
    case OpAtomicStore:
      return is_shared ? "wg::store_fresh({0}, 0, {1})" : "wg::store_atomic({0}, {1})";
    case OpAtomicExchange:
      return type.is_real() ? "wg::exchange({0}, {1})" : "atomicExch({0}, {1})";
    case OpAtomicCompareExchange: return "atomicCAS({0}, {2}, {1})";
    case OpAtomicIIncrement: return "atomicAdd({0}, {3}(1))";
    case OpAtomicIDecrement: return "atomicAdd({0}, {3}(-1))";
    case OpAtomicIAdd:
    case OpAtomicFAddEXT: return "atomicAdd({0}, {1})";
    case OpAtomicISub: return "atomicAdd({0}, 0 - {1})";
    case OpAtomicUMin: return "atomicMin({0}, {1})";
    case OpAtomicUMax: return "atomicMax({0}, {1})";
    case OpAtomicSMin: return "atomicMin(wg::sign({0}), wg::sign({1}))";
    case OpAtomicSMax: return "atomicMax(wg::sign({0}), wg::sign({1}))";
    case OpAtomicFMinEXT: return "wg::update<wg::Min>({0}, {1})";
    case OpAtomicFMaxEXT: return "wg::update<wg::Max>({0}, {1})";
    case OpAtomicAnd: return "atomicAnd({0}, {1})";
    case OpAtomicOr: return "atomicOr({0}, {1})";
    case OpAtomicXor: return "atomicXor({0}, {1})";
    default: return nullptr;
  }
}

}  // namespace

void Writer::fence(Id scope, Id semantics) {
  const auto reach = static_cast<spv::Scope>(literal(scope));
  if (reach == spv::Scope::Invocation) return;
  const std::uint64_t memory = literal(semantics);
  const bool is_within_group =
      reach == spv::Scope::Workgroup || reach == spv::Scope::Subgroup ||
      (has(memory, Semantics::WorkgroupMemory) && !has(memory, Semantics::UniformMemory));
  line(is_within_group ? "__threadfence_block();" : "__threadfence();");
}

Writer::Outcome Writer::atomics(const Instruction& instruction) {
  if (instruction.op == OpMemoryBarrier) {
    fence(instruction.id(0), instruction.id(1));
    return Values{};
  }
  if (instruction.op == OpControlBarrier) {
    const auto scope = [&](std::size_t at) {
      return static_cast<spv::Scope>(literal(instruction.id(at)));
    };
    // CUDA's barriers order all memory among the threads that meet.
    const bool reaches_further = scope(1) != scope(0) && scope(1) != spv::Scope::Subgroup &&
                                 has(literal(instruction.id(2)), Semantics::UniformMemory);
    if (reaches_further) fence(instruction.id(1), instruction.id(2));
    line(scope(0) == spv::Scope::Subgroup ? text("__syncwarp({});", mask_of(within_))
                                          : "__syncthreads();");
    if (reaches_further) fence(instruction.id(1), instruction.id(2));
    return Values{};
  }
  if (pattern_for(instruction.op, {}, false) == nullptr) return std::nullopt;

  const Pointer at = pointer(instruction.id(0));
  const Scalar type = types_.scalar(index_.pointee(instruction.id(0)).result);
  if (type.bits < 32 || at.storage == spv::StorageClass::Function ||
      at.storage == spv::StorageClass::Private) {
    fail("it has an atomic on private memory or on {} bits, which wavegrid cannot write as CUDA",
         type.bits);
  }
  const std::size_t first = instruction.op == OpAtomicCompareExchange ? 4 : 3;
  const auto operand = [&](std::size_t i) {
    return first + i < instruction.operands.size() ? scalar(instruction.id(first + i)) : "";
  };
  const std::string call = text(
      fmt::runtime(pattern_for(instruction.op, type, at.storage == spv::StorageClass::Workgroup)),
      text("wg::at<{}>({}, {})", type.name(), at.base, at.offset()), operand(0), operand(1),
      type.name());
  const std::string fits = guard(at, 0, type.bytes());
  const std::uint64_t semantics = literal(instruction.id(2));

  if (has(semantics, both_ways | Semantics::Release)) fence(instruction.id(1), instruction.id(2));
  Values old;
  if (instruction.op == OpAtomicStore) {
    line(fits.empty() ? call + ";" : text("if ({}) {};", fits, call));
  } else {
    old = each(instruction,
               [&](std::size_t) { return fits.empty() ? call : text("{} ? {} : 0", fits, call); });
  }
  if (has(semantics, both_ways | Semantics::Acquire)) fence(instruction.id(1), instruction.id(2));
  return old;
}

}  // namespace wavegrid::port::cuda
