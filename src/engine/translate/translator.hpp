// Turns SPIR-V into a graph of scalar instructions. Each family of instructions has a file.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <unordered_map>

#include "engine/engine.hpp"
#include "engine/translate/builder.hpp"
#include "engine/translate/numbers.hpp"
#include "engine/translate/structure.hpp"
#include "engine/translate/types.hpp"
#include "spirv/index.hpp"

namespace wavegrid::engine {

using spirv::Id;
using spirv::Instruction;

class Translator {
 public:
  Translator(const spirv::Module& module, const Target& target);

  Graph run();

 private:
  /// What the instructions that made a pointer say about the memory behind it.
  struct Origin {
    bool row_major = false;
    std::uint32_t matrix_stride = 0;
    bool is_constant = false;
    bool is_coherent = false;
    std::uint8_t alignment = Request::max_bytes;  ///< That a compiler could be sure of.
    std::shared_ptr<const Path> path = {};        ///< In traced code.
    Values indices = {};                          ///< Of the path.
  };

  /// A SPIR-V value.
  struct Object {
    const Type* type = nullptr;
    Values scalars;
    Origin origin = {};
  };

  /// An access that an observer hears of.
  struct Watched {
    std::uint32_t probe = 0;
    Value outside = Value::none;  ///< Where a load then gives an undefined value.
  };

  struct Call;
  /// Nothing if the instruction is of another family.
  using Outcome = std::optional<Values>;

  // translator.cpp
  void add_global(const Instruction& global);
  Values constant(const Instruction& declaration);
  const Object& object(Id id);
  void define(const Instruction& instruction, Values scalars, const Origin& origin);
  void translate(const Instruction& instruction);
  /// Throws once translating has taken too long.
  void charge(std::uint64_t work);
  void note_line(Id file, std::uint64_t line);
  Outcome extended(const Instruction& instruction);
  [[noreturn]] static void refuse(const std::string& what);

  // Operands by their place. A scalar stands for a vector of copies of itself.
  const Object& object(const Instruction& from, std::size_t at) { return object(from.id(at)); }
  const Type& type_of(const Instruction& from, std::size_t at) { return *object(from, at).type; }
  const Type& result_type(const Instruction& from) const { return types_[from.type]; }
  Value scalar(const Instruction& from, std::size_t at, std::size_t component = 0);
  /// An integer as a word. One that is too large for that becomes all ones.
  Value word(const Instruction& from, std::size_t at, std::size_t component = 0);
  Real real(const Instruction& from, std::size_t at, std::size_t component = 0);
  Reals reals(const Instruction& from, std::size_t at);
  std::uint64_t literal(Id constant);
  /// The scalars of the result, from a function of the component.
  Values each(const Instruction& from, const std::function<Value(std::size_t)>& component);
  Values each_real(const Instruction& from, const std::function<Real(std::size_t)>& component);

  // control_flow.cpp
  Values call(Id function, const std::vector<Object>& arguments);
  bool control_flow(const Instruction& instruction, Call& call);
  void feed_phis(Id target, Call& call);
  void translate_switch(const Instruction& instruction, Call& call);
  void store_temporary(Id owner, const Values& scalars);
  Values load_temporary(Id owner, const Type& type);

  // variables.cpp
  void add_variable(const Instruction& variable);
  Values built_in(spv::BuiltIn name);

  // memory.cpp
  bool pointers(const Instruction& instruction);
  Outcome memory(const Instruction& instruction);
  void access_chain(const Instruction& chain);
  Arrangement arrangement_of(const Object& pointer) const;
  Values region_and_offset(const Object& pointer);
  Values load(const Object& pointer, bool polls = false);
  void store(const Object& pointer, const Values& scalars);
  Values load_descriptors(const Type& type, Value descriptor);
  Value atomic(const Instruction& instruction, Combine combine, Value value, Value expected);
  Outcome atomics(const Instruction& instruction);

  // One file each.
  Outcome integers(const Instruction& instruction);
  Value integer_dot(const Instruction& instruction);
  Outcome floats(const Instruction& instruction);
  Value converted(const Instruction& instruction, std::size_t component);
  Outcome composites(const Instruction& instruction);
  Values glsl(const Instruction& instruction);
  Outcome glsl_packing(const Instruction& instruction);
  Outcome glsl_geometry(const Instruction& instruction);
  Outcome images(const Instruction& instruction);
  Values sample(const Instruction& instruction);
  Values coordinates(const Instruction& instruction, Id offset);
  void print(const Instruction& instruction);

  // waves.cpp
  Outcome waves(const Instruction& instruction);
  Outcome ballots(const Instruction& instruction);
  Outcome shuffles(const Instruction& instruction);
  Outcome reductions(const Instruction& instruction);
  Value collective(Op op, Values operands, Collective how = {});
  Value lane();
  Value lane_mask(spv::BuiltIn which, std::uint32_t word);
  std::uint32_t ballot_words() const { return (target_.width + 31) / 32; }

  // requests.cpp
  /// Of what an instruction loads or stores, with the alignment that its operand at `at` promises.
  Object accessed(const Instruction& instruction, std::size_t at);
  /// How each of the leaves is reached. In metered code, neighbours that a GPU would move with one
  /// instruction share a request.
  std::vector<Access> accesses(const Object& pointer, std::span<const Leaf> leaves,
                               const Access& common, Probe::Kind kind);

  // probes.cpp
  void note_instruction(const Instruction& instruction);
  void start_path(Origin& origin, Id variable) const;
  void extend_path(Origin& origin, const Type& type, std::uint32_t member,
                   std::uint64_t offset) const;
  void extend_path(Origin& origin, Value index, std::uint64_t stride, std::uint32_t length) const;
  /// Lets an image keep its variable's name.
  void inherit_path(const Instruction& instruction);
  Ordering ordering_of(const Instruction& instruction, std::size_t scope_at);
  std::uint32_t add_probe(Probe probe);
  void fault_if(Value condition, std::uint32_t probe, Values details);
  void probe_control(const Instruction& instruction);
  Watched probe_access(const Object& pointer, Space space, std::span<const Leaf> leaves,
                       Probe::Kind kind, Ordering ordering);
  /// With the operands of `image_read` or `image_write`.
  Watched probe_texel(const Instruction& instruction, const Values& operands);
  void probe_component(const Instruction& instruction, std::size_t index_at);
  /// The same values, but undefined where the condition holds.
  Values suspect(Values values, Value condition, Value detail, Cause cause);
  Values suspect_load(Values values, const Watched& watched);
  Values suspect_arithmetic(const Instruction& instruction, Values values);
  Values suspect_shuffle(const Instruction& instruction, Values values, Value source);
  /// Makes a function's variable undefined again, as each call does.
  void forget(const Instruction& variable, std::uint32_t number);
  Values undefined(const Type& type, std::uint32_t variable);

  const spirv::Module& module_;
  Target target_;
  spirv::Index index_;
  Types types_;
  Builder build_;
  std::unordered_map<Id, Object> objects_;  // a function's are those of its latest call
  std::unordered_map<Id, std::shared_ptr<const std::string>> strings_;
  std::unordered_map<Id, std::uint32_t> prints_;
  std::unordered_map<Id, Function> functions_;
  std::unordered_map<Id, std::uint32_t> variables_;  // private ones, and those of phis and results
  std::map<std::tuple<Id, std::uint64_t, std::uint32_t>, std::uint32_t> sites_;
  std::uint32_t call_site_ = 0;  // in traced code
  bool has_lines_ = false;
  bool has_shared_blocks_ = false;  // then all shared memory is laid out explicitly
  std::uint32_t call_depth_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace wavegrid::engine
