#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

#include "driver/fixture.hpp"

namespace wavegrid::test {

Words spirv_of(const std::string& glsl, std::uint32_t minor) {
  [[maybe_unused]] static const int is_started = glslang_initialize_process();
  const std::string code = glsl.starts_with("#version") ? glsl : "#version 460\n" + glsl;
  const glslang_input_t input{
      .language = GLSLANG_SOURCE_GLSL,
      .stage = GLSLANG_STAGE_COMPUTE,
      .client = GLSLANG_CLIENT_VULKAN,
      .client_version = minor >= 6 ? GLSLANG_TARGET_VULKAN_1_3 : GLSLANG_TARGET_VULKAN_1_2,
      .target_language = GLSLANG_TARGET_SPV,
      .target_language_version =
          static_cast<glslang_target_language_version_t>(1 << 16 | minor << 8),
      .code = code.c_str(),
      .default_version = 460,
      .resource = glslang_default_resource()};
  const std::unique_ptr<glslang_shader_t, void (*)(glslang_shader_t*)> shader(
      glslang_shader_create(&input), glslang_shader_delete);
  if (glslang_shader_preprocess(shader.get(), &input) == 0 ||
      glslang_shader_parse(shader.get(), &input) == 0) {
    throw std::runtime_error(glslang_shader_get_info_log(shader.get()));
  }
  const std::unique_ptr<glslang_program_t, void (*)(glslang_program_t*)> program(
      glslang_program_create(), glslang_program_delete);
  glslang_program_add_shader(program.get(), shader.get());
  if (glslang_program_link(program.get(), GLSLANG_MSG_DEFAULT_BIT) == 0) {
    throw std::runtime_error(glslang_program_get_info_log(program.get()));
  }
  glslang_program_SPIRV_generate(program.get(), input.stage);
  Words words(glslang_program_SPIRV_get_size(program.get()));
  glslang_program_SPIRV_get(program.get(), words.data());
  return words;
}

}  // namespace wavegrid::test
