#include "compile/compiler.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "spirv/reflect.hpp"
#include "spirv/rewrite.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::compile {
namespace {

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

void check_define(const Define& define) {
  const std::string& name = define.name;
  const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (name.empty() || !std::ranges::all_of(name, is_word) || (name[0] >= '0' && name[0] <= '9')) {
    fail("{} cannot be the name of a macro; write a define as NAME or NAME=VALUE", quote(name));
  }
  if (define.value.find_first_of("\r\n") != std::string::npos || define.value.ends_with('\\')) {
    fail("the value of the macro {} must be one line", quote(name));
  }
}

[[noreturn]] void fail_unknown(const std::string& name, const Output& output,
                               const std::vector<Constant>& constants) {
  std::vector<std::string> names;
  std::vector<std::string> listed;
  if (contains(output.declared, name))
    fail("{} is a parameter, not a constant; give it as an argument", quote(name));
  for (const auto* list : {&constants, &output.link_constants}) {
    for (const Constant& constant : *list) {
      names.push_back(constant.name);
      listed.emplace_back(constant.id ? trim(text("{} (id {})", constant.name, *constant.id))
                                      : constant.name);
    }
  }
  if (names.empty())
    fail("there is no constant {}: the kernel has none. For a macro, use -D", quote(name));
  fail("there is no constant {}. {}The kernel has: {}", quote(name), suggest(name, names),
       join(listed));
}

/// Returns the ids that were set.
std::set<std::uint32_t> set_constants(spirv::Module& module, const Output& output,
                                      const std::vector<ConstantValue>& values,
                                      std::uint32_t width) {
  const std::vector<Constant> constants = spirv::specialization_constants(module);
  std::set<std::uint32_t> ids;
  for (const ConstantValue& given : values) {
    const auto found = std::ranges::find_if(constants, [&](const Constant& constant) {
      return (!given.name.empty() && constant.name == given.name) ||
             constant.id == parse_unsigned(given.name);
    });
    if (found != constants.end() && found->id) {
      const std::uint32_t id = *found->id;
      ids.insert(id);
      with_context(text("constant {}", quote(given.name)),
                   [&] { spirv::specialize(module, id, given.value.value_or(width)); });
    } else if (!contains(output.declared_constants, given.name) &&
               std::ranges::count(output.link_constants, given.name, &Constant::name) == 0) {
      fail_unknown(given.name, output, constants);
    }
  }
  return ids;
}

geometry::GroupShape shape_of(const spirv::DeclaredGroupSize& declared, const Output& output,
                              const std::set<std::uint32_t>& given_ids) {
  std::array<std::string, 3> sized_by = output.axis_constants;
  geometry::GroupShape shape{.size = declared.size};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto& id = declared.spec_ids.at(axis);
    if (id && !given_ids.contains(*id)) sized_by.at(axis) = std::to_string(*id);
    if (sized_by.at(axis).empty()) continue;
    shape.source.at(axis) =
        static_cast<int>(std::ranges::find(sized_by, sized_by.at(axis)) - sized_by.begin());
  }
  return shape;
}

void add_what_slang_knows(const Output& output, Signature& signature) {
  signature.constants.insert(signature.constants.end(), output.link_constants.begin(),
                             output.link_constants.end());
  signature.dropped.insert(signature.dropped.end(), output.declared.begin(), output.declared.end());
  for (const Parameter& parameter : signature.parameters) {
    for (const std::string& name : parameter.names) std::erase(signature.dropped, name);
    if (parameter.field) continue;
    Resource& resource = signature.resources[parameter.resource];
    const std::string& name = parameter.names.front();
    for (BufferType& view : resource.views) view.raw = contains(output.raw_buffers, name);
    if (output.image_channels.contains(name))
      resource.image.channels = output.image_channels.at(name);
  }
}

}  // namespace

Compiler::Compiler(Source source, KernelOptions options, Target target, CachedFrontEnd& front_end)
    : source_(std::move(source)),
      options_(std::move(options)),
      target_(target),
      front_end_(front_end) {
  for (const Define& define : options_.defines) check_define(define);
  if (options_.max_group_threads != 0) {
    target_.default_threads = std::min(target_.default_threads, options_.max_group_threads);
  }
  if (source_.code.size() > max_source_bytes) {
    fail("the kernel is over the limit of {}", bytes_text(max_source_bytes));
  }
  if (source_.language == Language::spirv && !options_.defines.empty()) {
    fail("SPIR-V is already compiled, so a macro cannot change it; use a specialization constant");
  }
  if (source_.language != Language::spirv && source_.code.find('\0') != std::string::npos) {
    fail("this is not source text: it holds a zero byte. SPIR-V goes in a file that ends in .spv");
  }
}

bool Compiler::depends_on_width() const {
  return std::ranges::any_of(options_.constants, [](auto& constant) { return !constant.value; });
}

const Output& Compiler::front_end_output(std::optional<Extent> group_size, std::uint32_t width) {
  bool fits =
      output_ && (output_width_ == width || output_->link_constants.empty() || !depends_on_width());
  for (std::size_t axis = 0; fits && output_ && group_size && axis < 3; ++axis) {
    for (const Constant& constant : output_->link_constants) {
      if (constant.name != output_->axis_constants.at(axis)) continue;
      fits = constant.value && constant.value->to_double() == (*group_size)[axis];
    }
  }
  if (fits && output_) return *output_;
  const Request request{source_,
                        options_,
                        target_.spirv_minor,
                        width,
                        group_size,
                        target_.default_threads,
                        target_.is_engine,
                        target_.is_own,
                        target_.keeps_calls};
  Output output = front_end_.compile(request, files_);
  output_width_ = width;
  return output_.emplace(std::move(output));
}

Compiled Compiler::build(std::optional<Extent> group_size, std::uint32_t width) {
  if (group_size) {
    geometry::check_against_shape(*group_size, {.size = *group_size});
    geometry::keep_promise(*group_size, options_.max_group_threads);
  }
  if (const std::uint32_t pinned = front_end_output(group_size, width).pinned_width) width = pinned;
  const Output& output = front_end_output(group_size, width);
  Compiled compiled;
  compiled.pinned_width = output.pinned_width;
  compiled.is_own = target_.is_own;
  spirv::Module& module = compiled.module;
  module = spirv::parse(output.words);
  spirv::flatten_decorations(module);
  spirv::select_entry(module, options_.entry);
  const std::set<std::uint32_t> given = set_constants(module, output, options_.constants, width);

  const spirv::DeclaredGroupSize declared = spirv::declared_group_size(module);
  compiled.shape = shape_of(declared, output, given);
  const Extent size = group_size.value_or(geometry::choose_group_size(
      compiled.shape, {2, 2, 2}, target_.default_threads, {1024, 1024, 64}));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (const auto& id = declared.spec_ids.at(axis); id && compiled.shape.is_open(axis)) {
      spirv::specialize(module, *id, size[axis]);
    }
  }
  compiled.shape.size = spirv::declared_group_size(module).size;
  geometry::check_against_shape(group_size.value_or(compiled.shape.size), compiled.shape);
  compiled.max_group_threads =
      geometry::keep_promise(compiled.shape.size, options_.max_group_threads);
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    spirv::specialize(module, spirv::full_group_size_id + axis, compiled.shape.size[axis]);
  }

  compiled.warnings = output.warnings;
  if (spirv::has_empty_array(module)) {
    // Programs that always set their constants often leave the defaults unusable.
    const char* fault =
        "an array's length comes to 0; give the constant that sizes it a value from 1 up";
    if (!target_.is_engine || !given.empty()) fail("{}", fault);
    compiled.warnings += text("{}warning: {}", output.warnings.empty() ? "" : "\n", fault);
  }
  compiled.signature = spirv::reflect(module);
  add_what_slang_knows(output, compiled.signature);
  compiled.entry = module.entry().string(2);
  return compiled;
}

void Compiler::check_pin(const Compiled& compiled, std::uint32_t given) {
  if (given == 0 || compiled.pinned_width == 0 || given == compiled.pinned_width) return;
  fail("a wave width of {} was asked for, and the kernel pins {} with [WaveSize]; drop one of them",
       given, compiled.pinned_width);
}

}  // namespace wavegrid::compile

namespace wavegrid {

CompiledSpirv compile_to_spirv(const Source& source, const KernelOptions& options) {
  return with_context(source.path.string(), [&] {
    compile::CachedFrontEnd front_end(DiskCache::from_environment());
    compile::Compiler compiler(source, options, {}, front_end);
    if (compiler.depends_on_width() && options.width == 0) {
      fail(
          "a constant is the wave width, and there is no device to ask; give --width (in C++, "
          ".width)");
    }
    compile::Compiled compiled = compiler.build(options.group_size, options.width);
    compile::Compiler::check_pin(compiled, options.width);
    if (compiled.pinned_width != 0) {
      compiled.warnings +=
          text("{}warning: SPIR-V does not keep [WaveSize]; pin the width to {} where it is loaded",
               compiled.warnings.empty() ? "" : "\n", compiled.pinned_width);
    }
    spirv::emulate_match(compiled.module);
    return CompiledSpirv{spirv::serialize(compiled.module), compiled.warnings};
  });
}

}  // namespace wavegrid
