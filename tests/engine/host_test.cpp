// What a kernel tells the host: printf, and events for an observer.
#include "backend/cpu/cpu_backend.hpp"
#include "engine/fixture.hpp"
#include "engine/identity.hpp"
#include "engine/observer.hpp"
#include "runtime/state.hpp"
#include "support/fail.hpp"

namespace wavegrid::test {
namespace {

std::string printed_by(const std::string& statement) {
  std::string printed;
  const Device device =
      open_engine("cpu:4", {.print = [&](std::string_view line) { printed += line; }});
  run(device,
      "layout(local_size_x = 2) in; void main() { uint t = gl_GlobalInvocationID.x;" + statement +
          "}",
      Threads{3}, Words(1));
  return printed;
}

TEST(Printf, EachActiveThreadPrintsALineInOrder) {
  EXPECT_EQ(printed_by(R"(debugPrintfEXT("thread %u", t);)"), "thread 0\nthread 1\nthread 2\n");
  EXPECT_EQ(printed_by(R"(if (t != 1) debugPrintfEXT("%d%%\n", -int(t));)"), "0%\n-2%\n");
}

TEST(Printf, ShowsEveryType) {
  EXPECT_EQ(printed_by(R"(if (t == 2) debugPrintfEXT("%04x|%6.2f|%.1v3f|%lu|%v2i|%g|%e|%d",
      t * 90, t / 3.0, vec3(t, 0.5, -1), uint64_t(t) << 40, ivec2(-1, t), float16_t(t), double(t), t > 1);)"),
            "00b4|  0.67|2.0, 0.5, -1.0|2199023255552|-1, 2|2|2.000000e+00|1\n");
}

TEST(Printf, WorksFromSlang) {
  std::string printed;
  open_engine("cpu", {.print = [&](std::string_view line) { printed += line; }})
      .load(Source::slang(R"([numthreads(2, 1, 1)] void main(uint i : SV_DispatchThreadID) {
        printf("lane %d: %.1f\n", i, i * 1.5);
      })"))(Groups{1});
  EXPECT_EQ(printed, "lane 0: 0.0\nlane 1: 1.5\n");
}

TEST(Printf, AFormatStaysText) {
  for (const std::string format : {"%n", "%s", "%u %u", "%*d", "%1$u", "%999999u", "%"}) {
    EXPECT_REFUSED(printed_by("debugPrintfEXT(\"" + format + "\", t);"), "printf format", format);
  }
}

struct Log : engine::Observer {
  void launch_started(const engine::Dispatch& launched) override { dispatch = &launched; }
  void group_started(std::uint32_t, std::uint64_t number) override { group = number; }
  void accessed(const engine::Cohort& cohort, const engine::AccessEvent& event) override {
    add(cohort, event.probe, event.offsets, event.access.offset, "");
  }
  void faulted(const engine::Cohort& cohort, std::uint32_t probe,
               const engine::Details& details) override {
    add(cohort, probe, details[1], 0, " faults");
  }
  void add(const engine::Cohort& cohort, std::uint32_t number, engine::Column offsets,
           std::uint32_t more, const char* what) {
    const engine::Probe& probe = dispatch->code.probes.all[number];
    if (probe.kind > engine::Probe::Kind::atomic) return;
    cohort.lanes.for_each([&](std::size_t lane) {
      lines.push_back(text("{} {} at {}+{}{}, lane {} of {}, line {}", static_cast<int>(probe.kind),
                           probe.path->variable, offsets.get<std::uint32_t>(lane) + more,
                           probe.bytes, what, lane, group, dispatch->code.sites[probe.site].line));
    });
  }
  const engine::Dispatch* dispatch = nullptr;
  std::uint64_t group = 0;
  std::vector<std::string> lines;
};

TEST(Observer, HearsOfEachAccessWithItsThreadAndLine) {
  const auto log = std::make_shared<Log>();
  run(detail::Access::make_device(cpu::open(engine::describe("cpu:4"), {}, {log})),
      R"(layout(local_size_y = 2) in;
    shared uint s;
    void main() {
      uint y = gl_LocalInvocationID.y;
      if (gl_WorkGroupID.x == 0) return;
      uint value = data[y + 1];
      if (y == 1) data[0] = atomicAdd(s, value);
    })",
      Groups{2}, Words(2));
  EXPECT_EQ(log->lines,
            (std::vector<std::string>{
                "1 data at 8+4 faults, lane 1 of 1, line 7", "1 data at 4+4, lane 0 of 1, line 7",
                "1 data at 8+4, lane 1 of 1, line 7", "3 s at 0+4, lane 1 of 1, line 8",
                "2 data at 0+4, lane 1 of 1, line 8"}));
}

}  // namespace
}  // namespace wavegrid::test
