#include <array>
#include <cctype>

#include "port/metal/metal.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::port::metal {
namespace {

constexpr std::string_view bits = R"(template <typename T>
static ulong wavegrid_bits(T value) { return ulong(value); }
static inline ulong wavegrid_bits(half value) { return as_type<ushort>(value); }
static inline ulong wavegrid_bits(float value) { return as_type<uint>(value); }

)";

constexpr std::string_view equals = R"(template <typename T>
static bool wavegrid_equals(T value, ulong bits) { return ulong(value) == bits; }
static inline bool wavegrid_equals(half value, ulong bits) { return value == as_type<half>(ushort(bits)); }
static inline bool wavegrid_equals(float value, ulong bits) { return value == as_type<float>(uint(bits)); }

)";

constexpr std::string_view sign = R"(// Metal's own takes no integers.
template <typename T>
static T wavegrid_sign(T x) { return T(T(0) < x) - T(x < T(0)); }

)";

// Slang calls the weak one once, and so takes a spurious failure for a success.
constexpr std::string_view compare_exchange =
    R"(// Metal's own may fail although the values are equal.
template <typename Pointer, typename T>
static void wavegrid_compare_exchange(Pointer object, thread T* expected, T desired, memory_order,
                                      memory_order)
{
    T wanted = *expected;
    while(!atomic_compare_exchange_weak_explicit(object, expected, desired, memory_order_relaxed,
                                                 memory_order_relaxed) && *expected == wanted) {}
}

)";

/// Slang numbers the kernel's own names, so a bare one is Metal's. Returns whether it is called.
bool redirect(Msl& msl, std::string_view function, std::string_view replacement) {
  const std::string call = text("{}(", function);
  bool is_called = false;
  for (std::string* code : {&msl.declarations, &msl.body}) {
    for (auto at = code->find(call, 1); at != std::string::npos; at = code->find(call, at + 1)) {
      const auto before = static_cast<unsigned char>((*code)[at - 1]);
      if (std::isalnum(before) != 0 || before == '_') continue;
      code->replace(at, function.size(), replacement);
      is_called = true;
    }
  }
  return is_called;
}

void name_barriers(Msl& msl) {
  constexpr std::array memories{"device", "threadgroup", "texture"};  // as `mem_flags` has them
  for (unsigned flags = 0; flags < 1U << memories.size(); ++flags) {
    std::vector<std::string> names;
    for (std::size_t bit = 0; bit < memories.size(); ++bit) {
      if ((flags >> bit & 1) != 0) names.push_back(text("mem_flags::mem_{}", memories.at(bit)));
    }
    const std::string named = names.empty() ? "mem_flags::mem_none" : join(names, " | ");
    msl.replace(text("wavegrid_barrier(false, {}U)", flags),
                text("threadgroup_barrier({})", named));
    msl.replace(text("wavegrid_barrier(true, {}U)", flags), text("simdgroup_barrier({})", named));
  }
  if (msl.contains("wavegrid_barrier("))
    fail_internal("a barrier's flags are not a constant in MSL");
}

}  // namespace

void complete_calls(Msl& msl) {
  name_barriers(msl);
  if (msl.contains("wavegrid_bits(")) msl.helpers += bits;
  if (msl.contains("wavegrid_equals(")) msl.helpers += equals;
  redirect(msl, "round", "rint");  // Metal's rounds halves away from zero, and not to even
  if (redirect(msl, "sign", "wavegrid_sign")) msl.helpers += sign;
  constexpr std::string_view weak = "atomic_compare_exchange_weak_explicit(";
  if (msl.contains(weak)) {
    msl.replace(weak, "wavegrid_compare_exchange(");
    msl.helpers += compare_exchange;
  }
  if (msl.contains(".atomic_compare_exchange_weak(") ||
      msl.contains("->atomic_compare_exchange_weak(")) {
    fail(
        "the kernel uses compare-and-swap on an image, which cannot be exported to Metal; use a "
        "buffer");
  }
}

}  // namespace wavegrid::port::metal
