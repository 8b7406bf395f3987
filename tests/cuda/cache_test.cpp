#include "cuda/fixture.hpp"
#include "support/environment.hpp"

namespace wavegrid::test {
namespace {

class CudaCache : public OnStandIn {
 protected:
  CudaCache() { setenv("WAVEGRID_CACHE_DIR", folder.path.c_str(), 1); }
  ~CudaCache() override { setenv("WAVEGRID_CACHE_DIR", before_.c_str(), 1); }

  /// On a device of its own.
  static bool is_cached(Grid grid = Groups{1}, const KernelOptions& kernel = {},
                        const DeviceOptions& options = {}, const char* source = add_source) {
    const Device fresh = Device::open("cuda", options);
    fresh.load(Source::slang(source), kernel).pipeline(grid);
    const Statistics statistics = fresh.statistics();
    EXPECT_EQ(statistics.pipelines_cached + statistics.pipelines_compiled, 1U);
    return statistics.pipelines_cached == 1;
  }

  TemporaryFolder folder;

 private:
  std::string before_ = environment("WAVEGRID_CACHE_DIR").value_or("");
};

TEST_F(CudaCache, AllThatShapesTheCodeIsInTheKey) {
  EXPECT_FALSE(is_cached());
  EXPECT_TRUE(is_cached());
  EXPECT_TRUE(is_cached(Threads{128}));
  EXPECT_FALSE(is_cached(Threads{100}));
  EXPECT_FALSE(is_cached(Groups{1}, {.max_group_threads = 128}));
  EXPECT_FALSE(is_cached(Groups{1}, {}, {.robust_buffers = true}));
  EXPECT_FALSE(is_cached(Groups{1}, {}, {}, "[numthreads(64, 1, 1)] void main() {}"));
  driver.settings.sm = 75;
  EXPECT_FALSE(is_cached());
}

TEST_F(CudaCache, ABadEntryIsAMiss) {
  EXPECT_FALSE(is_cached());
  driver.settings.refuses_next_module = true;
  EXPECT_FALSE(is_cached());
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path)) {
    if (entry.is_regular_file()) std::filesystem::resize_file(entry, entry.file_size() - 1);
  }
  EXPECT_FALSE(is_cached());
  EXPECT_TRUE(is_cached());
}

}  // namespace
}  // namespace wavegrid::test
