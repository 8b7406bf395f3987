#include "runtime/bind.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/type_check.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::detail {
namespace {

void store_numbers(const Field& field, std::span<std::byte> block,
                   std::span<const Number> numbers) {
  if (numbers.size() != field.count()) {
    fail("it is {}, which takes {} number{}, and {} given", field.type_name(), field.count(),
         field.count() == 1 ? "" : "s",
         numbers.size() == 1 ? "1 was" : text("{} were", numbers.size()));
  }
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (!numbers[i].store(field.scalar, &block[field.offset_of(i)])) {
      fail("{}", describe_misfit(numbers[i], field.scalar));
    }
  }
}

/// The most that a struct around this field could be padded to a multiple of.
std::uint64_t alignment_of(const Field& field) {
  const std::uint64_t scalar = size_of(field.scalar);
  if (field.axes.empty()) return scalar;
  return std::max<std::uint64_t>(scalar * (field.count() <= 2 ? 2 : 4),
                                 std::min(field.axes[0].stride, 16U));
}

/// A host struct may be longer than the kernel's by the padding at its end.
void store_struct(std::span<std::byte> target, std::uint64_t alignment,
                  const Argument::Bytes& bytes) {
  if (bytes.size() < target.size() || bytes.size() > round_up(target.size(), alignment)) {
    fail(
        "the struct has {} bytes, and the kernel's has {}; give it the same members and padding, "
        "or pass the members one by one",
        bytes.size(), target.size());
  }
  std::memcpy(target.data(), bytes.data(), target.size());
}

}  // namespace

void check_same_device(const DeviceState& owner, const Context& context) {
  if (owner.context.get() != &context) {
    fail("it belongs to another Device than the kernel; make both with the same one");
  }
}

const char* kind_of(const decltype(Argument::value)& value) {
  constexpr std::array kinds{
      "a number",  "a list of numbers",       "a struct",       "a buffer", "an image",
      "a sampler", "an image with a sampler", "a texel buffer", "an array"};
  return kinds.at(value.index());
}

const char* kind_of(const Descriptor& value) {
  constexpr std::array kinds{"a buffer", "an image", "a sampler", "an image with a sampler",
                             "a texel buffer"};
  return kinds.at(value.index());
}

BoundArguments::BoundArguments(const Context& context, const NameIndex& names,
                               const Arguments& arguments, bool zero_rest)
    : context_(context), signature_(names.signature()) {
  const Signature& signature = signature_;
  std::size_t most_slots = signature.resources.size();
  for (const Argument& argument : arguments) {
    if (const auto* elements = std::get_if<Argument::Descriptors>(&argument.value))
      most_slots += elements->size();
  }
  // Both grow into the rest as arrays are bound.
  bindings_ = arena_.take<backend::Binding>(most_slots).first(signature.resources.size());
  slots_ = arena_.take<Slot>(most_slots).first(signature.resources.size());
  given_ = arena_.take<bool>(signature.parameters.size());
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (!signature.resources[i].used || signature.resources[i].size == 0) continue;
    slots_[i].bytes = arena_.take<std::byte>(signature.resources[i].size);
    bindings_[i].bytes = slots_[i].bytes;
  }
  for (const Argument& argument : arguments) bind(names, argument);
  check_complete(zero_rest);
  check_array_lengths();
  for (const Sampling& sampling : signature.samplings) check_sampling(sampling);
  check_misaligned_overlaps();
}

void BoundArguments::mark_given(const Parameter& parameter) {
  const auto index = static_cast<std::size_t>(&parameter - signature_.parameters.data());
  if (given_[index]) fail("{} is given twice", quote(signature_.short_name(parameter)));
  given_[index] = true;
}

void BoundArguments::bind(const NameIndex& names, const Argument& argument) {
  const auto* bytes = std::get_if<Argument::Bytes>(&argument.value);
  if (bytes != nullptr && bind_struct(argument.name, *bytes)) return;
  const Parameter* parameter = names.find(argument.name);
  if (parameter == nullptr) return;
  mark_given(*parameter);
  try {
    if (!parameter->field) {
      bind_resource(*parameter, argument);
    } else if (signature_.resources[parameter->resource].used) {
      bind_field(*parameter->field, slots_[parameter->resource].bytes, argument);
    }
  } catch (const Error& error) {
    throw Error(error.kind(), text("argument {}: {}", quote(argument.name), error.what()));
  }
}

/// Returns false if `name` is no struct or block.
bool BoundArguments::bind_struct(const std::string& name, const Argument::Bytes& bytes) {
  const std::string prefix = name + ".";
  std::optional<std::uint32_t> resource;
  std::uint64_t first = max_uint64;
  std::uint64_t end = 0;
  std::uint64_t alignment = 1;
  for (const Parameter& parameter : signature_.parameters) {
    const auto inside = [&](const std::string& other) { return other.starts_with(prefix); };
    if (!parameter.field || std::ranges::none_of(parameter.names, inside)) continue;
    if (resource && resource != parameter.resource) {
      fail("{} is ambiguous: two blocks hold a struct of that name", quote(name));
    }
    resource = parameter.resource;
    first = std::min(first, parameter.field->offset);
    end = std::max(end, parameter.field->end());
    alignment = std::max(alignment, alignment_of(*parameter.field));
    mark_given(parameter);
  }
  if (resource && signature_.resources[*resource].used) {
    const std::span<std::byte> target = slots_[*resource].bytes.subspan(first, end - first);
    with_context("argument " + quote(name), [&] { store_struct(target, alignment, bytes); });
  }
  return resource.has_value();
}

void BoundArguments::bind_field(const Field& field, std::span<std::byte> block,
                                const Argument& argument) {
  const auto* buffer = std::get_if<AnyBuffer>(&argument.value);
  const auto* braced = std::get_if<Argument::Descriptors>(&argument.value);
  if (braced != nullptr && braced->size() == 1) buffer = std::get_if<AnyBuffer>(&braced->front());
  if (const auto* number = std::get_if<Number>(&argument.value)) {
    if (field.axes.empty() && number->store(field.scalar, &block[field.offset])) return;
    store_numbers(field, block, {number, 1});
  } else if (const auto* numbers = std::get_if<Argument::Numbers>(&argument.value)) {
    store_numbers(field, block, *numbers);
  } else if (const auto* bytes = std::get_if<Argument::Bytes>(&argument.value)) {
    store_struct(block.subspan(field.offset, field.end() - field.offset), alignment_of(field),
                 *bytes);
  } else if (buffer != nullptr && field.scalar == ScalarType::uint64 && field.axes.empty()) {
    check_same_device(*Access::state(*buffer).device, context_);
    if (field.pointee) check_buffer(*buffer, {field.pointee.get(), 1});
    pointed_at_.push_back(buffer);
    const Number address = buffer->address();
    store_numbers(field, block, {&address, 1});
  } else {
    fail("it is {}, and {} was given", field.type_name(), kind_of(argument.value));
  }
}

void BoundArguments::check_complete(bool zero_rest) const {
  std::vector<std::string> missing;
  for (std::size_t i = 0; i < given_.size(); ++i) {
    const Parameter& parameter = signature_.parameters[i];
    const bool may_be_zero = zero_rest && parameter.field && !parameter.field->pointee;
    if (given_[i] || !parameter.used || may_be_zero) continue;
    missing.push_back(
        text("{} ({})", quote(signature_.short_name(parameter)), signature_.describe(parameter)));
  }
  if (missing.empty()) return;
  fail("missing argument{}: {}. Give a value for each parameter that the kernel uses",
       missing.size() == 1 ? "" : "s", join(missing));
}

}  // namespace wavegrid::detail
