// Images, their memory and their views, and copies of them.
#include <algorithm>

#include "driver/images.hpp"

namespace wavegrid::test {
namespace {

using std::uint32_t;
using Images = ImageTest;

constexpr VkFormat word = VK_FORMAT_R32_UINT;

TEST_F(Images, LinearOnesLieWhereTheirLayoutsSay) {
  for (VkImageCreateInfo info :
       {image_info(word, {9, 1, 1}, 3, 2), image_info(word, {7, 5, 1}, 3, 4),
        image_info(word, {6, 5, 4}, 3)}) {
    info.tiling = VK_IMAGE_TILING_LINEAR;
    const VkDeviceImageMemoryRequirements question{
        VK_STRUCTURE_TYPE_DEVICE_IMAGE_MEMORY_REQUIREMENTS, nullptr, &info};
    VkMemoryRequirements2 needs{VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    vkGetDeviceImageMemoryRequirements(device, &question, &needs);
    const auto [bytes, start, types] = needs.memoryRequirements;
    const Buffer mapped = buffer(counting((start + bytes) / 4));
    VkImage picture = image(info, mapped.memory, start);

    Words seen;
    for (uint32_t level = 0; level < info.mipLevels; ++level) {
      const auto at_level = [&](uint32_t side) { return std::max(side >> level, 1U); };
      const VkExtent3D size{at_level(info.extent.width), at_level(info.extent.height),
                            at_level(info.extent.depth)};
      for (uint32_t layer = 0; layer < info.arrayLayers; ++layer) {
        const VkImageSubresource part{colour, level, layer};
        VkSubresourceLayout place{};
        vkGetImageSubresourceLayout(device, picture, &part, &place);
        Words wanted;
        for (uint32_t row = 0; row < size.height * size.depth; ++row) {
          const VkDeviceSize first = start + place.offset + row % size.height * place.rowPitch +
                                     row / size.height * place.depthPitch;
          for (uint32_t x = 0; x < size.width; ++x) wanted.push_back(mapped.words[first / 4 + x]);
        }
        EXPECT_EQ(download(picture, size, wanted.size(), {colour, level, layer, 1}), wanted);
        seen.insert(seen.end(), wanted.begin(), wanted.end());
      }
    }
    std::ranges::sort(seen);
    EXPECT_EQ(seen, counting(bytes / 4, static_cast<uint32_t>(start / 4)));
  }
}

TEST_F(Images, CopiesFollowOffsetsAndPitches) {
  VkImage layers = make(vkCreateImage, vkDestroyImage, image_info(word, {8, 8, 1}, 2, 3));
  const VkImageMemoryRequirementsInfo2 question{VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2,
                                                nullptr, layers};
  VkMemoryRequirements2 needs{VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
  vkGetImageMemoryRequirements2(device, &question, &needs);
  const VkBindImageMemoryInfo binding{VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO, nullptr, layers,
                                      memory(needs.memoryRequirements.size)};
  EXPECT_OK(vkBindImageMemory2(device, 1, &binding));
  make_general(layers);
  VkImage solid = image(image_info(VK_FORMAT_R8G8B8A8_UNORM, {5, 4, 3}));
  VkImage twin = image(image_info(word, {5, 4, 3}));
  const Buffer in = buffer(counting(64));
  const Buffer out = buffer(Words(64));

  // Two layers of 2x2 go from the buffer into level 1, into planes, and back out.
  const VkImageSubresourceLayers two{colour, 1, 1, 2};
  const VkImageSubresourceLayers one{colour, 0, 0, 1};
  const VkBufferImageCopy2 up{
      VK_STRUCTURE_TYPE_BUFFER_IMAGE_COPY_2, nullptr, 12, 5, 3, two, {1, 2, 0}, {2, 2, 1}};
  const VkImageCopy2 across{
      VK_STRUCTURE_TYPE_IMAGE_COPY_2, nullptr, two, {1, 2, 0}, one, {3, 1, 1}, {2, 2, 2}};
  const VkImageCopy whole{one, {}, one, {}, {5, 4, 3}};
  const VkBufferImageCopy2 down{
      VK_STRUCTURE_TYPE_BUFFER_IMAGE_COPY_2, nullptr, 8, 4, 4, one, {2, 1, 1}, {3, 2, 2}};
  run([&](VkCommandBuffer commands) {
    const VkClearColorValue white{{1, 1, 1, 1}};
    vkCmdClearColorImage(commands, solid, general, &white, 1, &all_of_it);
    const VkCopyBufferToImageInfo2 first{
        VK_STRUCTURE_TYPE_COPY_BUFFER_TO_IMAGE_INFO_2, nullptr, in.handle, layers, general, 1, &up};
    vkCmdCopyBufferToImage2(commands, &first);
    barrier(commands);
    const VkCopyImageInfo2 second{
        VK_STRUCTURE_TYPE_COPY_IMAGE_INFO_2, nullptr, layers, general, solid, general, 1, &across};
    vkCmdCopyImage2(commands, &second);
    barrier(commands);
    vkCmdCopyImage(commands, solid, general, twin, general, 1, &whole);
    barrier(commands);
    const VkCopyImageToBufferInfo2 third{VK_STRUCTURE_TYPE_COPY_IMAGE_TO_BUFFER_INFO_2,
                                         nullptr,
                                         twin,
                                         general,
                                         out.handle,
                                         1,
                                         &down};
    vkCmdCopyImageToBuffer2(commands, &third);
  });
  Words wanted(64);
  for (uint32_t z = 0; z < 2; ++z) {
    for (uint32_t y = 0; y < 2; ++y) {
      for (uint32_t x = 0; x < 3; ++x)
        wanted[2 + 16 * z + 4 * y + x] = x == 0 ? ~0U : 3 + 15 * z + 5 * y + x - 1;
    }
  }
  EXPECT_EQ(out.read(), wanted);
}

TEST_F(Images, AViewHasOnlyItsLevelsAndLayers) {
  VkImage picture = image(image_info(word, {12, 10, 1}, 4, 5));
  for (uint32_t level = 0; level < 4; ++level) {
    const VkExtent3D size{12U >> level, 10U >> level, 1};
    upload(picture, size, counting(std::size_t{5} * size.width * size.height, 1000 * (level + 1)),
           {colour, level, 0, 5});
  }
  const Subject part{"usampler2DArray", sampled,
                     view(picture, VK_IMAGE_VIEW_TYPE_2D_ARRAY, word, {colour, 1, 2, 1, 2}),
                     sampler()};
  Words places;
  Words wanted;
  for (uint32_t i = 0; i < 7 * 6 * 3 * 3; ++i) {
    const uint32_t level = i % 3;
    const uint32_t x = i / 3 % 7;
    const uint32_t y = i / 21 % 6;
    const uint32_t layer = i / 126;
    const uint32_t width = 6 >> level;
    const uint32_t height = 5 >> level;
    const bool is_inside = x < width && y < height && layer < 2 && level < 2;
    const uint32_t texel = 1000 * (level + 2) + ((layer + 1) * height + y) * width + x;
    places.insert(places.end(), {x, y, layer, level});
    wanted.insert(wanted.end(), {is_inside ? texel : 0, 0, 0, 1});
  }
  EXPECT_EQ(apply(part, "give(texelFetch(image, i.xyz, i.w));", places), wanted);
  EXPECT_EQ(apply(part, "give(ivec4(textureSize(image, n), textureQueryLevels(image)));", Words(8)),
            (Words{6, 5, 2, 2, 3, 2, 2, 2}));

  const Subject single{"uimage2D", stored,
                       view(picture, VK_IMAGE_VIEW_TYPE_2D, word, {colour, 2, 1, 3, 1})};
  apply(single, "imageStore(image, i.xy, u.zzzz);", Words{2, 1, 7, 0, 0, 2, 8, 0, ~0U, 0, 9, 0});
  wanted = counting(30, 3000);
  wanted[3 * 6 + 5] = 7;
  EXPECT_EQ(download(picture, {3, 2, 1}, 30, {colour, 2, 0, 5}), wanted);
}

TEST_F(Images, AliasesAndViewsOfOtherFormatsShareTexels) {
  VkImageCreateInfo info = image_info(word, {2, 1, 1});
  info.flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_ALIAS_BIT;
  VkDeviceMemory shared = memory(256);
  VkImage first = image(info, shared);
  VkImage second = image(info, shared);
  upload(first, info.extent, {0, 0x04030201});
  apply({"layout(r32ui) uimage1D", stored, view(first, VK_IMAGE_VIEW_TYPE_1D, word)},
        "imageAtomicAdd(image, 1, 16);", Words(12));
  const VkComponentMapping swizzle{VK_COMPONENT_SWIZZLE_A, VK_COMPONENT_SWIZZLE_IDENTITY,
                                   VK_COMPONENT_SWIZZLE_ONE, VK_COMPONENT_SWIZZLE_R};
  VkImageView bytes =
      view(second, VK_IMAGE_VIEW_TYPE_1D, VK_FORMAT_R8G8B8A8_UINT, all_of_it, swizzle);
  EXPECT_EQ(
      apply({"usampler1D", sampled, bytes, sampler()}, "give(texelFetch(image, 1, 0));", Words(4)),
      (Words{4, 2, 1, 49}));
}

TEST_F(Images, TheFacesOfACubeAreItsLayers) {
  VkImageCreateInfo info = image_info(word, {2, 2, 1}, 1, 7);
  info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
  VkImage picture = image(info);
  upload(picture, info.extent, counting(28), {colour, 0, 0, 7});
  VkImageView cube = view(picture, VK_IMAGE_VIEW_TYPE_CUBE, word, {colour, 0, 1, 1, 6});
  EXPECT_EQ(
      apply({"uimageCube", stored, cube},
            "give(uvec4(imageLoad(image, ivec3(1, 0, 5)).r, imageSize(image), 0));", Words(4)),
      (Words{25, 2, 2, 0}));
  // The right edge of +z is the left edge of +x.
  EXPECT_EQ(apply({"usamplerCube", sampled, cube, sampler()},
                  "give(textureGather(image, vec3(0.9, 0, 1)));", Words(4)),
            (Words{23, 6, 4, 21}));
}

TEST_F(Images, ABufferViewHasOnlyItsRange) {
  const Buffer words = buffer(counting(16));
  VkBufferView middle =
      make(vkCreateBufferView, vkDestroyBufferView,
           {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, nullptr, 0, words.handle, word, 16, 8});
  EXPECT_EQ(apply({.declaration = "layout(r32ui) uimageBuffer",
                   .type = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
                   .texels = middle},
                  "give(uvec4(imageAtomicExchange(image, n + 1, 99), imageSize(image), 0, 0));",
                  Words(8)),
            (Words{5, 2, 0, 0, 0, 2, 0, 0}));
  Words wanted = counting(16);
  wanted[5] = 99;
  EXPECT_EQ(words.read(), wanted);
}

/// The validation layer would stop these calls.
class BadImages : public testing::Test, public ImageGpu {
 protected:
  BadImages() : ImageGpu({.validate = false}) {}

  static void expect_refusal(VkResult result, const std::string& reason,
                             const std::function<void()>& action) {
    const std::string said = said_by([&] {
      try {
        action();
        ADD_FAILURE() << "nothing was refused: " << reason;
      } catch (const std::runtime_error& error) {
        EXPECT_EQ(error.what(), "VkResult " + std::to_string(result)) << reason;
      }
    });
    EXPECT_NE(said.find(reason), std::string::npos) << said;
  }
};

TEST_F(BadImages, AreNotMade) {
  const auto expect = [&](const char* reason, const VkImageCreateInfo& info) {
    expect_refusal(VK_ERROR_FORMAT_NOT_SUPPORTED, reason, [&] { image(info); });
  };
  expect("width is 0", image_info(word, {0, 4, 1}));
  expect("height is 40000", image_info(word, {4, 40000, 1}));
  expect("levels is 4, and must be from 1 to 3", image_info(word, {7, 4, 1}, 4));
  expect("layers is 2", image_info(word, {4, 4, 4}, 1, 2));
  expect("lacks VkFormat 124", image_info(VK_FORMAT_D16_UNORM, {4, 4, 1}));
  VkImageCreateInfo info = image_info(word, {4, 4, 1});
  info.samples = VK_SAMPLE_COUNT_4_BIT;
  expect("multisampled", info);
  expect_refusal(VK_ERROR_OUT_OF_DEVICE_MEMORY, "the device's limit",
                 [&] { image(image_info(word, {32768, 32768, 1}, 1, 2048)); });
  expect_refusal(VK_ERROR_UNKNOWN, "past the end",
                 [&] { image(image_info(word, {4, 4, 1}), memory(60)); });
  expect_refusal(VK_ERROR_UNKNOWN, "no multiple of 256",
                 [&] { image(image_info(word, {4, 4, 1}), memory(600), 2); });
}

TEST_F(BadImages, HaveNoViewsOrCopiesPastTheirEnds) {
  VkImage picture = image(image_info(word, {4, 4, 1}, 2, 2));
  const auto expect = [&](const char* reason, const std::function<void()>& action) {
    expect_refusal(VK_ERROR_UNKNOWN, reason, action);
  };
  constexpr VkImageViewType flat = VK_IMAGE_VIEW_TYPE_2D_ARRAY;
  expect("level 2 was named", [&] { view(picture, flat, word, {colour, 2, 1, 0, 1}); });
  expect("2 layers from layer 1", [&] { view(picture, flat, word, {colour, 0, 1, 1, 2}); });
  expect("texels have 8 bytes", [&] { view(picture, flat, VK_FORMAT_R32G32_UINT); });
  expect("a 3D view", [&] { view(picture, VK_IMAGE_VIEW_TYPE_3D, word); });
  expect("6 square layers", [&] { view(picture, VK_IMAGE_VIEW_TYPE_CUBE, word); });
  expect("which is 2x2x1", [&] { upload(picture, {3, 2, 1}, Words(6), {colour, 1, 0, 1}); });
  expect("past the end of 60 bytes", [&] { download(picture, {4, 4, 1}, 15); });

  const Buffer words = buffer(Words(64));
  const auto copy = [&](VkBufferImageCopy region) {
    run([&](VkCommandBuffer commands) {
      vkCmdCopyImageToBuffer(commands, picture, general, words.handle, 1, &region);
    });
  };
  expect("at (-1,0,0)", [&] { copy({0, 0, 0, {colour, 0, 0, 1}, {-1, 0, 0}, {1, 1, 1}}); });
  expect("past the end", [&] { copy({0, 1U << 31, 1U << 31, {colour, 0, 0, 2}, {}, {1, 1, 1}}); });
  VkImage wider = image(image_info(VK_FORMAT_R32G32_UINT, {4, 4, 1}));
  expect("rows of 32 bytes", [&] {
    const VkImageCopy region{{colour, 0, 0, 1}, {}, {colour, 0, 0, 1}, {}, {4, 4, 1}};
    run([&](VkCommandBuffer commands) {
      vkCmdCopyImage(commands, wider, general, picture, general, 1, &region);
    });
  });
}

TEST_F(BadImages, NeedWhatTheDeviceLacks) {
  const auto expect = [&](const char* feature, const std::function<void()>& action) {
    expect_refusal(VK_ERROR_FEATURE_NOT_PRESENT, feature, action);
  };
  expect("samplerAnisotropy", [&] { sampler({.anisotropyEnable = VK_TRUE, .maxAnisotropy = 4}); });
  expect("samplerMirrorClampToEdge",
         [&] { sampler({.addressModeV = VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE}); });
  expect("samplerYcbcrConversion", [&] {
    make(vkCreateSamplerYcbcrConversion, vkDestroySamplerYcbcrConversion,
         {VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_CREATE_INFO});
  });
  const auto expect_no_kernel = [&](const char* reason, const char* type, const char* statement) {
    expect_refusal(VK_ERROR_UNKNOWN, reason, [&] { apply({type, sampled}, statement, Words(4)); });
  };
  expect_no_kernel("Dref", "sampler2DShadow", "give(vec4(textureLod(image, f.xyz, 0)));");
  expect_no_kernel("a layered cube", "samplerCubeArray", "give(textureLod(image, f, 0));");
  expect_no_kernel("multisampled", "sampler2DMS", "give(texelFetch(image, i.xy, 1));");
}

}  // namespace
}  // namespace wavegrid::test
