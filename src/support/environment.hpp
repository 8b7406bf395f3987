// What the process finds around it: variables and shared libraries.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace wavegrid {

/// An environment variable that is set and not empty.
std::optional<std::string> environment(const char* name);

/// The real path of a file that ships in `wavegrid/` beside the library, if it is there.
std::optional<std::filesystem::path> bundled_file(const char* name);

/// A shared library that stays loaded until the process ends.
class SharedLibrary {
 public:
  /// On failure the library is empty, and `error` says why.
  explicit SharedLibrary(const std::string& name);

  explicit operator bool() const { return handle_ != nullptr; }
  const std::string& error() const { return error_; }

  /// Throws if the library lacks the function.
  template <class Function>
  Function function(const char* name) const {
    return reinterpret_cast<Function>(symbol(name));
  }

 private:
  void* symbol(const char* name) const;

  void* handle_;
  std::string error_;
};

}  // namespace wavegrid
