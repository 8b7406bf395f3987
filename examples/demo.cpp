// wavegrid-demo OUTPUT.png [INPUT.png]
//
// Finds the bright pixels of a picture on the GPU, checks every step against the CPU, and saves the
// picture with them marked.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <stdexcept>

#include <wavegrid/wavegrid.hpp>

#include "io/value.hpp"
#include "night_sky.hpp"
#include "support/files.hpp"

namespace {

namespace wg = wavegrid;
using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t threshold = 128;

struct Picture {
  std::size_t width;
  std::size_t height;
  Words pixels;
};

wg::Layout rgba8() {
  return {"rgba8", 4, {{.scalar = wg::ScalarType::uint8, .axes = {{4, 1}}}}};
}

Picture load(const std::string& path, const wg::Device& device) {
  std::vector<std::string> notes;
  const auto array = wg::io::read_value(
      path,
      {.element = rgba8(), .max_bytes = device.info().limits.max_buffer_bytes, .full_scale = 255},
      notes);
  if (array.shape.size() != 2) throw std::runtime_error(path + " is not a picture; give a PNG");
  Picture picture{array.shape[1], array.shape[0], Words(array.count())};
  std::memcpy(picture.pixels.data(), array.bytes.data(), array.bytes.size());
  return picture;
}

void save(const std::string& path, const Picture& picture) {
  auto array =
      wg::io::Array::zeros(rgba8(), {picture.height, picture.width}, 4 * picture.pixels.size());
  std::memcpy(array.bytes.data(), picture.pixels.data(), array.bytes.size());
  wg::PendingFile file(path);
  std::vector<std::string> notes;
  file.write(wg::io::encode(path, array, notes));
  file.commit();
}

Words smooth_on_cpu(const Picture& picture) {
  const auto neighbour = [](std::size_t at, std::size_t step, std::size_t size) {
    return std::clamp<std::size_t>(at + step, 1, size) - 1;
  };
  Words brightness(picture.pixels.size());
  for (std::size_t i = 0; i < brightness.size(); ++i) {
    for (std::size_t near = 0; near < 9; ++near) {
      const std::uint32_t pixel =
          picture.pixels[neighbour(i / picture.width, near / 3, picture.height) * picture.width +
                         neighbour(i % picture.width, near % 3, picture.width)];
      brightness[i] +=
          (54 * (pixel & 0xff) + 183 * (pixel >> 8 & 0xff) + 19 * (pixel >> 16 & 0xff)) >> 8;
    }
    brightness[i] /= 9;
  }
  return brightness;
}

void check(const char* step, const Words& on_device, const Words& on_cpu) {
  if (on_device != on_cpu) throw std::runtime_error(std::string(step) + " differs from the CPU's");
  std::printf("%-12s %zu values, the same as the CPU's\n", step, on_cpu.size());
}

void draw(const Words& counts) {
  constexpr std::uint32_t step = 16;
  Words bars;
  for (auto first = counts.begin() + threshold; first != counts.end(); first += step) {
    bars.push_back(std::accumulate(first, first + step, 0U));
  }
  const std::size_t longest = std::max(std::ranges::max(bars), 1U);
  std::uint32_t level = threshold;
  for (const std::size_t bar : bars) {
    std::printf("  %3u to %3u %8zu %s\n", level, level + step - 1, bar,
                std::string(40 * bar / longest, '#').c_str());
    level += step;
  }
}

void demo(const std::string& output, const char* input) {
  const auto device = wg::Device::open();
  Picture picture =
      input != nullptr ? load(input, device) : Picture{1001, 667, night_sky(1001, 667)};
  const std::size_t size = picture.pixels.size();
  std::printf("%-12s %s, waves of %u lanes\n", "device", device.info().name.c_str(),
              device.info().limits.width);
  std::printf("%-12s %zu x %zu threads in groups of 16 x 8\n", "grid", picture.width,
              picture.height);

  const auto kernel = [&](const char* entry) {
    return device.load(DEMO_KERNELS, {.entry = entry});
  };
  const auto pixels = device.upload(picture.pixels);
  const auto brightness = device.allocate<std::uint32_t>(size);
  kernel("smooth")(wg::Threads{picture.width, picture.height},
                   {{"pixels", pixels}, {"brightness", brightness}});

  const auto bright_pixels = wg::compact_indices(brightness, wg::greater_equal(threshold));
  const auto counts = wg::histogram(wg::compact(brightness, wg::greater_equal(threshold)), 256);

  const auto marked = device.allocate<std::uint32_t>(size);
  kernel("dim")(wg::Threads{size}, {{"pixels", pixels}, {"picture", marked}});
  kernel("highlight")(
      wg::Threads{bright_pixels.size()},
      {{"bright_pixels", bright_pixels}, {"brightness", brightness}, {"picture", marked}});

  const Words expected = smooth_on_cpu(picture);
  Words expected_pixels;
  Words expected_counts(256);
  for (std::uint32_t i = 0; i < size; ++i) {
    if (expected[i] < threshold) continue;
    expected_pixels.push_back(i);
    ++expected_counts[expected[i]];
  }
  check("brightness", brightness.download(), expected);
  check("compaction", bright_pixels.download(), expected_pixels);
  check("histogram", counts.download(), expected_counts);
  draw(counts.download());

  picture.pixels = marked.download();
  save(output, picture);
  std::printf("%-12s %s\n", "saved", output.c_str());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2 || argc > 3) throw std::runtime_error("usage: wavegrid-demo OUTPUT.png [INPUT.png]");
  demo(argv[1], argc == 3 ? argv[2] : nullptr);
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "error: %s\n", error.what()));
  return 2;
}
