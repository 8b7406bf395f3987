#include "engine/translate/numbers.hpp"

#include <bit>

namespace wavegrid::engine {

using std::uint32_t;
using std::uint64_t;

Value wrapped(Builder& build, Value value, uint32_t bits) {
  return bits < 32 ? build(Op::bit_and, value, (uint64_t{1} << bits) - 1) : value;
}

Value sign_extended(Builder& build, Value value, uint32_t bits) {
  return bits < 32 ? build(Op::sar, build(Op::shl, value, 32 - bits), 32 - bits) : value;
}

Value resized(Builder& build, Value value, uint32_t from, uint32_t to, bool is_signed) {
  if (from == to) return value;
  if (to < from) return wrapped(build, from == 64 ? build(Op::low, value) : value, to);
  if (is_signed) value = sign_extended(build, value, from);
  if (to < 64) return is_signed ? wrapped(build, value, to) : value;
  return build(Op::join, value, is_signed ? build(Op::sar, value, 31) : build.word(0));
}

Values regrouped(Builder& build, const Values& values, uint32_t from, uint32_t to) {
  if (from == to) return values;
  if ((from == 64 && to != 32) || (to == 64 && from != 32)) {
    return regrouped(build, regrouped(build, values, from, 32), 32, to);
  }
  Values pieces;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Value value = values[i];
    if (from == 64) {
      pieces.insert(pieces.end(), {build(Op::low, value), build(Op::high, value)});
    } else if (to < from) {
      for (uint32_t shift = 0; shift < from; shift += to) {
        const Value rest = build(Op::shr, value, shift);
        pieces.push_back(shift + to < from ? wrapped(build, rest, to) : rest);
      }
    } else if (i * from % to == 0) {
      pieces.push_back(value);
    } else {
      pieces.back() = to == 64
                          ? build(Op::join, pieces.back(), value)
                          : build(Op::bit_or, pieces.back(), build(Op::shl, value, i * from % to));
    }
  }
  return pieces;
}

Value highest_bit(Builder& build, Value value) {
  return build(Op::sub, build.like(value, build.kind(value) == Kind::wide ? 63 : 31),
               build(Op::leading_zeros, value));
}

Value lowest_bit(Builder& build, Value value) {
  return highest_bit(build, build(Op::bit_and, value, build(Op::sub, build.like(value, 0), value)));
}

Real Real::load(Builder& build, Value value, uint32_t bits) {
  return {build, bits == 16 ? build(Op::half_to_float, value) : value};
}

Value Real::store(uint32_t bits) const {
  return bits == 16 ? (*build_)(Op::float_to_half, value_) : value_;
}

Real Real::operator()(double number) const {
  return {*build_,
          build_->like(value_, is_wide() ? std::bit_cast<uint64_t>(number)
                                         : std::bit_cast<uint32_t>(static_cast<float>(number)))};
}

Real Real::apply(Math function, Real other) const {
  return {*build_, build_->emit(Op::math, {value_, other.value_}, Immediate(function))};
}

Real dot(const Reals& a, const Reals& b) {
  Real sum = a.at(0) * b.at(0);
  for (std::size_t i = 1; i < a.size(); ++i) sum = sum + a[i] * b.at(i);
  return sum;
}

}  // namespace wavegrid::engine
