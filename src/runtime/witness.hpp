#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include <wavegrid/buffer.hpp>
#include <wavegrid/error.hpp>
#include <wavegrid/source.hpp>

#include "runtime/backend.hpp"

namespace wavegrid::detail {

class KernelState;
struct ImageState;
struct Variant;

/// Hears what a program does with a device, from any thread.
class Witness {
 public:
  struct Launch {
    const KernelState& kernel;
    const Variant& variant;
    std::optional<Grid> grid;  ///< Nothing if it is indirect.
    std::span<const backend::Binding> bindings;
  };

  virtual ~Witness() = default;

  /// Whether kernels are to be compiled with their calls left in, so that each keeps its line.
  virtual bool wants_calls() const { return false; }

  /// A buffer was allocated without clearing. Returns a word to fill it with, if any.
  virtual std::optional<std::uint32_t> left_unset(backend::Range /*buffer*/) {
    return std::nullopt;
  }
  virtual void uploaded(backend::Range /*target*/) {}

  virtual void loading(const Source& source) = 0;
  /// The kernel asks for more than the device has. The error is thrown next.
  virtual void refused(const Error& error) = 0;
  /// It must call `run`.
  virtual void launch(const Launch& launch, const std::function<void()>& run) = 0;
  virtual void copied(backend::Range source, backend::Range target) = 0;
  virtual void downloaded(backend::Range source, ElementType type,
                          std::span<const std::byte> bytes) = 0;
  virtual void downloaded(const ImageState& image, std::span<const std::byte> bytes) = 0;
};

}  // namespace wavegrid::detail
