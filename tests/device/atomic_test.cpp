// Every atomic operation, on each type, in buffers and in shared memory, under contention.
#include <set>

#include "device/instructions.hpp"
#include "support/fail.hpp"

namespace wavegrid::test {
namespace {

/// Values are small whole numbers times a scale, so one host type holds them all. The scale takes
/// 64-bit integers past 32 bits. Negative values are large for an unsigned type.
using Value = std::int64_t;

struct Scalar {
  const char* name;
  bool is_unsigned = false;
  Value scale = 1;
};

struct Atomic {
  const char* code;  ///< Updates `cell` with `x`, and gives the old value.
  Value (*host)(Value old, Value x, bool x_is_less);
};
using Atomics = std::vector<Atomic>;

#define HOST(expression)                                                                      \
  []([[maybe_unused]] Value old, [[maybe_unused]] Value x, [[maybe_unused]] bool x_is_less) { \
    return expression;                                                                        \
  }

const Atomic add{"atomicAdd(cell, x)", HOST(old + x)};
const Atomic exchange{"atomicExchange(cell, x)", HOST(x)};
const Atomic minimum{"atomicMin(cell, x)", HOST(x_is_less ? x : old)};
const Atomic maximum{"atomicMax(cell, x)", HOST(x_is_less ? old : x)};
const Atomic load{"atomicLoad(cell, gl_ScopeWorkgroup, 0, 0)", HOST(old)};
Atomics of_integers() {
  return {
      add,
      exchange,
      minimum,
      maximum,
      load,
      {"atomicAnd(cell, x)", HOST(old & x)},
      {"atomicOr(cell, x)", HOST(old | x)},
      {"atomicXor(cell, x)", HOST(old ^ x)},
      {"atomicCompSwap(cell, x, -x)", HOST(old == x ? -x : old)},
      {"subtract(cell, gl_ScopeDevice, 0, x)", HOST(old - x)},
      {"increment(cell, gl_ScopeDevice, 0)", HOST(old + 1)},
      {"decrement(cell, gl_ScopeDevice, 0)", HOST(old - 1)},
  };
}

constexpr std::size_t group_size = 100;
constexpr std::size_t cells = 3;  // for each operation
constexpr Value start = 2;

class Contest {
 public:
  Contest(Scalar type, bool shared, Atomics atomics)
      : type_(type), shared_(shared), atomics_(std::move(atomics)) {}

  /// The threads of all groups, or of the one that has the shared memory, take the cells in turn.
  Kernel load_kernel() const {
    std::string body;
    for (const Atomic& atomic : atomics_)
      body += text("olds[next++] = int64_t(S({})); at += {}u;\n", atomic.code, cells);
    return glsl(extensions("EXT_shader_explicit_arithmetic_types EXT_shader_atomic_int64 "
                           "EXT_shader_atomic_float EXT_shader_atomic_float2 "
                           "KHR_memory_scope_semantics EXT_spirv_intrinsics") +
                text(R"(
      #define T {}
      #define S {}
      #define SHARED {:d}
      const uint count = {}u, cells = {}u;
      spirv_instruction(id = 232) T increment(spirv_by_reference T cell, int scope, int order);
      spirv_instruction(id = 233) T decrement(spirv_by_reference T cell, int scope, int order);
      spirv_instruction(id = 235) T subtract(spirv_by_reference T cell, int scope, int order, T x);
      layout(local_size_x = {}) in;
      layout(binding = 0) readonly buffer Operands {{ int64_t operands[]; }};
      layout(binding = 1) buffer Olds {{ int64_t olds[]; }};
      layout(binding = 2) buffer Memory {{ T memory[]; }};
      #if SHARED
      shared T tile[count * cells];
      #define cell tile[at]
      #else
      #define cell memory[at]
      #endif
      void main() {{
        uint id = gl_GlobalInvocationID.x, next = id * count, at = id % cells;
        T x = T(operands[id]);
        #if SHARED
        if (id < count * cells) tile[id] = memory[id];
        barrier();
        #endif
        {}
        #if SHARED
        barrier();
        if (id < count * cells) memory[id] = tile[id];
        #endif
      }})",
                     type_.name, type_.name + (type_.is_unsigned ? 1 : 0), shared_, atomics_.size(),
                     cells, group_size, body));
  }

  /// `stored` is the signed type of the cells' size.
  void expect(const Kernel& kernel, ScalarType stored, std::size_t bytes) const {
    const std::size_t threads = (shared_ ? 1 : 3) * group_size;
    std::vector<Value> operands;
    for (const std::uint32_t word : random_words(threads, 11))
      operands.push_back((Value{word} - 5) * type_.scale);
    std::vector<std::byte> memory(atomics_.size() * cells * bytes);
    for (std::size_t at = 0; at < memory.size(); at += bytes)
      ASSERT_TRUE(Number(start * type_.scale).store(stored, &memory[at]));
    const auto memory_buffer = device().upload(memory);
    const auto old_buffer = device().allocate<Value>(threads * atomics_.size());
    kernel(
        Groups{threads / group_size},
        {{"operands", device().upload(operands)}, {"olds", old_buffer}, {"memory", memory_buffer}});
    memory = memory_buffer.download();
    const std::vector<Value> olds = old_buffer.download();

    // In any order, each value that was written is either read by one operation or left at the end.
    for (std::size_t cell = 0; cell < atomics_.size() * cells; ++cell) {
      const Atomic& atomic = atomics_[cell / cells];
      std::multiset<Value> written{start * type_.scale};
      std::multiset<Value> read{
          static_cast<Value>(Number::load(stored, &memory[cell * bytes]).to_double())};
      for (std::size_t id = cell % cells; id < threads; id += cells) {
        const Value old = olds[id * atomics_.size() + cell / cells];
        read.insert(old);
        written.insert(atomic.host(old, operands[id], is_less(operands[id], old)));
      }
      EXPECT_EQ(read, written) << atomic.code << " on " << type_.name
                               << (shared_ ? " in shared memory" : " in a buffer");
    }
  }

 private:
  bool is_less(Value a, Value b) const {
    return type_.is_unsigned ? static_cast<std::uint64_t>(a) < static_cast<std::uint64_t>(b)
                             : a < b;
  }

  Scalar type_;
  bool shared_;
  Atomics atomics_;
};

void expect_optional(const Contest& contest, const std::string& feature, ScalarType stored,
                     std::size_t bytes) {
  LOAD_OR_EXPECT_MISSING(kernel, feature, contest.load_kernel());
  contest.expect(kernel, stored, bytes);
}

const char* memory_name(bool shared) {
  return shared ? "Shared" : "Buffer";
}

TEST(Atomics, OnIntegers) {
  constexpr Value wide = (Value{1} << 32) + 0x40000001;
  for (const bool shared : {false, true}) {
    for (const Scalar type : {Scalar{"int"}, Scalar{"uint", true}})
      expect_optional({type, shared, of_integers()}, "shaderInt64", ScalarType::int32, 4);
    for (const Scalar type : {Scalar{"int64_t", false, wide}, Scalar{"uint64_t", true, wide}}) {
      expect_optional({type, shared, of_integers()},
                      text("shader{}Int64Atomics", memory_name(shared)), ScalarType::int64, 8);
    }
  }
}

TEST(Atomics, OnFloats) {
  const std::array<std::pair<const char*, Atomics>, 3> families{
      {{"s", {exchange, load}}, {"Add", {add}}, {"MinMax", {minimum, maximum}}}};
  for (const bool shared : {false, true}) {
    for (const std::size_t bytes : {2U, 4U, 8U}) {
      const std::string type = text("float{}_t", 8 * bytes);
      for (const auto& [family, atomics] : families) {
        expect_optional({{type.c_str()}, shared, atomics},
                        text("shader{}Float{}Atomic{}", memory_name(shared), 8 * bytes, family),
                        float_type(bytes), bytes);
      }
    }
  }
}

}  // namespace
}  // namespace wavegrid::test
