// An unrolled loop often reads `buffer[first + 32 * item]`. That sum may wrap, so CUDA works out a
// 64-bit address for each item. But an index within a buffer is below 2^31, and then the same place
// is the signed `first` plus a constant, which the instruction holds for free.
#include "port/cuda/writer.hpp"
#include "support/fail.hpp"

namespace wavegrid::port::cuda {

using enum spv::Op;

namespace {

/// Longer sums are rare, and would be written out at every use.
constexpr std::size_t max_text = 200;

std::string sum(const std::string& a, const std::string& b) {
  return a.empty() || b.empty() ? a + b : text("{} + {}", a, b);
}

std::string product(const std::string& terms, const std::string& factor) {
  return terms.empty() ? terms : text("({}) * {}", terms, factor);
}

}  // namespace

Writer::Terms Writer::terms_of(Id id) {
  const auto known = terms_.find(id);
  if (known != terms_.end()) return known->second;
  return index_[id].op == OpConstant ? Terms{"", scalar(id)} : Terms{scalar(id), ""};
}

/// Whether it counts the turns of a loop that is to be unrolled.
bool Writer::is_unrolled_counter(const Instruction& phi) const {
  const Construct* const loop = within_->kind == Construct::Kind::turn ? within_->parent : within_;
  if (loop->kind != Construct::Kind::loop || phi.operands.size() != 4 ||
      (loop->instruction->word(2) & static_cast<std::uint32_t>(spv::LoopControlMask::Unroll)) == 0)
    return false;
  const auto is_regular = [&](Id value) {
    const Instruction& source = index_[value];
    return source.op == OpConstant || (source.op == OpIAdd && source.id(0) == phi.result &&
                                       index_[source.id(1)].op == OpConstant);
  };
  return index_[phi.id(0)].op != index_[phi.id(2)].op && is_regular(phi.id(0)) &&
         is_regular(phi.id(2));
}

void Writer::note_terms(const Instruction& instruction) {
  const spv::Op op = instruction.op;
  if (op != OpIAdd && op != OpIMul && op != OpPhi) return;
  if (index_[instruction.type].op != OpTypeInt || scalar_of(instruction.result).bits != 32) return;
  const Terms whole{"", scalar(instruction.result)};
  if (op == OpPhi) {
    if (is_unrolled_counter(instruction)) terms_[instruction.result] = whole;
    return;
  }
  Terms a = terms_of(instruction.id(0));
  Terms b = terms_of(instruction.id(1));
  if (a.varying.empty()) std::swap(a, b);
  Terms result;
  if (a.varying.empty()) {
    result = whole;
  } else if (op == OpIAdd) {
    result = {sum(a.varying, b.varying), sum(a.constant, b.constant)};
  } else if (b.varying.empty()) {
    result = {product(a.varying, b.constant), product(a.constant, b.constant)};
  }
  if (!result.constant.empty() && result.varying.size() + result.constant.size() <= max_text)
    terms_[instruction.result] = result;
}

std::string Writer::buffer_index(Id index, std::uint64_t stride) {
  const auto [varying, constant] = terms_of(index);
  if (stride < 2 || varying.empty() || constant.empty()) return scalar(index);
  return text("wg::index({}, {})", varying, constant);
}

}  // namespace wavegrid::port::cuda
