// What a kernel tells the host: printf, and events for an observer.
#include "backend/cpu/cpu_backend.hpp"
#include "engine/fixture.hpp"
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
  void accessed(const engine::AccessEvent& event) override {
    lines.push_back(text("{} {} {} at {}+{}{}, thread {} of {}, line {}",
                         static_cast<int>(event.kind),
                         event.space == engine::Space::shared ? "shared" : "buffer", event.region,
                         event.offset, event.bytes, event.in_bounds ? "" : " outside",
                         event.thread.y, event.group.x, event.site.line));
  }
  std::vector<std::string> lines;
};

TEST(Observer, HearsOfEachAccessWithItsThreadAndLine) {
  Log log;
  run(detail::Access::make_device(cpu::open("cpu:4", {}, &log)), R"(layout(local_size_y = 2) in;
    shared uint s;
    void main() {
      uint y = gl_LocalInvocationID.y;
      if (gl_WorkGroupID.x == 0) return;
      uint value = data[y + 1];
      if (y == 1) data[0] = atomicAdd(s, value);
    })",
      Groups{2}, Words(2));
  EXPECT_EQ(log.lines, (std::vector<std::string>{"0 buffer 0 at 4+4, thread 0 of 1, line 7",
                                                 "0 buffer 0 at 8+4 outside, thread 1 of 1, line 7",
                                                 "2 shared 0 at 0+4, thread 1 of 1, line 8",
                                                 "1 buffer 0 at 0+4, thread 1 of 1, line 8"}));
}

}  // namespace
}  // namespace wavegrid::test
