#include "arrays.hpp"
#include "target.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  wavegrid::fuzz::decode_every_way("input.csv", std::string(data, data + size));
  return 0;
}
