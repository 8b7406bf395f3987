// Every format that the driver advertises, against what the format's name says of its bits.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>

#include "driver/images.hpp"

namespace wavegrid::test {
namespace {

using std::size_t;
using std::uint32_t;

struct Format {
  Format(VkFormat vulkan, std::string spelled) : format(vulkan), name(std::move(spelled)) {
    std::vector<std::pair<size_t, uint32_t>> fields;
    for (size_t at = 0, digits = 0; name[at] != '_'; at += 1 + digits) {
      fields.emplace_back(std::string("RGBAE").find(name[at]), std::stoi(&name[at + 1], &digits));
    }
    if (is("PACK")) std::ranges::reverse(fields);
    for (const auto& [channel, count] : fields) {
      first_bit[channel] = total_bits;
      total_bits += bits[channel] = count;
    }
  }

  bool is(const char* kind) const { return name.find(kind) != std::string::npos; }
  std::string prefix() const { return is("UINT") ? "u" : is("SINT") ? "i" : ""; }

  uint32_t code(const Words& memory, size_t texel, size_t channel) const {
    if (bits[channel] == 0) return 0;
    const size_t bit = texel * total_bits + first_bit[channel];
    return memory[bit / 32] >> bit % 32 & largest(channel);
  }
  uint32_t largest(size_t channel) const { return ~0U >> (32 - bits[channel]); }

  double meaning(size_t channel, uint32_t code, uint32_t shared_exponent) const {
    if (bits[channel] == 0) return channel == 3 ? 1 : 0;
    const double most = largest(channel);
    const bool is_negative = code > most / 2;
    const double with_sign = is_negative ? code - most - 1 : code;
    if (is("UINT")) return code;
    if (is("SINT")) return with_sign;
    if (is("SNORM")) return std::max(with_sign / std::floor(most / 2), -1.0);
    if (is("E5")) return std::ldexp(code, static_cast<int>(shared_exponent) - 15 - 9);
    if (bits[channel] == 32) return std::bit_cast<float>(code);
    if (is("FLOAT")) {
      const int digits = static_cast<int>(bits[channel]) - (is("SFLOAT") ? 6 : 5);
      const auto exponent = static_cast<int>(code >> digits & 31);
      const double fraction = std::ldexp(code % (1U << digits), -digits);
      const double size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                          : exponent == 0 ? std::ldexp(fraction, -14)
                                          : std::ldexp(1 + fraction, exponent - 15);
      return is("SFLOAT") && is_negative ? -size : size;
    }
    const double unit = code / most;
    if (!is("SRGB") || channel == 3) return unit;
    return unit <= 0.04045 ? unit / 12.92 : std::pow((unit + 0.055) / 1.055, 2.4);
  }

  /// Of a word as a kernel has it.
  double number(uint32_t word) const {
    if (is("UINT")) return word;
    return is("SINT") ? static_cast<std::int32_t>(word) : double{std::bit_cast<float>(word)};
  }

  VkFormat format;
  std::string name;
  std::array<uint32_t, 5> bits{};  // the last is a shared exponent
  std::array<uint32_t, 5> first_bit{};
  uint32_t total_bits = 0;
};

// clang-format off
#define F(name) {VK_FORMAT_##name, #name}
#define OF_8(kind) F(R8_##kind), F(R8G8_##kind), F(R8G8B8A8_##kind), F(A8B8G8R8_##kind##_PACK32)
#define OF_16(kind) F(R16_##kind), F(R16G16_##kind), F(R16G16B16A16_##kind)
#define OF_32(kind) F(R32_##kind), F(R32G32_##kind), F(R32G32B32A32_##kind)
std::vector<Format> all_formats() {
  return {
    OF_8(UNORM), OF_8(SNORM), OF_8(UINT), OF_8(SINT), OF_8(SRGB),
    OF_16(UNORM), OF_16(SNORM), OF_16(UINT), OF_16(SINT), OF_16(SFLOAT),
    OF_32(UINT), OF_32(SINT), OF_32(SFLOAT), F(B8G8R8A8_UNORM), F(B8G8R8A8_SRGB),
    F(A2B10G10R10_UNORM_PACK32), F(A2B10G10R10_UINT_PACK32), F(A2R10G10B10_UNORM_PACK32),
    F(A2R10G10B10_UINT_PACK32), F(B10G11R11_UFLOAT_PACK32), F(E5B9G9R9_UFLOAT_PACK32),
    F(R5G6B5_UNORM_PACK16), F(B5G6R5_UNORM_PACK16), F(A1R5G5B5_UNORM_PACK16),
    F(B4G4R4A4_UNORM_PACK16), F(R4G4B4A4_UNORM_PACK16)};
}
// clang-format on

constexpr uint32_t texels = 60;
constexpr VkExtent3D row{texels, 1, 1};
constexpr size_t reads = texels + 2;  // the last ones are out of range

class Formats : public testing::Test, public ImageGpu {
 protected:
  Formats() : ImageGpu({.robust = true}) {}

  static bool can_store(const Format& format) { return !format.is("SRGB") && !format.is("E5"); }

  VkImage image_of(const Format& format) {
    VkImageCreateInfo info = image_info(format.format, row);
    if (!can_store(format)) info.usage ^= VK_IMAGE_USAGE_STORAGE_BIT;
    return image(info);
  }

  VkBufferView view_of(const Buffer& memory, const Format& format) {
    return make(vkCreateBufferView, vkDestroyBufferView,
                {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, nullptr, 0, memory.handle,
                 format.format, 0, VK_WHOLE_SIZE});
  }

  /// Small and large ones, within the format's range and beyond.
  Words random_colours(const Format& format, size_t count) {
    Words words(4 * count);
    for (uint32_t& word : words) {
      const int shift = static_cast<int>(random() % 32);
      const std::int32_t whole = static_cast<std::int32_t>(random()) >> shift;
      const float real = std::ldexp(static_cast<float>(random() % 30000) - 10000,
                                    format.is("FLOAT") ? -shift : -14);
      word = format.is("INT") ? static_cast<uint32_t>(whole) : std::bit_cast<uint32_t>(real);
    }
    return words;
  }

  const std::vector<Format> formats = all_formats();
  std::mt19937 random{1};  // NOLINT: it should repeat
};

void expect_read(const Format& format, Words memory, const Words& colours) {
  memory.resize(2 * memory.size());  // zeros, as robust access gives
  for (size_t i = 0; i < 4 * reads; ++i) {
    const double wanted =
        format.meaning(i % 4, format.code(memory, i / 4, i % 4), format.code(memory, i / 4, 4));
    const double got = format.number(colours[i]);
    if (got == wanted || (std::isnan(got) && std::isnan(wanted))) continue;
    ASSERT_NEAR(got, wanted, format.is("NORM") || format.is("SRGB") ? 1e-7 : 0) << "word " << i;
  }
}

/// No neighbouring code means something nearer to what was written.
void expect_written(const Format& format, const Words& colours, const Words& memory) {
  for (size_t i = 0; i < size_t{4} * texels; ++i) {
    const size_t channel = i % 4;
    if (format.bits[channel] == 0) continue;
    const uint32_t code = format.code(memory, i / 4, channel);
    const auto error = [&](uint32_t other) {
      return std::abs(
          format.meaning(channel, other & format.largest(channel), format.code(memory, i / 4, 4)) -
          format.number(colours[i]));
    };
    const double slack = format.is("SRGB") ? 1e-4 : format.is("NORM") ? 1e-7 : 0;
    ASSERT_TRUE(std::isfinite(error(code))) << "word " << i;
    for (const uint32_t other : {code - 1, code + 1}) {
      ASSERT_FALSE(error(other) + slack < error(code)) << "word " << i << " became " << code;
    }
  }
}

TEST_F(Formats, AllThatAreAdvertisedAreTested) {
  for (int number = 0; number <= VK_FORMAT_ASTC_12x12_SRGB_BLOCK; ++number) {
    const auto format = static_cast<VkFormat>(number);
    VkFormatProperties3 wide{VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
    VkFormatProperties2 both{VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, &wide};
    vkGetPhysicalDeviceFormatProperties2(physical, format, &both);
    const auto known = std::ranges::find(formats, format, &Format::format);
    const VkFormatFeatureFlags2 features = wide.optimalTilingFeatures;
    const auto has = [&](VkFormatFeatureFlags2 bit) { return (features & bit) != 0; };
    SCOPED_TRACE(number);
    EXPECT_EQ(wide.linearTilingFeatures, features);
    EXPECT_EQ(both.formatProperties.optimalTilingFeatures, features & 0x7fffffff);
    EXPECT_EQ(both.formatProperties.bufferFeatures, wide.bufferFeatures & 0x7fffffff);
    EXPECT_EQ(wide.bufferFeatures != 0, has(VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT));
    ASSERT_EQ(features != 0, known != formats.end());
    if (features == 0) continue;
    EXPECT_EQ(has(VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT), can_store(*known));
    EXPECT_EQ(has(VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT), !known->is("INT"));
    EXPECT_EQ(has(VK_FORMAT_FEATURE_2_STORAGE_IMAGE_ATOMIC_BIT), known->is("R32_"));
  }
}

TEST_F(Formats, ReadAsTheirNamesSay) {
  VkSampler nearest = sampler();
  const Words none(4 * reads);
  for (const Format& format : formats) {
    SCOPED_TRACE(format.name);
    Words memory(texels * format.total_bits / 32);
    for (uint32_t& word : memory) word = static_cast<uint32_t>(random());
    VkImage picture = image_of(format);
    upload(picture, row, memory);
    VkImageView seen = view(picture, VK_IMAGE_VIEW_TYPE_1D, format.format);
    const auto expect = [&](Subject subject, const char* statement) {
      subject.declaration = format.prefix() + subject.declaration;
      SCOPED_TRACE(subject.declaration);
      expect_read(format, memory, apply(subject, statement, none));
    };
    expect({"sampler1D", sampled, seen, nearest}, "give(texelFetch(image, n, 0));");
    if (!can_store(format)) continue;
    expect({"image1D", stored, seen}, "give(imageLoad(image, n));");
    expect({.declaration = "samplerBuffer",
            .type = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
            .texels = view_of(buffer(memory), format)},
           "give(texelFetch(image, n));");
  }
}

TEST_F(Formats, StoreTheNearestValue) {
  for (const Format& format : formats) {
    if (!can_store(format)) continue;
    SCOPED_TRACE(format.name);
    const std::string prefix = format.prefix();
    const std::string store = "imageStore(image, n, " + (prefix.empty() ? "f" : prefix) + ");";
    const Words colours = random_colours(format, reads);
    const Buffer memory = buffer(Words(texels * format.total_bits / 32));
    apply({.declaration = prefix + "imageBuffer",
           .type = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
           .texels = view_of(memory, format)},
          store, colours);
    expect_written(format, colours, memory.read());
    VkImage picture = image_of(format);
    apply({prefix + "image1D", stored, view(picture, VK_IMAGE_VIEW_TYPE_1D, format.format)}, store,
          colours);
    EXPECT_EQ(download(picture, row, memory.words.size()), memory.read());
  }
}

TEST_F(Formats, ClearToTheNearestValue) {
  for (const Format& format : formats) {
    SCOPED_TRACE(format.name);
    VkImageCreateInfo info = image_info(format.format, {1, 1, 1}, 1, texels);
    info.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    VkImage layers = image(info);
    const Words colours = random_colours(format, texels);
    run([&](VkCommandBuffer commands) {
      for (uint32_t layer = 0; layer < texels; ++layer) {
        VkClearColorValue value{};
        std::memcpy(&value, &colours[size_t{4} * layer], sizeof value);
        const VkImageSubresourceRange part{colour, 0, 1, layer, 1};
        vkCmdClearColorImage(commands, layers, general, &value, 1, &part);
      }
    });
    const Words memory =
        download(layers, {1, 1, 1}, texels * format.total_bits / 32, {colour, 0, 0, texels});
    expect_written(format, colours, memory);
    for (size_t texel = 0; format.is("E5") && texel < texels; ++texel) {
      const auto code = [&](size_t channel) { return format.code(memory, texel, channel); };
      EXPECT_TRUE(code(4) == 0 || (code(0) | code(1) | code(2)) >= 256) << "precision is wasted";
    }
  }
}

TEST_F(Formats, SayWhichImagesCannotBe) {
  VkImageFormatProperties2 limits{VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2};
  const auto ask = [&](VkFormat format, VkImageUsageFlags usage, VkImageCreateFlags flags = 0,
                       const void* chain = nullptr) {
    const VkPhysicalDeviceImageFormatInfo2 info{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        chain,
        format,
        VK_IMAGE_TYPE_2D,
        VK_IMAGE_TILING_OPTIMAL,
        usage,
        flags};
    return vkGetPhysicalDeviceImageFormatProperties2(physical, &info, &limits);
  };
  constexpr VkFormat rgba = VK_FORMAT_R8G8B8A8_UNORM;
  constexpr VkImageUsageFlags to_store = VK_IMAGE_USAGE_STORAGE_BIT;
  EXPECT_OK(ask(VK_FORMAT_R8G8B8A8_SRGB, to_store,
                VK_IMAGE_CREATE_EXTENDED_USAGE_BIT | VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT));
  EXPECT_EQ(limits.imageFormatProperties.maxExtent.height, 32768U);
  EXPECT_EQ(limits.imageFormatProperties.maxMipLevels, 16U);
  EXPECT_EQ(limits.imageFormatProperties.sampleCounts, VK_SAMPLE_COUNT_1_BIT);

  const VkPhysicalDeviceExternalImageFormatInfo external{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO, nullptr,
      VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
  for (const VkResult result :
       {ask(VK_FORMAT_R8G8B8A8_SRGB, to_store), ask(rgba, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT),
        ask(rgba, to_store, VK_IMAGE_CREATE_SPARSE_BINDING_BIT), ask(rgba, to_store, 0, &external),
        ask(VK_FORMAT_D32_SFLOAT, VK_IMAGE_USAGE_SAMPLED_BIT),
        ask(VK_FORMAT_G8_B8R8_2PLANE_420_UNORM, VK_IMAGE_USAGE_SAMPLED_BIT)}) {
    EXPECT_EQ(result, VK_ERROR_FORMAT_NOT_SUPPORTED);
  }
  EXPECT_EQ(limits.imageFormatProperties.maxExtent.height, 0U);
}

}  // namespace
}  // namespace wavegrid::test
