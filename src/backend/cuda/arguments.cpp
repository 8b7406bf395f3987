#include "backend/cuda/arguments.hpp"

#include <cstring>

#include "support/arithmetic.hpp"

namespace wavegrid::cuda {
namespace {

static_assert(sizeof(Extent) == 12, "a kernel reads it as three words");

std::vector<port::cuda::TableEntry> table_of(const backend::Binding& array) {
  std::vector<port::cuda::TableEntry> table;
  table.reserve(array.elements.size());
  for (const backend::Binding& element : array.elements)
    table.push_back({Memory::start_of(element.range), element.range.size});
  return table;
}

}  // namespace

// NOLINTNEXTLINE(*-member-init)
PackedArguments::PackedArguments(const std::shared_ptr<Context>& context,
                                 std::span<const port::cuda::Parameter> parameters,
                                 std::span<const backend::Binding> bindings) {
  using enum port::cuda::Parameter::Kind;
  std::byte* next = values_.data();
  const auto keep = [&](std::uint64_t value) {
    return std::memcpy(std::exchange(next, next + sizeof value), &value, sizeof value);
  };
  void** slot = pointers_.data();
  for (const auto [kind, resource] : parameters) {
    switch (kind) {
      case pointer: *slot = keep(Memory::start_of(bindings[resource].range)); break;
      case size: *slot = keep(bindings[resource].range.size); break;
      case table: {
        const auto entries = table_of(bindings[resource]);
        *slot = keep(upload_temporary(context, std::as_bytes(std::span(entries))));
        break;
      }
      case block: {
        const std::span<const std::byte> bytes = bindings[resource].bytes;
        *slot = next;
        next += round_up(bytes.size(), 16);
        if (bytes.empty()) break;
        std::memset(next - 16, 0, 16);
        std::memcpy(*slot, bytes.data(), bytes.size());
        break;
      }
      case block_pointer: *slot = keep(upload_temporary(context, bindings[resource].bytes)); break;
      case port::cuda::Parameter::Kind::thread_count: *slot = &this->thread_count; break;
      case port::cuda::Parameter::Kind::first_group: *slot = &this->first_group; break;
      case port::cuda::Parameter::Kind::group_counts: *slot = &this->group_counts; break;
    }
    ++slot;
  }
}

Address PackedArguments::upload_temporary(const std::shared_ptr<Context>& context,
                                          std::span<const std::byte> bytes) {
  temporaries_.push_back(std::make_unique<Memory>(context, round_up(bytes.size(), 16)));
  const backend::Range range{temporaries_.back().get(), 0, bytes.size()};
  upload(*context, range, bytes.data());
  return Memory::start_of(range);
}

}  // namespace wavegrid::cuda
