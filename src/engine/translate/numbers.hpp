// Numbers of 8 to 64 bits, on instructions that know only words and wides.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/translate/builder.hpp"

namespace wavegrid::engine {

/// Drops what an instruction has carried past `bits`.
Value wrapped(Builder& build, Value value, std::uint32_t bits);
/// Fills the word from the sign of a narrower integer.
Value sign_extended(Builder& build, Value value, std::uint32_t bits);
Value resized(Builder& build, Value value, std::uint32_t from, std::uint32_t to, bool is_signed);
/// The same bits, cut into pieces of another size, lowest first.
Values regrouped(Builder& build, const Values& values, std::uint32_t from, std::uint32_t to);
/// The number of the highest or the lowest set bit, or -1.
Value highest_bit(Builder& build, Value value);
Value lowest_bit(Builder& build, Value value);

/// A float to compute with. A half is held as a word-sized float until it is stored.
class Real {
 public:
  Real(Builder& build, Value value) : build_(&build), value_(value) {}
  /// From a float of this size as SPIR-V has it, and back.
  static Real load(Builder& build, Value value, std::uint32_t bits);
  Value store(std::uint32_t bits) const;

  Value value() const { return value_; }
  /// A constant of the same size.
  Real operator()(double number) const;
  Real apply(Op op) const { return {*build_, (*build_)(op, value_)}; }
  Real apply(Op op, Real other) const { return {*build_, (*build_)(op, value_, other.value_)}; }
  Real apply(Math function, Real other) const;

  Real operator+(Real other) const { return apply(Op::fadd, other); }
  Real operator-(Real other) const { return apply(Op::fsub, other); }
  Real operator*(Real other) const { return apply(Op::fmul, other); }
  Real operator/(Real other) const { return apply(Op::fdiv, other); }
  Real operator-() const { return {*build_, (*build_)(Op::bit_xor, value_, sign_bit())}; }
  Value operator<(Real other) const { return apply(Op::flt, other).value_; }

  Real magnitude() const { return {*build_, (*build_)(Op::bit_and, value_, ~sign_bit())}; }
  Real clamped(Real low, Real high) const { return apply(Op::fmax, low).apply(Op::fmin, high); }
  /// This where the condition holds, else `other`.
  Real where(Value condition, Real other) const {
    return {*build_, (*build_)(Op::select, condition, value_, other.value_)};
  }

 private:
  bool is_wide() const { return build_->kind(value_) == Kind::wide; }
  std::uint64_t sign_bit() const { return std::uint64_t{1} << (is_wide() ? 63 : 31); }

  Builder* build_;
  Value value_;
};

using Reals = std::vector<Real>;

Real dot(const Reals& a, const Reals& b);

}  // namespace wavegrid::engine
