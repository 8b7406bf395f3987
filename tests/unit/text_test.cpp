#include "common.hpp"
#include "io/formats.hpp"

namespace wavegrid::test {
namespace {

/// The elements that a text file gives, on one line.
std::string read(const std::string& contents,
                 const Layout& element = Layout::of(ScalarType::float32)) {
  std::vector<std::string> notes;
  std::string lines =
      io::write_text(io::read_text(contents, element, 1 << 20, notes), io::TextStyle::labelled);
  std::ranges::replace(lines, '\n', '|');
  return lines;
}

Layout particle() {
  return {"Particle",
          16,
          {{.name = "at", .scalar = ScalarType::float32, .axes = {{2, 4}}},
           {.name = "id", .scalar = ScalarType::uint8, .offset = 8}}};
}

TEST(Text, ReadsWhatPeopleAndSpreadsheetsWrite) {
  using namespace std::string_literals;
  for (const std::string& contents :
       {"1.5\n2\n-3\n4"s, "1.5 2 -3\n  4\n"s, "1.5,2\r\n-3,4\r\n"s, "1.5, 2\r-3, 4\r"s,
        "1.5;2;\n-3;4;\n;;\n"s, "1.5\t2\n\n\n-3\t4\n"s,
        "\xEF\xBB\xBF"
        "1.5,2,-3,4"s,
        "\"1.5\",\"2\"\n\"-3\",\"4\"\n"s, "Results, run 7 of 2024\n\na,b\n1.5,2\n-3,4\n"s,
        "# a comment\n1.5\n2\n# another\n-3\n4e0\n"s, "sep=;\na;b\n1,5;2\n-3;4,000\n"s,
        "value\n1.5\n2\n-3\n+4\n"s,
        "\xFF\xFE"
        "1\0.\0"
        "5\0 \0"
        "2\0 \0-\0"
        "3\0 \0"
        "4\0"s}) {
    EXPECT_EQ(read(contents), "1.5|2|-3|4|") << contents;
  }
}

TEST(Text, SaysWhyAFileIsAmbiguousOrWrong) {
  EXPECT_REFUSED(read("1,234;5\n6;7\n"), "line 1", "`1,234`", "ambiguous");
  EXPECT_REFUSED(read("1,5\n2\n3,5\n"), "line 2", "decimals");
  EXPECT_REFUSED(read("value\n1,5\n2,5\n"), "ambiguous");
  EXPECT_REFUSED(read("1,,3\n4,5,6\n"), "line 1", "empty");
  EXPECT_REFUSED(read("1,x,3\n4,5,6\n"), "line 1", "`x`");
  EXPECT_REFUSED(read("1O\n2\n"), "line 1", "`1O`");
  EXPECT_REFUSED(read("1\n2\ntotal\n"), "line 3");
  EXPECT_REFUSED(read(",value\n0,5\n1,6\n"), "index");
  EXPECT_REFUSED(read("1\n#N/A\n3\n"), "line 2", "#N/A");
  EXPECT_REFUSED(read("#DIV/0!,5\n3,4\n"), "line 1", "#DIV/0!");
  EXPECT_REFUSED(read("1\n\"\"\n3\n"), "line 2", "empty");
  EXPECT_REFUSED(read("1,NA,NA\n2,3,4\n"), "line 1", "`NA`");
  EXPECT_REFUSED(read("value\n1,234\n5,678\n", Layout::of(ScalarType::int32)), "ambiguous");
  EXPECT_REFUSED(read("only words\n"), "no row of numbers");
  EXPECT_REFUSED(read("\n\n"), "no numbers");
  EXPECT_REFUSED(read("1\n300\n", Layout::of(ScalarType::uint8)), "line 2",
                 "300 does not fit uint8");
}

TEST(Text, MatchesColumnsToFieldsByName) {
  const std::string expected = "at=1,2 id=7|at=3,4 id=8|";
  EXPECT_EQ(read("id,at.x,at.y\n7,1,2\n8,3,4\n", particle()), expected);
  EXPECT_EQ(read("name;AT_X;at[1];Id\nfirst;1;2;7\nsecond one;3;4;8\n", particle()), expected);
  EXPECT_EQ(read("# id at.x at.y\n# saved on Monday\n7,1,2 # first\n8,3,4\n", particle()),
            expected);
  EXPECT_EQ(read("id,at.x,at.y\n-,m,m\n7,1,2\n8,3,4\n", particle()), expected);
  EXPECT_EQ(read("1 2 7\n3 4 8\n", particle()), expected);
  EXPECT_REFUSED(read("id,at.x,speed\n7,1,2\n", particle()), "at[1]", "speed");
  EXPECT_REFUSED(read("1,2\n3,4\n5,6\n", particle()), "3");
}

}  // namespace
}  // namespace wavegrid::test
