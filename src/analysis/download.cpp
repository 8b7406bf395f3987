#include "analysis/download.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "support/fail.hpp"

namespace wavegrid::analysis {
namespace {

using std::size_t;
using std::uint64_t;

/// One scalar of an element.
struct Column {
  const Field* field;
  uint64_t index;
  uint64_t offset;
  size_t bytes;
};

std::vector<Column> columns_of(const Layout& layout) {
  std::vector<Column> columns;
  for (const Field& field : layout.fields) {
    for (uint64_t i = 0; i < field.count(); ++i) {
      columns.push_back({&field, i, field.offset_of(i), size_of(field.scalar)});
    }
  }
  return columns;
}

std::string suffix_of(const Column& column) {
  std::string indices;
  uint64_t rest = column.index;
  for (auto axis = column.field->axes.rbegin(); axis != column.field->axes.rend(); ++axis) {
    indices.insert(0, text("[{}]", rest % axis->count));
    rest /= axis->count;
  }
  return (column.field->name.empty() ? "" : "." + column.field->name) + indices;
}

std::string place_of(const Download& download, uint64_t element) {
  if (!download.format) return text("{}[{}]", download.name(), download.first_element + element);
  const uint64_t row = element / download.size.x;
  return text("{}({},{},{})", download.name(), element % download.size.x, row % download.size.y,
              row / download.size.y);
}

double number_at(const Download& download, ScalarType type, uint64_t offset) {
  return Number::load(type, &download.bytes[offset]).to_double();
}

Tolerance default_tolerance(ScalarType type) {
  return {type == ScalarType::float16 ? 4e-3 : type == ScalarType::float32 ? 1e-5 : 1e-12};
}

bool is_close(double a, double b, Tolerance tolerance) {
  if (!std::isfinite(a) || !std::isfinite(b)) return a == b || (std::isnan(a) && std::isnan(b));
  return std::abs(a - b) <=
         tolerance.absolute + tolerance.relative * std::max(std::abs(a), std::abs(b));
}

/// Whether the scalars of two downloads agree.
class Judge {
 public:
  Judge(const Comparison& how, const Download& first, const Download& second)
      : how_(how), first_(first), second_(second) {}

  bool agree(const Column& column, uint64_t offset) {
    if (std::memcmp(&first_.bytes[offset], &second_.bytes[offset], column.bytes) == 0) return true;
    const ScalarType type = column.field->scalar;
    if (is_float(type)) return agree_as(type, offset);
    // A normalized texel is a float that was rounded.
    const bool is_rounded = first_.format && info_of(*first_.format).normalized();
    const bool is_noisy = usual_noise(type, offset) != 0;
    const double apart =
        std::abs(number_at(first_, type, offset) - number_at(second_, type, offset));
    if (apart <= noise(type, offset) + (is_rounded || is_noisy ? 1 : 0)) return true;
    // Integers that rounding moves may be the bits of floats.
    using enum ScalarType;
    const auto is_large = [&](const Download& download) {
      return std::abs(number_at(download, type, offset)) >=
             std::exp2(static_cast<double>(6 * column.bytes - 2));
    };
    if (!is_noisy || column.bytes == 1 || !(is_large(first_) || is_large(second_))) return false;
    if (column.bytes != 4) return agree_as(column.bytes == 2 ? float16 : float64, offset);
    return agree_as(float32, offset) ||
           (how_.makes_halves && agree_as(float16, offset) && agree_as(float16, offset + 2));
  }

 private:
  bool agree_as(ScalarType type, uint64_t offset) {
    Tolerance tolerance =
        how_.tolerance.value_or(default_tolerance(how_.adds_halves ? ScalarType::float16 : type));
    // Nudges may cancel in one element, and the more there are, the further out one of them lies.
    const double spread = std::max(1.0, std::log2(static_cast<double>(second_.count() + 1)) / 4);
    tolerance.absolute += std::max(noise(type, offset), spread * usual_noise(type, offset));
    return is_close(number_at(first_, type, offset), number_at(second_, type, offset), tolerance);
  }

  double noise(ScalarType type, uint64_t offset) const {
    double most = 0;
    if (how_.adds_halves && is_float(type)) {
      const double size = std::abs(number_at(second_, type, offset));
      most = std::isfinite(size) ? size / 64 : 0;
    }
    for (const Download* nudged : how_.nudged) {
      const double moved = number_at(*nudged, type, offset) - number_at(second_, type, offset);
      if (std::isfinite(moved)) most = std::max(most, 2 * std::abs(moved));
    }
    return most;
  }

  /// The median of this field, over the elements where it has any.
  double usual_noise(ScalarType type, uint64_t offset) {
    const uint64_t start = second_.header.size;
    if (how_.nudged.empty() || offset < start) return noise(type, offset);
    offset = start + (offset - start) % second_.element.size;
    const auto [known, is_new] = usual_.try_emplace({type, offset});
    std::vector<double> all;
    for (; is_new && offset < second_.bytes.size(); offset += second_.element.size) {
      if (const double own = noise(type, offset); own != 0) all.push_back(own);
    }
    if (all.empty()) return known->second;
    const auto middle = all.begin() + std::ssize(all) / 2 - (all.size() % 2 == 0 ? 1 : 0);
    std::ranges::nth_element(all, middle);
    return known->second = *middle;
  }

  const Comparison& how_;
  const Download& first_;
  const Download& second_;
  std::map<std::pair<ScalarType, uint64_t>, double> usual_;
};

/// The same for any order of the elements.
uint64_t digest_of(const Download& download, const std::vector<Column>& columns) {
  uint64_t sum = 0;
  for (uint64_t at = download.header.size; at < download.bytes.size();
       at += download.element.size) {
    uint64_t digest = 1;
    for (const Column& column : columns) {
      uint64_t bits = 0;
      std::memcpy(&bits, &download.bytes[at + column.offset], column.bytes);
      for (int round = 0; round < 2; ++round)
        digest = ((digest + bits) ^ digest >> 31) * 0x9e3779b97f4a7c15;
    }
    sum += digest ^ digest >> 32;
  }
  return sum;
}

std::vector<double> sorted(const Download& download, const Column& column) {
  std::vector<double> numbers;
  for (uint64_t at = download.header.size; at < download.bytes.size();
       at += download.element.size) {
    numbers.push_back(number_at(download, column.field->scalar, at + column.offset));
  }
  std::ranges::sort(numbers,
                    [](double a, double b) { return std::isnan(b) ? !std::isnan(a) : a < b; });
  return numbers;
}

bool have_one_shape(const Download& first, const Download& second) {
  return first.bytes.size() == second.bytes.size() && first.header.size == second.header.size &&
         first.element.size == second.element.size;
}

}  // namespace

Layout texel_layout(Format format) {
  const FormatInfo info = info_of(format);
  Layout layout = Layout::of(info.stored);
  if (info.channels > 1) {
    layout.fields.front().axes = {{info.channels, static_cast<std::uint32_t>(layout.size)}};
  }
  layout.size = info.texel_bytes();
  return layout;
}

checker::Spot Download::home_of(uint64_t offset) const {
  uint64_t at = address + offset;
  const auto copy = std::ranges::find_if(
      copies, [&](const Copy& one) { return at >= one.first && at < one.end; });
  if (copy != copies.end()) at += copy->source - copy->first;
  return {static_cast<std::uint32_t>(at >> 32), at & 0xffffffff};
}

std::optional<Difference> Comparison::difference(const Download& first,
                                                 const Download& second) const {
  if (!have_one_shape(first, second)) {
    return Difference{"the size of " + first.name(), text("{} bytes", first.bytes.size()),
                      text("{} bytes", second.bytes.size()), 0, 1};
  }
  if (first.bytes.empty() ||
      std::memcmp(first.bytes.data(), second.bytes.data(), first.bytes.size()) == 0) {
    return std::nullopt;
  }
  Judge judge(*this, first, second);
  std::optional<Difference> found;
  const auto compare = [&](const std::vector<Column>& columns, uint64_t start, const auto& name) {
    const auto column = std::ranges::find_if_not(
        columns, [&](const Column& one) { return judge.agree(one, start + one.offset); });
    if (column == columns.end()) return;
    if (!found) {
      const ScalarType type = column->field->scalar;
      const uint64_t offset = start + column->offset;
      found = {
          name() + suffix_of(*column), Number::load(type, &first.bytes[offset]).to_string(type),
          Number::load(type, &second.bytes[offset]).to_string(type), first.format ? start : offset};
    }
    ++found->elements;
  };
  compare(columns_of(first.header), 0, [&] { return first.name(); });
  const std::vector<Column> columns = columns_of(first.element);
  for (uint64_t at = 0, count = first.count(); at < count; ++at) {
    compare(columns, first.header.size + at * first.element.size,
            [&] { return place_of(first, at); });
  }
  return found;
}

bool Comparison::same_in_any_order(const Download& first, const Download& second) const {
  if (!have_one_shape(first, second)) return false;
  Judge judge(*this, first, second);
  for (const Column& column : columns_of(first.header)) {
    if (!judge.agree(column, column.offset)) return false;
  }
  std::vector<Column> columns = columns_of(first.element);
  if (digest_of(first, columns) == digest_of(second, columns)) return true;
  // Floats that are only close cannot be matched up, so each field of them is sorted apart.
  const auto floats = std::ranges::stable_partition(
      columns, [](const Column& column) { return !is_float(column.field->scalar); });
  const std::vector<Column> integers(columns.begin(), floats.begin());
  return digest_of(first, integers) == digest_of(second, integers) &&
         std::ranges::all_of(floats, [&](const Column& column) {
           const Tolerance allowed = tolerance.value_or(default_tolerance(column.field->scalar));
           return std::ranges::equal(sorted(first, column), sorted(second, column),
                                     [&](double a, double b) { return is_close(a, b, allowed); });
         });
}

}  // namespace wavegrid::analysis
