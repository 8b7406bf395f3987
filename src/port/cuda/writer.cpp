#define SPV_ENABLE_UTILITY_CODE  // for the names of instructions
#include "port/cuda/writer.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "port/cuda/simplify.hpp"
#include "spirv/rewrite.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::port::cuda {

using enum spv::Op;

namespace {

constexpr std::size_t max_code_bytes = std::size_t{64} << 20;

bool is_constant(spv::Op op) {
  return op == OpUndef ||
         (op >= OpConstantTrue && op <= OpConstantNull && op != OpConstantComposite);
}

}  // namespace

std::string identifier(std::string_view name) {
  std::string word;
  for (const char c : name.substr(0, 64)) {
    const auto byte = static_cast<unsigned char>(c);
    const bool fits = byte < 128 && (word.empty() ? std::isalpha(byte) : std::isalnum(byte)) != 0;
    if (fits || (!word.empty() && word.back() != '_')) word += fits ? c : '_';
  }
  if (word.empty()) word = "v";
  return word.back() == '_' ? word : word + '_';
}

bool can_take_turns(const Kernel& kernel) {
  if (!kernel.signature.uses_barriers) return true;
  const spirv::Module module = simplified(kernel.module, false);
  const spirv::Index index(module);
  return !Divergence(index, Structure(index, false), true).parts_at_barrier();
}

Body write_body(const Kernel& kernel, const Form& form, const std::vector<std::string>& names) {
  const bool has_edges = form.launch == Launch::threads || form.launch == Launch::placed;
  return Writer(simplified(kernel.module, has_edges), kernel, form, names).run();
}

Writer::Writer(const spirv::Module& module, const Kernel& kernel, const Form& form,
               const std::vector<std::string>& names)
    : kernel_(kernel),
      form_(form),
      names_(names),
      index_(module),
      constants_(index_),
      types_(index_, constants_),
      structure_(index_, form.launch == Launch::indirect),
      divergence_(index_, structure_) {}

Body Writer::run() {
  place_thread();
  for (const Instruction& global : index_.module().globals) {
    if (global.op == OpSpecConstant) {
      const std::uint32_t id =
          index_.decoration(global.result, spv::Decoration::SpecId).value_or(0);
      values_[global.result] = {missing_threads(id - spirv::missing_threads_id)};
    } else if (global.op == OpSpecConstantOp) {
      write({global.as<spv::Op>(0),
             global.type,
             global.result,
             {global.operands.begin() + 1, global.operands.end()}});
    } else if (global.op == OpVariable && !index_.users(global.result).empty()) {
      write(global);
    }
  }
  write(structure_.constructs().front());
  if (form_.launch == Launch::indirect) {
    if (kernel_.signature.shared_bytes != 0) line("__syncthreads();");
    close();
  }
  return {std::move(tables_), storage_ + declarations() + code_};
}

void Writer::line(std::string_view code) {
  code_.append(2 * depth_, ' ').append(code) += '\n';
  if (code_.size() > max_code_bytes) {
    fail("as CUDA it is over the limit of {}; make the kernel smaller", bytes_text(max_code_bytes));
  }
}

void Writer::open(std::string_view code) {
  line(code);
  ++depth_;
}

void Writer::close(std::string_view code) {
  --depth_;
  line(code);
}

std::string Writer::declare(std::string_view type, std::string name) {
  variables_[std::string(type)].push_back(name);
  return name;
}

/// They all come first, since a `goto` may not pass one.
std::string Writer::declarations() const {
  std::string lines;
  for (const auto& [type, names] : variables_) {
    std::string row = "  [[maybe_unused]] " + type;
    for (const std::string& name : names) {
      if (row.size() + name.size() > 97) lines += std::exchange(row, "     ") + "\n";
      row += " " + name + ",";
    }
    row.back() = ';';
    lines += row + "\n";
  }
  return lines;
}

std::string Writer::let(std::string_view type, const std::string& expression) {
  std::string name = declare(type, text("t{}", ++serial_));
  line(text("{} = {};", name, expression));
  return name;
}

Writer::Values Writer::declare_values(const Instruction& instruction, std::string_view suffix) {
  const std::string name = index_.name(instruction.result);
  const std::string stem = text("{}{}{}", name.empty() ? "v" : identifier(name),
                                static_cast<std::uint32_t>(instruction.result), suffix);
  const std::vector<Leaf> leaves = types_.leaves(instruction.type);
  Values names;
  for (const Leaf& leaf : leaves) {
    names.push_back(
        declare(leaf.scalar.name(), leaves.size() == 1 ? stem : text("{}c{}", stem, names.size())));
  }
  return names;
}

Writer::Values Writer::each(const Instruction& instruction, const Component& component) {
  Values names = declare_values(instruction);
  for (std::size_t i = 0; i < names.size(); ++i) line(text("{} = {};", names[i], component(i)));
  return names;
}

const Writer::Values& Writer::values(Id id) {
  if (const auto known = values_.find(id); known != values_.end()) return known->second;
  const Instruction& source = index_[id];
  Values scalars;
  if (const auto at = pointers_.find(id); at != pointers_.end()) {
    scalars = {text("(wg::u64({}) + {})", at->second.base, at->second.offset())};
  } else if (source.op == OpConstantComposite || source.op == OpSpecConstantComposite) {
    for (const spirv::Operand& part : source.operands) {
      const Values& more = values(Id{part.word});
      scalars.insert(scalars.end(), more.begin(), more.end());
    }
  } else if (is_constant(source.op)) {
    const std::vector<std::uint64_t> bits = constant_bits(id);
    for (const Leaf& leaf : types_.leaves(source.type))
      scalars.push_back(leaf.scalar.literal(bits.at(scalars.size())));
  } else {
    fail_internal("the result of {} is used before it is written", spv::OpToString(source.op));
  }
  return values_[id] = std::move(scalars);
}

std::string Writer::scalar(Id id, std::size_t component) {
  const Values& scalars = values(id);
  return scalars.at(scalars.size() == 1 ? 0 : component);
}

std::string Writer::number(Id id, std::size_t component) {
  return scalar_of(id).is_half() ? text("float({})", scalar(id, component)) : scalar(id, component);
}

void Writer::write(const Instruction& instruction) {
  switch (instruction.op) {
    case OpNop:
    case OpLine:
    case OpNoLine:
    case OpUndef:
    case OpAssumeTrueKHR:
    case OpExtInstWithForwardRefsKHR: return;
    default: break;
  }
  for (const auto family : {&Writer::memory, &Writer::composites, &Writer::arithmetic,
                            &Writer::extended, &Writer::atomics, &Writer::waves}) {
    if (Outcome scalars = (this->*family)(instruction)) {
      if (instruction.type != Id::none && !pointers_.contains(instruction.result))
        values_[instruction.result] = std::move(*scalars);
      return;
    }
  }
  fail("it uses {}, which wavegrid cannot write as CUDA; run the kernel on Vulkan",
       spv::OpToString(instruction.op));
}

}  // namespace wavegrid::port::cuda
