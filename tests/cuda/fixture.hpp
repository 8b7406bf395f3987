#pragma once

#include <optional>

#include <wavegrid/cuda.hpp>
#include <wavegrid/wavegrid.hpp>

#include "common.hpp"
#include "cuda/stand_in/driver.hpp"

namespace wavegrid::test {

/// Each test must leave nothing in the driver, and break none of its rules.
class OnStandIn : public testing::Test {
 protected:
  using WordBuffer = Buffer<std::uint32_t>;

  static constexpr const char* add_source = R"(
    StructuredBuffer<uint> from;
    RWStructuredBuffer<uint> to;
    uniform uint step;
    [numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { to[i] = from[i] + step; })";

  void SetUp() override {
    driver.settings = {};
    driver.calls.clear();
    driver.commands.clear();
    driver.misuses.clear();
  }

  void TearDown() override {
    add_.reset();
    device_.reset();
    for (const cuda::Address address : users_) driver.regions.erase(address);
    EXPECT_EQ(driver.misuses, std::vector<std::string>());
    for (const auto& [handle, kind] : driver.handles) ADD_FAILURE() << "a " << kind << " is left";
    EXPECT_EQ(driver.regions.size(), 0U);
    EXPECT_EQ(driver.retains, 0);
  }

  const Device& device() {
    if (!device_) device_ = Device::open("cuda");
    return *device_;
  }

  Kernel slang(const std::string& code, const KernelOptions& options = {}) {
    return device().load(Source::slang(code), options);
  }

  WordBuffer zeros(std::size_t count = 64) { return device().allocate<std::uint32_t>(count); }

  /// Returns the launch.
  stand_in::Command add(const WordBuffer& from, const WordBuffer& to, const Stream& stream = {}) {
    if (!add_) add_ = slang(add_source);
    (*add_)(Groups{1}, {{"from", from}, {"to", to}, {"step", 1}}, {.stream = stream});
    return last("launch");
  }

  stand_in::Command last(const std::string& name) const {
    const auto found = std::find_if(driver.commands.rbegin(), driver.commands.rend(),
                                    [&](const auto& command) { return command.name == name; });
    if (found == driver.commands.rend()) throw std::runtime_error("there was no " + name);
    return *found;
  }

  bool has_finished(const stand_in::Command& command) const {
    return stand_in::Command{.clock = driver.finished}.follows(command);
  }

  /// Makes `words` pass for what the user's own CUDA code has allocated.
  std::uint32_t* as_users(Words& words, cuda::MemoryType type = cuda::MemoryType::device,
                          int ordinal = 0) {
    users_.push_back(reinterpret_cast<cuda::Address>(words.data()));
    driver.regions[users_.back()] = {4 * words.size(), type, ordinal};
    return words.data();
  }

  stand_in::Driver& driver = stand_in::driver();

 private:
  std::optional<Device> device_;
  std::optional<Kernel> add_;
  std::vector<cuda::Address> users_;
};

}  // namespace wavegrid::test
