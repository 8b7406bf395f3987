// Agreement proves little unless the kernels do much, and their outputs show it.
#define SPV_ENABLE_UTILITY_CODE  // for the names of instructions

#include <set>

#include <gtest/gtest.h>

#include "differential/runner.hpp"
#include "spirv/module.hpp"
#include "support/strings.hpp"

namespace wavegrid::differential {
namespace {

void add_instructions(const Words& words, std::set<std::string>& names) {
  for (const spirv::Instructions& function : spirv::parse(words).functions) {
    for (const spirv::Instruction& instruction : function)
      names.insert(spv::OpToString(instruction.op));
  }
}

TEST(Generator, ASeedGivesOneKernel) {
  const DeviceInfo device = Device::open("cpu").info();
  EXPECT_EQ(listing(generate(1, device)), listing(generate(1, device)));
  EXPECT_NE(listing(generate(1, device)), listing(generate(2, device)));
}

TEST(Generator, ReachesEveryFamilyOfInstructions) {
  const DeviceInfo device = Device::open("cpu").info();
  std::set<std::string> seen;
  for (std::uint64_t seed = 0; seed < 60; ++seed)
    add_instructions(compile_to_spirv(Source::glsl(generate(seed, device).code)).words, seen);
  for (const std::string_view name :
       split("Switch LoopMerge FunctionCall ReturnValue ControlBarrier AtomicIAdd AtomicSMin "
             "AtomicCompareExchange VectorShuffle SDiv UMod FMul SConvert FConvert ConvertFToS",
             ' ')) {
    EXPECT_TRUE(seen.contains("Op" + std::string(name))) << name;
  }
  for (const std::string_view name :
       split("Elect Any Ballot BallotBitCount InverseBallot Broadcast BroadcastFirst Shuffle "
             "ShuffleXor ShuffleUp ShuffleDown RotateKHR IAdd FAdd UMax BitwiseXor QuadSwap",
             ' ')) {
    EXPECT_TRUE(seen.contains("OpGroupNonUniform" + std::string(name))) << name;
  }

  std::set<std::string> after_optimising;
  add_instructions(optimised(generate(0, device).code), after_optimising);
  EXPECT_TRUE(after_optimising.contains("OpPhi"));
}

TEST(Generator, OutputsDependOnTheThreadTheInputAndTheWidth) {
  const Device narrow = Device::open("cpu:4");
  const Device wide = Device::open("cpu:32");
  std::size_t words = 0;
  std::size_t distinct_words = 0;
  int with_waves = 0;
  int told_widths_apart = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    RandomKernel kernel = generate(seed, narrow.info());
    const Source source = Source::glsl(kernel.code);
    const Words output = run(narrow, kernel, source);
    words += output.size();
    distinct_words += std::set(output.begin(), output.end()).size();

    const bool differs = run(wide, kernel, source) != output;
    EXPECT_TRUE(kernel.uses_waves || !differs) << "seed " << seed;
    with_waves += kernel.uses_waves ? 1 : 0;
    told_widths_apart += differs ? 1 : 0;

    ++kernel.salt;
    EXPECT_NE(run(narrow, kernel, source), output) << "seed " << seed;
  }
  // A thread has eight words, and those that hold small numbers repeat.
  EXPECT_GT(distinct_words, words / 8);
  EXPECT_GE(with_waves, 10);
  EXPECT_GE(told_widths_apart, with_waves * 9 / 10);
}

}  // namespace
}  // namespace wavegrid::differential
