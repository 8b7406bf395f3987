#include "check/race_report.hpp"

#include "support/fail.hpp"

namespace wavegrid::checker {

using Verdict = Order::Verdict;

bool RaceReport::is_peek(const Race& race) const {
  const Probe& a = scene_.probe(race.first.probe);
  const Probe& b = scene_.probe(race.second.probe);
  return (a.is_peek && b.kind == Probe::Kind::atomic) ||
         (b.is_peek && a.kind == Probe::Kind::atomic);
}

bool RaceReport::is_error(const Race& race) const {
  // A coherent read goes past the caches, so GPUs get it right without the acquire.
  return !race.has_same_value && !is_peek(race) &&
         !(race.verdict == Verdict::not_acquired && scene_.probe(race.second.probe).is_coherent) &&
         !(race.verdict == Verdict::not_acquired && race.second.writes);
}

int RaceReport::rank(const Race& race) const {
  const Thread a = race.first.thread;
  const Thread b = race.second.thread;
  const int distance = a.group != b.group ? 2 : (a.lane ^ b.lane) >= scene_.code.width ? 1 : 0;
  return (is_error(race) ? 4 : 0) + distance;
}

void RaceReport::add(const Race& race) {
  ++count_;
  Tally& tally =
      tallies_.try_emplace({race.first.probe, race.second.probe}, Tally{race}).first->second;
  ++tally.count;
  if (rank(race) > rank(tally.worst)) tally.worst = race;
}

std::string RaceReport::place_of(const Race& race) const {
  const Probe& probe = scene_.probe(race.second.probe);
  if (!probe.is_image) return spell_offset(probe, race.offset);
  const engine::Texture& texture = scene_.dispatch.launch.descriptors[race.region].texture;
  std::uint64_t texel = race.offset / info_of(texture.format).texel_bytes();
  std::uint32_t level = texture.levels - 1;
  while (level > 0 && texture.level(level).first_texel > texel) --level;
  const auto [first_texel, size] = texture.level(level);
  texel -= first_texel;
  const std::uint64_t row = texel / size.x;
  return text("texel ({},{},{}) of {}{}", texel % size.x, row % size.y, row / size.y,
              level != 0 ? text("level {} of ", level) : "", spell(probe));
}

void RaceReport::advise(const Race& race, Finding& finding) const {
  const std::string first = scene_.line_text(scene_.probe(race.first.probe).site);
  const std::string second = scene_.line_text(scene_.probe(race.second.probe).site);
  const bool is_shared = scene_.probe(race.second.probe).space == engine::Space::shared;
  const bool crosses_groups = race.first.thread.group != race.second.thread.group;
  const std::string place = place_of(race);
  const char* const fence = is_shared ? "GroupMemoryBarrier, memoryBarrierShared"
                                      : "DeviceMemoryBarrier, memoryBarrierBuffer";
  finding.message = text("two threads touch {} with no barrier between them", place);
  if (race.has_same_value) {
    finding.message = text("two threads write the same value to {}", place);
    finding.fix = "let one thread write it, or use an atomic store";
  } else if (is_peek(race)) {
    finding.message = text("{} is read plainly while other threads update it", place);
    finding.notes.emplace_back("the atomic that follows the read makes up for a stale value");
    finding.fix = "read it with an atomic load";
  } else if (race.verdict == Verdict::not_acquired) {
    finding.message = text("{} is released through an atomic, but not acquired", place);
    finding.fix = text("put a fence ({}) between the atomic and {}, or make the atomic an acquire",
                       fence, second);
  } else if (race.verdict == Verdict::not_covered) {
    finding.message = text("two threads touch {}, and the barrier between them does not cover {}",
                           place, is_shared ? "shared memory" : "buffers and images");
    finding.fix = is_shared ? "use GroupMemoryBarrierWithGroupSync, or barrier() in GLSL"
                            : "use AllMemoryBarrierWithGroupSync, or in GLSL put memoryBarrier() "
                              "before barrier()";
  } else if (race.first.probe == race.second.probe) {
    finding.message = text("two threads write different values to {}", place);
    finding.fix = "give each thread an element of its own, or use an atomic";
  } else if (crosses_groups) {
    finding.message = text("two groups touch {} with nothing to order them", place);
    finding.notes.emplace_back("a barrier orders only the threads of one group");
    finding.fix = text(
        "use two launches or two buffers, or an atomic; or signal through an atomic, with a fence "
        "({}) on each side",
        fence);
  } else {
    finding.fix = first == second
                      ? text(
                            "to add to it, use an atomic; else read into a variable, put a group "
                            "barrier, then write, and in a loop end each turn with a barrier too")
                      : text("put a group barrier between {} and {}", first, second);
  }
  if (!race.has_same_value && !crosses_groups &&
      (race.first.thread.lane ^ race.second.thread.lane) < scene_.code.width) {
    finding.notes.push_back(
        text("at width {} both are lanes of one wave, but lanes need not run in lockstep",
             scene_.code.width));
  }
}

void RaceReport::report(Findings& findings) const {
  for (const auto& [probes, tally] : tallies_) {
    const Race& race = tally.worst;
    Finding finding = scene_.finding(Rule::race, "");
    finding.severity = is_error(race) ? Severity::error : Severity::warning;
    finding.count = tally.count;
    finding.subject = subject_of(scene_.probe(race.second.probe));
    for (const Race::Side& side : {race.second, race.first}) {
      const Probe& probe = scene_.probe(side.probe);
      const char* const verb = !side.writes                        ? "read"
                               : probe.kind == Probe::Kind::atomic ? "updated"
                                                                   : "written";
      finding.locations.push_back(
          scene_.locate(probe.site, text("{} by {}", verb, scene_.describe_lane(side.thread))));
    }
    scene_.add_caller(finding, scene_.probe(race.second.probe).site);
    advise(race, finding);
    findings.add(std::move(finding));
  }
}

}  // namespace wavegrid::checker
