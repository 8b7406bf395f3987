// Inputs that multiply the work of reading them. They are too large to keep in tests/fuzz/found.
#include <ctime>

#include "common.hpp"
#include "fuzz/png_chunks.hpp"
#include "io/formats.hpp"
#include "spirv/module.hpp"
#include "spirv/validate.hpp"

namespace wavegrid::test {
namespace {

using enum spv::Op;
using spirv::Id;

std::string repeated(const std::string& part, int times) {
  std::string whole;
  for (int i = 0; i < times; ++i) whole += part;
  return whole;
}

io::Array read_empty_npy(const std::string& dtype) {
  const std::string header = "{'descr': " + dtype + ", 'fortran_order': False, 'shape': (0,)}";
  std::string size = fuzz::big_endian(header.size());
  std::ranges::reverse(size);
  return io::read_npy(std::string("\x93NUMPY\2\0", 8) + size + header);
}

TEST(OversizedInput, NestedNpyFieldsCannotMultiplyNamesOrAxes) {
  const std::string members = "[" + repeated("('b', 'u1'),", 10000) + "]";
  EXPECT_EQ(read_empty_npy("[('a', " + members + ", (1, 1))]").element.fields.size(), 10000);
  EXPECT_REFUSED(read_empty_npy("[('" + std::string(100000, 'a') + "', " + members + ")]"),
                 "name is over 1024 bytes");
  EXPECT_REFUSED(read_empty_npy("[('a', " + members + ", (" + repeated("1,", 20000) + "))]"),
                 "20000 axes");
  const std::string axes = "(" + repeated("1,", 40) + ")";
  EXPECT_REFUSED(read_empty_npy("[('a', [('b', 'u1', " + axes + ")], " + axes + ")]"), "65 axes");
}

TEST(OversizedInput, TextInAPngIsNotUnpacked) {
  const std::vector<Bytef> letters(7900000, 'a');
  std::string packed(1 << 14, '\0');
  uLongf size = packed.size();
  ASSERT_EQ(
      compress(reinterpret_cast<Bytef*>(packed.data()), &size, letters.data(), letters.size()),
      Z_OK);
  const std::string chunk = fuzz::png_chunk(std::string("zTXtk\0\0", 7) + packed.substr(0, size));
  std::vector<std::string> notes;
  std::string file = io::write_png({Layout::of(ScalarType::uint8), {1, 1}, "x"}, notes);
  file.insert(file.find("IDAT") - 4, repeated(chunk, 500));

  // Unpacking its 4 GB would take ten seconds or so.
  const std::clock_t start = std::clock();
  EXPECT_EQ(io::read_png(file, 1).bytes, "x");
  EXPECT_LT(std::clock() - start, CLOCKS_PER_SEC);
}

TEST(OversizedInput, DeepTypesAreRefusedBeforeTheValidatorSeesThem) {
  spirv::Module module;
  const Id word = module.new_id();
  const Id one = module.new_id();
  module.globals = {{OpTypeInt, Id::none, word, {32U, 0U}}, {OpConstant, word, one, {1U}}};
  Id element = word;
  for (int i = 0; i < 100000; ++i) {
    module.globals.push_back({OpTypeArray, Id::none, module.new_id(), {element, one}});
    element = module.globals.back().result;
  }
  EXPECT_REFUSED(spirv::validate(serialize(module)), "nested 1024 deep");
}

TEST(OversizedInput, SoAreLongChainsOfPointers) {
  spirv::Module module;
  const Id any = module.new_id();
  spirv::Instructions function{{OpFunction, any, module.new_id(), {0U, any}}};
  for (int i = 0; i < 100000; ++i) {
    function.push_back({OpAccessChain, any, module.new_id(), {function.back().result}});
  }
  module.functions = {function};
  EXPECT_REFUSED(spirv::validate(serialize(module)), "over 1024 access chains");
}

}  // namespace
}  // namespace wavegrid::test
