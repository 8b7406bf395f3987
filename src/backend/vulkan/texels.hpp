#pragma once

#include <memory>

#include "backend/vulkan/context.hpp"
#include "runtime/backend.hpp"

namespace wavegrid::vulkan {

/// An image, which stays in the general layout.
class Texels final : public backend::Texels {
 public:
  Texels(std::shared_ptr<Context> context, Format format, Extent size, std::uint32_t dimensions,
         bool layered);
  ~Texels() override;

  void upload(std::span<const std::byte> source) override;
  void download(std::span<std::byte> target) override;

  VkImageView view() const { return view_; }
  Use use(bool writes) { return {&history_, {0, 1, writes}}; }

 private:
  void clear();
  VkBufferImageCopy whole() const;

  std::shared_ptr<Context> context_;
  Extent size_;  // of one layer
  std::uint32_t layers_ = 1;
  std::uint64_t bytes_;
  RawImage image_;
  VkImageView view_ = VK_NULL_HANDLE;
  History history_;
};

}  // namespace wavegrid::vulkan
