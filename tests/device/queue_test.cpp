#include <thread>

#include "device/fixture.hpp"
#include "property.hpp"

namespace wavegrid::test {
namespace {

constexpr const char* add_source = R"(
  StructuredBuffer<uint> from;
  RWStructuredBuffer<uint> to;
  uniform uint step;
  [numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { to[i] = from[i] + step; })";

void add(const Kernel& kernel, const Buffer<std::uint32_t>& from, const Buffer<std::uint32_t>& to,
         std::uint32_t step) {
  kernel(Threads{to.size()}, {{"from", from}, {"to", to}, {"step", step}});
}

TEST(Queue, OnlyDependentWorkGetsABarrier) {
  const Kernel kernel = slang(add_source);
  const auto source = zeros(64);
  const auto target = zeros(std::size_t{64} * 4);
  const auto part = [&](std::size_t index) { return target.slice(64 * index, 64); };
  add(kernel, source, part(0), 1);
  const std::uint64_t before = device().statistics().barriers;
  const auto barriers = [&] { return device().statistics().barriers - before; };
  add(kernel, source, part(1), 2);
  add(kernel, source, part(2), 3);
  EXPECT_EQ(barriers(), 0U);
  add(kernel, part(2), part(3), 4);  // reads what was written
  // The engine and a CUDA stream finish each launch before the next.
  const std::uint64_t one = is_engine() || is_cuda() ? 0 : 1;
  EXPECT_EQ(barriers(), one);
  add(kernel, source, part(2), 5);  // writes what was read
  EXPECT_EQ(barriers(), 2 * one);
  const Words result = target.download();
  EXPECT_EQ((Words{result[0], result[64], result[128], result[192]}), (Words{1, 2, 5, 7}));
}

TEST(Queue, AnyMixOfWorkActsAsIfRunInOrder) {
  const Kernel kernel = slang(add_source);
  expect_property(10, [&] {
    constexpr std::uint32_t size = 4096;
    std::array<Words, 2> model{Words(size), Words(size)};
    const std::array buffers{zeros(size), zeros(size)};
    for (std::uint32_t step = 1; step < 150; ++step) {
      const std::uint32_t to = draw(0, 1);
      const std::uint32_t count = draw(1, 300);
      const std::uint32_t target_at = draw(0, size - count) & (draw(0, 3) == 0 ? ~0U : ~63U);
      const std::uint32_t source_at = draw(0, size - count) & ~63U;
      const auto target = buffers[to].slice(target_at, count);
      const auto source = buffers[1 - to].slice(source_at, count);
      const std::uint32_t action = draw(0, 5);
      for (std::uint32_t i = 0; i < count; ++i) {
        model[to][target_at + i] = action == 0 ? step
                                   : action == 1
                                       ? i
                                       : model[1 - to][source_at + i] + (action == 2 ? 0 : step);
      }
      if (action == 0) target.fill(step);
      if (action == 1) target.upload(iota(count));
      if (action == 2) target.copy_from(source);
      if (action > 2) add(kernel, source, target, step);
    }
    RC_ASSERT(buffers[0].download() == model[0] && buffers[1].download() == model[1]);
  });
}

TEST(Queue, ALongChainSpansManyBatches) {
  const Kernel kernel = slang(add_source);
  std::array buffers{zeros(10), zeros(10)};
  for (int i = 0; i < 5000; ++i) {
    add(kernel, buffers[0], buffers[1], 1);
    std::swap(buffers[0], buffers[1]);
  }
  EXPECT_EQ(buffers[0].download(), Words(10, 5000));
}

TEST(Queue, LargeAndOddTransfers) {
  const Words words = random_words(5'000'001, 1ULL << 32);
  EXPECT_TRUE(device().upload(words).download() == words);
  const auto bytes = device().allocate<std::uint8_t>(7);
  bytes.slice(1, 5).fill(9);
  EXPECT_EQ(bytes.download(), (std::vector<std::uint8_t>{0, 9, 9, 9, 9, 9, 0}));
  const auto doubles = device().allocate<double>(5);
  doubles.fill(0.1);
  EXPECT_EQ(doubles.download(), std::vector(5, 0.1));
  EXPECT_TRUE(device().upload(Words{}).download().empty());
  EXPECT_REFUSED(bytes.slice(3, 5), "does not fit");
  EXPECT_REFUSED(device().allocate<double>(~std::size_t{0} / 4), "limit");
}

TEST(Queue, SeveralThreadsShareADeviceAndAKernel) {
  const Kernel kernel = slang(add_source);
  std::vector<std::jthread> threads;
  for (std::uint32_t step = 1; step <= 4; ++step) {
    threads.emplace_back([&, step] {
      const Kernel own = slang(add_source, {.defines = {{"THREAD", std::to_string(step)}}});
      auto total = zeros(100 + step);
      for (std::uint32_t i = 1; i <= 100; ++i) {
        const auto next = zeros(total.size());
        add(i % 2 == 0 ? kernel : own, total, next, step);
        total = next;
        if (i % 10 == 0) {
          ASSERT_EQ(compact(total, equal(i * step)).size(), total.size());
        }
      }
    });
  }
}

TEST(Queue, ALaunchOnAMisalignedSliceIsOneStep) {
  const Kernel kernel =
      slang("RWStructuredBuffer<uint> total; [numthreads(1, 1, 1)] void main() { total[0] += 1; }");
  const auto total = zeros(2).slice(1, 1);
  const auto work = [&] {
    for (int i = 0; i < 500; ++i) kernel(Groups{1}, {{"total", total}});
  };
  std::jthread other(work);
  work();
  other.join();
  EXPECT_EQ(total.download(), Words{1000});
}

TEST(Queue, ObjectsMayGoInAnyOrder) {
  std::array order{0, 1, 2, 3};
  do {  // NOLINT(cppcoreguidelines-avoid-do-while)
    std::optional own = open_device();
    std::optional kernel = own->load(Source::slang(add_source));
    std::optional source = own->upload(iota(100));
    std::optional timer = own->start_timer();
    const auto target = own->allocate<std::uint32_t>(100);
    if (!is_cuda()) own->allocate_image_2d(Format::r32f, {4, 4});
    add(*kernel, *source, target, 0);
    for (const int which : order) {
      if (which == 0) own.reset();
      if (which == 1) kernel.reset();
      if (which == 2) source.reset();
      if (which == 3) timer.reset();
    }
    ASSERT_EQ(target.download(), iota(100));
    target.fill(1);  // still queued when the device closes
  } while (std::next_permutation(order.begin(), order.end() - 1));
}

TEST(Queue, ATimerGivesOneAnswer) {
  const Kernel kernel = slang(add_source);
  const auto source = zeros(1 << 20);
  const auto target = zeros(1 << 20);
  const Timer timer = device().start_timer();
  add(kernel, source, target, 1);
  const double milliseconds = timer.milliseconds();
  EXPECT_GT(milliseconds, 0);
  add(kernel, source, target, 1);
  EXPECT_EQ(timer.milliseconds(), milliseconds);
}

TEST(Devices, AreListedAndOpenedByName) {
  const DeviceList list = Device::list();
  ASSERT_FALSE(list.devices.empty());
  EXPECT_EQ(Device::open(list.devices.back().id).info().name, list.devices.back().name);
  EXPECT_REFUSED(Device::open("vulkan:99"), "vulkan:99");
  EXPECT_REFUSED(Device::open("voodoo"), "`voodoo`", "auto");
}

}  // namespace
}  // namespace wavegrid::test
