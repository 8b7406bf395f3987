// The largest sizes, and many repeats to flush out races. Data is made and checked on the device.
// WAVEGRID_TEST_LARGE runs them on a CPU too, which suits only a profile with small buffers.
#include "algorithm/checks.hpp"
#include "device/fixture.hpp"
#include "driver_faults.hpp"
#include "support/fail.hpp"

namespace wavegrid::test {
namespace {

using WordBuffer = Buffer<std::uint32_t>;

/// A kernel that runs `statement` for each `i`, on the words `a`, `b` and `c`.
Kernel for_each(const std::string& statement) {
  return slang(R"(
    RWStructuredBuffer<uint> a, b, c;
    RWStructuredBuffer<Atomic<uint>> wrong;
    uint mix(uint x) { x *= 0x9e3779b1; x ^= x >> 15; x *= 0x85ebca6b; return x ^ x >> 13; }
    [numthreads(128, 1, 1)] void main(uint i : SV_DispatchThreadID) {)" +
               statement + "}");
}

/// Each word is `expression` of its position `i`.
WordBuffer generated(std::size_t size, const std::string& expression) {
  const auto words = device().allocate<std::uint32_t>(size, {.zeroed = false});
  for_each("a[i] = " + expression + ";")(Threads{size}, {{"a", words}});
  return words;
}

/// Each byte is `expression` of its position `p`.
Buffer<std::uint8_t> generated_bytes(std::size_t size, const std::string& expression) {
  const auto words = zeros((size + 3) / 4);
  for_each("for (uint k = 0; k < 4; ++k) { uint p = 4 * i + k; a[i] |= uint(" + expression +
           ") << 8 * k; }")(Threads{words.size()}, {{"a", words}});
  return words.as<std::uint8_t>().slice(0, size);
}

/// Counts the positions of `a` at which a condition fails.
class Condition {
 public:
  explicit Condition(const std::string& condition)
      : kernel_(for_each("if (!(" + condition + ")) wrong[0].add(1);")) {}

  std::uint32_t failures(const WordBuffer& a, const WordBuffer& b = zeros(1),
                         const WordBuffer& c = zeros(1)) const {
    const auto wrong = zeros(1);
    kernel_(Threads{a.size()}, {{"a", a}, {"b", b}, {"c", c}, {"wrong", wrong}});
    return wrong.download().front();
  }

 private:
  Kernel kernel_;
};

/// `a` is the exclusive scan of `b`.
constexpr const char* is_scan = "a[i] == (i == 0 ? 0 : a[i - 1] + b[i - 1])";

/// `a` are the keys `c`, stably sorted, and `b` their positions. Keys and positions that rise
/// strictly together leave no position out.
std::string is_sorted(std::size_t size) {
  return text(
      "b[i] < {}u && a[i] == c[b[i]] && "
      "(i == 0 || a[i - 1] < a[i] || a[i - 1] == a[i] && b[i - 1] < b[i])",
      size);
}

class Large : public testing::Test {
 protected:
  void SetUp() override {
    const bool is_gpu = is_real_gpu(device().info());
    if (!is_gpu && !environment("WAVEGRID_TEST_LARGE")) GTEST_SKIP() << "it needs a GPU";
  }

  /// A sort of pairs has six buffers.
  const std::size_t most_bytes = std::min(
      {limits().max_buffer_bytes, limits().max_allocation_bytes, limits().memory_bytes / 10});
  const std::size_t most = most_bytes / 4;
  const std::size_t many_tiles = std::min<std::size_t>(most, 6'000'011);
};

TEST_F(Large, ReduceAndScan) {
  const WordBuffer values = generated(most, "mix(i) >> 1");
  values.slice(most - 1, 1).fill(0x80000000);
  const WordBuffer sums = scan(values, Op::sum, {.exclusive = true});
  EXPECT_EQ(Condition(is_scan).failures(sums, values), 0);
  EXPECT_EQ(reduce(values), sums.slice(most - 1, 1).download().front() + 0x80000000);
  EXPECT_EQ(argmax(values), most - 1);
}

TEST_F(Large, CompactAndPartitionByByteFlags) {
  const WordBuffer positions = generated(most, "i");
  const auto flags = generated_bytes(most, "p % 3 == 0");
  const auto [kept, rest] = partition(positions, flags);
  EXPECT_EQ(kept.size(), (most + 2) / 3);
  EXPECT_EQ(rest.size(), most - kept.size());
  EXPECT_EQ(Condition("a[i] == 3 * i").failures(kept), 0);
  EXPECT_EQ(Condition("a[i] == i + i / 2 + 1").failures(rest), 0);
  const WordBuffer all = compact(positions, greater_equal(0));
  EXPECT_EQ(all.size(), most);
  EXPECT_EQ(Condition("a[i] == i").failures(all), 0);
}

TEST_F(Large, Runs) {
  const std::size_t count = most / 5;
  const WordBuffer keys = generated(5 * count, "i / 5");
  const auto lengths = run_length_encode(keys);
  const auto sums = reduce_by_key(keys, generated(5 * count, "i"));
  const WordBuffer firsts = unique(keys);
  for (const WordBuffer& found : {lengths.keys, sums.keys, firsts}) {
    ASSERT_EQ(found.size(), count);
    EXPECT_EQ(Condition("a[i] == i").failures(found), 0);
  }
  EXPECT_EQ(Condition("a[i] == 5 && b[i] == 25 * i + 10").failures(lengths.values, sums.values), 0);
  EXPECT_EQ(run_length_encode(zeros(most)).values.download(), Words{std::uint32_t(most)});
}

TEST_F(Large, Sort) {
  const std::size_t size = std::min<std::size_t>(most, 1 << 30);
  // With ties; and with one digit in nearly all keys, which fills a tile's counts to the brim.
  for (const char* key : {"mix(i) & 0xfdffeffb", "i == 77 ? 0 : 0xffffffff"}) {
    const WordBuffer keys = generated(size, key);
    const auto sorted = sort(keys, generated(size, "i"));
    EXPECT_EQ(Condition(is_sorted(size)).failures(sorted.keys, sorted.values, keys), 0) << key;
    sort_into(keys, keys);
    EXPECT_EQ(Condition("a[i] == b[i]").failures(keys, sorted.keys), 0) << key;
  }
}

TEST_F(Large, HistogramAndScatter) {
  const WordBuffer keys = generated(most, "i % 70001");
  const Condition even(text("a[i] == ({}u + 70000 - i) / 70001", most));
  EXPECT_EQ(even.failures(histogram(keys, 70001)), 0);
  const auto target = zeros(70001);
  scatter_add(target, keys, generated(most, "1"));
  EXPECT_EQ(even.failures(target), 0);
}

TEST_F(Large, BytesPastTwoToTheThirty) {
  const std::size_t size = std::min<std::size_t>(most_bytes / 4 * 4, algorithm::max_elements) - 1;
  Words expected(251);
  for (std::size_t bin = 0; bin < 251; ++bin)
    expected[bin] = static_cast<std::uint32_t>((size + 250 - bin) / 251);
  EXPECT_EQ(histogram(generated_bytes(size, "p % 251"), 251).download(), expected);

  const auto positions = zeros(expected[0]);
  const auto count = zeros(1);
  const auto flags = generated_bytes(size, "p % 251 == 0");
  compact_indices_into(flags, flags, positions, count);
  EXPECT_EQ(count.download().front(), expected[0]);
  EXPECT_EQ(Condition("a[i] == 251 * i").failures(positions), 0);
}

// Each repeat takes other data, so that nothing left by the last can pass for a result.

TEST_F(Large, AThousandScans) {
  const WordBuffer pool = generated(many_tiles, "mix(i)");
  const auto sums = zeros(many_tiles - 4000);
  const Condition right(is_scan);
  for (std::size_t repeat = 0; repeat < 1000; ++repeat) {
    const WordBuffer values = pool.slice(4 * repeat, sums.size());
    scan_into(values, Op::sum, sums, {.exclusive = true});
    ASSERT_EQ(right.failures(sums, values), 0) << "repeat " << repeat;
  }
}

TEST_F(Large, AThousandSorts) {
  const WordBuffer pool = generated(many_tiles, "mix(i) & 0xf3f3f3f3");
  const std::size_t size = many_tiles - 4000;
  const WordBuffer positions = generated(size, "i");
  const Pairs sorted(zeros(size), zeros(size));
  const auto alone = zeros(size);
  const Condition right(is_sorted(size));
  for (std::size_t repeat = 0; repeat < 1000; ++repeat) {
    const WordBuffer keys = pool.slice(4 * repeat, size);
    sort_pairs_into({keys, positions}, sorted);
    sort_into(keys, alone);
    ASSERT_EQ(right.failures(sorted.keys, sorted.values, keys), 0) << "repeat " << repeat;
    ASSERT_EQ(right.failures(alone, sorted.values, keys), 0) << "repeat " << repeat;
  }
}

}  // namespace
}  // namespace wavegrid::test
