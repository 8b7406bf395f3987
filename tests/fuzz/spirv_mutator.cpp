// Mutates whole instructions, so that many mutants get past the validator.
#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <random>

#include "spirv/module.hpp"
#include "target.hpp"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed);
// NOLINTEND(readability-identifier-naming)

namespace wavegrid::fuzz {
namespace {

using namespace spirv;
using enum spv::Op;

constexpr auto edge_values = std::to_array<std::uint32_t>(
    {0,          1,          2,          3,          4,         8,          16,
     31,         32,         33,         63,         64,        128,        255,
     1024,       65535,      65536,      1U << 20,   1U << 28,  0x7fffffff, 0x80000000,
     0xfffffffc, 0xffffffff, 0x3f800000, 0x7f800000, 0x7fc00000});

/// Runs of opcodes that mostly take the same operands.
constexpr auto families = std::to_array<std::pair<spv::Op, spv::Op>>({
    {OpTypeImage, OpTypeStruct},
    {OpConstantTrue, OpConstantFalse},
    {OpAccessChain, OpInBoundsAccessChain},
    {OpConvertFToU, OpBitcast},
    {OpIAdd, OpFMod},
    {OpIAddCarry, OpSMulExtended},
    {OpAny, OpIsInf},
    {OpLogicalEqual, OpLogicalAnd},
    {OpIEqual, OpSLessThanEqual},
    {OpFOrdEqual, OpFUnordGreaterThanEqual},
    {OpShiftRightLogical, OpBitwiseAnd},
    {OpNot, OpBitCount},
    {OpAtomicExchange, OpAtomicXor},
    {OpReturn, OpUnreachable},
    {OpGroupNonUniformAll, OpGroupNonUniformBallotFindMSB},
    {OpGroupNonUniformShuffle, OpGroupNonUniformShuffleDown},
    {OpGroupNonUniformIAdd, OpGroupNonUniformLogicalXor},
});

class Mutator {
 public:
  Mutator(Module& module, unsigned seed) : module_(module), random_(seed) {
    for (Instructions* section : {&module.capabilities, &module.entry_points, &module.modes,
                                  &module.debug, &module.annotations, &module.globals}) {
      list(*section);
    }
    for (Instructions& function : module.functions) list(function);
  }

  /// False if the mutation that was drawn does not suit the instruction that was drawn.
  bool try_once() {
    if (places_.empty()) return false;
    const std::size_t place = below(places_.size());
    Instruction& target = at(place);
    switch (below(16)) {
      case 0: return insert_copy(place);
      case 1: return remove(place);
      case 2: return swap_with_next(place);
      case 3: return change_operand_count(target);
      case 4: return target.type != Id::none && replace_id(target.type, place);
      case 5: return specialize(target);
      case 6: return below(16) == 0 && change_header();
      case 7:
      case 8:
      case 9: return change_opcode(target.op);
      default: return change_operand(target, place);
    }
  }

 private:
  struct Place {
    Instructions* section;
    std::size_t index;

    auto iterator() const { return section->begin() + static_cast<std::ptrdiff_t>(index); }
  };

  void list(Instructions& section) {
    for (std::size_t i = 0; i < section.size(); ++i) {
      if (section[i].result != Id::none) defined_at_[section[i].result] = places_.size();
      places_.push_back({&section, i});
    }
  }

  std::size_t below(std::size_t count) { return random_() % count; }
  Instruction& at(std::size_t place) { return *places_[place].iterator(); }

  /// Puts in an id of the same sort. For a value, that is one of its type which is in scope.
  bool replace_id(Id& id, std::size_t user) {
    if (!defined_at_.contains(id)) return false;
    const Instruction& old = at(defined_at_[id]);
    const bool may_look_ahead = defined_at_[id] > user;
    const bool any_type = below(8) == 0;
    std::vector<Id> choices;
    for (const auto& [other, place] : defined_at_) {
      const Instruction& candidate = at(place);
      const Instructions* section = places_[place].section;
      const bool in_scope = section == &module_.globals || section == places_[user].section ||
                            candidate.op == OpFunction;
      const bool alike = (candidate.op == OpLabel) == (old.op == OpLabel) &&
                         (candidate.op == OpFunction) == (old.op == OpFunction) &&
                         (any_type || candidate.type == old.type);
      if (other != id && alike && in_scope && (may_look_ahead || place < user)) {
        choices.push_back(other);
      }
    }
    if (choices.empty()) return false;
    id = choices[below(choices.size())];
    return true;
  }

  bool change_operand(Instruction& target, std::size_t place) {
    if (target.operands.empty()) return false;
    Operand& operand = target.operands[below(target.operands.size())];
    if (operand.is_id) {
      Id id{operand.word};
      if (!replace_id(id, place)) return false;
      operand = id;
      return true;
    }
    if (target.op == OpName || target.op == OpMemberName || target.op == OpString) return false;
    switch (below(4)) {
      case 0: operand.word = edge_values.at(below(edge_values.size())); break;
      case 1: operand.word += static_cast<std::uint32_t>(below(9)) - 4; break;
      case 2: operand.word = static_cast<std::uint32_t>(below(82)); break;  // most enumerations
      default: LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(&operand.word), 4, 4); break;
    }
    return true;
  }

  bool change_opcode(spv::Op& op) {
    for (const auto& [first, last] : families) {
      if (op < first || op > last) continue;
      const auto start = static_cast<std::size_t>(first);
      op = static_cast<spv::Op>(start + below(static_cast<std::size_t>(last) - start + 1));
      return true;
    }
    return false;
  }

  bool change_operand_count(Instruction& target) {
    auto& operands = target.operands;
    if (operands.empty()) return false;
    if (below(2) == 0) {
      operands.pop_back();
    } else {
      operands.push_back(Operand(operands[below(operands.size())]));
    }
    return true;
  }

  /// A constant becomes a specialization constant, or an expression of those.
  bool specialize(Instruction& target) {
    constexpr std::array operations{OpIAdd,
                                    OpISub,
                                    OpIMul,
                                    OpUDiv,
                                    OpSDiv,
                                    OpSMod,
                                    OpBitwiseOr,
                                    OpShiftLeftLogical,
                                    OpShiftRightArithmetic,
                                    OpULessThan};
    if (target.op == OpConstantComposite) {
      target.op = OpSpecConstantComposite;
    } else if (target.op != OpConstant) {
      return false;
    } else if (Id a = target.result, b = a;
               below(2) == 0 && replace_id(a, defined_at_[b]) && replace_id(b, defined_at_[b])) {
      target.op = OpSpecConstantOp;
      target.operands = {operations.at(below(operations.size())), a, b};
    } else {
      target.op = OpSpecConstant;
    }
    return true;
  }

  bool change_header() {
    if (below(2) == 0) {
      module_.minor = static_cast<std::uint32_t>(below(7));
    } else {
      module_.generator = static_cast<std::uint32_t>(random_());  // The target's choices.
    }
    return true;
  }

  /// The copy differs in an operand, and has a new id that later mutations can come to use.
  bool insert_copy(std::size_t place) {
    Instruction copy = at(place);
    if (copy.op == OpFunction || copy.op == OpFunctionEnd || copy.op == OpLabel) return false;
    if (copy.result != Id::none) copy.result = module_.new_id();
    change_operand(copy, place);
    const Id old = at(place).result;
    for (std::size_t later = place + 1; old != Id::none && later < places_.size(); ++later) {
      if (below(2) == 0)
        std::ranges::replace(at(later).operands, Operand(old), Operand(copy.result));
    }
    places_[place].section->insert(places_[place].iterator() + 1, std::move(copy));
    return true;
  }

  /// A value that is removed leaves an undefined one, so that its users stay valid.
  bool remove(std::size_t place) {
    Instruction& target = at(place);
    if (target.result == Id::none) {
      places_[place].section->erase(places_[place].iterator());
    } else if (target.type != Id::none && target.op != OpFunction) {
      const bool is_global = places_[place].section == &module_.globals;
      target = {is_global && below(2) == 0 ? OpConstantNull : OpUndef, target.type, target.result};
    } else {
      return false;
    }
    return true;
  }

  bool swap_with_next(std::size_t place) {
    if (place + 1 == places_.size() || places_[place + 1].index == 0) return false;
    std::swap(at(place), at(place + 1));
    return true;
  }

  Module& module_;
  std::mt19937 random_;
  std::vector<Place> places_;
  std::map<Id, std::size_t> defined_at_;
};

}  // namespace
}  // namespace wavegrid::fuzz

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                    unsigned seed) {
  using namespace wavegrid;
  spirv::Module module;
  const auto parse = [&] {
    module = spirv::parse(spirv::words_of(std::string(data, data + size)));
  };
  // Now and then the bytes themselves are mutated, for the sake of the parser and of names.
  if (seed % 16 == 0 || !fuzz::accepts(parse)) return LLVMFuzzerMutate(data, size, max_size);
  fuzz::Mutator mutator(module, seed);
  for (int tries = 0; tries < 100; ++tries) {
    if (mutator.try_once()) break;
  }
  const std::vector<std::uint32_t> words = serialize(module);
  const std::string_view bytes = spirv::bytes_of(words);
  if (bytes.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  std::memcpy(data, bytes.data(), bytes.size());
  return bytes.size();
}
