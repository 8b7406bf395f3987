#include "arrays.hpp"

#include <algorithm>

#include "io/formats.hpp"
#include "support/arithmetic.hpp"
#include "target.hpp"

namespace wavegrid::fuzz {
namespace {

void check_and_save(const io::Array& array) {
  require(saturating_multiply(io::product(array.shape), array.element.size) == array.bytes.size(),
          "the shape fits the data");
  for (const Field& field : array.element.fields) {
    require(field.end() <= array.element.size, "each field lies inside its element");
  }
  // Writing is slow, and no more is learnt from a long array than from a short one.
  if (std::max<std::uint64_t>(array.bytes.size(), array.element.size) > 512) return;
  std::vector<std::string> notes;
  for (const char* name : {"a.csv", "a.txt", "a.png"}) {
    accepts([&] { io::encode(name, array, notes); });
  }
  accepts([&] {
    const std::string npy = io::write_npy(array);
    const io::Array again = must("a saved .npy", [&] { return io::read_npy(npy); });
    require(again.count() * again.element.scalar_count() ==
                array.count() * array.element.scalar_count(),
            "a saved .npy has as many numbers");
  });
}

}  // namespace

std::span<const io::Wanted> requests() {
  using enum ScalarType;
  constexpr std::uint64_t bytes = 1 << 14;
  static const std::vector<io::Wanted> all{
      {Layout::of(uint32), bytes},
      {Layout::of(int64), bytes},
      {Layout::of(float16), bytes},
      {{"float32[3]", 16, {{.scalar = float32, .axes = {{3, 4}}}}}, bytes},
      {{"rgba8", 4, {{.scalar = uint8, .axes = {{4, 1}}}}}, bytes, 255},
      {{"r16", 2, {{.scalar = uint16, .axes = {{1, 2}}}}}, bytes, 65535},
      {{"Particle", 16, {{"position", float32, 0, {{2, 4}}}, {"id", int16, 8}}}, bytes},
      {.element = Layout::of(uint32), .max_bytes = bytes, .any_type = true}};
  return all;
}

void read_every_way(const std::function<io::Array(const io::Wanted&)>& read) {
  for (const io::Wanted& wanted : requests()) accepts([&] { check_and_save(read(wanted)); });
}

void decode_every_way(const char* name, const std::string& bytes) {
  std::vector<std::string> notes;
  read_every_way([&](const io::Wanted& wanted) { return io::decode(name, bytes, wanted, notes); });
}

}  // namespace wavegrid::fuzz
