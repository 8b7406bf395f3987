#include <wavegrid/algorithm/sort.hpp>

#include <algorithm>
#include <array>

#include "algorithm/checks.hpp"
#include "algorithm/launch.hpp"
#include "algorithm/results.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid {
namespace algorithm {
namespace {

using std::uint32_t;
using std::uint64_t;

constexpr uint32_t digits = 256;
constexpr uint32_t max_passes = 8;
constexpr std::size_t max_keys = 1 << 30;  // a status has 30 bits

/// As in digits.slang.
struct Digit {
  uint32_t shift;
  uint32_t mask;
  uint32_t flip;
  uint64_t padding;
  uint64_t flips;
  uint64_t sorted_bits;
};

std::vector<Digit> digits_for(ScalarType type, const SortOptions& options) {
  const auto bits = static_cast<uint32_t>(8 * size_of(type));
  const uint32_t end = options.end_bit.value_or(bits);
  if (options.first_bit > end || end > bits) {
    fail("the bits from {} up to {} were asked for, and a key has those from 0 up to {}",
         options.first_bit, end, bits);
  }
  const uint64_t sign = uint64_t{1} << (bits - 1);
  const uint64_t flips =
      (is_signed_integer(type) ? sign : 0) ^ (options.descending ? max_uint64 : 0);
  std::vector<Digit> all;
  // With no bits, one pass copies.
  for (uint32_t shift = options.first_bit; shift < end || all.empty(); shift += 8) {
    const uint32_t mask = (1U << std::min(end - shift, 8U)) - 1;
    uint64_t padding = ~flips;
    if (is_float(type) && options.descending) {
      // No float has the place 0, but each of its digits is one of minus infinity's or of zero's.
      const uint64_t minus_infinity = bits == 32 ? 0xff800000 : 0xfff0000000000000;
      padding = end == bits && shift + 8 >= end ? minus_infinity : 0;
    }
    all.push_back({shift % bits, mask, static_cast<uint32_t>(flips >> shift % bits) & mask,
                   padding << (64 - bits), flips << (64 - bits),
                   max_uint64 >> (64 - std::clamp(shift + 8, 1U, bits)) << (64 - bits)});
  }
  return all;
}

struct Shape {
  Tuning tuning;
  bool crews_are_waves;
  uint32_t crew_size;
};

/// Fewer items where the tile would not fit in shared memory.
Shape shape_for(const AnyBuffer& keys, bool has_values) {
  const Device device = keys.device();
  Tuning tuning = tuning_for(has_values ? Task::sort_pairs : Task::sort_keys, device, keys.size());
  const uint32_t width = promised_width(device, tuning.threads);
  const bool crews_are_waves = width >= 16;
  const uint32_t crew_size = crews_are_waves ? width : 32;
  const uint32_t tables = tuning.threads / crew_size * (crews_are_waves ? 1 : 2) + 1;
  const uint32_t fixed = 4 * digits * tables + 12 * tuning.threads / std::max(width, 1U) + 64;
  const uint32_t limit = device.info().limits.max_shared_bytes;
  const auto key_bytes = static_cast<uint32_t>(keys.element_type().size);
  const uint32_t room = (limit - std::min(limit, fixed)) / (tuning.threads * key_bytes);
  const uint32_t wanted = tuning.items * (key_bytes == 8 ? 5 : 8) / 8;
  if (key_bytes == 8) tuning.max_registers = tuning.max_registers * 5 / 8;
  tuning.items = std::max(1U, std::min(wanted, room));
  return {tuning, crews_are_waves, crew_size};
}

bool is_same(const AnyBuffer& a, const AnyBuffer& b) {
  return a.size_bytes() == b.size_bytes() && !a.empty() &&
         Buffer<std::byte>(a).slice(0, 1).overlaps(b) &&
         Buffer<std::byte>(b).slice(0, 1).overlaps(a);
}

/// The buffers that keys, or values, pass through. They go back and forth to end in the output.
class Route {
 public:
  /// With no input, the first pass makes them up. With no output, the last drops them.
  Route(const AnyBuffer& input, const AnyBuffer& output, std::size_t passes)
      : input_(input), ends_{output, {}}, passes_(passes), drops_(output.empty()) {
    const AnyBuffer& model = drops_ ? input : output;
    if (model.empty()) return;
    const bool must_move = is_same(input, output) && passes % 2 == 1;
    if (passes > 1 || must_move) ends_[1] = allocate_like(model);
    if (drops_ && passes > 2) ends_[0] = allocate_like(model);
    if (must_move) (input_ = ends_[1]).copy_from(input);
  }

  AnyBuffer from(std::size_t pass) const { return pass == 0 ? input_ : to(pass - 1); }
  AnyBuffer to(std::size_t pass) const {
    return drops_ && pass + 1 == passes_ ? AnyBuffer() : ends_.at((passes_ - 1 - pass) % 2);
  }

 private:
  AnyBuffer input_;
  std::array<AnyBuffer, 2> ends_;
  std::size_t passes_;
  bool drops_;
};

class Sorter {
 public:
  Sorter(const AnyBuffer& keys, bool has_values, std::vector<Digit> passes, const Length& length)
      : keys_(keys),
        passes_(std::move(passes)),
        keys_tell_all_(!has_values && !is_float(checked_number({"the keys", keys})) &&
                       passes_.size() == keys.element_type().size &&
                       passes_.back().mask == digits - 1),
        shape_(shape_for(keys, has_values)),
        tiles_(divide_up(keys.size(), shape_.tuning.tile_size())),
        has_length_(length.has_value()),
        scratch_(make_scratch(keys.device(), digits * (max_passes + tiles_), length)) {}

  void run(const AnyPairs& input, const AnyPairs& output) {
    count_digits();
    const Route keys(input.keys, output.keys, passes_.size());
    const Route values(input.values, output.values, passes_.size());
    for (uint32_t pass = 0; pass < passes_.size(); ++pass) {
      const AnyPairs from{keys.from(pass), values.from(pass)};
      AnyPairs to{keys.to(pass), values.to(pass)};
      if (!from.values.empty() && !to.keys.empty() &&
          keys_.device().info().limits.max_buffers < 5) {
        move(pass, {from.keys, {}}, {std::exchange(to.keys, {}), {}});
      }
      move(pass, from, to);
    }
  }

 private:
  Launch begin(const char* source, const Tuning& tuning, const AnyBuffer& keys) const {
    Launch launch(keys.device(), {source}, tuning);
    launch.use_scratch(scratch_, has_length_);
    launch.set_key_type(keys.element_type());
    launch.read("keys", keys);
    launch.pass({"size", keys.size()});
    return launch;
  }

  void count_digits() const {
    const Tuning tuning = tuning_for(Task::sort_count, keys_.device(), keys_.size());
    Launch launch = begin("sort_count", tuning, keys_);
    launch.set("passes", passes_.size());
    for (const auto& [name, member] :
         {std::pair("shifts", &Digit::shift), {"masks", &Digit::mask}, {"flips", &Digit::flip}}) {
      std::vector<uint32_t> words(max_passes);
      std::ranges::transform(passes_, words.begin(), member);
      launch.pass({name, words});
    }
    const uint64_t tiles = divide_up(keys_.size_bytes(), uint64_t{16} * tuning.tile_size());
    launch.run(Groups{std::min<uint64_t>(tiles, tuning.max_groups)});
  }

  void move(uint32_t pass, const AnyPairs& from, const AnyPairs& to) {
    Launch launch = begin("sort", shape_.tuning, from.keys);
    launch.set("writes_keys", !to.keys.empty());
    launch.set("value_words", to.values.empty() ? 0 : to.values.element_type().size / 4);
    launch.set("values_are_positions", !to.values.empty() && from.values.empty());
    launch.set("crews_are_waves", shape_.crews_are_waves);
    launch.set("crew_size", shape_.crew_size);
    launch.set("guesses", shape_.tuning.guesses);
    launch.set("keys_tell_all", keys_tell_all_);
    launch.set("reach", shape_.tuning.reach);
    launch.read("values", from.values);
    launch.write("sorted_keys", to.keys);
    launch.write("sorted_values", to.values);
    const Digit& digit = passes_[pass];
    launch.pass_wide("padding", digit.padding);
    launch.pass_wide("flips", digit.flips);
    launch.pass_wide("sorted_bits", digit.sorted_bits);
    launch.pass({"shift", digit.shift});
    launch.pass({"mask", digit.mask});
    launch.pass({"flip", digit.flip});
    launch.pass({"pass", pass});
    launch.pass({"launch", launches_++});
    launch.run(Groups{tiles_});
  }

  AnyBuffer keys_;
  std::vector<Digit> passes_;
  bool keys_tell_all_;
  Shape shape_;
  uint64_t tiles_;
  bool has_length_;
  Buffer<uint32_t> scratch_;
  uint32_t launches_ = 0;
};

/// An output may be its very input.
void run(const AnyPairs& input, const AnyPairs& output, const SortOptions& options) {
  const Role keys{"the keys", input.keys};
  std::vector<Digit> passes = digits_for(checked_number(keys), options);
  if (input.keys.size() > max_keys) {
    fail("there are {} keys, and the limit is {}", input.keys.size(), max_keys);
  }
  const auto unless_in_place = [](const AnyBuffer& from, const AnyBuffer& to) {
    return is_same(from, to) ? from.slice(0, 0) : from;
  };
  check_buffers({{keys.name, unless_in_place(input.keys, output.keys)},
                 {"the values", unless_in_place(input.values, output.values)}},
                {{"the output", output.keys},
                 {input.values.empty() ? "the positions" : "the output's values", output.values}},
                options.length);
  if (input.keys.empty()) return;
  Sorter(input.keys, !output.values.empty(), std::move(passes), options.length).run(input, output);
}

void check_output(const Role& output, const Role& input) {
  check_same_type(output, input);
  check_same_size(output, input);
}

}  // namespace
}  // namespace algorithm

using algorithm::allocate_like;

void sort_into(const AnyBuffer& keys, const AnyBuffer& output, const SortOptions& options) {
  with_context("sort", [&] {
    algorithm::check_output({"the output", output}, {"the keys", keys});
    algorithm::run({keys, {}}, {output, {}}, options);
  });
}

void sort_pairs_into(const AnyPairs& input, const AnyPairs& output, const SortOptions& options) {
  with_context("sort", [&] {
    const algorithm::Role keys{"the keys", input.keys};
    const algorithm::Role values{"the values", input.values};
    algorithm::check_whole_words(values);
    algorithm::check_same_size(values, keys);
    algorithm::check_output({"the output's keys", output.keys}, keys);
    algorithm::check_output({"the output's values", output.values}, values);
    algorithm::run(input, output, options);
  });
}

void argsort_into(const AnyBuffer& keys, const Buffer<std::uint32_t>& positions,
                  const SortOptions& options) {
  with_context("argsort", [&] {
    algorithm::check_same_size({"the positions", positions}, {"the keys", keys});
    algorithm::run({keys, {}}, {{}, positions}, options);
  });
}

AnyBuffer sort(const AnyBuffer& keys, const SortOptions& options) {
  AnyBuffer output = allocate_like(keys, options.length);
  sort_into(keys, output, options);
  return output;
}

AnyPairs sort_pairs(const AnyPairs& input, const SortOptions& options) {
  AnyPairs output{allocate_like(input.keys, options.length),
                  allocate_like(input.values, options.length)};
  sort_pairs_into(input, output, options);
  return output;
}

Buffer<std::uint32_t> argsort(const AnyBuffer& keys, const SortOptions& options) {
  auto positions =
      keys.device().allocate<std::uint32_t>(keys.size(), {.zeroed = options.length.has_value()});
  argsort_into(keys, positions, options);
  return positions;
}

}  // namespace wavegrid
