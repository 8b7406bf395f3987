#include "compile/slang.hpp"

#include <algorithm>
#include <cstring>

#include "compile/slang_session.hpp"
#include "geometry/group_size.hpp"
#include "spirv/module.hpp"
#include "spirv/reflect.hpp"
#include "spirv/rewrite.hpp"
#include "spirv/validate.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::compile {
namespace {

using Program = SlangPointer<slang::IComponentType>;

struct LinkConstant {
  Constant constant;
  const char* type_name;
  bool has_default;
};

std::optional<LinkConstant> as_link_constant(SlangReflectionDecl* declaration) {
  if (WAVEGRID_SLANG(spReflectionDecl_getKind)(declaration) != SLANG_DECL_KIND_VARIABLE ||
      WAVEGRID_SLANG(spReflectionDecl_findModifier)(declaration, SLANG_MODIFIER_EXTERN) ==
          nullptr) {
    return std::nullopt;
  }
  SlangReflectionVariable* variable = WAVEGRID_SLANG(spReflectionDecl_castToVariable)(declaration);
  SlangReflectionType* type = WAVEGRID_SLANG(spReflectionVariable_GetType)(variable);
  if (WAVEGRID_SLANG(spReflectionType_GetKind)(type) != SLANG_TYPE_KIND_SCALAR) return std::nullopt;
  const auto as = [&](ScalarType scalar, const char* type_name) {
    return LinkConstant{{.name = WAVEGRID_SLANG(spReflectionVariable_GetName)(variable),
                         .id = std::nullopt,
                         .scalar = scalar,
                         .is_bool = std::strcmp(type_name, "bool") == 0},
                        type_name,
                        WAVEGRID_SLANG(spReflectionVariable_HasDefaultValue)(variable)};
  };
  switch (WAVEGRID_SLANG(spReflectionType_GetScalarType)(type)) {
    case SLANG_SCALAR_TYPE_BOOL: return as(ScalarType::uint32, "bool");
    case SLANG_SCALAR_TYPE_INT8: return as(ScalarType::int8, "int8_t");
    case SLANG_SCALAR_TYPE_UINT8: return as(ScalarType::uint8, "uint8_t");
    case SLANG_SCALAR_TYPE_INT16: return as(ScalarType::int16, "int16_t");
    case SLANG_SCALAR_TYPE_UINT16: return as(ScalarType::uint16, "uint16_t");
    case SLANG_SCALAR_TYPE_INT32: return as(ScalarType::int32, "int");
    case SLANG_SCALAR_TYPE_UINT32: return as(ScalarType::uint32, "uint");
    case SLANG_SCALAR_TYPE_INT64: return as(ScalarType::int64, "int64_t");
    case SLANG_SCALAR_TYPE_UINT64: return as(ScalarType::uint64, "uint64_t");
    case SLANG_SCALAR_TYPE_FLOAT16: return as(ScalarType::float16, "half");
    case SLANG_SCALAR_TYPE_FLOAT32: return as(ScalarType::float32, "float");
    case SLANG_SCALAR_TYPE_FLOAT64: return as(ScalarType::float64, "double");
    default: return std::nullopt;
  }
}

std::string definition_of(const LinkConstant& link, Number value) {
  return text("export static const {} {} = {};\n", link.type_name, link.constant.name,
              slang_literal(link.constant, value));
}

void lower_if_possible(std::vector<std::uint32_t>& words) {
  spirv::Module module = spirv::parse(words);
  if (module.minor != 4 || !spirv::is_valid(words)) return;
  spirv::lower_version(module);
  std::vector<std::uint32_t> lowered = spirv::serialize(module);
  if (spirv::is_valid(lowered)) words = std::move(lowered);
}

class Compilation {
 public:
  Compilation(const Request& request, IncludedFiles& files, const SessionOptions& options)
      : request_(request), session_(request, files, options) {}

  std::string write_msl(const std::string& code) {
    load(code);
    return code_of(link(constants_));
  }

  Output run() {
    load(request_.source.code);
    const std::vector<LinkConstant> as_given = constants_;
    const geometry::GroupShape shape = open_axes();
    Program program = generate();
    // An axis that is computed from a constant shows only now. It ties the group's shape to the
    // source's own values, so none is open after all.
    if (shape.is_open() && !keeps_fixed_axes(shape)) {
      constants_ = as_given;
      output_ = {};
      program = generate();
    }
    note_parameters(layout_of(program));
    output_.pinned_width = wave_size_of(program);
    output_.warnings = session_.warnings();
    return std::move(output_);
  }

 private:
  void load(const std::string& code) {
    module_ = session_->loadModuleFromSourceString("wavegrid_kernel",
                                                   request_.source.path.string().c_str(),
                                                   (code + "\n").c_str(), session_.diagnostics());
    session_.check(module_ != nullptr);
    find_entry();
    find_link_constants();
  }

  std::string code_of(const Program& program) {
    slang::IBlob* code = nullptr;
    session_.check(
        SLANG_SUCCEEDED(program->getEntryPointCode(0, 0, &code, session_.diagnostics())));
    const SlangPointer<slang::IBlob> owner(code);
    return {static_cast<const char*>(code->getBufferPointer()), code->getBufferSize()};
  }

  Program generate() {
    for (const LinkConstant& link : constants_) {
      output_.link_constants.push_back(link.constant);
      if (link.constant.value || link.has_default) continue;
      fail(
          "the link-time constant {} has no value; give it one with --spec {}=VALUE (in C++, "
          ".constants), or a default in the source",
          quote(link.constant.name), link.constant.name);
    }
    Program program = link(constants_);
    output_.words = spirv::words_of(code_of(program));
    if (request_.wants_lines) session_.restore_paths(output_.words);
    if (request_.spirv_minor < 4) lower_if_possible(output_.words);
    return program;
  }

  bool keeps_fixed_axes(const geometry::GroupShape& shape) const {
    const spirv::DeclaredGroupSize declared =
        spirv::declared_group_size(spirv::parse(output_.words));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!shape.is_open(axis) && !declared.spec_ids.at(axis) &&
          declared.size[axis] != shape.size[axis])
        return false;
    }
    return true;
  }

  static SlangReflectionEntryPoint* entry_of(SlangReflection* layout) {
    return WAVEGRID_SLANG(spReflection_getEntryPointByIndex)(layout, 0);
  }

  template <class Component>
  SlangReflection* layout_of(const Component& component) {
    slang::ProgramLayout* layout = component->getLayout(0, session_.diagnostics());
    session_.check(layout != nullptr);
    return reinterpret_cast<SlangReflection*>(layout);
  }

  void find_entry() {
    std::vector<std::string> names;
    std::vector<SlangPointer<slang::IEntryPoint>> entries;
    for (SlangInt32 i = 0; i < module_->getDefinedEntryPointCount(); ++i) {
      slang::IEntryPoint* found = nullptr;
      session_.check(SLANG_SUCCEEDED(module_->getDefinedEntryPoint(i, &found)));
      SlangPointer<slang::IEntryPoint> entry(found);
      SlangReflectionEntryPoint* layout = entry_of(layout_of(entry));
      if (WAVEGRID_SLANG(spReflectionEntryPoint_getStage)(layout) != SLANG_STAGE_COMPUTE) continue;
      names.emplace_back(WAVEGRID_SLANG(spReflectionEntryPoint_getName)(layout));
      entries.push_back(std::move(entry));
    }
    entry_ = std::move(entries[spirv::choose_entry(names, request_.options.entry)]);
  }

  void find_link_constants() {
    for (SlangInt m = 0; m < session_->getLoadedModuleCount(); ++m) {
      auto* root = reinterpret_cast<SlangReflectionDecl*>(
          session_->getLoadedModule(m)->getModuleReflection());
      for (unsigned i = 0; i < WAVEGRID_SLANG(spReflectionDecl_getChildrenCount)(root); ++i) {
        auto link = as_link_constant(WAVEGRID_SLANG(spReflectionDecl_getChild)(root, i));
        if (!link || std::ranges::any_of(constants_, [&](const LinkConstant& known) {
              return known.constant.name == link->constant.name;
            })) {
          continue;
        }
        for (const ConstantValue& given : request_.options.constants) {
          if (given.name == link->constant.name)
            link->constant.value = given.value.value_or(request_.width);
        }
        constants_.push_back(*link);
      }
    }
  }

  /// 0 where the entry point has no [WaveSize].
  std::uint32_t wave_size_of(const Program& program) {
    SlangUInt lanes = 0;
    WAVEGRID_SLANG(spReflectionEntryPoint_getComputeWaveSize)(entry_of(layout_of(program)), &lanes);
    return static_cast<std::uint32_t>(std::min<SlangUInt>(lanes, 1U << 31));
  }

  Extent group_size_with(const std::vector<LinkConstant>& constants) {
    const Program program = link(constants);
    std::array<SlangUInt, 3> size{};
    WAVEGRID_SLANG(spReflectionEntryPoint_getComputeThreadGroupSize)(entry_of(layout_of(program)),
                                                                     3, size.data());
    // Slang reports 0 for an axis that a specialization constant sizes.
    const auto axis = [&](std::size_t i) { return std::clamp<SlangUInt>(size.at(i), 1, 1U << 31); };
    return {axis(0), axis(1), axis(2)};
  }

  /// Slang does not say which constants size the group, so this links with a telling value for
  /// each and sees where it shows.
  geometry::GroupShape open_axes() {
    constexpr std::uint32_t first_mark = 101;
    std::vector<LinkConstant> marked = constants_;
    std::vector<Constant*> candidates;
    for (std::size_t i = 0; i < constants_.size(); ++i) {
      Constant& constant = constants_[i].constant;
      if (constant.value || constant.is_bool || is_float(constant.scalar) ||
          size_of(constant.scalar) == 1)
        continue;
      marked[i].constant.value = first_mark + candidates.size();
      candidates.push_back(&constant);
    }
    if (candidates.empty()) return {};
    const Extent marks = group_size_with(marked);
    // A constant that is also the wave size keeps the source's value.
    const std::uint32_t width_mark = wave_size_of(link(marked));
    for (std::size_t i = 0; i < marked.size(); ++i) {  // a fixed size could equal a mark by chance
      auto& mark = marked[i].constant.value;
      if (mark && !constants_[i].constant.value) mark = mark->to_double() * 2;
    }
    const Extent doubled = group_size_with(marked);

    geometry::GroupShape shape{.size = marks};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (marks[axis] - first_mark >= candidates.size() || doubled[axis] != 2 * marks[axis])
        continue;
      if (marks[axis] == width_mark) continue;
      const std::size_t source = marks.x == marks[axis] ? 0 : marks.y == marks[axis] ? 1 : 2;
      shape.source.at(axis) = static_cast<int>(shape.is_open(source) ? source : axis);
    }
    const Extent size = request_.group_size.value_or(
        geometry::choose_group_size(shape, {2, 2, 2}, request_.default_threads, {1024, 1024, 64}));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!shape.is_open(axis)) continue;
      Constant& constant = *candidates[marks[axis] - first_mark];
      constant.value = size[axis];
      output_.axis_constants.at(axis) = constant.name;
    }
    return shape;
  }

  Program link(const std::vector<LinkConstant>& constants) {
    std::string definitions;
    for (const LinkConstant& link : constants) {
      if (link.constant.value) definitions += definition_of(link, *link.constant.value);
    }
    std::vector<slang::IComponentType*> parts{module_, entry_.get()};
    if (!definitions.empty()) {
      const std::string name = text("wavegrid_constants_{}", ++links_);
      parts.push_back(session_->loadModuleFromSourceString(
          name.c_str(), (name + ".slang").c_str(), text("// {}\n{}", name, definitions).c_str(),
          session_.diagnostics()));
      session_.check(parts.back() != nullptr);
    }
    slang::IComponentType* composed = nullptr;
    session_.check(SLANG_SUCCEEDED(session_->createCompositeComponentType(
        parts.data(), static_cast<SlangInt>(parts.size()), &composed, session_.diagnostics())));
    const Program owner(composed);
    slang::IComponentType* linked = nullptr;
    session_.check(SLANG_SUCCEEDED(composed->link(&linked, session_.diagnostics())));
    return Program(linked);
  }

  void note_resource(SlangReflectionType* type, const std::string& name) {
    const SlangResourceShape shape = WAVEGRID_SLANG(spReflectionType_GetResourceShape)(type);
    if (shape == SLANG_BYTE_ADDRESS_BUFFER) output_.raw_buffers.push_back(name);
    const auto base = shape & SLANG_RESOURCE_BASE_SHAPE_MASK;
    if (base < SLANG_TEXTURE_1D || base > SLANG_TEXTURE_BUFFER) return;
    SlangReflectionType* texel = WAVEGRID_SLANG(spReflectionType_GetResourceResultType)(type);
    output_.image_channels[name] = WAVEGRID_SLANG(spReflectionType_GetColumnCount)(texel);
  }

  void note_parameter(SlangReflectionVariableLayout* layout, const std::string& prefix) {
    SlangReflectionVariable* variable =
        WAVEGRID_SLANG(spReflectionVariableLayout_GetVariable)(layout);
    const char* own_name = WAVEGRID_SLANG(spReflectionVariable_GetName)(variable);
    if (own_name == nullptr) return;
    const std::string name = prefix + own_name;
    SlangReflectionTypeLayout* type =
        WAVEGRID_SLANG(spReflectionVariableLayout_GetTypeLayout)(layout);
    if (WAVEGRID_SLANG(spReflectionTypeLayout_GetParameterCategory)(type) ==
        SLANG_PARAMETER_CATEGORY_SPECIALIZATION_CONSTANT) {
      output_.declared_constants.push_back(name);
      return;
    }
    output_.declared.push_back(name);
    if (!prefix.empty()) output_.declared.emplace_back(own_name);

    if (WAVEGRID_SLANG(spReflectionTypeLayout_getKind)(type) == SLANG_TYPE_KIND_ARRAY)
      type = WAVEGRID_SLANG(spReflectionTypeLayout_GetElementTypeLayout)(type);
    const SlangTypeKind kind = WAVEGRID_SLANG(spReflectionTypeLayout_getKind)(type);
    if (kind == SLANG_TYPE_KIND_RESOURCE) {
      note_resource(WAVEGRID_SLANG(spReflectionTypeLayout_GetType)(type), name);
    }
    if (kind == SLANG_TYPE_KIND_CONSTANT_BUFFER || kind == SLANG_TYPE_KIND_PARAMETER_BLOCK) {
      type = WAVEGRID_SLANG(spReflectionTypeLayout_GetElementTypeLayout)(type);
    }
    for (unsigned i = 0; i < WAVEGRID_SLANG(spReflectionTypeLayout_GetFieldCount)(type); ++i) {
      note_parameter(WAVEGRID_SLANG(spReflectionTypeLayout_GetFieldByIndex)(type, i), name + ".");
    }
  }

  void note_parameters(SlangReflection* layout) {
    for (unsigned i = 0; i < WAVEGRID_SLANG(spReflection_GetParameterCount)(layout); ++i) {
      note_parameter(WAVEGRID_SLANG(spReflection_GetParameterByIndex)(layout, i), "");
    }
    SlangReflectionEntryPoint* entry = entry_of(layout);
    for (unsigned i = 0; i < WAVEGRID_SLANG(spReflectionEntryPoint_getParameterCount)(entry); ++i) {
      auto* parameter = WAVEGRID_SLANG(spReflectionEntryPoint_getParameterByIndex)(entry, i);
      if (WAVEGRID_SLANG(spReflectionVariableLayout_GetSemanticName)(parameter) == nullptr) {
        note_parameter(parameter, "");
      }
    }
  }

  const Request& request_;
  SlangSession session_;
  slang::IModule* module_ = nullptr;  // the session owns it
  SlangPointer<slang::IEntryPoint> entry_;
  std::vector<LinkConstant> constants_;
  int links_ = 0;
  Output output_;
};

bool names_a_register(std::string_view code) {
  constexpr std::string_view word = "register";
  for (auto at = code.find(word); at != code.npos; at = code.find(word, at + 1)) {
    if (trim(code.substr(at + word.size(), 64)).starts_with('(')) return true;
  }
  return false;
}

}  // namespace

std::string slang_literal(const Constant& constant, Number value) {
  std::array<std::byte, 8> bytes{};
  if (!value.store(constant.scalar, bytes.data())) {
    fail("constant {}: {}", quote(constant.name), describe_misfit(value, constant.scalar));
  }
  value = Number::load(constant.scalar, bytes.data());
  std::string literal = value.to_string();
  if (constant.is_bool) {
    if (value.to_double() > 1)
      fail("constant {} is a bool, and {} was given", quote(constant.name), literal);
    literal = value.to_double() == 1 ? "true" : "false";
  } else if (!is_float(constant.scalar)) {
    if (size_of(constant.scalar) == 8) literal += is_signed_integer(constant.scalar) ? "LL" : "ULL";
  } else if (literal == "nan" || literal.ends_with("inf")) {
    literal = literal == "nan" ? "0.0 / 0.0" : literal == "inf" ? "1.0 / 0.0" : "-1.0 / 0.0";
  } else {
    literal =
        text("{:.17e}{}", value.to_double(), constant.scalar == ScalarType::float64 ? "L" : "");
  }
  return literal;
}

std::string compile_slang_to_msl(const Request& request, const AdaptSource& adapt) {
  IncludedFiles files;
  return Compilation(request, files, {.for_metal = adapt}).write_msl(adapt(request.source.code));
}

Output compile_slang(const Request& request, IncludedFiles& files) {
  Output output = Compilation(request, files, {}).run();
  // t0 and u0 are different registers in HLSL, and slangc gives both binding 0 unless told not to.
  // Once told, it also parts the aliases that vk::binding makes.
  const bool has_registers = names_a_register(request.source.code) ||
                             std::ranges::any_of(files.all(), [](const auto& file) {
                               return file.second && names_a_register(*file.second);
                             });
  if (has_registers && spirv::has_shared_binding(spirv::parse(output.words)))
    output = Compilation(request, files, {.shift_registers = true}).run();
  return output;
}

}  // namespace wavegrid::compile
