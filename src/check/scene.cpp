#include "check/scene.hpp"

#include <bit>

#include "check/stretches.hpp"
#include "support/fail.hpp"

namespace wavegrid::checker {
namespace {

using engine::Space;
using std::uint32_t;
using std::uint64_t;

std::string coordinates(Extent at) {
  return text("({},{},{})", at.x, at.y, at.z);
}

const char* memory_of(const Probe& probe) {
  if (probe.is_image) return "an image";
  if (probe.space == Space::shared) return "shared memory";
  return probe.space == Space::own ? "a local variable" : "a buffer";
}

}  // namespace

Scene::Scene(const engine::Dispatch& launched, std::string kernel)
    : dispatch(launched), code(launched.code), kernel_(std::move(kernel)) {}

engine::Region Scene::region(Space space, uint32_t number) const {
  const std::span<const engine::Region> all =
      space == Space::bound ? dispatch.bound : dispatch.launch.allocations;
  return number < all.size() ? all[number] : engine::Region{};
}

uint64_t Scene::address_of(Space space, uint32_t number) const {
  constexpr uint64_t spacing = 0x9e3779b0;  // scatters allocations over any table of addresses
  const std::span<const engine::Region> allocations = dispatch.launch.allocations;
  if (addresses_.empty()) {
    std::vector<engine::Region> all(allocations.begin(), allocations.end());
    all.insert(all.end(), dispatch.bound.begin(), dispatch.bound.end());
    addresses_.resize(all.size());
    for (const Stretch& stretch : stretches_of(all)) {
      for (const std::size_t at : stretch.regions) {
        addresses_[at] = stretch.regions.front() * spacing + stretch.offset_of(all[at]);
      }
    }
  }
  if (region(space, number).size == 0) return 0;
  return addresses_[space == Space::address ? number : allocations.size() + number];
}

Extent Scene::local_id(Thread thread) const {
  const auto& ids = dispatch.position_of(thread.group).placement->local_id;
  return {ids[0].at(thread.lane), ids[1].at(thread.lane), ids[2].at(thread.lane)};
}

Finding Scene::finding(Rule rule, std::string message) const {
  return {.rule = rule, .message = std::move(message), .widths = {code.width}, .count = 0};
}

Location Scene::locate(uint32_t site, std::string note) const {
  const engine::Site& place = code.sites[site];
  return {.file = place.file ? *place.file : kernel_,
          .line = place.line,
          .instruction = place.instruction,
          .note = std::move(note)};
}

void Scene::add_caller(Finding& finding, uint32_t site) const {
  if (code.sites[site].caller == 0) return;
  while (code.sites[site].caller != 0) site = code.sites[site].caller;
  finding.locations.push_back(locate(site, "through this call"));
}

std::string Scene::line_text(uint32_t site) const {
  const engine::Site& place = code.sites[site];
  return place.line != 0 ? text("line {}", place.line) : text("`{}`", place.instruction);
}

std::string Scene::describe(Thread thread) const {
  return text("thread {} of {}", coordinates(local_id(thread)), describe_group(thread.group));
}

std::string Scene::describe_lane(Thread thread) const {
  return text("{}, wave {}, lane {}", describe(thread), thread.lane / code.width,
              thread.lane % code.width);
}

std::string Scene::describe_group(uint64_t group) const {
  return "group " + coordinates(dispatch.position_of(group).id);
}

uint64_t count_of(const engine::Lanes& lanes) {
  uint64_t count = 0;
  for (std::size_t word = 0, end = lanes.word_count(); word < end; ++word) {
    count += static_cast<uint64_t>(std::popcount(lanes.words[word]));
  }
  return count;
}

std::string subject_of(const Probe& probe) {
  return probe.path && probe.space != Space::address ? probe.path->variable : "";
}

std::string spell(const Probe& probe, std::span<const std::int64_t> indices) {
  std::string spelt = subject_of(probe);
  if (spelt.empty()) return memory_of(probe);
  for (std::size_t at = 0; at < probe.path->indices.size(); ++at) {
    spelt += text("{}[{}]", probe.path->indices[at].before,
                  at < indices.size() ? std::to_string(indices[at]) : "…");
  }
  return text("`{}{}`", spelt, probe.path->after);
}

std::string spell_offset(const Probe& probe, uint64_t offset) {
  if (subject_of(probe).empty()) return text("byte {} of {}", offset, memory_of(probe));
  std::vector<std::int64_t> indices;
  offset -= std::min(offset, probe.path->fixed);
  for (const engine::Path::Index& index : probe.path->indices) {
    if (index.stride == 0) break;
    indices.push_back(static_cast<std::int64_t>(offset / index.stride));
    offset %= index.stride;
  }
  return spell(probe, indices);
}

}  // namespace wavegrid::checker
