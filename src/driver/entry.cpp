#include "driver/entry.hpp"

#include <cstdio>
#include <new>

namespace wavegrid::driver {
namespace {

void tell_of(std::string_view context, std::string_view message) {
  static_cast<void>(std::fprintf(stderr, "wavegrid: %.*s: %.*s\n", static_cast<int>(context.size()),
                                 context.data(), static_cast<int>(message.size()), message.data()));
}

}  // namespace

void tell(std::string_view message) noexcept {
  tell_of("warning", message);
}

VkResult handle_failure(std::string_view context) noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    if (!failure.reason.empty()) tell_of(context, failure.reason);
    return failure.result;
  } catch (const std::bad_alloc&) {
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  } catch (const std::exception& error) {
    tell_of(context, error.what());
    return VK_ERROR_UNKNOWN;
  }
}

}  // namespace wavegrid::driver
