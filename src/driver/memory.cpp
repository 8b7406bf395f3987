#include "driver/memory.hpp"

#include <sys/mman.h>

#include "driver/addresses.hpp"
#include "driver/device.hpp"
#include "driver/entry.hpp"
#include "support/strings.hpp"

namespace wavegrid::driver {
namespace {

using std::uint32_t;
using std::uint64_t;

constexpr VkMemoryPropertyFlags on_device = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags mappable =
    on_device | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
/// They are all the same, but programs look for each.
constexpr VkMemoryPropertyFlags memory_types[] = {on_device, mappable,
                                                  mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT};

/// Pages that are never touched cost nothing.
std::shared_ptr<std::byte> map_pages(uint64_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  return {static_cast<std::byte*>(start), [bytes](std::byte* first) { munmap(first, bytes); }};
}

void get_memory(VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties* properties) {
  *properties = {.memoryHeapCount = 1,
                 .memoryHeaps = {{gpu->info.limits.memory_bytes, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};
  for (const VkMemoryPropertyFlags flags : memory_types) {
    properties->memoryTypes[properties->memoryTypeCount++] = {flags, 0};
  }
}

void get_memory2(VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties2* properties) {
  get_memory(gpu, &properties->memoryProperties);
  if (auto* budget = find_in<VkPhysicalDeviceMemoryBudgetPropertiesEXT>(
          properties->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT)) {
    *budget = {budget->sType, budget->pNext, {gpu->info.limits.memory_bytes}, {gpu->bytes_in_use}};
  }
}

void map_memory(VkDevice, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                VkMemoryMapFlags, void** data) {
  try {
    *data = memory->range().part(offset, size).pin().get();
  } catch (const Error& error) {
    throw Failure{VK_ERROR_MEMORY_MAP_FAILED, error.what()};
  }
}

void get_commitment(VkDevice, VkDeviceMemory memory, VkDeviceSize* bytes) {
  *bytes = memory->range().size;
}

void get_peer_features(VkDevice, uint32_t, uint32_t, uint32_t, VkPeerMemoryFeatureFlags* flags) {
  *flags = 0;  // it has no peer
}

}  // namespace

Range Range::part(uint64_t start, uint64_t bytes) const {
  if (start > size) fail("an offset of {} lies past the end of {} bytes", start, size);
  if (bytes != VK_WHOLE_SIZE && bytes > size - start) {
    fail("{} bytes at offset {} reach past the end of {} bytes", bytes, start, size);
  }
  return clipped(start, bytes);
}

Range Range::clipped(uint64_t start, uint64_t bytes) const {
  start = std::min(start, size);
  return {memory, offset + start, std::min(bytes, size - start)};
}

std::shared_ptr<std::byte> Range::try_pin() const {
  std::shared_ptr<std::byte> whole = memory.lock();
  std::byte* const first = whole ? whole.get() + offset : nullptr;
  return {std::move(whole), first};
}

std::shared_ptr<std::byte> Range::pin() const {
  std::shared_ptr<std::byte> first = try_pin();
  if (!first) fail("a command uses memory that was never bound, or has been freed");
  return first;
}

DeviceMemory::DeviceMemory(Device* device, const VkMemoryAllocateInfo& info)
    : device_(*device), size_(info.allocationSize) {
  const Limits& limits = device->gpu.info.limits;
  if (size_ > limits.max_allocation_bytes) {
    throw Failure{VK_ERROR_OUT_OF_DEVICE_MEMORY,
                  text("{} were asked for, and the device allocates at most {}", bytes_text(size_),
                       bytes_text(limits.max_allocation_bytes))};
  }
  if (device->gpu.bytes_in_use.fetch_add(size_) + size_ <= limits.memory_bytes) {
    bytes_ = map_pages(size_ + engine::Region::slack);
  }
  if (!bytes_) {
    device->gpu.bytes_in_use -= size_;
    throw Failure{VK_ERROR_OUT_OF_DEVICE_MEMORY};
  }
}

DeviceMemory::~DeviceMemory() {
  bytes_.reset();
  device_.addresses->forget_snapshot();
  device_.gpu.bytes_in_use -= size_;
}

VkMemoryRequirements requirements_for(uint64_t bytes) {
  return {bytes, 256, (1U << std::size(memory_types)) - 1};
}

void write_requirements(uint64_t bytes, VkMemoryRequirements2& requirements) {
  requirements.memoryRequirements = requirements_for(bytes);
  if (auto* dedicated = find_in<VkMemoryDedicatedRequirements>(
          requirements.pNext, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS)) {
    *dedicated = {dedicated->sType, dedicated->pNext, VK_FALSE, VK_FALSE};
  }
}

Entries memory_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkGetPhysicalDeviceMemoryProperties, get_memory),
      WAVEGRID_ENTRY(vkGetPhysicalDeviceMemoryProperties2, get_memory2),
      WAVEGRID_ENTRY(vkAllocateMemory, create),
      WAVEGRID_ENTRY(vkFreeMemory, destroy),
      WAVEGRID_ENTRY(vkMapMemory, map_memory),
      WAVEGRID_ENTRY(vkUnmapMemory, do_nothing),
      WAVEGRID_ENTRY(vkFlushMappedMemoryRanges, do_nothing),
      WAVEGRID_ENTRY(vkInvalidateMappedMemoryRanges, do_nothing),
      WAVEGRID_ENTRY(vkGetDeviceMemoryCommitment, get_commitment),
      WAVEGRID_ENTRY(vkGetDeviceGroupPeerMemoryFeatures, get_peer_features),
  };
  return entries;
}

}  // namespace wavegrid::driver
