#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace wavegrid {

/// Arrays that live as long as it does. The first `InlineBytes` of them cost no allocation.
template <std::size_t InlineBytes>
class Arena {
 public:
  Arena() {}  // NOLINT(*-member-init, *-use-equals-default): the bytes are set as they are taken
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// Value-initialised.
  template <class T>
  std::span<T> take(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignment);
    const std::size_t bytes = (count * sizeof(T) + alignment - 1) / alignment * alignment;
    std::byte* place = inline_.data() + used_;
    if (bytes <= InlineBytes - used_) {
      used_ += bytes;
    } else {
      place = overflow_.emplace_back(bytes).data();
    }
    T* const first = reinterpret_cast<T*>(place);
    // Copying is quicker here than the string instruction that clears a struct.
    static constexpr T blank{};
    std::uninitialized_fill_n(first, count, blank);
    return {first, count};
  }

 private:
  static constexpr std::size_t alignment = 8;

  alignas(alignment) std::array<std::byte, InlineBytes> inline_;
  std::size_t used_ = 0;
  std::vector<std::vector<std::byte>> overflow_;
};

}  // namespace wavegrid
