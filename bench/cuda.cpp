// The CUDA back end beside raw CUDA, and beside Vulkan on the same GPU.
#include <algorithm>
#include <cstdio>
#include <optional>

#include "bench/report.hpp"
#include "bench/suite.hpp"
#include "suites.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::bench {
namespace {

std::optional<Device> through_vulkan(const DeviceInfo& gpu) {
  for (const DeviceInfo& other : Device::list().devices) {
    if (other.id.starts_with("vulkan") && other.name == gpu.name) return Device::open(other.id);
  }
  return std::nullopt;
}

std::string row_of(const Result& result) {
  const auto cell = [](const Measured& side) {
    return side.problem.empty() ? text("{:.4f}", side.timing.milliseconds) : "FAILED";
  };
  const Measured& cuda = result.sides.front();
  if (result.sides.size() == 1) return text("| {} | {} | | |", result.name, cell(cuda));
  const Measured& vulkan = result.sides.back();
  const bool has_both = cuda.problem.empty() && vulkan.problem.empty();
  return text(
      "| {} | {} | {} | {} |", result.name, cell(cuda), cell(vulkan),
      has_both ? text("{:.2f}", cuda.timing.milliseconds / vulkan.timing.milliseconds) : "");
}

void compare_back_ends(const Device& cuda, const std::optional<Device>& vulkan,
                       std::span<const std::size_t> sizes, std::string_view only) {
  const std::vector<Case> chosen = cases(only);
  const std::size_t most = largest_size(cuda.info(), chosen);
  const auto peer = vulkan ? open_sides(*vulkan, true).algorithms : nullptr;
  Suite suite({.algorithms = open_sides(cuda).algorithms}, chosen, peer.get());
  std::vector<Result> results;
  for (const std::size_t size : sizes) {
    if (size > most) fail("this device takes up to {} elements, not {}", most, size);
    std::puts(
        text("\n| {} elements | CUDA, ms | Vulkan, ms | CUDA / Vulkan |\n|---|---|---|---|", size)
            .c_str());
    suite.run(size, [&](const Result& result) {
      results.push_back(result);
      results.back().sides.back().side = "Vulkan";
      results.back().sides.front().side = "CUDA";
      std::puts(row_of(result).c_str());
      static_cast<void>(std::fflush(stdout));
    });
  }
  check_verified(results);
}

}  // namespace

void compare_cuda(const Device& cuda, std::span<const std::size_t> sizes, std::string_view parts,
                  std::string_view only) {
  const std::vector<std::string_view> asked = split(parts, ',');
  for (const std::string_view part : asked) {
    if (!parts.empty() && part != "launch" && part != "promise" && part != "algorithms")
      fail("--cuda has no part {}; there are launch, promise and algorithms", quote(part));
  }
  const std::optional<Device> vulkan = through_vulkan(cuda.info());
  std::puts(text("{}, {}, {}; {}", cuda.info().name, cuda.info().api, cuda.info().driver,
                 vulkan ? vulkan->info().api + ", " + vulkan->info().driver : "no Vulkan for it")
                .c_str());
  // One part's failure does not cost the others' figures.
  std::vector<std::string> problems;
  const auto run = [&](std::string_view part, const std::function<void()>& body) {
    if (!parts.empty() && std::ranges::count(asked, part) == 0) return;
    try {
      body();
    } catch (const Error& error) {
      problems.push_back(text("{}: {}", part, error.what()));
    }
    static_cast<void>(std::fflush(stdout));
  };
  run("launch", [&] { compare_cuda_launch(cuda); });
  run("promise",
      [&] { compare_promises(vulkan ? std::vector{cuda, *vulkan} : std::vector{cuda}); });
  run("algorithms", [&] { compare_back_ends(cuda, vulkan, sizes, only); });
  if (!problems.empty()) fail_device("{}", join(problems, "\n"));
}

}  // namespace wavegrid::bench
