// Runs the example of docs/cuda.md.
#include "cuda/fixture.hpp"

namespace wavegrid::test {
namespace {

namespace wg = wavegrid;
using CudaManual = OnStandIn;

TEST_F(CudaManual, SortsOnTheUsersStream) {
  const Stream users = device().create_stream();
  Words words(1000);
  std::uint32_t* const pointer = as_users(words);
  const std::size_t count = words.size();
  CUstream_st* const stream = cuda::handle_of(users);
#include "manual_0.inc"
  EXPECT_NE(result, nullptr);
  EXPECT_NE(driver.calls["cuLaunchKernel"], 0);
  for (const stand_in::Command& command : driver.commands) EXPECT_EQ(command.stream, stream);
}

}  // namespace
}  // namespace wavegrid::test
