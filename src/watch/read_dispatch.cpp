#include <algorithm>
#include <cstring>

#include "engine/code/lanes.hpp"
#include "geometry/profile.hpp"
#include "support/arithmetic.hpp"
#include "support/json.hpp"
#include "watch/saved_dispatch.hpp"
#include "watch/saved_images.hpp"

namespace wavegrid::watch {
namespace {

using json::Json, json::list_of, json::member, json::number_at;
using std::uint32_t;
using std::uint64_t;

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  SavedDispatch read() {
    const std::size_t end = rest_.substr(0, max_header_bytes).find('\n');
    if (!rest_.starts_with('{') || end == std::string_view::npos) {
      fail(
          "it is not a saved dispatch, which starts with a line of JSON; write one with `wavegrid "
          "check --save-dispatch FOLDER -- PROGRAM`");
    }
    const Json header =
        json::parse_versioned(std::string(rest_.substr(0, end)), "dispatch file", dispatch_version);
    rest_.remove_prefix(end + 1);
    read_contents(header);
    read_names(header);
    read_grid(header);
    saved_.bindings = member(header, "bindings", [&](const Json& list) {
      return list_of(list, [&](const Json& binding) { return read_binding(binding); });
    });
    member(header, "addresses", [&](const Json& list) {
      return list_of(list, [&](const Json& buffer) { return read_address(buffer); });
    });
    return std::move(saved_);
  }

 private:
  void read_contents(const Json& header) {
    const uint64_t spirv_bytes = number_at(header, "spirv_bytes", 0, max_dispatch_bytes);
    sizes_ = member(header, "memory_bytes", [](const Json& list) {
      return list_of(
          list, [](const Json& size) { return json::whole_number(size, 1, max_memory_bytes); });
    });
    uint64_t total = spirv_bytes;
    for (const uint64_t size : sizes_) total += size;
    if (total != rest_.size()) {
      fail("its first line announces {} bytes, and {} follow; it was cut off, or changed as text",
           total, rest_.size());
    }
    saved_.spirv = spirv::words_of(rest_.substr(0, spirv_bytes));
    rest_.remove_prefix(spirv_bytes);
    for (const uint64_t size : sizes_) {
      std::memcpy(saved_.memory.emplace_back(size + engine::Region::slack).data(), rest_.data(),
                  size);
      rest_.remove_prefix(size);
    }
  }

  void read_names(const Json& header) {
    const auto words = [&](const char* key) { return member(header, key, json::string_of); };
    saved_.occasion = {{words("kernel"), words("label")},
                       number_at(header, "dispatch", 1, max_uint64),
                       words("profile")};
    Kernel& kernel = saved_.kernel;
    kernel.hash = words("hash");
    kernel.constants = words("constants");
    kernel.has_robust_storage = member(header, "robust_storage", json::truth_of);
    kernel.has_robust_uniforms = member(header, "robust_uniforms", json::truth_of);
    kernel.has_robust_images = member(header, "robust_images", json::truth_of);
  }

  void read_grid(const Json& header) {
    saved_.width = geometry::checked_width(number_at(header, "width", 0, max_uint32));
    const Extent size = extent_at(header, "group_size", 1);
    if (size.volume() > engine::max_lanes)
      fail("`group_size`: {} is over {} threads", to_string(size), engine::max_lanes);
    saved_.tiling = geometry::tile(Groups(extent_at(header, "groups", 1)), size);
    saved_.base_group = extent_at(header, "base_group", 0);
    saved_.schedule = member(header, "schedule", [](const Json& name) {
      if (name != "forward" && name != "hostile") json::refuse(name, R"("forward" or "hostile")");
      return name == "forward" ? Schedule::forward : Schedule::hostile;
    });
    saved_.groups_keep_running = member(header, "groups_keep_running", json::truth_of);
  }

  engine::Region read_region(const Json& place) {
    if (!place.is_object()) json::refuse(place, "an object, {...}");
    if (!place.contains("memory")) return {};
    if (sizes_.empty()) fail("it names a memory, and the file has none");
    const uint64_t number = number_at(place, "memory", 0, sizes_.size() - 1);
    const uint64_t offset = number_at(place, "offset", 0, sizes_[number] - 1);
    return {saved_.memory[number].data() + offset,
            static_cast<uint32_t>(number_at(place, "size", 1, sizes_[number] - offset))};
  }

  engine::Descriptor read_descriptor(const Json& object) {
    engine::Descriptor descriptor{read_region(object)};
    read_image_state(object, descriptor);
    return descriptor;
  }

  SavedDispatch::Binding read_binding(const Json& object) {
    SavedDispatch::Binding binding{
        {static_cast<uint32_t>(number_at(object, "set", 0, max_uint32)),
         static_cast<uint32_t>(number_at(object, "binding", 0, max_uint32)),
         member(object, "push_constants", json::truth_of)},
        read_descriptor(object),
        {}};
    json::if_given(object, "inline", [&](const Json& is_inline) {
      if (json::truth_of(is_inline))
        saved_.kernel.inline_blocks.emplace(binding.slot.set, binding.slot.binding);
    });
    json::if_given(object, "elements", [&](const Json& list) {
      binding.elements =
          list_of(list, [&](const Json& element) { return read_descriptor(element); });
    });
    return binding;
  }

  uint64_t read_address(const Json& object) {
    const uint64_t number = number_at(object, "number", 0, max_buffer_number);
    if (number >= saved_.allocations.size()) saved_.allocations.resize(number + 1);
    saved_.allocations[number] = read_region(object);
    return number;
  }

  std::string_view rest_;
  std::vector<uint64_t> sizes_;
  SavedDispatch saved_;
};

}  // namespace

std::vector<engine::Descriptor> SavedDispatch::descriptors_for(
    const std::vector<engine::Slot>& slots) const {
  std::vector<engine::Descriptor> all(slots.size());
  for (std::size_t at = 0; at < slots.size(); ++at) {
    const engine::Slot& slot = slots[at];
    const auto found = std::ranges::find(bindings, slot, &Binding::slot);
    if (found == bindings.end()) {
      fail("the kernel uses {}, which `bindings` lacks",
           slot.is_push_constants ? "push constants"
                                  : text("binding {} of set {}", slot.binding, slot.set));
    }
    all[at] = found->descriptor;
    all[at].first_element = static_cast<uint32_t>(all.size());
    all[at].element_count = static_cast<uint32_t>(found->elements.size());
    all.insert(all.end(), found->elements.begin(), found->elements.end());
  }
  return all;
}

SavedDispatch read_dispatch(std::string_view bytes) {
  return Reader(bytes).read();
}

}  // namespace wavegrid::watch
