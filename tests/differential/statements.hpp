// Writes random statements. Each thread keeps a hash, `trail`, of the way that it takes.
#pragma once

#include <string>
#include <vector>

#include "differential/expressions.hpp"

namespace wavegrid::differential {

/// `result name(inout first, second, inout Record)`.
struct Function {
  std::string name;
  Type result, first, second;
  bool uses_waves = false;
};

/// Where a statement stands.
struct Flow {
  int depth = 0;         ///< How many more levels may nest.
  bool uniform = false;  ///< All threads of the group get here together, so barriers are allowed.
  bool may_break = false;
  bool may_continue = false;
  std::string leave = {};  ///< A pattern that returns, where that is allowed.
  Type result = word;      ///< For that pattern.
};

class Statements {
 public:
  Statements(Dice& dice, Expressions& expressions, const DeviceInfo& device)
      : dice_(dice), write_(expressions), device_(device) {}

  /// Appends a line, or several parted by newlines, at the current indentation.
  void line(const std::string& text);
  void open(const std::string& head);
  void close(const std::string& tail = {});

  /// About `budget` statements, nested ones included. Their variables stay in scope.
  void sequence(const Flow& flow, int budget);
  void declare();
  /// Mixes a word into the trail.
  void note(const std::string& value);

  std::string code;
  std::vector<Function> functions;

 private:
  void block(Flow flow, int budget);
  void simple(const Flow& flow);
  void jump(const Flow& flow);
  void branch(Flow flow, int budget);
  void loop(Flow flow, int budget);
  void choose(Flow flow, int budget);
  void uniform_construct(const Flow& flow, int budget);
  void assign();
  void call();
  void copy_record();
  void atomic();
  void relay();
  void exchange();
  Variable target();
  std::string fresh(char letter);

  Dice& dice_;
  Expressions& write_;
  const DeviceInfo& device_;
  std::size_t indent_ = 0;
  int names_ = 0;
  int calls_ = 0;
};

}  // namespace wavegrid::differential
