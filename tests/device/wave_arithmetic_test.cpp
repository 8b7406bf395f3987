// Reductions and scans over a wave, its clusters and its partitions.
#include "device/wave_model.hpp"
#include "driver_faults.hpp"
#include "support/fail.hpp"

namespace wavegrid::test::model {
namespace {

enum class Kind { unsigned_int, signed_int, floating, boolean };
enum class Op { add, multiply, min, max, bit_and, bit_or, bit_xor };
constexpr std::array op_names{"Add", "Mul", "Min", "Max", "And", "Or", "Xor"};

/// Stands for an infinity, which the kernel clamps to it.
constexpr std::int64_t float_limit = 2000;

/// The host holds a value of any type as 64 bits, extended by its sign if it has one. Floats are
/// small whole numbers, so that every order of operations gives the same.
struct Scalar {
  const char* name;
  Kind kind;
  int bits;

  std::uint64_t wrap(std::uint64_t value) const {
    if (kind == Kind::floating) return value;
    const int spare = 64 - bits;
    if (kind != Kind::signed_int) return value << spare >> spare;
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(value << spare) >> spare);
  }

  bool has(Op op) const {
    return kind == Kind::floating ? op <= Op::max : kind != Kind::boolean || op > Op::max;
  }

  std::string operand(Op op) const {
    if (kind == Kind::boolean) return "key == 1u";
    if (kind == Kind::floating)
      return text("{}({})", name, op == Op::multiply ? "int(x & 2u) - 1" : "int(x & 15u) - 8");
    const char* low = op == Op::multiply ? "x | 1u" : "x";
    return bits == 64 ? text("{}(uint64_t(~x) << 32 | {})", name, low) : text("{}({})", name, low);
  }

  std::uint64_t operand(Op op, const Lane& lane) const {
    const std::uint64_t x = lane.x;
    if (kind == Kind::boolean) return lane.key == 1;
    if (kind == Kind::floating) return op == Op::multiply ? (x & 2) - 1 : (x & 15) - 8;
    return wrap(~x << 32 | x | (op == Op::multiply ? 1 : 0));
  }

  std::uint64_t identity(Op op) const {
    const std::uint64_t most = kind == Kind::floating     ? float_limit
                               : kind == Kind::signed_int ? (std::uint64_t{1} << (bits - 1)) - 1
                                                          : wrap(~std::uint64_t{0});
    switch (op) {
      case Op::multiply: return 1;
      case Op::min: return most;
      case Op::max: return kind == Kind::floating ? -most : wrap(~most);
      case Op::bit_and: return wrap(~std::uint64_t{0});
      default: return 0;
    }
  }

  std::uint64_t combine(Op op, std::uint64_t a, std::uint64_t b) const {
    const bool less = kind == Kind::unsigned_int
                          ? a < b
                          : static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b);
    switch (op) {
      case Op::add: return wrap(a + b);
      case Op::multiply: return wrap(a * b);
      case Op::min: return less ? a : b;
      case Op::max: return less ? b : a;
      case Op::bit_and: return a & b;
      case Op::bit_or: return a | b;
      default: return a ^ b;
    }
  }

  std::string words_of(const std::string& value) const {
    if (kind == Kind::floating)
      return text("uint(int(clamp(float({0}), -{1}, {1})))", value, float_limit);
    return bits == 64 ? text("unpack32(uint64_t({}))", value) : text("uint({})", value);
  }

  Result words_of(std::uint64_t value) const {
    const bool wide = bits == 64 && kind != Kind::floating;
    return {static_cast<std::uint32_t>(value), wide ? static_cast<std::uint32_t>(value >> 32) : 0};
  }
};

constexpr std::array basic_types{
    Scalar{"uint", Kind::unsigned_int, 32}, Scalar{"int", Kind::signed_int, 32},
    Scalar{"float", Kind::floating, 32}, Scalar{"bool", Kind::boolean, 1}};
constexpr std::array other_types{
    Scalar{"uint8_t", Kind::unsigned_int, 8},   Scalar{"int8_t", Kind::signed_int, 8},
    Scalar{"uint16_t", Kind::unsigned_int, 16}, Scalar{"int16_t", Kind::signed_int, 16},
    Scalar{"uint64_t", Kind::unsigned_int, 64}, Scalar{"int64_t", Kind::signed_int, 64},
    Scalar{"float16_t", Kind::floating, 16},    Scalar{"double", Kind::floating, 64}};

/// Which lanes count towards the result of `me`.
struct Form {
  std::string call;  ///< A format, for the operation's name and the operand.
  std::function<bool(const Lane& me, const Lane& other)> counts;
};

std::vector<Form> scans() {
  return {
      {"subgroup{}({})", [](const Lane&, const Lane&) { return true; }},
      {"subgroupInclusive{}({})",
       [](const Lane& me, const Lane& it) { return it.lane <= me.lane; }},
      {"subgroupExclusive{}({})", [](const Lane& me, const Lane& it) { return it.lane < me.lane; }},
  };
}

Form clustered(std::uint32_t size) {
  return {text("subgroupClustered{{}}({{}}, {}u)", size),
          [=](const Lane& me, const Lane& it) { return it.lane / size == me.lane / size; }};
}

Operations every_operation(std::span<const Scalar> types, const std::vector<Form>& forms) {
  Operations operations;
  for (const Scalar type : types) {
    for (std::size_t number = 0; number < op_names.size(); ++number) {
      const auto op = static_cast<Op>(number);
      if (!type.has(op)) continue;
      for (const Form& form : forms) {
        const auto host = [=](const Wave& wave, const Lane& me) {
          std::uint64_t value = type.identity(op);
          for (const Lane& other : wave.active) {
            if (form.counts(me, other)) value = type.combine(op, value, type.operand(op, other));
          }
          return type.words_of(value);
        };
        const std::string operand = type.operand(op);
        const std::string call = vtext(form.call, fmt::make_format_args(op_names[number], operand));
        operations.push_back({type.words_of(call), host});
      }
    }
  }
  return operations;
}

std::string families() {
  return extensions("KHR_shader_subgroup_arithmetic KHR_shader_subgroup_clustered");
}

TEST(WaveArithmetic, ReductionsAndScans) {
  const Operations operations = every_operation(basic_types, scans());
  expect(load(families(), operations), operations);
}

TEST(WaveArithmetic, VectorsAndUniformOperands) {
  const auto total = [](const Wave& wave, std::uint32_t end) {
    Result sums{};
    for (const Lane& lane : wave.active) {
      if (lane.lane < end) sums = {sums[0] + lane.x, sums[1] + lane.key, sums[2] + 3, sums[3] + 1};
    }
    return sums;
  };
  const Operations operations = {
      {"subgroupAdd(uvec4(x, key, zero + 3u, 1))",
       [=](const Wave& wave, const Lane&) { return total(wave, wave.width); }},
      {"subgroupExclusiveAdd(uvec4(x, key, zero + 3u, 1))",
       [=](const Wave& wave, const Lane& me) { return total(wave, me.lane); }},
      {"subgroupInclusiveAdd(zero + 3u)",
       [=](const Wave& wave, const Lane& me) { return Result{total(wave, me.lane + 1)[2]}; }},
      {"subgroupXor(zero + 1u)",
       [=](const Wave& wave, const Lane&) { return Result{total(wave, wave.width)[3] % 2}; }},
  };
  expect(load(families(), operations), operations);
}

TEST(WaveArithmetic, ClustersOfEverySize) {
  Operations operations = every_operation(basic_types, {clustered(4)});
  for (std::uint32_t size = 1; size <= limits().width; size *= 2) {
    for (Operation& operation : every_operation(std::span(basic_types).first(1), {clustered(size)}))
      operations.push_back(std::move(operation));
  }
  expect(load(families(), operations), operations);
}

TEST(WaveArithmetic, OtherSizesOfNumber) {
  std::vector<Scalar> types(other_types.begin(), other_types.end());
  if (crashes_on_joined_words(device().info()))
    std::erase_if(types,
                  [](Scalar type) { return type.bits == 64 && type.kind != Kind::floating; });
  const Operations operations = every_operation(types, {scans()[0], scans()[2]});
  LOAD_OR_EXPECT_MISSING(kernel, "shaderSubgroupExtendedTypes",
                         load(families() + extended_types(), operations));
  expect(kernel, operations);
}

TEST(WaveArithmetic, Partitions) {
  std::vector<Form> forms;
  for (const Form& scan : scans()) {
    const std::string name = scan.call.substr(8, scan.call.find('{') - 8);
    forms.push_back({"subgroupPartitioned" + name + "{}NV({}, subgroupPartitionNV(x >> 30))",
                     [=](const Lane& me, const Lane& it) {
                       return it.x >> 30 == me.x >> 30 && scan.counts(me, it);
                     }});
  }
  const Operations operations = every_operation(basic_types, forms);
  LOAD_OR_EXPECT_MISSING(kernel, "subgroupPartitioned",
                         load(extensions("NV_shader_subgroup_partitioned"), operations));
  expect(kernel, operations);
}

}  // namespace
}  // namespace wavegrid::test::model
