#include "arrays.hpp"
#include "png_chunks.hpp"
#include "target.hpp"

namespace wavegrid::fuzz {
namespace {

/// Otherwise nearly every mutant would stop at its first checksum.
std::string with_right_checksums(std::string file) {
  for (std::size_t at = png_signature.size(); at + 12 <= file.size();) {
    std::size_t length = 0;
    for (std::size_t i = 0; i < 4; ++i)
      length = length << 8 | static_cast<std::uint8_t>(file[at + i]);
    if (length > file.size() - at - 12) break;
    file.replace(at, length + 12, png_chunk(file.substr(at + 4, length + 4)));
    at += length + 12;
  }
  return file;
}

}  // namespace
}  // namespace wavegrid::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace wavegrid::fuzz;
  decode_every_way("input.png", with_right_checksums(std::string(data, data + size)));
  return 0;
}
