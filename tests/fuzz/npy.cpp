#include "arrays.hpp"
#include "io/formats.hpp"
#include "target.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace wavegrid;
  const std::string bytes(data, data + size);
  fuzz::accepts([&] {
    // An empty array may claim millions of numbers an element. Converting it is bounded, but slow.
    if (io::read_npy(bytes).element.scalar_count() <= 4096)
      fuzz::decode_every_way("input.npy", bytes);
  });
  return 0;
}
