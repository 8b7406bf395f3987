#include "night_sky.hpp"

#include <algorithm>
#include <cmath>
#include <random>

std::vector<std::uint32_t> night_sky(std::size_t width, std::size_t height) {
  const auto columns = static_cast<double>(width);
  const auto rows = static_cast<double>(height);
  std::vector<double> stars(width * height);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto fraction = [&] { return static_cast<double>(random()) / 0x1p32; };
  for (std::size_t star = 0; star < stars.size() / 600; ++star) {
    const double centre_x = columns * fraction();
    const double centre_y = rows * fraction();
    const double radius = 0.6 + 5 * std::pow(fraction(), 12);
    const auto from = [&](double centre) {
      return static_cast<std::size_t>(std::max(centre - 3 * radius, 0.0));
    };
    const auto to = [&](double centre, double end) {
      return static_cast<std::size_t>(std::min(centre + 3 * radius, end));
    };
    for (std::size_t y = from(centre_y); y < to(centre_y, rows); ++y) {
      for (std::size_t x = from(centre_x); x < to(centre_x, columns); ++x) {
        const double distance =
            std::hypot(static_cast<double>(x) - centre_x, static_cast<double>(y) - centre_y) /
            radius;
        stars[y * width + x] += std::exp(-distance * distance);
      }
    }
  }

  std::vector<std::uint32_t> pixels;
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      const double u = static_cast<double>(x) / columns;
      const double off_band =
          static_cast<double>(y) / rows - 0.8 + 0.6 * u + 0.04 * std::sin(11 * u);
      const double glow = std::exp(-30 * off_band * off_band);
      const auto channel = [&](double sky, double tint) {
        return static_cast<std::uint32_t>(255 *
                                          std::min(sky + tint * glow + stars[y * width + x], 1.0));
      };
      pixels.push_back(channel(0.02, 0.3) | channel(0.03, 0.2) << 8 | channel(0.09, 0.4) << 16 |
                       0xffU << 24);
    }
  }
  return pixels;
}
