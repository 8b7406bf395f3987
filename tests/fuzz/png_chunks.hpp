#pragma once

#include <zlib.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace wavegrid::fuzz {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

inline std::string big_endian(std::uint64_t value) {
  std::string bytes;
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(value >> shift);
  return bytes;
}

/// Puts the length before a chunk's four-letter type and its data, and the checksum after them.
inline std::string png_chunk(const std::string& contents) {
  const auto* bytes = reinterpret_cast<const Bytef*>(contents.data());
  return big_endian(contents.size() - 4) + contents +
         big_endian(crc32_z(0, bytes, contents.size()));
}

}  // namespace wavegrid::fuzz
