#include <thread>

#include "common.hpp"
#include "compile/compiler.hpp"
#include "support/disk_cache.hpp"

namespace wavegrid::test {
namespace {

namespace fs = std::filesystem;

TEST(DiskCache, ADamagedEntryIsAMiss) {
  const TemporaryFolder folder;
  const DiskCache cache(folder.path);
  cache.store("key", "blob");
  EXPECT_EQ(cache.load("key"), "blob");
  EXPECT_FALSE(cache.load("other"));
  for (const auto& entry : fs::recursive_directory_iterator(folder.path)) {
    if (entry.is_regular_file()) fs::resize_file(entry, entry.file_size() - 1);
  }
  EXPECT_FALSE(cache.load("key"));
}

TEST(DiskCache, AFolderThatCannotBeWrittenKeepsNothing) {
  const TemporaryFolder folder;
  const DiskCache cache(folder.write("file", "") / "cache");
  cache.store("key", "blob");
  EXPECT_FALSE(cache.load("key"));
}

TEST(DiskCache, AReaderNeverSeesHalfAnEntry) {
  const TemporaryFolder folder;
  const std::array blobs{std::string(100000, 'a'), std::string(50000, 'b')};
  const DiskCache cache(folder.path);
  cache.store("key", blobs[0]);
  const auto churn = [&](const std::string& blob) {
    for (int i = 0; i < 100; ++i) {
      cache.store("key", blob);
      const auto seen = cache.load("key");
      ASSERT_TRUE(seen == blobs[0] || seen == blobs[1]);
    }
  };
  const std::jthread other(churn, blobs[0]);
  churn(blobs[1]);
}

struct Dialect {
  const char* file;
  const char* code;
};

class CompileCache : public testing::TestWithParam<Dialect> {
 protected:
  /// The kernel's group size, with a + after it if it had to be compiled.
  std::string build(const KernelOptions& options) const {
    compile::CachedFrontEnd front_end{DiskCache(folder_.path / "cache")};
    const auto compiled =
        compile::Compiler(Source::file(kernel_), options, {}, front_end).build({}, 32);
    return std::to_string(compiled.shape.size.x) + (front_end.compiled() != 0 ? "+" : "");
  }

  TemporaryFolder folder_;
  fs::path kernel_ = folder_.write(GetParam().file, GetParam().code);
};

TEST_P(CompileCache, IsKeyedOnEverythingThatWentIn) {
  KernelOptions options{.defines = {{"SCALE", "1"}}, .include_paths = {folder_.path / "include"}};
  folder_.write("include/outer.h", "#include \"inner.h\"\n");
  folder_.write("include/inner.h", "#define SIZE 2\n");
  EXPECT_EQ(build(options), "2+");
  EXPECT_EQ(build(options), "2");
  folder_.write("include/inner.h", "#define SIZE 3\n");
  EXPECT_EQ(build(options), "3+");
  folder_.write("outer.h", "#define SIZE 5\n");  // new, and found ahead of the other
  EXPECT_EQ(build(options), "5+");
  options.defines[0].value = "2";
  EXPECT_EQ(build(options), "10+");
  EXPECT_EQ(build(options), "10");
}

INSTANTIATE_TEST_SUITE_P(
    Languages, CompileCache,
    testing::Values(
        Dialect{"k.slang", "#include \"outer.h\"\n[numthreads(SIZE * SCALE, 1, 1)] void main() {}"},
        Dialect{"k.comp",
                "#version 450\n#include \"outer.h\"\nlayout(local_size_x = SIZE * SCALE) in;\nvoid "
                "main() {}"}));

}  // namespace
}  // namespace wavegrid::test
