#include "arrays.hpp"
#include "target.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace wavegrid;
  const std::string value(data, data + size);
  if (io::names_a_file(value)) return 0;  // Files have targets of their own.
  std::vector<std::string> notes;
  fuzz::read_every_way([&](const io::Wanted& wanted) { return read_value(value, wanted, notes); });
  return 0;
}
