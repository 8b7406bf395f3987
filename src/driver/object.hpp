// What all of the driver's objects have in common, and Vulkan's habits of passing things.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>

#include <vulkan/vk_icd.h>

namespace wavegrid::driver {

static_assert(VK_USE_64_BIT_PTR_DEFINES == 1, "each handle must be a pointer of its own type");

/// The first base of every object. None has virtual functions, since the loader owns the first
/// word.
struct Object {
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  std::uintptr_t loader_data = ICD_LOADER_MAGIC;
  const std::uint64_t serial = next_serial();  ///< Unlike its handle, it is never used again.

 private:
  static std::uint64_t next_serial() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
  }
};

/// Makes a handle such as VkBuffer a pointer to the driver's class of that name.
#define WAVEGRID_HANDLE(Class)                           \
  struct Vk##Class##_T final : wavegrid::driver::Class { \
    using Class::Class;                                  \
  }

/// The structure of this type in a `pNext` chain, or null.
template <class Structure>
Structure* find_in(const void* chain, VkStructureType type) {
  auto* link = static_cast<VkBaseOutStructure*>(const_cast<void*>(chain));
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<Structure*>(link);
}

/// Answers a call that asks first for a count and then for the items.
template <class Item>
VkResult enumerate(std::span<const Item> all, std::uint32_t* count, Item* items) {
  const auto size = static_cast<std::uint32_t>(all.size());
  *count = items == nullptr ? size : std::min(*count, size);
  if (items != nullptr) std::copy_n(all.begin(), *count, items);
  return *count < size ? VK_INCOMPLETE : VK_SUCCESS;
}

}  // namespace wavegrid::driver
