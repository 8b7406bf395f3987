#include "io/array.hpp"

#include <algorithm>
#include <cmath>

#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::io {
namespace {

// Only a struct around a huge array has more, and its slots would not fit in memory.
constexpr std::uint64_t max_slots = 1 << 22;

/// The shape that is left when the last axes of plain numbers become elements of `scalars` each.
Shape shape_in_elements(Shape shape, std::uint64_t scalars, const std::string& type) {
  const std::uint64_t total = product(shape);
  const std::string given = to_string(shape);
  if (scalars == 1) return shape;
  const bool is_list = std::ranges::count(shape, total) != 0;
  std::uint64_t taken = 1;
  for (; !shape.empty() && taken < scalars; shape.pop_back()) taken *= shape.back();
  if (taken == scalars) return shape.empty() ? Shape{1} : shape;
  if (is_list && total % scalars == 0) return {total / scalars};
  fail("the data has shape {}, and the kernel's elements ({}) take {} numbers each", given, type,
       scalars);
}

/// Which sample of a pixel each of `wanted` channels takes. -1 stands for an opaque alpha.
std::vector<int> channel_sources(std::uint64_t channels, std::uint64_t wanted) {
  const bool is_colour = channels >= 3;
  const int alpha = channels % 2 == 0 ? static_cast<int>(channels) - 1 : -1;
  if (is_colour && wanted < 3) {
    fail("the picture is in colour, and the kernel takes {} channel{}; save it as grey", wanted,
         wanted == 1 ? "" : "s");
  }
  std::vector<int> sources{0, is_colour ? 1 : 0, is_colour ? 2 : 0, alpha};
  if (wanted == 2) sources[1] = alpha;
  sources.resize(wanted);
  return sources;
}

/// The source's slots in the order of the target's.
std::vector<Slot> slots_by_name(const Layout& source, const Layout& target) {
  std::vector<Slot> all = slots_of(source);
  std::vector<std::string> names;
  for (const Field& field : source.fields) names.push_back(field.name);
  if (!target.is_struct()) {
    if (names.size() == 1) return all;
    fail("the data has the fields {}, and the kernel takes plain {}; save one field", join(names),
         target.name);
  }
  std::vector<Slot> ordered;
  for (const Field& field : target.fields) {
    const auto found = std::ranges::find(source.fields, field.name, &Field::name);
    if (found == source.fields.end()) {
      fail("the kernel's {} has a field {}, and the data has only: {}", target.name,
           quote(field.name), join(names));
    }
    if (found->count() != field.count()) {
      fail("the field {} is {} in the kernel and {} in the data", quote(field.name),
           field.type_name(), found->type_name());
    }
    std::ranges::copy_if(all, std::back_inserter(ordered),
                         [&](const Slot& slot) { return slot.field == &*found; });
  }
  return ordered;
}

Number rescale(Number number, std::uint32_t from, std::uint32_t to, ScalarType target) {
  if (from != 0 && is_float(target)) return number.to_double() / from;
  if (to == 0 || (from == 0 && !number.is_float())) return number;
  const double level = number.to_double() / std::max(from, 1U);
  if (!(level >= 0 && level <= 1))
    fail("{} is outside 0 to 1, the range of this image format", number.to_string());
  return std::round(level * to);
}

}  // namespace

Array Array::zeros(Layout element, Shape shape, std::uint64_t max_bytes) {
  const std::uint64_t size = saturating_multiply(product(shape), element.size);
  if (size > max_bytes) {
    fail("{} elements of {} are over the limit of {}; use less data", to_string(shape),
         element.name, bytes_text(max_bytes));
  }
  return {std::move(element), std::move(shape), std::string(size, '\0')};
}

Number Slot::load(const Array& array, std::uint64_t element) const {
  return Number::load(scalar, &array.data()[element * array.element.size + offset]);
}

void Slot::store(Array& array, std::uint64_t element, Number number) const {
  if (number.store(scalar, &array.data()[element * array.element.size + offset])) return;
  fail("element {}{}: {}", element, field->name.empty() ? "" : ", field " + quote(field->name),
       describe_misfit(number, scalar));
}

std::vector<Slot> slots_of(const Layout& layout) {
  if (layout.scalar_count() > max_slots) {
    fail("one {} holds over {} numbers; use a .bin file for it", layout.name, max_slots);
  }
  std::vector<Slot> slots;
  for (const Field& field : layout.fields) {
    for (std::uint64_t i = 0; i < field.count(); ++i)
      slots.push_back({field.scalar, field.offset_of(i), &field, i});
  }
  return slots;
}

std::uint64_t product(const Shape& shape) {
  std::uint64_t total = 1;
  for (const std::uint64_t size : shape) total = saturating_multiply(total, size);
  return total;
}

std::string to_string(const Shape& shape) {
  std::vector<std::string> sizes;
  for (const std::uint64_t size : shape) sizes.push_back(std::to_string(size));
  return text("({}{})", join(sizes), shape.size() == 1 ? "," : "");
}

Array convert(Array source, const Layout& element, std::uint32_t full_scale,
              std::uint64_t max_bytes) {
  const std::vector<Slot> to = slots_of(element);
  const bool by_name = source.element.is_struct();
  const std::vector<Slot> from =
      by_name ? slots_by_name(source.element, element) : slots_of(source.element);

  // A picture's last axis is its channels. Plain buffers of scalars take the samples as they lie.
  Shape shape = source.shape;
  std::vector<int> channels;
  if (source.full_scale != 0 && !element.is_struct() && to.size() <= 4 &&
      !element.fields[0].axes.empty()) {
    channels = channel_sources(shape.size() == 3 ? shape[2] : 1, to.size());
    shape.resize(2);
  } else if (!by_name || !element.is_struct()) {
    if (from.size() > 1) shape.push_back(from.size());
    shape = shape_in_elements(shape, to.size(), element.name);
  }

  const bool same_scale =
      source.full_scale == full_scale || (full_scale == 0 && !is_float(to[0].scalar));
  const auto scalar = element.dense_scalar();
  if (!by_name && channels.empty() && same_scale && scalar &&
      scalar == source.element.dense_scalar() && std::ranges::is_sorted(to, {}, &Slot::offset) &&
      source.bytes.size() <= max_bytes) {
    return {element, shape, std::move(source.bytes), full_scale};
  }

  Array result = Array::zeros(element, shape, max_bytes);
  result.full_scale = full_scale;
  const std::uint64_t stride =
      channels.empty() ? to.size() : source.count() / std::max<std::uint64_t>(result.count(), 1);
  for (std::uint64_t index = 0; index < result.count(); ++index) {
    for (std::size_t i = 0; i < to.size(); ++i) {
      const std::uint64_t at =
          index * stride +
          (channels.empty() ? i : static_cast<std::uint64_t>(std::max(channels[i], 0)));
      const Number number = !channels.empty() && channels[i] < 0
                                ? source.full_scale
                                : from[at % from.size()].load(source, at / from.size());
      to[i].store(result, index, rescale(number, source.full_scale, full_scale, to[i].scalar));
    }
  }
  return result;
}

}  // namespace wavegrid::io
