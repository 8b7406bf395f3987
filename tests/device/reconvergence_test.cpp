// CUDA has no rule for which lanes are together, so the translation works that out. Random control
// flow must give the ballots and matches that the engine gives.
#include "device/fixture.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::test {
namespace {

class FlowMaker {
 public:
  explicit FlowMaker(std::uint64_t seed) : random_(seed) {}

  std::string kernel() {
    const std::string helper = block(2, {});
    may_call_ = true;
    return text(R"(
      import wavegrid;
      RWStructuredBuffer<uint> notes;
      uniform uint same;
      void note(uint id, uint seen) {{ notes[id] = notes[id] * 31 + seen; }}
      void helper(uint id, uint key) {{ {} }}
      [numthreads(8, 3, 2)] void main(uint3 at : SV_DispatchThreadID) {{
        let id = (at.z * 16 + at.y) * 16 + at.x;
        let key = id * 2654435761u >> 7;
        {} {}
      }})",
                helper, block(4, {}), block(3, {}));
  }

 private:
  struct Around {
    bool may_break = false;
    bool may_continue = false;
    std::string turn = "0";
  };

  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }

  /// The same in every lane, or not, or the same until lanes have left a loop apart.
  std::string number(const Around& around) {
    const std::array<std::string, 5> sources{"same", "key", "key", "notes[id]",
                                             "wg::active().count()"};
    const std::string& source = sources.at(below(sources.size()));
    return text("(({} >> {}) + {})", source, below(4), around.turn);
  }

  std::string condition(const Around& around) {
    const std::string value = number(around);
    return text("{} % {} == 0", value, 2 + below(4));
  }

  std::string block(int depth, const Around& around) {
    std::string code;
    for (auto left = 2 + below(2); left > 0; --left) code += statement(depth, around) + "\n";
    return code;
  }

  std::string loop(int depth, const Around& around) {
    const std::string turn = text("i{}", ++loops_);
    const std::string turns = number(around) + " % 4";
    const std::string body = block(depth - 1, {true, true, turn});
    // The counter is read after the loop, where it differs among lanes that left apart.
    const std::string after = text("if ({} % 2 == 0) note(id, WaveActiveBallot(true).x);", turn);
    if (below(2) == 0)
      return text("uint {0} = 0; for (; {0} < {1}; ++{0}) {{ {2} }} {3}", turn, turns, body, after);
    return text("uint {0} = 0; do {{ {2} }} while (++{0} < {1}); {3}", turn, turns, body, after);
  }

  std::string cases(int depth, const Around& around) {
    std::string code = text("switch ({} % 5) {{", number(around));
    for (const char* label : {"case 0: case 3:", "default:", "case 1:"}) {
      code +=
          text("{} {{ {} }}", label, block(depth - 2, {true, around.may_continue, around.turn}));
      if (below(3) != 0 || label[5] == '1') code += "break;";
    }
    return code + "}";
  }

  std::string statement(int depth, const Around& around) {
    const std::string when = "if (" + condition(around) + ") ";
    switch (below(depth > 0 ? 16 : 9)) {
      case 0: return "note(id, WaveMatch(key % 3).x);";
      case 1: return "note(id, WaveActiveSum(id) + WavePrefixSum(key));";
      case 2: return "note(id, WaveReadLaneFirst(id) + uint(WaveIsFirstLane()));";
      case 3: return around.may_break ? when + "break;" : "note(id, 1);";
      case 4: return around.may_continue ? when + "continue;" : "note(id, 2);";
      case 5: return below(3) == 0 ? when + "return;" : "note(id, 3);";
      case 6: return may_call_ ? "helper(id, key + " + around.turn + ");" : "note(id, 4);";
      case 9:
      case 10: return when + "{" + block(depth - 1, around) + "}";
      case 11:
      case 12: {
        const std::string first = block(depth - 1, around);
        return when + "{" + first + "} else {" + block(depth - 1, around) + "}";
      }
      case 13:
      case 14: return loop(depth, around);
      case 15: return cases(depth, around);
      default: return "note(id, WaveActiveBallot(true).x);";
    }
  }

  std::mt19937_64 random_;
  int loops_ = 0;
  bool may_call_ = false;
};

TEST(Reconvergence, IsTheEnginesInRandomControlFlow) {
  if (!is_cuda()) GTEST_SKIP() << "it is about CUDA";
  const Device engine = Device::open("cpu:nvidia");
  const auto count = parse_unsigned(environment("WAVEGRID_TEST_KERNELS").value_or("9"));
  const auto first = parse_unsigned(environment("WAVEGRID_TEST_SEED").value_or("0"));
  ASSERT_TRUE(count && first);
  std::uint64_t refused = 0;
  for (std::uint64_t seed = *first; seed < *first + *count; ++seed) {
    const Source source = Source::slang(FlowMaker(seed).kernel());
    // Slang 2026.12 writes invalid SPIR-V for about one of these in two hundred.
    if (refuses([&] { engine.load(source); }, {"does not dominate"})) {
      ++refused;
      continue;
    }
    const auto run = [&](const Device& where) {
      const auto notes = where.allocate<std::uint32_t>(16 * 16 * 4);
      const Arguments arguments{{"notes", notes}, {"same", seed * 7}};
      const Kernel kernel = where.load(source);
      if (seed % 3 == 0) kernel(Groups{2, 2, 1}, arguments);
      if (seed % 3 == 1) kernel(Threads{15, 5, 3}, arguments);
      if (seed % 3 == 2) kernel(IndirectGroups(where.upload({2U, 5U, 2U})), arguments);
      return notes.download();
    };
    Words result;
    EXPECT_NO_THROW(result = run(device())) << "seed " << seed << source.code;
    EXPECT_TRUE(result == run(engine)) << "seed " << seed << source.code;
  }
  EXPECT_LE(refused, *count / 20);
}

}  // namespace
}  // namespace wavegrid::test
