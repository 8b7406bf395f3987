// Writes the body of a kernel. A value is a list of C++ expressions, one for each of its scalars,
// so taking composites apart and putting them together writes nothing. Memory is reached by byte
// offsets, so every layout is Vulkan's. Each family of instructions has a file.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "port/cuda/cuda.hpp"
#include "port/cuda/divergence.hpp"
#include "port/cuda/types.hpp"

namespace wavegrid::port::cuda {

/// A name from the source as one that C++ takes. It ends in `_`, as no keyword or name of ours
/// does.
std::string identifier(std::string_view name);

struct Body {
  std::string tables;  ///< Constant arrays, which go before the function.
  std::string code;
};

/// `names` has the parameter's name for each of the signature's resources.
Body write_body(const Kernel& kernel, const Form& form, const std::vector<std::string>& names);

class Writer {
 public:
  /// `module` is the kernel's, simplified.
  Writer(const spirv::Module& module, const Kernel& kernel, const Form& form,
         const std::vector<std::string>& names);

  Body run();

 private:
  using Id = spirv::Id;
  using Instruction = spirv::Instruction;
  using Values = std::vector<std::string>;
  using Outcome = std::optional<Values>;
  using Component = std::function<std::string(std::size_t)>;

  struct Pointer {
    spv::StorageClass storage;
    std::string base;
    std::string steps = {};       ///< The part of the offset that is known only as the kernel runs.
    std::uint64_t fixed = 0;      ///< The rest of it.
    std::uint64_t alignment = 1;  ///< Of `base` with `steps`.
    std::string size = {};        ///< Of the variable, where that is known.
    Arrangement arrangement = {};
    bool is_coherent = false;
    bool is_table = false;  ///< It is an array of buffers.
    Values built_in = {};

    void advance(const std::string& count, std::uint64_t stride);
    std::string offset(std::uint64_t more = 0) const;
  };

  /// An integer as a sum. The second part is constant once loops are unrolled. Either may be empty.
  struct Terms {
    std::string varying;
    std::string constant;
  };

  // writer.cpp
  void line(std::string_view code);
  void open(std::string_view code);
  void close(std::string_view code = "}");
  std::string declare(std::string_view type, std::string name);
  std::string let(std::string_view type, const std::string& expression);
  Values declare_values(const Instruction& instruction, std::string_view suffix = {});
  /// Works out each scalar of the result now.
  Values each(const Instruction& instruction, const Component& component);
  const Values& values(Id id);
  /// A scalar stands for every component.
  std::string scalar(Id id, std::size_t component = 0);
  /// The same, with a half as a float.
  std::string number(Id id, std::size_t component = 0);
  Scalar scalar_of(Id value) const { return types_.scalar(index_[value].type); }
  std::uint64_t literal(Id constant) const { return constants_.get(constant, "an operand"); }
  void write(const Instruction& instruction);
  std::string declarations() const;

  // values.cpp
  std::vector<std::uint64_t> constant_bits(Id constant) const;
  Outcome composites(const Instruction& instruction);
  std::string pick(const Values& choices, Id index);

  // grid.cpp
  void place_thread();
  Values built_in(spv::BuiltIn which) const;
  std::string missing_threads(std::size_t axis) const;

  // flow.cpp
  void write(const Construct& construct);
  void write_arm(const Construct& construct, const Arm& arm);
  void write_choice(const Construct& choice);
  void write_cases(const Construct& cases);
  void write_edge(Id from, Id to);
  void write_block(Id label);
  void leave(const Construct& within, const Step& step);
  void go_to_end(const Construct& construct, const Construct& from);
  void place_end(const Construct& construct);
  bool has_mask(const Construct& construct) const;
  std::string mask_of(const Construct* construct) const;

  // memory.cpp
  Pointer variable(const Instruction& variable);
  Pointer resource(const Instruction& variable) const;
  bool is_only_read(Id pointer, const Instruction* but) const;
  std::optional<Pointer> constant_table(const Instruction& variable);
  Pointer pointer(Id id);
  Pointer access_chain(const Instruction& chain);
  Pointer with_access(Pointer pointer, const Instruction& access, std::size_t at) const;
  std::string guard(const Pointer& at, std::uint64_t offset, std::uint64_t bytes) const;
  Values load(const Pointer& from, Id type);
  void store(const Pointer& to, Id type, const Values& scalars);
  Outcome memory(const Instruction& instruction);

  // long_stores.cpp
  bool is_long_and_packed(Id pointer) const;
  bool is_long_copy(const Instruction& load) const;
  bool store_in_a_loop(const Instruction& store);

  // indices.cpp
  Terms terms_of(Id id);
  bool is_unrolled_counter(const Instruction& phi) const;
  void note_terms(const Instruction& instruction);
  std::string buffer_index(Id index, std::uint64_t stride);

  // atomics.cpp
  void fence(Id scope, Id semantics);
  Outcome atomics(const Instruction& instruction);

  // arithmetic.cpp
  Values by_pattern(const Instruction& instruction, std::size_t first, std::string_view pattern);
  std::string dot(const Values& a, const Values& b, Scalar type, bool is_exact);
  Values numbers(Id id);
  std::string converted(const Instruction& instruction, std::size_t component);
  std::string integer_dot(const Instruction& instruction);
  Outcome arithmetic(const Instruction& instruction);

  // extended.cpp
  std::string determinant(const Values& matrix, std::size_t size, Scalar type);
  Outcome glsl_geometry(const Instruction& instruction);
  Outcome glsl(const Instruction& instruction);
  void print(const Instruction& instruction);
  Outcome extended(const Instruction& instruction);

  // waves.cpp
  std::string lanes_here();
  Outcome reductions(const Instruction& instruction);
  Outcome waves(const Instruction& instruction);

  const Kernel& kernel_;
  const Form& form_;
  const std::vector<std::string>& names_;
  const spirv::Index index_;
  const spirv::Constants constants_;
  const Types types_;
  const Structure structure_;
  const Divergence divergence_;

  std::unordered_map<Id, Values> values_;
  std::unordered_map<Id, Values> incoming_;  // by phi
  std::unordered_map<Id, Pointer> pointers_;
  std::unordered_map<Id, Terms> terms_;
  std::set<const Instruction*> table_stores_;
  const Construct* within_ = nullptr;
  std::map<std::size_t, std::string> ends_;  // the label of each arm that is open, once it is used
  std::set<std::size_t> left_early_;         // constructs at whose end `leaving` may be set
  std::set<std::size_t> awaited_;            // constructs that `leaving` may name

  std::map<std::string, Values, std::less<>> variables_;  // by type
  std::string storage_;
  std::string tables_;
  std::string code_;
  std::size_t depth_ = 1;
  std::size_t serial_ = 0;
};

}  // namespace wavegrid::port::cuda
