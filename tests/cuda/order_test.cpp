#include <random>

#include "cuda/fixture.hpp"

namespace wavegrid::test {
namespace {

using stand_in::Command;
using CudaOrder = OnStandIn;

TEST_F(CudaOrder, OneStreamNeedsNoEvents) {
  const auto a = device().upload(Words(64, 1));
  const auto b = zeros();
  add(a, b);
  add(b, a);
  b.download();
  a.download();
  sort(a).download();
  device().wait();
  EXPECT_EQ(driver.calls["cuEventRecord"] + driver.calls["cuStreamWaitEvent"], 0);
}

TEST_F(CudaOrder, StreamsWaitOnlyWhereTheyMeet) {
  const Stream one = device().create_stream();
  const Stream two = device().create_stream();
  const auto shared = zeros();
  const auto a = zeros();
  const auto b = zeros();
  device().wait();
  const Command first = add(shared, a, one);
  const Command second = add(shared, b, two);
  EXPECT_EQ(first.stream, cuda::handle_of(one));
  EXPECT_FALSE(second.follows(first));
  EXPECT_EQ(device().statistics().barriers, 0U);
  EXPECT_TRUE(add(a, b, two).follows(first));
  add(a, b, two);
  EXPECT_EQ(device().statistics().barriers, 1U);
}

TEST_F(CudaOrder, AnyMixOfWorkIsOrderedWhereItConflicts) {
  struct Use {
    std::size_t buffer;
    bool writes;
    Command command;
  };
  std::mt19937 random(1);         // NOLINT(bugprone-random-generator-seed)
  std::array<Stream, 4> streams;  // the first stays the device's own
  std::array buffers{zeros(), zeros(), zeros(), zeros(), zeros()};
  std::vector<Use> uses;
  const auto note = [&](std::size_t buffer, bool writes, const Command& command) {
    for (const Use& earlier : uses) {
      if (earlier.buffer != buffer || !(writes || earlier.writes)) continue;
      ASSERT_TRUE(command.follows(earlier.command)) << command.name << ", " << earlier.command.name;
    }
    uses.push_back({buffer, writes, command});
  };
  for (int step = 0; step < 1500; ++step) {
    const Stream stream = streams.at(random() % streams.size());
    const OnStream on(stream);
    const std::size_t from = random() % buffers.size();
    const std::size_t to = (from + 1 + random() % (buffers.size() - 1)) % buffers.size();
    switch (random() % 16) {
      case 0: streams.at(1 + random() % 3) = device().create_stream(); break;
      case 1: stream ? stream.wait() : device().wait(); break;
      case 2:
        buffers.at(from).download();
        note(from, false, last("download"));
        break;
      case 3:
        buffers.at(to).upload(Words(64));
        note(to, true, last("upload"));
        break;
      case 4:
        buffers.at(to).fill(1);
        note(to, true, last("fill"));
        break;
      case 5:
        buffers.at(to).copy_from(buffers.at(from));
        note(from, false, last("copy"));
        note(to, true, last("copy"));
        break;
      default:
        note(from, false, add(buffers.at(from), buffers.at(to)));
        note(to, true, last("launch"));
    }
  }
  device().wait();
  for (const Use& use : uses) ASSERT_TRUE(has_finished(use.command));
}

TEST_F(CudaOrder, AKernelThatFollowsAddressesMeetsEverything) {
  const Kernel poke = slang("[numthreads(1, 1, 1)] void main(uniform uint* at) { *at = 1; }");
  const Stream one = device().create_stream();
  const Stream two = device().create_stream();
  const std::array buffers{zeros(), zeros(), zeros()};
  const Command before = add(buffers[0], buffers[1], one);
  poke(Groups{1}, {{"at", buffers[2].address()}}, {.stream = two});
  const Command poked = last("launch");
  EXPECT_TRUE(poked.follows(before));
  EXPECT_TRUE(add(buffers[0], buffers[1], one).follows(poked));
  buffers[2].download();
  EXPECT_TRUE(last("download").follows(poked));
}

TEST_F(CudaOrder, ADownloadWaitsOnlyForItsWriter) {
  const Stream other = device().create_stream();
  const std::array buffers{zeros(), zeros(), zeros()};
  const Command needed = add(buffers[0], buffers[1], other);
  const Command unrelated = add(buffers[0], buffers[2]);
  buffers[1].download();
  EXPECT_TRUE(has_finished(needed));
  EXPECT_FALSE(has_finished(unrelated));
}

TEST_F(CudaOrder, AnUploadWaitsOnlyIfItsSourceIsPinned) {
  const auto buffer = zeros();
  Words words(64);
  buffer.upload(words);
  EXPECT_FALSE(has_finished(last("upload")));
  as_users(words, cuda::MemoryType::host);
  buffer.upload(words);
  EXPECT_TRUE(has_finished(last("upload")));
}

TEST_F(CudaOrder, ATimerStaysWithItsStream) {
  const std::array buffers{zeros(), zeros(), zeros()};
  device().wait();
  for (const bool stream_ends_first : {false, true}) {
    Stream stream = device().create_stream();
    const Timer timer = [&] {
      const OnStream on(stream);
      return device().start_timer();
    }();
    add(buffers[0], buffers[1], stream);
    add(buffers[0], buffers[1], stream);
    if (stream_ends_first) {
      stream = {};
    } else {
      add(buffers[0], buffers[2]);
    }
    EXPECT_EQ(timer.milliseconds(), 2);
    device().wait();
  }
}

}  // namespace
}  // namespace wavegrid::test
