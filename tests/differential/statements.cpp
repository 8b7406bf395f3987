#include "differential/statements.hpp"

#include <algorithm>
#include <span>

#include "driver_faults.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::differential {
namespace {

// Drivers inline every call, and their time to compile grows faster than the code.
constexpr int max_calls = 4;

}  // namespace

void Statements::line(const std::string& text) {
  for (const std::string_view part : split(text, '\n'))
    code.append(2 * indent_, ' ').append(part) += '\n';
}

void Statements::open(const std::string& head) {
  line(head + " {");
  ++indent_;
}

void Statements::close(const std::string& tail) {
  --indent_;
  line("}" + tail);
}

std::string Statements::fresh(char letter) {
  return text("{}{}", letter, names_++);
}

void Statements::note(const std::string& value) {
  line(text("trail = trail * 33u + {};", value));
}

void Statements::declare() {
  const Type type = write_.any_type();
  const std::string name = fresh('v');
  // A variable that starts the same in all lanes tempts a compiler to keep one copy of it.
  const char* start = dice_.one_in(3) ? "$k" : "$v";
  if (dice_.one_in(5)) {
    line(write_.fill(text("$T {}[3] = $T[]({}, $k, $k);", name, start), type, 1));
    write_.scope.variables.push_back({name + "[#3]", type});
  } else {
    line(write_.fill(text("$T {} = {};", name, start), type, 2));
    write_.scope.variables.push_back({name, type});
  }
}

Variable Statements::target() {
  std::vector<Variable> writable = write_.scope.variables;
  std::erase_if(writable, [](const Variable& variable) { return !variable.writable; });
  const Variable variable = dice_.pick(writable);
  return {write_.place(variable), variable.type};
}

void Statements::assign() {
  auto [path, type, writable] = target();
  if (type.components > 1 && dice_.one_in(2)) {
    const bool swizzled = dice_.one_in(2);
    path += swizzled ? ".yx" : text("[{}]", write_.index(type.components));
    type.components = swizzled ? 2 : 1;
  }
  const char* operation = type.is_float() ? "=" : dice_.pick({"=", "=", "+=", "^=", "-="});
  line(text("{} {} {};", path, operation, write_.value(type, dice_.pick({0, 1, 2, 2}))));
  // It may well be overwritten before anything else reads it.
  if (!dice_.one_in(3)) note(digest(path, type));
}

void Statements::call() {
  const Function function = dice_.pick(functions);
  if (function.uses_waves && !write_.scope.waves) return assign();
  ++calls_;
  const std::string first = fresh('v');
  const std::string result = fresh('v');
  line(write_.fill(text("$T {} = $v;", first), function.first, 1));
  const std::string second = write_.value(function.second, 1);
  line(text("{} {} = {}({}, {}, records[{}]);", function.result.name(), result, function.name,
            first, second, write_.index(2)));
  note(text("{} + {}", digest(first, function.first), digest(result, function.result)));
  write_.scope.variables.push_back({result, function.result});
}

void Statements::copy_record() {
  line(write_.fill(
      dice_.pick({"record = records[$u & 1u];", "records[$u & 1u] = record;",
                  "record = $c ? records[0] : records[1];", "records[$u & 1u].b = record.b;"}),
      word, 0));
}

/// Each counter sees one commutative operation, and nobody sees a value on the way.
void Statements::atomic() {
  const auto* global = dice_.pick(
      {"atomicAdd(totals[$u % 8u], $v);", "atomicAdd(totals[$n], 1u);",
       "atomicMax(totals[8u + $u % 8u], $v);", "atomicOr(totals[16u + $u % 8u], 1u << $v % 32u);",
       "atomicXor(totals[24u + $u % 8u], $v);",
       // These have their word to themselves.
       "trail += atomicAdd(dst[row + 1u], $v);", "trail ^= atomicExchange(dst[row + 1u], $v);",
       "trail += atomicCompSwap(dst[row + 1u], $nu, $v);"});
  const auto* shared =
      dice_.pick({"atomicAdd(counters[$u & 1u], int($v));", "atomicMin(counters[2], int($v));",
                  "atomicMax(counters[3], int($v));", "atomicAnd(counters[4], ~(1 << $v % 32u));"});
  line(write_.fill(write_.scope.tile && dice_.one_in(2) ? shared : global, word, 1));
}

/// Through shared memory, between the lanes that are together here.
void Statements::relay() {
  line(
      write_.fill("post[t] = $v; subgroupBarrier(); "
                  "trail += post[t - lane + active_lane($u)]; subgroupBarrier();",
                  word, 1));
}

void Statements::exchange() {
  if (dice_.one_in(3))
    return line(write_.fill("barrier(); trail += uint(counters[$u % 5u]); barrier();", word, 0));
  const std::string slot = write_.fill(
      dice_.pick({"t", "threads - 1u - t", "(t + $nu) % threads", "(t + group) % threads"}), word,
      0);
  // The value may read the tile, so it is worked out before anyone writes.
  line(text("{{ uint next = {}; barrier(); tile[{}] = next; barrier(); }}", write_.value(word, 2),
            slot));
  note(write_.fill("tile[(t + $u) % threads]", word, 0));
}

void Statements::simple(const Flow& flow) {
  const Scope& scope = write_.scope;
  const std::uint32_t choice = dice_.below(20);
  if (flow.uniform && scope.tile && dice_.one_in(3)) return exchange();
  if (choice < 2) return declare();
  if (choice < 4) return atomic();
  if (choice < 7 && !functions.empty() && calls_ < max_calls) return call();
  if (choice == 7) return copy_record();
  // lavapipe takes a wave's barrier for the group's, and abandons waves that pass more than others.
  const bool may_relay = flow.uniform || !test::is_lavapipe(device_);
  if (choice == 8 && scope.waves && scope.tile && may_relay) return relay();
  if (choice < 11 && scope.waves) return note("fold(subgroupBallot(true))");
  if (choice < 13) {
    const Type type = write_.any_type();
    return note(digest(write_.value(type, 2), type));
  }
  assign();
}

void Statements::jump(const Flow& flow) {
  std::vector<std::string> ways;
  if (flow.may_break) ways.insert(ways.end(), 2, "break;");
  if (flow.may_continue) ways.insert(ways.end(), 2, "continue;");
  if (!flow.leave.empty()) ways.push_back(flow.leave);
  if (ways.empty()) return assign();
  // Most lanes must stay, or what follows would rarely run.
  open(write_.fill("if ($c && (noise >> 2$n & 1u) == (trail & 1u))", word, 1));
  if (dice_.one_in(2)) block({}, 1);
  line(write_.fill(dice_.pick(ways), flow.result, 1));
  close();
}

void Statements::block(Flow flow, int budget) {
  const Scope outside = write_.scope;
  --flow.depth;
  if (!dice_.one_in(4)) note(text("{}u", dice_.below(1000)));
  sequence(flow, budget);
  for (const Variable& local : std::span(write_.scope.variables).subspan(outside.variables.size()))
    note(digest(write_.place(local), local.type));
  write_.scope = outside;
}

void Statements::branch(Flow flow, int budget) {
  flow.uniform = false;
  const bool has_else = dice_.one_in(2);
  open(write_.fill("if ($c)", word, 2));
  block(flow, has_else ? budget / 2 : budget);
  if (has_else) {
    close();
    open("else");
    block(flow, budget / 2);
  }
  close();
}

void Statements::loop(Flow flow, int budget) {
  flow.uniform = false;
  flow.may_break = flow.may_continue = true;
  const std::string i = fresh('i');
  const std::string trips = dice_.one_in(3) ? text("1u + {}", write_.index(3)) : write_.index(5);
  // The counter outlives the loop, where each lane must see the value that it left with.
  line(text("uint {0} = 0u, {0}_end = {1};", i, trips));
  write_.scope.variables.push_back({i, word, false});
  const std::uint32_t form = dice_.below(4);
  if (form == 0) {
    open("do");
  } else if (form == 1) {
    open("while (true)");
    line(text("if ({0}++ >= {0}_end) break;", i));
  } else {
    const std::string step = dice_.one_in(2) ? "" : write_.fill(", trail += $v", word, 1);
    open(text("for (; {0} < {0}_end; ++{0}{1})", i, step));
  }
  block(flow, budget);
  close(form == 0 ? text(" while (++{0} < {0}_end);", i) : "");
  if (dice_.one_in(2)) note(i);
}

/// Lanes with different selectors may or may not meet in a case that they share, even under maximal
/// reconvergence. So only a case that one value reaches has wave operations.
void Statements::choose(Flow flow, int budget) {
  flow.uniform = false;
  flow.may_break = true;
  const std::uint32_t cases = 2 + dice_.below(3);
  const std::uint32_t default_at = dice_.below(cases + 1);
  const bool waves = write_.scope.waves;
  open(text("switch ({})", write_.index(cases + 2)));
  bool fallen_into = false;
  for (std::uint32_t i = 0; i < cases; ++i) {
    const bool two_labels = i == 1 && dice_.one_in(3);
    write_.scope.waves = waves && !fallen_into && !two_labels && i != default_at;
    if (two_labels) line(text("case {}u:", cases));
    open(i == default_at ? "default:" : text("case {}u:", i));
    block(flow, budget / static_cast<int>(cases));
    fallen_into = dice_.one_in(4);
    close(fallen_into ? "" : " break;");
  }
  write_.scope.waves = waves;
  close();
}

/// No lane may leave it early, since the others would wait for it at a barrier.
void Statements::uniform_construct(const Flow& flow, int budget) {
  if (dice_.one_in(3)) {
    open(text("if ({} % 3u != 0u)", write_.uniform()));
    block(flow, budget);
    return close();
  }
  const std::string i = fresh('i');
  open(text("for (uint {0} = 0u; {0} <= {1} % 3u; ++{0})", i, write_.uniform()));
  write_.scope.variables.push_back({i, word, false});
  block(flow, budget);
  write_.scope.variables.pop_back();
  if (dice_.one_in(2)) {
    line(text("if (({} + {}) % 3u == 0u) break;", i, write_.uniform()));
    exchange();
  }
  close();
}

void Statements::sequence(const Flow& flow, int budget) {
  do {
    if (flow.depth <= 0 || budget < 2 || dice_.one_in(3)) {
      const bool can_jump = flow.may_break || !flow.leave.empty();
      can_jump&& dice_.one_in(4) ? jump(flow) : simple(flow);
      --budget;
      continue;
    }
    const int share = std::min(budget, 2 + static_cast<int>(dice_.below(10)));
    budget -= share;
    const std::uint32_t choice = dice_.below(5);
    if (flow.uniform && write_.scope.tile && dice_.one_in(3)) {
      uniform_construct(flow, share - 1);
    } else if (choice < 2) {
      branch(flow, share - 1);
    } else if (choice < 4) {
      loop(flow, share - 1);
    } else {
      choose(flow, share - 1);
    }
  } while (budget > 0);
}

}  // namespace wavegrid::differential
