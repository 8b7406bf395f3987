// The Slang compiler, loaded when it is first needed.
#pragma once

#include <memory>
#include <mutex>
#include <string>

#include <slang.h>

#include "compile/slang.hpp"
#include "support/environment.hpp"

namespace wavegrid::compile {

const SharedLibrary& slang_library();

// Slang's reflection classes call C functions, which would have to be linked at build time.
#define WAVEGRID_SLANG(name) \
  (::wavegrid::compile::slang_library().function<decltype(&(name))>(#name))

struct SlangRelease {
  void operator()(ISlangUnknown* object) const { object->release(); }
};
template <class T>
using SlangPointer = std::unique_ptr<T, SlangRelease>;

struct SessionOptions {
  /// HLSL's t, b and s registers get bindings apart from its u registers.
  bool shift_registers = false;
  /// If set, the target is MSL, and included and imported files pass through this.
  AdaptSource for_metal = {};
};

/// One compilation's settings and files. Slang is not thread-safe, so sessions take turns.
class SlangSession {
 public:
  SlangSession(const Request& request, IncludedFiles& files, const SessionOptions& settings);

  slang::ISession* operator->() const { return session_.get(); }

  /// Pass this to a Slang call, then pass its outcome to `check`.
  slang::IBlob** diagnostics() { return &diagnostics_; }
  /// Keeps the call's warnings, or throws with its errors.
  void check(bool succeeded);
  const std::string& warnings() const { return warnings_; }

  /// Slang's debug information names an included file by a hash. This puts its path there.
  void restore_paths(std::vector<std::uint32_t>& words) const;

 private:
  std::unique_lock<std::mutex> turn_;
  std::map<std::string, std::string> paths_;  // by Slang's name for each
  SlangPointer<ISlangFileSystem> file_system_;
  SlangPointer<slang::ISession> session_;
  slang::IBlob* diagnostics_ = nullptr;
  std::string warnings_;
};

}  // namespace wavegrid::compile
