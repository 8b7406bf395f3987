// What descriptors are made of, besides buffers.
#pragma once

#include "driver/memory.hpp"
#include "engine/launch.hpp"

namespace wavegrid::driver {

using engine::SamplerState;

struct ImageView : Object {
  ImageView(Device* device, const VkImageViewCreateInfo& info);

  Range memory;
  engine::Texture texture;
};

struct BufferView : Object {
  BufferView(Device* device, const VkBufferViewCreateInfo& info);

  Range memory;
  engine::Texture texture;
};

struct Sampler : Object {
  Sampler(Device* device, const VkSamplerCreateInfo& info);

  SamplerState state;
};

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(ImageView);
WAVEGRID_HANDLE(BufferView);
WAVEGRID_HANDLE(Sampler);
