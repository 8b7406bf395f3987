// What the checker reads from a program's SPIR-V, which may be stripped of all names.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "check/leeway.hpp"
#include "watch/kernel.hpp"

namespace wavegrid::watch {

/// Calls each resource and shared variable that has no name after its binding or its id, such as
/// `binding_2`. For observed code, before it is compiled.
void name_variables(spirv::Module& module);

/// It is the same for any constants.
class Portrait {
 public:
  explicit Portrait(const Kernel& kernel);

  /// The entry point's name unless that is `main`, else its source file's, else the hash.
  const std::string& title() const { return title_; }
  /// For each slot of the kernel's code, what Vulkan allows outside its memory.
  std::vector<checker::Leeway> leeways(const Kernel& kernel) const;

 private:
  std::string title_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, bool Kernel::*> flags_;  // by set and binding
};

/// The part of a hash that people see.
std::string short_hash(const Kernel& kernel);

}  // namespace wavegrid::watch
