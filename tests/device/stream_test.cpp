#include <thread>

#include "device/fixture.hpp"
#include "driver_faults.hpp"

namespace wavegrid::test {
namespace {

using WordBuffer = Buffer<std::uint32_t>;

constexpr std::uint32_t size = 4096;

/// It takes long enough on a GPU that work which failed to wait for it would overtake it.
void slow_add(const WordBuffer& from, const WordBuffer& to, std::uint32_t step,
              const Stream& stream = {}) {
  static const Kernel kernel = slang(R"(
    StructuredBuffer<uint> from;
    RWStructuredBuffer<uint> to;
    uniform uint step, turns, zero;
    [numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
      uint x = i;
      for (uint turn = 0; turn < turns; ++turn) x = (x ^ x >> 15) * 0x9e3779b1 + 1;
      to[i] = from[i + (x & zero)] + step;
    })");
  const bool is_gpu = is_real_gpu(device().info());
  kernel(Threads{to.size()},
         {{"from", from}, {"to", to}, {"step", step}, {"turns", is_gpu ? 20000 : 1}, {"zero", 0}},
         {.stream = stream});
}

TEST(Streams, WorkThatMeetsInABufferKeepsItsOrder) {
  const Stream one = device().create_stream();
  const Stream two = device().create_stream();
  const std::array buffers{zeros(size), zeros(size), zeros(size)};
  slow_add(buffers[0], buffers[1], 1, one);
  {
    const OnStream on(two);
    buffers[0].fill(10);               // writes what is being read
    buffers[2].copy_from(buffers[1]);  // reads what is being written
  }
  EXPECT_EQ(buffers[2].download(), Words(size, 1));
  slow_add(buffers[0], buffers[1], 2, two);
  buffers[1].upload(iota(size));  // writes what is being written
  device().wait();
  EXPECT_EQ(buffers[1].download(), iota(size));
}

TEST(Streams, AnyMixOfWorkActsAsIfRunInOrder) {
  std::array<Stream, 4> streams;  // the first stays the device's own
  std::array buffers{zeros(size), zeros(size), zeros(size), zeros(size)};
  Words model(buffers.size());
  const Words choices = random_words(300, 1 << 30);
  for (std::uint32_t step = 0; step < choices.size(); ++step) {
    const std::uint32_t choice = choices[step];
    const std::size_t from = choice % 4;
    const std::size_t to = (from + 1 + choice / 4 % 3) % 4;
    const OnStream on(streams.at(choice / 12 % 4));
    switch (choice / 48 % 8) {
      case 0: streams.at(1 + choice % 3) = device().create_stream(); break;
      case 1: ASSERT_EQ(buffers.at(from).download(), Words(size, model[from])) << step; break;
      case 2: buffers.at(to) = device().upload(Words(size, model[to] = step)); break;
      case 3:
        buffers.at(to).copy_from(buffers.at(from));
        model[to] = model[from];
        break;
      default: slow_add(buffers.at(from), buffers.at(to), step); model[to] = model[from] + step;
    }
  }
  for (std::size_t i = 0; i < model.size(); ++i)
    EXPECT_EQ(buffers.at(i).download(), Words(size, model[i]));
}

TEST(Streams, MemoryThatIsStillInUseIsNotGivenOut) {
  const Stream one = device().create_stream();
  const Stream two = device().create_stream();
  const auto result = zeros(size);
  slow_add(device().upload(Words(size, 5)), result, 1, one);
  const OnStream on(two);
  EXPECT_EQ(zeros(size).download(), Words(size));
  EXPECT_EQ(result.download(), Words(size, 6));
}

TEST(Streams, ThreadsRunAlgorithmsOnTheirOwn) {
  const Words keys = random_words(20000, 1 << 20);
  Words expected = keys;
  std::ranges::sort(expected);
  const auto shared = device().upload(keys);
  std::array<Words, 3> results;
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (Words& result : results) {
      threads.emplace_back([&] {
        const OnStream on(device().create_stream());
        for (int i = 0; i < 3; ++i) result = sort(shared).download();
      });
    }
  }
  for (const Words& result : results) EXPECT_EQ(result, expected);
}

TEST(Streams, TheirWorkOutlivesThem) {
  const auto result = zeros(size);
  std::optional<Timer> timer;
  {
    const OnStream on(device().create_stream());
    timer = device().start_timer();
    slow_add(zeros(size), result, 3);
  }
  EXPECT_GT(timer->milliseconds(), 0);
  EXPECT_EQ(result.download(), Words(size, 3));
}

TEST(Streams, OneOfAnotherDeviceIsRefusedByALaunchAndIgnoredAsAScope) {
  const Stream foreign = Device::open("cpu").create_stream();
  const auto result = zeros(64);
  EXPECT_REFUSED(slow_add(zeros(64), result, 1, foreign), "another Device");
  const OnStream on(foreign);
  slow_add(zeros(64), result, 2);
  foreign.wait();
  EXPECT_EQ(result.download(), Words(64, 2));
  EXPECT_REFUSED(Stream().wait(), "Device::create_stream");
}

}  // namespace
}  // namespace wavegrid::test
