#include "differential/runner.hpp"

#include <spirv-tools/optimizer.hpp>

#include "support/fail.hpp"

namespace wavegrid::differential {

Words optimised(const std::string& code) {
  const Words words = compile_to_spirv(Source::glsl(code)).words;
  spvtools::Optimizer optimiser(SPV_ENV_VULKAN_1_3);
  std::string messages;
  optimiser.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                                   const char* message) { messages += message; });
  Words result;
  if (!optimiser.RegisterPerformancePasses().Run(words.data(), words.size(), &result))
    fail_internal("the optimiser failed: {}", messages);
  return result;
}

Words run(const Device& device, const RandomKernel& kernel, const Source& source) {
  Words counting(source_words);
  for (std::uint32_t i = 0; i < source_words; ++i) counting[i] = i;
  const auto dst = device.allocate<std::uint32_t>(kernel.dst_words);
  const auto totals = device.allocate<std::uint32_t>(total_words);
  const auto [x, y, z] = kernel.grid;
  device.load(source)(
      kernel.counts_threads ? Grid(Threads{x, y, z}) : Grid(Groups{x, y, z}),
      {{"src", device.upload(counting)}, {"dst", dst}, {"totals", totals}, {"salt", kernel.salt}});
  Words words = dst.download();
  for (const std::uint32_t total : totals.download()) words.push_back(total);
  return words;
}

std::string listing(const RandomKernel& kernel) {
  return text(
      "// wavegrid run kernel.comp --{} {},{},{} src=iota:{} dst=zeros:{} totals=zeros:{} "
      "salt={} --print dst --print totals\n{}",
      kernel.counts_threads ? "threads" : "groups", kernel.grid.x, kernel.grid.y, kernel.grid.z,
      source_words, kernel.dst_words, total_words, kernel.salt, kernel.code);
}

}  // namespace wavegrid::differential
