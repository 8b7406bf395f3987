#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <wavegrid/check.hpp>
#include <wavegrid/device.hpp>
#include <wavegrid/export.hpp>

namespace wavegrid {

/// Values to try for a specialization constant or a link-time constant.
struct ConstantChoices {
  std::string name;
  std::vector<Number> values;
};

struct TuneOptions {
  /// As the kernel will be loaded. A group size or a width that is given here stays as it is.
  KernelOptions kernel = {};
  /// By default the legal ones, if the kernel leaves its size open and the grid is in `Threads`.
  std::vector<Extent> group_sizes = {};
  std::vector<std::uint32_t> widths = {};  ///< By default all that the device can pin.
  std::vector<ConstantChoices> constants = {};
  /// Tries every combination, and more sizes. Otherwise it varies one thing at a time.
  bool exhaustive = false;
  /// How far floats may differ from the default's. By default a few units of their rounding.
  std::optional<Tolerance> tolerance = {};
  std::vector<std::string> ignore = {};  ///< Arguments that are not compared.
  bool zero_rest = false;                ///< As in LaunchOptions.
  bool remember = true;                  ///< For KernelOptions::tuned.
  /// Called with how many variants have been tried. It may throw to stop.
  std::function<void(std::size_t)> progress = {};
};

struct TuneVariant {
  enum class Outcome {
    timed,
    differs,  ///< Its output is not the default's.
    refused,  ///< It does not compile, or breaks a limit.
  };

  Extent group_size;
  std::uint32_t width = 0;
  std::vector<ConstantValue> constants = {};  ///< Those that are tuned, and that it sets.
  bool is_default = false;
  Outcome outcome = Outcome::timed;
  std::string reason = {};  ///< Why it was thrown out.
  // By the device's clock.
  double median_milliseconds = 0;
  double least_milliseconds = 0;
  double most_milliseconds = 0;
  std::uint32_t runs = 0;
  std::uint32_t registers = 0;  ///< 0 where the driver does not tell.
};

struct WAVEGRID_API TuneReport {
  std::string kernel;
  std::string device;
  std::string driver;
  std::string size_class;  ///< The grids that the winner holds for.
  /// The winner, the others that were timed from the fastest on, and then those thrown out.
  std::vector<TuneVariant> variants;
  std::uint64_t combinations = 0;  ///< That there were to choose among.
  std::filesystem::path saved_in;  ///< Empty if the winner is not remembered.
  std::vector<std::string> notes;

  const TuneVariant& best() const { return variants.at(0); }
  const TuneVariant& by_default() const;

  std::string to_text() const;
  std::string to_json() const;
};

/// Times variants of one launch on `device`. Each run starts from the arguments' present contents,
/// which they have again afterwards.
WAVEGRID_API TuneReport tune(const Device& device, const Source& source, Grid grid,
                             const Arguments& arguments, const TuneOptions& options = {});

}  // namespace wavegrid
