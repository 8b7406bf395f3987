#include "driver/runner.hpp"

#include <cstdio>

#include "driver/entry.hpp"
#include "support/strings.hpp"

namespace wavegrid::driver {
namespace {

std::string title(const watch::Kernel& kernel, const std::string& name) {
  return "the kernel " + quote(name.empty() ? kernel.hash.substr(0, 8) : name);
}

}  // namespace

Runner::Runner(const DeviceInfo& info, const Signals& signals)
    : watcher_(watch::Watcher::from_environment(info)) {
  options_.interrupted = [&signals] { return signals.is_lost(); };
  // Standard output is the program's own.
  options_.print = [](std::string_view line) {
    static_cast<void>(std::fwrite(line.data(), 1, line.size(), stderr));
  };
}

void Runner::run(Program& program, const watch::Names& names, const engine::Launch& launch,
                 std::span<const std::string> excesses) {
  constexpr std::size_t most_told = 32;  // of one pipeline
  const std::scoped_lock lock(mutex_);
  const watch::Kernel& kernel = program.kernel;
  for (const auto reasons : {std::span<const std::string>(program.excesses), excesses}) {
    for (const std::string& reason : reasons) {
      if (program.told.size() == most_told || !program.told.insert(reason).second) continue;
      watches() ? watcher_->exceeded(kernel, names, reason)
                : tell(title(kernel, names.kernel) + ": " + reason);
    }
  }
  try {
    watches() ? watcher_->run(kernel, names, launch, pool_)
              : engine::run(kernel.code, launch, pool_);
  } catch (const Error& error) {
    fail_device("{}: {}", title(kernel, names.kernel), error.what());
  }
}

void Runner::refuse(const Program& program, const std::string& reason) {
  if (watches()) watcher_->refused(program.kernel, {program.name}, reason);
  fail("{}: {}", title(program.kernel, program.name), reason);
}

}  // namespace wavegrid::driver
