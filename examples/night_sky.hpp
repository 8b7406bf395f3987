#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

/// Stars over a glowing band, as packed RGBA pixels. It is the same on every run.
std::vector<std::uint32_t> night_sky(std::size_t width, std::size_t height);
