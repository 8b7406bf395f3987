#include "algorithm/library.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <set>
#include <utility>

#include "runtime/kernel_state.hpp"
#include "runtime/witness.hpp"
#include "spirv/module.hpp"
#include "support/fail.hpp"

namespace wavegrid::algorithm {
namespace {

std::vector<std::uint32_t> words_of(const Device& device, const Program& program) {
  if (program.user_code.empty()) {
    const auto files = kernel_files();
    const auto file = std::ranges::find(files, program.file_name(), &EmbeddedFile::name);
    if (file == files.end()) fail_internal("the library has no kernel {}", program.file_name());
    return spirv::words_of(file->contents);
  }
  const Source source = Source::slang(
      text("import wavegrid;\nnamespace user {{\n{}\n}}\n#include \"algorithm/{}.slang\"\n",
           program.user_code, program.source));
  KernelOptions options{.defines = program.defines};
  options.defines.push_back({"CUSTOM"});
  compile::IncludedFiles files;
  const compile::Request request{.source = source,
                                 .options = options,
                                 .spirv_minor = device.info().spirv_minor,
                                 .width = 0,
                                 .group_size = {},
                                 .default_threads = 128};
  return detail::Access::state(device).context->front_end.compile(request, files).words;
}

/// The operand of each such decoration, by the name of what has it.
std::map<std::string, std::uint32_t*> decorations(spirv::Module& module, spv::Decoration which) {
  std::map<spirv::Id, std::string> names;
  for (const spirv::Instruction& note : module.debug) {
    if (note.op == spv::Op::OpName) names[note.id(0)] = note.string(1);
  }
  std::map<std::string, std::uint32_t*> found;
  for (spirv::Instruction& note : module.annotations) {
    if (note.op == spv::Op::OpDecorate && note.as<spv::Decoration>(1) == which) {
      found[names[note.id(0)]] = &note.operands[2].word;
    }
  }
  return found;
}

/// One kernel serves many combinations of buffers, and Vulkan promises only four bindings.
void share_unused_bindings(spirv::Module& module, const std::vector<std::string>& bound) {
  const auto bindings = decorations(module, spv::Decoration::Binding);
  std::set<std::uint32_t> used;
  for (const std::string& name : bound) used.insert(*bindings.at(name));
  for (const auto& [name, binding] : bindings) {
    if (!used.contains(*binding)) *binding = *bindings.at(bound.front());
  }
}

Kernel load(const Device& device, const Program& program, std::uint32_t threads,
            std::vector<ConstantValue> constants, const std::vector<std::string>& bound) {
  spirv::Module module = spirv::parse(words_of(device, program));
  share_unused_bindings(module, bound);
  const auto declared = decorations(module, spv::Decoration::SpecId);
  // The module's own constant has the prefix of its namespace.
  const auto promise = std::ranges::find_if(
      declared, [](const auto& constant) { return constant.first.ends_with("full_width"); });
  std::erase_if(constants, [&](const ConstantValue& one) { return !declared.contains(one.name); });
  if (promise != declared.end()) {
    constants.emplace_back(std::to_string(*promise->second), promised_width(device, threads));
  }
  Source source = Source::spirv(spirv::serialize(module));
  source.path = program.file_name();
  const auto& context = detail::Access::state(device).context;
  if (context->witness) context->witness->loading(source);
  const KernelOptions options{.constants = std::move(constants), .group_size = threads};
  return detail::Access::make<Kernel>(std::make_shared<detail::KernelState>(
      context, source, options, true, backend::Wishes{.max_registers = program.max_registers}));
}

/// Every call of an algorithm makes one, so numbers are in it as their bytes.
std::string key_of(const Program& program, std::uint32_t threads,
                   std::span<const ConstantValue> constants, std::span<const std::string> bound) {
  const std::string file = program.file_name();
  const std::array shape{threads, program.max_registers};
  std::size_t size = file.size() + 1 + sizeof shape + program.user_code.size();
  for (const ConstantValue& constant : constants) size += constant.name.size() + 1 + 8;
  for (const std::string& name : bound) size += name.size() + 1;
  std::string key(size, ' ');
  char* next = key.data();
  const auto put = [&](const std::string& word, char end) {
    next = std::ranges::copy(word, next).out;
    *next++ = end;
  };
  put(file, ' ');
  std::memcpy(std::exchange(next, next + sizeof shape), shape.data(), sizeof shape);
  for (const auto& [name, value] : constants) {
    const Number number = value.value_or(0);
    put(name, '=');
    auto* const bytes = reinterpret_cast<std::byte*>(std::exchange(next, next + 8));
    if (!number.store(ScalarType::uint64, bytes))
      fail_internal("the library's constant {} is not a count", name);
  }
  for (const std::string& name : bound) put(name, ';');
  std::ranges::copy(program.user_code, next);
  return key;
}

}  // namespace

std::string Program::file_name() const {
  std::string name;
  name.reserve(48);
  name += source;
  for (const auto& [macro, value] : defines) {
    (name += '.') += macro;
    if (!value.empty()) (name += '-') += value;
  }
  name += ".spv";
  return name;
}

Kernel library_kernel(const Device& device, const Program& program, std::uint32_t threads,
                      const std::vector<ConstantValue>& constants,
                      const std::vector<std::string>& bound) {
  const std::string key = key_of(program, threads, constants, bound);
  detail::DeviceState& state = detail::Access::state(device);
  {
    const std::scoped_lock lock(state.mutex);
    if (const auto found = state.library.find(key); found != state.library.end())
      return found->second;
  }
  const Kernel kernel = load(device, program, threads, constants, bound);
  const std::scoped_lock lock(state.mutex);
  return state.library.try_emplace(key, kernel).first->second;
}

std::uint32_t promised_width(const Device& device, std::uint32_t threads) {
  // Any kernel of this size gets the same promise, and an empty grid builds no pipeline.
  const Kernel smallest = library_kernel(device, {"groups_for"}, threads, {}, {"groups", "count"});
  const PipelineInfo pipeline = smallest.pipeline(Groups{0});
  return pipeline.full_waves ? pipeline.width : 0;
}

}  // namespace wavegrid::algorithm
