#include "check/bounds.hpp"

#include <algorithm>

#include "support/fail.hpp"

namespace wavegrid::checker {
namespace {

using engine::Space;
using std::int64_t;
using std::size_t;
using std::uint32_t;
using std::uint64_t;
using At = std::array<uint32_t, 5>;

/// What was reached for, and how large the memory is.
struct Miss {
  std::string place;
  std::string limit;
  bool is_past_open_end = false;  ///< Of memory whose size the host chose.
};

std::string elements(uint64_t count) {
  return text("{} element{}", count, count == 1 ? "" : "s");
}

Miss image_miss(const Scene& scene, const Probe& probe, const At& at) {
  const auto descriptors = scene.dispatch.launch.descriptors;
  if (at[0] >= descriptors.size()) return {spell(probe), "its array has no such image"};
  const engine::Texture& texture = descriptors[at[0]].texture;
  const auto signed_at = [&](size_t i) { return static_cast<std::int32_t>(at[i]); };
  // Only a plain read can name a level. An atomic has its offset in that place.
  const uint32_t level = probe.kind == Probe::Kind::load ? at[1] : 0;
  const std::string place =
      text("texel ({},{},{}) of {}{}", signed_at(2), signed_at(3), signed_at(4),
           level != 0 ? text("level {} of ", signed_at(1)) : "", spell(probe));
  if (level >= texture.levels) {
    return {place, text("it has {} level{}", texture.levels, texture.levels == 1 ? "" : "s")};
  }
  return {place, "it is " + to_string(texture.level(level).size),
          signed_at(2) >= 0 && signed_at(3) >= 0 && signed_at(4) >= 0};
}

Miss address_miss(const Scene& scene, const At& at) {
  // An address before a buffer's start has the number of the one before.
  if (const auto offset = static_cast<std::int32_t>(at[1]);
      offset < 0 && scene.region(Space::address, at[0] + 1).size != 0) {
    return {"memory through an address", text("it is {} bytes before a buffer", -int64_t{offset})};
  }
  const uint32_t size = scene.region(Space::address, at[0]).size;
  if (size == 0) {
    return {"memory through an address", at[0] == 0 ? "it is null" : "no live buffer is there"};
  }
  return {text("byte {} of a buffer, through an address", at[1]), text("it has {} bytes", size),
          true};
}

Miss indexed_miss(const Scene& scene, const Probe& probe, const At& at) {
  const bool is_bound = probe.space == Space::bound;
  const uint64_t size = is_bound ? scene.region(Space::bound, at[0]).size : 0;
  Miss miss{spell(probe), is_bound ? text("it has {} bytes", size) : "", is_bound};
  if (!probe.path) return miss;
  const auto& path = probe.path->indices;
  std::vector<int64_t> indices;
  for (size_t i = 0; i < path.size() && 2 + i < at.size(); ++i) {
    indices.push_back(static_cast<std::int32_t>(at[2 + i]));
  }
  miss.place = spell(probe, indices);
  if (subject_of(probe).empty() && !indices.empty()) {
    miss.place = text("element {} of {}", indices.back(), miss.place);
  }
  for (size_t i = 0; i < indices.size(); ++i) {
    if (path[i].length != 0 && at[2 + i] >= path[i].length) {
      return {miss.place, "the array has " + elements(path[i].length)};
    }
    if (path[i].stride == 0 && at[0] == engine::out_of_bounds) {
      return {miss.place, "its array has no such buffer"};
    }
    if (path[i].length != 0 || path[i].stride == 0) continue;
    const uint64_t needs = probe.path->fixed + probe.bytes;
    miss.limit = "it has " + elements(size < needs ? 0 : (size - needs) / path[i].stride + 1);
    miss.is_past_open_end = indices[i] >= 0;
  }
  return miss;
}

}  // namespace

Bounds::Bounds(const Scene& scene, const std::vector<Leeway>& leeways) : scene_(scene) {
  const auto descriptors = scene.dispatch.launch.descriptors;
  for (size_t slot = 0; slot < leeways.size(); ++slot) {
    if (leeways[slot] == Leeway::none) continue;
    leeways_.resize(descriptors.size());
    leeways_[slot] = leeways[slot];
    const engine::Descriptor& array = descriptors[slot];
    std::fill_n(leeways_.begin() + array.first_element, array.element_count, leeways[slot]);
  }
  // None is a licence to use a descriptor that was never written.
  for (size_t at = 0; at < leeways_.size(); ++at) {
    if (descriptors[at].memory.size == 0) leeways_[at] = Leeway::none;
  }
}

std::optional<size_t> Bounds::first_at_fault(const Cohort& cohort, uint32_t probe,
                                             engine::Column regions) const {
  const Probe& access = scene_.probe(probe);
  if (leeways_.empty() || access.space != Space::bound) return cohort.lanes.first();
  const Leeway needed = access.kind == Probe::Kind::store ? Leeway::writes : Leeway::robust;
  std::optional<size_t> first;
  cohort.lanes.for_each([&](size_t lane) {
    // An index past an array of descriptors names none, and nothing makes that legal.
    const auto region = regions.get<uint32_t>(lane);
    if (!first && (region >= leeways_.size() || leeways_[region] < needed)) first = lane;
  });
  return first;
}

Bounds::Fault Bounds::describe(Thread thread, uint32_t number, const At& at) const {
  const Probe& probe = scene_.probe(number);
  const Miss miss = probe.is_image                  ? image_miss(scene_, probe, at)
                    : probe.space == Space::address ? address_miss(scene_, at)
                                                    : indexed_miss(scene_, probe, at);
  const bool reads = probe.kind == Probe::Kind::load;
  const bool writes = probe.kind == Probe::Kind::store;
  Finding finding = scene_.finding(Rule::out_of_bounds,
                                   text("{} {} is out of bounds{}{}",
                                        reads    ? "a read of"
                                        : writes ? "a write to"
                                                 : "an atomic on",
                                        miss.place, miss.limit.empty() ? "" : ": ", miss.limit));
  if (reads && (probe.space == Space::bound || probe.space == Space::address)) {
    finding.severity = Severity::warning;
  }
  finding.subject = subject_of(probe);
  finding.locations = {scene_.locate(probe.site, text("{} by {}",
                                                      reads    ? "read"
                                                      : writes ? "written"
                                                               : "updated",
                                                      scene_.describe(thread)))};
  finding.fix = probe.space == Space::shared || probe.space == Space::own
                    ? "guard the index, or make the array large enough for every width"
                    : "guard or clamp the index, or pass a larger buffer or image";
  return {std::move(finding), miss.is_past_open_end};
}

void Bounds::note_position(Fault& fault, const Cohort& cohort) const {
  const geometry::Tiling& tiling = scene_.dispatch.launch.tiling;
  const Scene::Seat& seat = scene_.seats[cohort.seat];
  const Extent id = scene_.dispatch.position_of(seat.group).id;
  bool is_last = false;
  for (size_t axis = 0; axis < 3; ++axis) {
    is_last |= tiling.group_size[axis] > 1 &&
               id[axis] + 1 - scene_.dispatch.launch.base_group[axis] == tiling.group_count[axis];
  }
  fault.may_be_ragged &= is_last && !tiling.ragged();
  const uint32_t last = seat.threads - 1 - cohort.first_lane;
  fault.has_last_thread |= seat.group + 1 == tiling.group_count.volume() && cohort.lanes.has(last);
}

void Bounds::faulted(const Cohort& cohort, uint32_t probe, const engine::Details& details) {
  auto known = faults_.find(probe);
  const std::optional<size_t> culprit = first_at_fault(cohort, probe, details[0]);
  if (known == faults_.end() || (known->second.is_legal && culprit)) {
    const size_t lane = culprit.value_or(cohort.lanes.first());
    At at{};
    for (size_t i = 0; i < at.size(); ++i) at[i] = details[i].get<uint32_t>(lane);
    known = faults_.insert_or_assign(probe, describe(scene_.thread(cohort, lane), probe, at)).first;
    known->second.is_legal = !culprit;
    known->second.is_discarded = !culprit && leeways_[at[0]] == Leeway::writes;
    // Where the data fills the groups exactly, a stencil or an offset is to blame.
    const uint64_t threads =
        scene_.dispatch.launch.tiling.group_count.volume() * scene_.code.group_size.volume();
    const Probe& access = scene_.probe(probe);
    known->second.may_be_ragged &=
        access.is_image
            ? at[0] < scene_.dispatch.launch.descriptors.size() &&
                  scene_.dispatch.launch.descriptors[at[0]].texture.size.volume() < threads
            : scene_.region(access.space, at[0]).size % (threads * std::max(access.bytes, 1U)) != 0;
  }
  known->second.finding.count += count_of(cohort.lanes);
  note_position(known->second, cohort);
}

void Bounds::used(uint32_t load, const Location& use) {
  has_used_one_ = true;
  const auto known = faults_.find(load);
  if (known == faults_.end() || known->second.finding.severity == Severity::error) return;
  Finding& finding = known->second.finding;
  finding.severity = Severity::error;
  if (!same_place(use, finding.locations.front())) finding.locations.push_back(use);
}

void Bounds::report(Findings& findings) {
  for (auto& [probe, fault] : faults_) {
    Finding& finding = fault.finding;
    scene_.add_caller(finding, scene_.probe(probe).site);
    if (fault.is_discarded) {
      finding.severity = Severity::warning;
      finding.notes.emplace_back("this is legal in Vulkan, which discards the write");
    } else if (fault.is_legal) {
      finding.severity = Severity::warning;
      finding.notes.emplace_back(
          "robust access makes this legal, but a read may give zero or any value of the resource, "
          "and a write may be dropped or land elsewhere in it");
    } else if (finding.severity == Severity::warning) {
      // What is computed from two such reads carries the mark of only one.
      finding.notes.push_back(
          text("its value is never used{}, but without robust {} access the read alone can fault",
               has_used_one_ ? " except perhaps with that of another such read" : "",
               scene_.probe(probe).is_image ? "image" : "buffer"));
    }
    if (fault.may_be_ragged && fault.has_last_thread) {
      finding.notes.emplace_back(ragged_note);
      finding.fix =
          "launch exactly the threads that are needed with --threads (in C++, Threads), or guard "
          "the access, as in `if (i < n)`";
    }
    findings.add(std::move(finding));
  }
}

}  // namespace wavegrid::checker
