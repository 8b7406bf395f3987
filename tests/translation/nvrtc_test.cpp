// Every kernel that the project ships is CUDA that NVRTC takes without a warning.
#include "backend/cuda/nvrtc.hpp"

#include <set>

#include "algorithm/library.hpp"
#include "common.hpp"
#include "port/cuda/cuda.hpp"
#include "runtime/kernel_state.hpp"
#include "runtime/witness.hpp"
#include "shipped/workloads.hpp"

namespace wavegrid::test {
namespace {

/// Compiles each kernel in the form that CUDA would launch.
class NvrtcWitness final : public detail::Witness {
 public:
  void launch(const Launch& launch, const std::function<void()>& run) override {
    run();
    const compile::Compiled& compiled = launch.variant.compiled;
    const Signature& signature = compiled.signature;
    if (std::ranges::any_of(signature.resources, &Resource::is_image)) return;
    using enum port::cuda::Launch;
    const bool is_ragged =
        launch.grid && geometry::tile(*launch.grid, compiled.shape.size).ragged();
    const std::string code = port::cuda::translate(
        {compiled.module, signature, compiled.shape.size, compiled.max_group_threads},
        {.launch = !launch.grid ? indirect
                   : is_ragged  ? threads
                                : groups});
    names.insert(launch.kernel.name());
    static std::set<std::string> seen;
    if (!seen.insert(code).second) return;
    std::string log;
    EXPECT_FALSE(cuda::compile_to_cubin(code, seen.size() % 4 == 0 ? 75 : 90, &log).empty());
    EXPECT_EQ(log, "") << launch.kernel.name();
  }

  void loading(const Source& /*source*/) override {}
  void refused(const Error& /*error*/) override {}
  void copied(backend::Range /*source*/, backend::Range /*target*/) override {}
  void downloaded(backend::Range /*source*/, ElementType /*type*/,
                  std::span<const std::byte> /*bytes*/) override {}
  void downloaded(const detail::ImageState& /*image*/,
                  std::span<const std::byte> /*bytes*/) override {}

  std::set<std::string> names;
};

TEST(Nvrtc, CompilesEveryShippedKernel) {
  if (!cuda::why_no_nvrtc().empty()) GTEST_SKIP() << "it needs NVRTC: " << cuda::why_no_nvrtc();
  const auto witness = std::make_shared<NvrtcWitness>();
  for (const Workload& workload : shipped_workloads()) {
    SCOPED_TRACE(workload.name);
    // Some kernels are for devices that lack a feature.
    for (const char* name : {"cpu:nvidia", "cpu:vulkan-minimum"}) {
      const Device device = Device::open(name);
      if (!workload.needs.empty() && !device.info().has(workload.needs)) continue;
      detail::Access::state(device).context->witness = witness;
      workload.run(device, WAVEGRID_SOURCE_DIR);
      if (workload.library_kernel.empty()) break;
    }
  }
  for (const EmbeddedFile& file : algorithm::kernel_files())
    EXPECT_TRUE(witness->names.contains(std::string(file.name))) << file.name;
}

}  // namespace
}  // namespace wavegrid::test
