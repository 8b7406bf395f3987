#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <wavegrid/error.hpp>

namespace wavegrid::test {

using Words = std::vector<std::uint32_t>;

/// Succeeds if `action` throws an error of that kind whose text has every one of `parts`.
inline testing::AssertionResult refuses(const std::function<void()>& action,
                                        std::initializer_list<std::string> parts,
                                        Error::Kind kind = Error::Kind::input) {
  try {
    action();
  } catch (const Error& error) {
    const std::string message = error.what();
    if (error.kind() != kind)
      return testing::AssertionFailure() << "another kind of error: " << message;
    for (const std::string& part : parts) {
      if (message.find(part) == std::string::npos)
        return testing::AssertionFailure() << "no \"" << part << "\" in: " << message;
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::string name = (std::filesystem::temp_directory_path() / "wavegrid-test-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path = name;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path write(const std::string& name, const std::string& contents) const {
    std::filesystem::create_directories((path / name).parent_path());
    std::ofstream(path / name, std::ios::binary) << contents;
    return path / name;
  }

  std::filesystem::path path;
};

}  // namespace wavegrid::test

#define EXPECT_REFUSED(statement, ...) \
  EXPECT_TRUE(::wavegrid::test::refuses([&] { statement; }, {__VA_ARGS__}))
