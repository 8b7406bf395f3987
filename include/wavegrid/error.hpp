#pragma once

#include <stdexcept>
#include <string>

#include <wavegrid/export.hpp>

namespace wavegrid {

/// What every failing call throws. The text names what was asked, what is allowed, and the fix.
class WAVEGRID_API Error : public std::runtime_error {
 public:
  enum class Kind {
    input,     ///< The kernel, an argument or a request is wrong. Nothing was queued.
    device,    ///< There is no device, it is out of memory, or it was lost.
    internal,  ///< A bug in wavegrid.
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  Kind kind() const noexcept { return kind_; }

 private:
  Kind kind_;
};

}  // namespace wavegrid
