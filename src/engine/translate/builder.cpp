#include "engine/translate/builder.hpp"

#include "engine/graph/passes.hpp"
#include "support/fail.hpp"

namespace wavegrid::engine {
namespace {

using std::uint32_t;

/// The kind that a letter of a signature asks for, given what T stands for.
Kind kind_for(char letter, Kind generic) {
  switch (letter) {
    case 'b': return Kind::bit;
    case 'w': return Kind::word;
    case 'd': return Kind::wide;
    case '-': return Kind::none;
    case 'T': return generic == Kind::wide ? Kind::wide : Kind::word;
    default: return generic;
  }
}

}  // namespace

Value Builder::emit(Op op, Values operands, Immediate immediate, Kind result) {
  // What folds away takes time too.
  if (++emitted_ > 8 * Graph::max_nodes) Graph::fail_too_large();
  std::vector<uint32_t>& lines = graph.blocks.back().lines;
  if (graph.declarations.is_observed && (lines.empty() || lines.back() != site))
    lines.push_back(site);
  const std::string_view signature = info_of(op).signature;
  Kind generic = result;
  if (const std::size_t at = signature.find_first_of("T?", 1); at != std::string_view::npos) {
    generic = kind(operands.at(at - 1));
  }
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Kind wanted = op == Op::print ? Kind::wide : kind_for(signature.at(i + 1), generic);
    if (kind(operands[i]) != wanted || wanted == Kind::none) {
      fail("invalid SPIR-V: an instruction's operands do not have the types that it needs");
    }
  }
  Node node{op, kind_for(signature[0], generic), current(), site, immediate, std::move(operands)};
  if (const Value folded = fold(graph, node); folded != Value::none) return folded;
  // A thread's variables are registers on a GPU.
  if (op != Op::load_private && op != Op::store_private) note_work(1);
  const Value value = graph.add(std::move(node));
  graph.blocks.back().nodes.push_back(value);
  return value;
}

void Builder::note_work(uint32_t instructions) {
  if (!graph.declarations.is_metered || !is_open_) return;
  std::vector<Work>& work = graph.blocks.back().work;
  if (work.empty() || work.back().site != site) work.push_back({site});
  work.back().instructions += instructions;
}

Value Builder::as_number(Value value) {
  return kind(value) == Kind::bit ? emit(Op::select, {value, word(1), word(0)}) : value;
}

Value Builder::as_kind(Value number, Kind original) {
  return original == Kind::bit ? emit(Op::ne, {number, word(0)}) : number;
}

Value Builder::input(Input::Name name, std::size_t axis) {
  return emit(Op::built_in, {}, Immediate(Input{name, static_cast<std::uint8_t>(axis)}));
}

Values Builder::with_parts(Value first, std::size_t count) {
  Values all{first};
  for (uint32_t part = 1; part < 4 && part < count; ++part) {
    all.push_back(emit(Op::part, {first}, Immediate(part)));
  }
  return all;
}

uint32_t Builder::add_variable(uint32_t bytes) {
  graph.variables.push_back({.bytes = bytes});
  return static_cast<uint32_t>(graph.variables.size() - 1);
}

Immediate Builder::private_access(uint32_t variable, uint32_t offset, Kind kind) const {
  return Immediate(Access{.bytes = static_cast<std::uint8_t>(kind == Kind::wide ? 8 : 4),
                          .offset = offset,
                          .variable = variable,
                          .size = graph.variables.at(variable).bytes});
}

Value Builder::load(uint32_t variable, Value base, uint32_t offset, Kind kind) {
  return emit(Op::load_private, {base}, private_access(variable, offset, kind), kind);
}

void Builder::store(uint32_t variable, Value base, uint32_t offset, Value value) {
  emit(Op::store_private, {base, value}, private_access(variable, offset, kind(value)));
}

void Builder::add_edge(Label& target, std::size_t which) {
  if (!target.is_placed) {
    target.edges.emplace_back(current(), which);
    return;
  }
  if (target.header == 0) fail("invalid SPIR-V: a branch goes back to a block that starts no loop");
  graph.blocks.back().targets[which] = target.header;
  graph.blocks[target.header].predecessors.push_back(current());
  graph.blocks.back().site = target.site;
}

void Builder::add_block(const Label& label) {
  if (graph.blocks.size() >= Graph::max_blocks) Graph::fail_too_large();
  graph.blocks.emplace_back();
  for (const auto& [from, which] : label.edges) {
    graph.blocks[from].targets[which] = current();
    graph.blocks.back().predecessors.push_back(from);
  }
}

void Builder::place(Label& label, bool starts_loop) {
  label.is_placed = true;
  is_open_ = !label.edges.empty();
  if (!is_open_) return;
  if (label.edges.size() == 1 && label.edges[0].first == current() &&
      graph.blocks.back().exit == Exit::jump) {
    graph.blocks.back().exit = Exit::end;
  } else {
    add_block(label);
  }
  if (!starts_loop) return;
  Label header;
  jump(header);
  add_block(header);
  label.header = current();
  is_open_ = true;
}

void Builder::jump(Label& target, Exit exit) {
  graph.blocks.back().exit = exit;
  add_edge(target, 0);
  is_open_ = false;
}

void Builder::branch(Value condition, Label& if_true, Label& if_false) {
  if (kind(condition) != Kind::bit) fail("invalid SPIR-V: a branch's condition is no boolean");
  const auto known = graph.bits_of(condition);
  if (known || &if_true == &if_false) return jump(known == 0 ? if_false : if_true);
  note_work(1);
  graph.blocks.back().exit = Exit::branch;
  graph.blocks.back().condition = condition;
  graph.blocks.back().condition_site = site;
  add_edge(if_true, 0);
  add_edge(if_false, 1);
  is_open_ = false;
}

void Builder::pass(Exit exit) {
  Label next;
  jump(next, exit);
  place(next);
}

}  // namespace wavegrid::engine
