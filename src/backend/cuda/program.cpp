// Chooses the form of a kernel that a launch needs, and queues it.
#include "backend/cuda/program.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <optional>

#include "backend/cuda/arguments.hpp"
#include "backend/cuda/function.hpp"

namespace wavegrid::cuda {
namespace {

using Bindings = std::span<const backend::Binding>;
using port::cuda::Launch;

bool overlap(const backend::Range& a, const backend::Range& b) {
  const Address first = Memory::start_of(a);
  const Address second = Memory::start_of(b);
  return std::max(first, second) < std::min(first + a.size, second + b.size);
}

/// Calls `visit` for each of these resources' buffers, and each element of their arrays.
template <class Visit>
void for_each_buffer(std::span<const std::uint32_t> resources, Bindings bindings,
                     const Visit& visit) {
  for (const std::uint32_t resource : resources) {
    const backend::Binding& binding = bindings[resource];
    if (binding.elements.empty()) visit(binding);
    for (const backend::Binding& element : binding.elements) visit(element);
  }
}

Extent threads_of(const geometry::Tiling& tiling) {
  Extent threads;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    threads[axis] =
        (tiling.group_count[axis] - 1) * tiling.group_size[axis] + tiling.last_size[axis];
  }
  return threads;
}

class Program final : public backend::Program {
 public:
  Program(std::shared_ptr<Context> context, const backend::ProgramDescription& description)
      : context_(std::move(context)),
        module_(description.module),
        kernel_{module_, description.signature, description.group_size,
                description.max_group_threads, description.wishes.max_registers},
        robust_(context_->gpu.adapter.robust || description.wishes.robust),
        max_count_(context_->gpu.adapter.info.limits.max_group_count) {
    const std::vector<Resource>& resources = description.signature.resources;
    for (std::uint32_t i = 0; i < resources.size(); ++i) {
      if (resources[i].used && resources[i].kind == Resource::Kind::buffer)
        (resources[i].written ? written_ : read_).push_back(i);
    }
  }

  bool full_waves() const override { return kernel_.group_size.x % 32 == 0; }

  backend::Usage usage() override {
    const std::scoped_lock lock(mutex_);
    const auto hungriest = std::ranges::max_element(functions_, {}, [](const Function& function) {
      return std::pair(function.usage.registers, function.usage.spilled_bytes);
    });
    return hungriest != functions_.end() ? hungriest->usage : backend::Usage{};
  }

  void prepare(const geometry::Tiling& tiling) override { function_for(launch_for(tiling), false); }

  void launch(const geometry::Tiling& tiling, Bindings bindings) override {
    const Launch launch = launch_for(tiling);
    const Function& function = function_for(launch, has_overlaps(bindings));
    PackedArguments arguments(context_, function.parameters, bindings);
    if (launch != Launch::groups) arguments.thread_count = threads_of(tiling);
    queue(bindings, arguments, [&](Stamp command) {
      if (launch != Launch::placed)
        return dispatch(function, tiling.group_count, arguments, command);
      for (const geometry::Region& region :
           geometry::regions(tiling, max_count_, geometry::Edges::full_groups)) {
        arguments.first_group = region.first;
        dispatch(function, region.count, arguments, command);
      }
    });
  }

  void launch_indirect(backend::Range counts, Bindings bindings) override {
    std::call_once(is_surveyed_, [&] { can_take_turns_ = port::cuda::can_take_turns(kernel_); });
    if (!can_take_turns_) {
      Extent count;
      download(*context_, counts, reinterpret_cast<std::byte*>(&count));
      if (count.volume() != 0) launch(geometry::tile(Groups(count), kernel_.group_size), bindings);
      return;
    }
    const Function& function = function_for(Launch::indirect, has_overlaps(bindings));
    // Blocks read the counts as they start, by when another block may have written there.
    std::optional<Memory> snapshot;
    if (kernel_.signature.uses_addresses || is_written(counts, bindings)) {
      const backend::Range kept{&snapshot.emplace(context_, counts.size), 0, counts.size};
      const Turn turn(*context_);
      copy(*context_, context_->current_line(), std::exchange(counts, kept), kept);
    }
    PackedArguments arguments(context_, function.parameters, bindings);
    arguments.group_counts = Memory::start_of(counts);
    queue(bindings, arguments, [&](Stamp command) {
      context_->queue.read(command, Memory::of(counts).history());
      dispatch(function, function.resident_blocks, arguments, command);
    });
  }

 private:
  Launch launch_for(const geometry::Tiling& tiling) const {
    const Extent& count = tiling.group_count;
    if (count.x > max_count_.x || count.y > max_count_.y || count.z > max_count_.z)
      return Launch::placed;
    return tiling.ragged() ? Launch::threads : Launch::groups;
  }

  bool is_written(const backend::Range& range, Bindings bindings) const {
    bool found = false;
    for_each_buffer(written_, bindings,
                    [&](const backend::Binding& other) { found |= overlap(range, other.range); });
    return found;
  }

  bool has_overlaps(Bindings bindings) const {
    bool found = false;
    for_each_buffer(read_, bindings, [&](const backend::Binding& binding) {
      found = found || is_written(binding.range, bindings);
    });
    return found;
  }

  const Function& function_for(Launch launch, bool overlaps) {
    auto& known = by_form_[2 * static_cast<std::size_t>(launch) + (overlaps ? 1 : 0)];
    if (const Function* const function = known.load(std::memory_order_acquire)) return *function;
    const std::scoped_lock lock(mutex_);
    if (known == nullptr) {
      known =
          &functions_.emplace_back(*context_, kernel_, port::cuda::Form{launch, robust_, overlaps});
    }
    return *known;
  }

  /// Runs `launches` in the device's order, between the copies of any stand-ins.
  template <class Launches>
  void queue(Bindings bindings, const PackedArguments& arguments, const Launches& launches) {
    Context& context = *context_;
    Line& line = context.current_line();
    const Turn turn(context);
    const auto copy_in = [&](const backend::Binding& binding) {
      if (binding.original.memory == nullptr) return;
      copy(context, line, binding.original, {binding.range.memory, 0, binding.original.size});
    };
    for_each_buffer(read_, bindings, copy_in);
    for_each_buffer(written_, bindings, copy_in);

    const Stamp command = context.queue.begin(line);
    for_each_buffer(read_, bindings, [&](const backend::Binding& binding) {
      context.queue.read(command, Memory::of(binding.range).history());
    });
    for_each_buffer(written_, bindings, [&](const backend::Binding& binding) {
      context.queue.write(command, Memory::of(binding.range).history());
    });
    for (const auto& memory : arguments.temporaries())
      context.queue.read(command, memory->history());
    if (kernel_.signature.uses_addresses) context.queue.write_anywhere(command);
    launches(command);

    for_each_buffer(written_, bindings, [&](const backend::Binding& binding) {
      if (binding.original.memory == nullptr) return;
      copy(context, line, {binding.range.memory, 0, binding.original.size}, binding.original);
    });
  }

  void dispatch(const Function& function, Extent blocks, PackedArguments& arguments,
                Stamp command) {
    const Api& api = context_->api;
    const Extent& size = kernel_.group_size;
    api.check(api.cuLaunchKernel(function.handle, blocks.x, blocks.y, blocks.z, size.x, size.y,
                                 size.z, 0, command.line->stream, arguments.pointers(), nullptr),
              "launching a kernel");
    ++context_->dispatches;
  }

  std::shared_ptr<Context> context_;
  spirv::Module module_;
  port::cuda::Kernel kernel_;
  bool robust_;
  Extent max_count_;
  std::vector<std::uint32_t> read_;  // the buffers that are used and never written
  std::vector<std::uint32_t> written_;
  std::once_flag is_surveyed_;
  bool can_take_turns_ = false;
  std::mutex mutex_;
  std::deque<Function> functions_;
  std::array<std::atomic<const Function*>, 8> by_form_{};
};

}  // namespace

std::unique_ptr<backend::Program> build_program(std::shared_ptr<Context> context,
                                                const backend::ProgramDescription& description) {
  return std::make_unique<Program>(std::move(context), description);
}

}  // namespace wavegrid::cuda
