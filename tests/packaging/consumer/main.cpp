#include <cstdint>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include <wavegrid/wavegrid.hpp>

namespace {

bool has_loaded_slang() {
  std::ifstream maps("/proc/self/maps");
  std::string line;
  while (std::getline(maps, line) && line.find("libslang") == std::string::npos) {
  }
  return maps.good();
}

}  // namespace

int main() try {
  namespace wg = wavegrid;
  const auto device = wg::Device::open();
  const auto kept = wg::compact(device.upload<std::uint32_t>({5, 1, 7, 2}), wg::greater(4));
  if (has_loaded_slang()) throw std::runtime_error("an algorithm loaded Slang");
  device.load(wg::Source::slang(R"(
    import wavegrid;
    RWStructuredBuffer<uint> values;
    [numthreads(8, 1, 1)] void main(uint i : SV_DispatchThreadID) { values[i] *= wg::grid_size().x; })"))(
      wg::Threads{kept.size()}, {{"values", kept}});
  if (!has_loaded_slang() || kept.download() != std::vector<std::uint32_t>{10, 14})
    throw std::runtime_error("wrong result");
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
