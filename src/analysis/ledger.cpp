#include "analysis/ledger.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

#include "backend/cpu/memory.hpp"
#include "runtime/state.hpp"
#include "support/arithmetic.hpp"

namespace wavegrid::analysis {
namespace {

using std::uint32_t;
using std::uint64_t;

constexpr std::size_t max_entries = 64;  // of one allocation

uint32_t allocation_of(uint64_t address) {
  return static_cast<uint32_t>(address >> 32);
}

uint64_t address_of(backend::Range range) {
  return range.memory->address() + range.offset;
}

uint64_t address_of(const backend::Texels& image) {
  return static_cast<const cpu::Texels&>(image).address();
}

bool has_floats(const Layout& layout) {
  return std::ranges::any_of(layout.fields, is_float, &Field::scalar);
}

}  // namespace

void Ledger::add(Entry entry) {
  std::vector<Entry>& entries = entries_[allocation_of(entry.first)];
  std::erase_if(entries,
                [&](const Entry& old) { return old.first >= entry.first && old.end <= entry.end; });
  if (entries.size() == max_entries) entries.erase(entries.begin());
  entries.push_back(std::move(entry));
}

std::vector<const Ledger::Entry*> Ledger::find(uint64_t address, uint64_t bytes) const {
  std::vector<const Entry*> found;
  const auto entries = entries_.find(allocation_of(address));
  if (entries == entries_.end()) return found;
  for (const Entry& entry : entries->second | std::views::reverse) {
    if (address + std::max<uint64_t>(bytes, 1) > entry.first && address < entry.end)
      found.push_back(&entry);
  }
  return found;
}

void Ledger::note(const std::string& name, const Resource& resource,
                  const backend::Binding& binding) {
  for (const backend::Binding& element : binding.elements) note(name, resource, element);
  const backend::Range range =
      binding.original.memory != nullptr ? binding.original : binding.range;
  if (binding.image != nullptr) {
    const uint64_t first = address_of(*binding.image);
    add({first, first + 1, first, first, name});
  } else if (range.memory != nullptr) {
    const uint64_t first = address_of(range);
    add({first, first + range.size, first, first, name,
         resource.views.empty() ? BufferType{{}, texel_layout(binding.format)}
                                : resource.views.front()});
  }
}

void Ledger::note_launch(const Signature& signature, std::span<const backend::Binding> bindings) {
  for (const Parameter& parameter : signature.parameters) {
    if (!parameter.used) continue;
    const Resource& resource = signature.resources[parameter.resource];
    const backend::Binding& binding = bindings[parameter.resource];
    if (!parameter.field) {
      if (resource.written) note(signature.short_name(parameter), resource, binding);
    } else if (const Field& field = *parameter.field;
               field.pointee && field.offset + 8 <= binding.bytes.size()) {
      uint64_t first = 0;
      std::memcpy(&first, &binding.bytes[field.offset], sizeof first);
      add({first, first | max_uint32, first, first, signature.short_name(parameter),
           *field.pointee});
    }
  }
}

void Ledger::note_copy(backend::Range source, backend::Range target) {
  const uint64_t from = address_of(source);
  std::vector<Entry> copies;
  for (const Entry* entry : find(from, source.size)) {
    const uint64_t first = std::max(entry->first, from);
    const uint64_t end = std::min(entry->end, from + source.size);
    const uint64_t shift = address_of(target) - from;
    copies.push_back({first + shift, end + shift, entry->home + (first - entry->first),
                      entry->start, entry->name, entry->type});
  }
  for (Entry& copy : copies | std::views::reverse) add(std::move(copy));
}

Download Ledger::named(const std::vector<const Entry*>& entries, uint64_t address) {
  Download download;
  const std::string name = entries.empty() ? unnamed : entries.front()->name;
  download.key = {name, downloads_[name]++};
  download.address = address;
  for (const Entry* entry : entries)
    download.copies.push_back({entry->first, entry->end, entry->home});
  return download;
}

Download Ledger::describe(backend::Range range, ElementType type) {
  const std::vector<const Entry*> entries = find(address_of(range), range.size);
  Download download = named(entries, address_of(range));
  download.element = Layout::of(
      type.scalar.value_or(range.size % 4 == 0 ? ScalarType::uint32 : ScalarType::uint8));
  const Entry* const entry = entries.empty() ? nullptr : entries.front();
  if (entry == nullptr || entry->first > download.address || entry->type.element.size == 0)
    return download;

  const BufferType& seen = entry->type;
  const uint64_t skipped = entry->home + (address_of(range) - entry->first) - entry->start;
  const uint64_t header = skipped == 0 ? seen.header.size : 0;
  const bool fits = (skipped == 0 || (skipped >= seen.header.size &&
                                      (skipped - seen.header.size) % seen.element.size == 0)) &&
                    range.size >= header && (range.size - header) % seen.element.size == 0;
  // Kernels move floats as words, and the host knows better.
  if (!fits ||
      (has_floats(download.element) && !has_floats(seen.element) && !has_floats(seen.header))) {
    download.first_element = skipped / download.element.size;
    return download;
  }
  if (skipped == 0) download.header = seen.header;
  download.element = seen.element;
  download.first_element = skipped == 0 ? 0 : (skipped - seen.header.size) / seen.element.size;
  return download;
}

Download Ledger::describe(const detail::ImageState& image) {
  const uint64_t address = address_of(*image.texels);
  Download download = named(find(address, 1), address);
  download.element = texel_layout(image.format);
  download.format = image.format;
  download.size = image.size;
  return download;
}

}  // namespace wavegrid::analysis
