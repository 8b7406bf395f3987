// Compiles the Vulkan Memory Allocator, which is otherwise only a header.
#define VMA_IMPLEMENTATION
#include <vk_mem_alloc.h>
