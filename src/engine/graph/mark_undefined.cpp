// Beside each value that may be undefined goes its mark (see Cause), which ordinary instructions
// carry on. Shared and private memory have a twin that holds the marks of what they hold.
#include <algorithm>
#include <utility>

#include "engine/graph/passes.hpp"
#include "support/arithmetic.hpp"

namespace wavegrid::engine {
namespace {

using std::size_t;
using std::uint32_t;
using std::uint64_t;

bool reads_marks(const Node& node) {
  return node.op == Op::load_private || ((node.op == Op::load || node.op == Op::atomic) &&
                                         node.immediate.as<Access>().space == Space::shared);
}

/// The operand that decides the result whatever the other is, if the instruction has one.
std::optional<uint64_t> absorbing_operand(Op op) {
  if (op == Op::bit_and || op == Op::mul || op == Op::both) return 0;
  if (op == Op::bit_or || op == Op::either) return ~uint64_t{0};
  return std::nullopt;
}

/// For each branch that does nothing but choose values, the block whose phis have them. Else 0.
std::vector<uint32_t> find_choices(const Graph& graph) {
  const auto is_harmless = [&](Value value) {
    const Node& node = graph[value];
    return node.effect() <= Effect::stable || node.op == Op::load || node.op == Op::load_private ||
           (node.effect() == Effect::tells && node.op != Op::notify);
  };
  const auto only_computes = [&](const Flow& block) {
    return std::ranges::all_of(block.nodes, is_harmless);
  };
  std::vector<uint32_t> choices = find_merges(graph);
  for (uint32_t at = 0; at < choices.size(); ++at) {
    if (!is_short_fork(graph, at, choices[at], only_computes)) choices[at] = 0;
  }
  return choices;
}

class Marker {
 public:
  explicit Marker(Graph& graph)
      : graph_(graph),
        probes_(graph.declarations.probes),
        defined_(graph.constant(Kind::word, 0)),
        facts_(graph.size()),
        choices_(find_choices(graph)),
        doubts_(graph.blocks.size()),
        shared_count_(static_cast<uint32_t>(graph.declarations.shared.size())),
        variable_count_(static_cast<uint32_t>(graph.variables.size())) {}

  void run() {
    add_twins();
    find_suspects();
    std::vector<std::pair<Value, Value>> phis;  // and their marks
    for (uint32_t at = 0; at < graph_.blocks.size(); ++at) {
      for (const Value phi : Values(graph_.blocks[at].phis)) {
        if (!facts(phi).may_be_undefined) continue;
        facts(phi).mark = phis.emplace_back(phi, graph_.add_phi(at, Kind::word)).second;
      }
    }
    for (block_ = 0; block_ < graph_.blocks.size(); ++block_) mark_block();
    for (const auto& [phi, mark] : phis) {
      Values marks;
      for (const Value operand : graph_[phi].operands) marks.push_back(raw_mark(operand));
      graph_[mark].operands = marks;
    }
    for (size_t number = 1; number < facts_.size(); ++number) {
      const auto value = static_cast<Value>(number);
      if (graph_[value].op == Op::suspect) graph_[value].replacement = graph_[value].operands[0];
      if (graph_[value].op != Op::unwritten) continue;
      const Value zero = graph_.constant(graph_[value].kind, 0);
      graph_[value].replacement = zero;
    }
    graph_.apply_replacements();
  }

 private:
  struct Facts {
    bool may_be_undefined = false;
    bool may_be_absent = false;     ///< It may come from a lane that is not there.
    Value unwritten = Value::none;  ///< One that reaches it through phis alone.
    Value mark = Value::none;
  };

  Facts& facts(Value value) { return facts_[static_cast<size_t>(value)]; }

  void add_twins() {
    Declarations& declared = graph_.declarations;
    const auto half = static_cast<uint32_t>(round_up(declared.shared_bytes, 64));
    for (uint32_t region = 0; region < shared_count_; ++region) {
      const Slice own = declared.shared[region];
      declared.shared.push_back({half + own.offset, static_cast<uint32_t>(round_up(own.size, 4))});
      if (!graph_.zeroed_shared.contains(region)) {
        declared.unwritten_shared.push_back(declared.shared.back());
      }
    }
    declared.shared_bytes = 2 * half;
    for (uint32_t number = 0; number < variable_count_; ++number) {
      const Variable own = graph_.variables[number];
      graph_.variables.push_back({.bytes = own.bytes, .starts_unwritten = !own.needs_zeros});
    }
  }

  void find_suspects() {
    std::vector<Values> users(facts_.size());
    Values unvisited;
    for (size_t at = 0; at < choices_.size(); ++at) {
      const Flow& block = graph_.blocks[at];
      if (choices_[at] != 0) {
        const Values& chosen = graph_.blocks[choices_[at]].phis;
        Values& all = users[static_cast<size_t>(block.condition)];
        all.insert(all.end(), chosen.begin(), chosen.end());
      }
      for (const Values* list : {&block.phis, &block.nodes}) {
        for (const Value value : *list) {
          const Node& node = graph_[value];
          if (node.op == Op::suspect || reads_marks(node)) unvisited.push_back(value);
          facts(value).may_be_absent =
              node.op == Op::suspect &&
              probes_.causes[node.immediate.as<uint32_t>()].kind == Cause::Kind::absent_lane;
          if (node.is_access() || node.op == Op::load_constant) continue;
          for (const Value operand : node.operands) {
            users[static_cast<size_t>(operand)].push_back(value);
          }
        }
      }
    }
    for (size_t number = 1; number < facts_.size(); ++number) {
      const auto value = static_cast<Value>(number);
      if (graph_[value].op == Op::unwritten) facts(value).unwritten = unvisited.emplace_back(value);
    }
    for (const Value source : unvisited) facts(source).may_be_undefined = true;
    while (!unvisited.empty()) {
      const Value value = unvisited.back();
      unvisited.pop_back();
      for (const Value user : users[static_cast<size_t>(value)]) {
        Facts& known = facts(user);
        const bool inherits = graph_[user].op == Op::phi && known.unwritten == Value::none &&
                              facts(value).unwritten != Value::none;
        if (inherits) known.unwritten = facts(value).unwritten;
        const bool spreads =
            facts(value).may_be_absent && !std::exchange(known.may_be_absent, true);
        if (!std::exchange(known.may_be_undefined, true) || inherits || spreads) {
          unvisited.push_back(user);
        }
      }
    }
  }

  Value emit(Op op, Kind kind, Values operands, Immediate immediate = {}) {
    Node node{op, kind, block_, site_, immediate, std::move(operands)};
    if (const Value folded = fold(graph_, node); folded != Value::none) return folded;
    const Value value = graph_.add(std::move(node));
    return graph_.blocks[block_].nodes.emplace_back(value);
  }

  Value raw_mark(Value value) {
    if (graph_[value].op == Op::unwritten) return graph_.constant(Kind::word, Cause::never_written);
    return facts(value).mark != Value::none ? facts(value).mark : defined_;
  }

  Value settled(Value mark, Value detail, Cause cause) {
    return emit(Op::settle, Kind::word, {mark, detail}, Immediate(probes_.add(cause)));
  }

  /// For a variable that was never written, the instruction at hand is the cause.
  Value mark_of(Value value) {
    const Value unwritten = facts(value).unwritten;
    if (unwritten == Value::none) return raw_mark(value);
    const auto variable = graph_[unwritten].immediate.as<uint32_t>();
    return settled(raw_mark(value), defined_, {Cause::Kind::unwritten, probe_for(variable)});
  }

  uint32_t probe_for(uint32_t variable) {
    const bool is_known = variable < variable_count_;
    return probes_.add(Probe{.kind = Probe::Kind::load,
                             .site = site_,
                             .space = Space::own,
                             .path = is_known ? graph_.variables[variable].path : nullptr});
  }

  Value either(Value a, Value b) {
    return a == defined_ ? b : b == defined_ || a == b ? a : emit(Op::umax, Kind::word, {a, b});
  }

  Value mark_of_all(const Values& operands, size_t first, size_t end) {
    Value mark = defined_;
    for (size_t i = first; i < end; ++i) mark = either(mark, mark_of(operands[i]));
    return mark;
  }

  /// Of the channels from operand `first` on. An image discards those that its format lacks.
  Value mark_of_texel(const Values& operands, size_t first) {
    Value mark = defined_;
    for (size_t at = first; at < operands.size(); ++at) {
      const Value own = mark_of(operands[at]);
      if (own == defined_) continue;
      const Value channels =
          emit(Op::image_size, Kind::word, {operands[0], defined_}, Immediate(uint32_t{3}));
      const Value is_kept =
          emit(Op::ult, Kind::bit, {graph_.constant(Kind::word, at - first), channels});
      mark = either(mark, emit(Op::select, Kind::word, {is_kept, own, defined_}));
    }
    return mark;
  }

  void use(Value mark, Probe::Kind how) {
    if (mark == defined_) return;
    const Value is_undefined = emit(Op::ne, Kind::bit, {mark, defined_});
    emit(Op::fault, Kind::none, {is_undefined, mark, defined_, defined_, defined_, defined_},
         Immediate(probes_.add(Probe{.kind = how, .site = site_})));
  }

  void mark_block() {
    const Values nodes = std::exchange(graph_.blocks[block_].nodes, {});
    for (const Value phi : Values(graph_.blocks[block_].phis)) {
      if (static_cast<size_t>(phi) >= facts_.size()) continue;
      for (const Value doubt : doubts_[block_]) facts(phi).mark = either(raw_mark(phi), doubt);
    }
    for (const Value value : nodes) {
      const Node node = graph_[value];
      site_ = node.site;
      facts(value).mark = mark_for(node, facts(value).may_be_undefined);
      graph_.blocks[block_].nodes.push_back(value);
    }
    if (graph_.blocks[block_].exit != Exit::branch) return;
    site_ = graph_.blocks[block_].condition_site;
    const Value condition = graph_.blocks[block_].condition;
    const Value mark = mark_of(condition);
    // A reduction by shuffles compares rubbish in its upper lanes, and drops what they choose.
    if (choices_[block_] != 0 && facts(condition).may_be_absent) {
      doubts_[choices_[block_]].push_back(mark);
    } else {
      use(mark, Probe::Kind::branched_on);
    }
  }

  Value mark_for(const Node& node, bool may_be_undefined) {
    const Values& in = node.operands;
    switch (node.op) {
      case Op::load:
      case Op::load_constant:
      case Op::store:
      case Op::atomic: return mark_access(node);
      case Op::load_private:
      case Op::store_private: return mark_private(node);
      case Op::image_read:
      case Op::image_write:
        use(mark_of_all(in, 0, 5), Probe::Kind::made_address);
        use(mark_of_texel(in, 5), Probe::Kind::stored);
        return defined_;
      default: return may_be_undefined && node.kind != Kind::none ? carried(node) : defined_;
    }
  }

  Value carried(const Node& node) {
    const Values& in = node.operands;
    if (const auto absorbing = absorbing_operand(node.op)) {
      const std::array marks{mark_of(in[0]), mark_of(in[1])};
      const auto excused = [&](size_t side) {
        if (marks[side] == defined_ || graph_.bits_of(in[1 - side])) return marks[side];
        return emit(Op::excuse, Kind::word, {marks[side], in[1 - side], marks[1 - side]},
                    Immediate(*absorbing));
      };
      const Value first = excused(0);
      return either(first, excused(1));
    }
    switch (node.op) {
      case Op::suspect: {
        const Value own = emit(Op::blame, Kind::word, {in[1], in[2]}, node.immediate);
        return either(mark_of(in[0]), own);
      }
      case Op::select: return chosen(in);
      case Op::shuffle: {
        const Value mark = across_wave(Op::shuffle, mark_of(in[0]), in[1], node);
        return either(mark, mark_of(in[1]));
      }
      case Op::first: return across_wave(Op::first, mark_of(in[0]), Value::none, node);
      case Op::ballot:
      case Op::any:
      case Op::match:
      case Op::reduce: return across_wave(Op::reduce, mark_of(in[0]), Value::none, node);
      default: return mark_of_all(in, 0, in.size());
    }
  }

  Value chosen(const Values& in) {
    const std::array marks{mark_of(in[1]), mark_of(in[2])};
    Value mark = mark_of(in[0]);
    for (size_t side = 0; side < 2; ++side) {
      if (marks[side] == defined_) continue;
      const uint64_t picks_the_other = side;
      mark = either(mark, emit(Op::excuse, Kind::word, {marks[side], in[0], defined_},
                               Immediate(picks_the_other)));
    }
    return mark;
  }

  Value across_wave(Op op, Value mark, Value source, const Node& node) {
    if (mark == defined_) return mark;
    auto how = node.immediate.as<Collective>();
    how.combine = Combine::umax;
    how.bits = 32;
    return emit(op, Kind::word, source != Value::none ? Values{mark, source} : Values{mark},
                Immediate(how));
  }

  Value mark_private(const Node& node) {
    const Values& in = node.operands;
    use(mark_of(in[0]), Probe::Kind::made_address);
    const auto own = node.immediate.as<Access>();
    const Immediate twin(
        Access{.offset = own.offset, .variable = variable_count_ + own.variable, .size = own.size});
    if (node.op == Op::load_private) {
      const Value mark = emit(Op::load_private, Kind::word, {in[0]}, twin);
      return settled(mark, defined_, {Cause::Kind::unwritten, probe_for(own.variable)});
    }
    emit(Op::store_private, Kind::none, {in[0], mark_of(in[1])}, twin);
    return defined_;
  }

  Value mark_access(const Node& node) {
    const Values& in = node.operands;
    use(mark_of_all(in, 0, 2), Probe::Kind::made_address);
    const auto own = node.immediate.as<Access>();
    const Value written = mark_of_all(in, 2, in.size());
    if (own.space != Space::shared || node.op == Op::atomic) use(written, Probe::Kind::stored);
    if (own.space != Space::shared) return defined_;

    // A word has one mark, even where its bytes are written one by one.
    Access twin{.space = Space::shared, .offset = own.offset};
    const auto word = [&](uint64_t bits) { return graph_.constant(Kind::word, bits); };
    const Value region = emit(Op::add, Kind::word, {in[0], word(shared_count_)});
    Value offset = in[1];
    if (own.bytes < 4) {
      offset = emit(Op::offset, Kind::word, {offset, word(std::exchange(twin.offset, 0))},
                    Immediate(Indexing{1, out_of_bounds}));
      offset = emit(Op::bit_and, Kind::word, {offset, word(~3U)});
    }
    Value old = defined_;
    if (node.op != Op::store) {
      const Value mark = emit(Op::load, Kind::word, {region, offset}, Immediate(twin));
      const uint32_t last = std::min(graph_.declarations.shared_bytes, 1U << 20);
      old = settled(mark, offset, {Cause::Kind::unwritten, own.variable, twin.offset, last});
    }
    if (node.op == Op::load || (node.op == Op::atomic && own.combine == Combine::load)) return old;
    const bool replaces = own.combine == Combine::exchange ||
                          ((own.combine == Combine::bit_and || own.combine == Combine::umin) &&
                           graph_.bits_of(in[2]) == 0);
    const Value next = node.op == Op::store ? written : replaces ? defined_ : old;
    for (uint32_t done = 0; done < own.bytes; done += 4, twin.offset += 4) {
      emit(Op::store, Kind::none, {region, offset, next}, Immediate(twin));
    }
    return old;
  }

  Graph& graph_;
  Probes& probes_;
  Value defined_;
  std::vector<Facts> facts_;  // of the values that were there at the start
  std::vector<uint32_t> choices_;
  std::vector<Values> doubts_;  // by block: the marks of the conditions that chose its phis
  uint32_t shared_count_;
  uint32_t variable_count_;
  uint32_t block_ = 0;
  uint32_t site_ = 0;
};

}  // namespace

void mark_undefined(Graph& graph) {
  Marker(graph).run();
}

}  // namespace wavegrid::engine
