#include "bench/device_sides.hpp"

#include <utility>

#include <wavegrid/algorithm.hpp>

#include "timing/stopwatch.hpp"

namespace wavegrid::bench {
namespace {

using Word = std::uint32_t;
using Work = std::function<void()>;

constexpr const char* copy_kernel = R"(
StructuredBuffer<uint4> from;
RWStructuredBuffer<uint4> to;
[numthreads(256, 1, 1)] void main(uint id : SV_DispatchThreadID) { to[id] = from[id]; })";

constexpr const char* scatter_kernel = R"(
StructuredBuffer<uint> indices;
StructuredBuffer<T> values;
RWStructuredBuffer<Atomic<T>> target;
[numthreads(256, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  target[indices[id]].add(values[id]);
})";

struct Buffers {
  AnyPairs input;
  AnyPairs output;
  Count count;
};

/// Both sides use one upload of the inputs.
struct Uploads {
  Device device;
  Stopwatch stopwatch;
  Kept<AnyBuffer> keys = {};
  Kept<AnyBuffer> values = {};
};

class DeviceSide : public Side {
 public:
  explicit DeviceSide(std::shared_ptr<Uploads> uploads) : uploads_(std::move(uploads)) {}

  Timing run(const Case& one, const Inputs& inputs, Outputs& outputs) final {
    const auto upload = [&](const Column& column) {
      const AnyBuffer buffer = allocate(column.type(), column.size());
      buffer.upload_bytes(column.bytes());
      return buffer;
    };
    const auto room_for = [&](const Column& column) {
      return allocate(column.type(), counts(one.algorithm) ? inputs.keys.size() : column.size());
    };
    const Buffers buffers{{uploads_->keys.get(one.keys, inputs.keys, upload),
                           uploads_->values.get(one.values, inputs.values, upload)},
                          {room_for(outputs.first), room_for(outputs.second)},
                          device().allocate<Word>(1)};
    const auto overwrite = [&] {
      for (const AnyBuffer& output :
           {buffers.output.keys, buffers.output.values, AnyBuffer(buffers.count)}) {
        Buffer<Word>(output).fill(filling(one.algorithm) * 0x01010101U);
      }
    };

    const Work work = prepare(one, buffers);
    overwrite();
    const double milliseconds =
        median_of_runs([&] { return uploads_->stopwatch.milliseconds(work); });
    overwrite();
    const std::uint64_t before = device().statistics().bytes_allocated;
    work();
    const std::uint64_t scratch = device().statistics().bytes_allocated - before;
    buffers.output.keys.slice(0, outputs.first.size()).download_bytes(outputs.first.bytes());
    buffers.output.values.slice(0, outputs.second.size()).download_bytes(outputs.second.bytes());
    if (counts(one.algorithm)) outputs.count = buffers.count.download().front();
    return {milliseconds, scratch};
  }

 protected:
  const Device& device() const { return uploads_->device; }

  /// The work may refer to both arguments.
  virtual Work prepare(const Case& one, const Buffers& buffers) const = 0;

 private:
  AnyBuffer allocate(ScalarType type, std::size_t size) const {
    return device().allocate({size_of(type), type}, size, {.zeroed = false});
  }

  std::shared_ptr<Uploads> uploads_;
};

void queue_algorithm(const Case& one, const Buffers& buffers) {
  const auto& [input, output, count] = buffers;
  const bool has_values = !input.values.empty();
  switch (one.algorithm) {
    case Algorithm::copy: output.keys.copy_from(input.keys); break;
    case Algorithm::reduce: reduce_into(input.keys, Op::sum, output.keys); break;
    case Algorithm::scan: scan_into(input.keys, Op::sum, output.keys, {.exclusive = true}); break;
    case Algorithm::compact:
    case Algorithm::compact_any_order:
      compact_into(input.keys, has_values ? Selector(input.values) : Selector(less(one.n)),
                   output.keys, count, {.ordered = one.algorithm == Algorithm::compact});
      break;
    case Algorithm::partition:
      partition_into(input.keys, less(one.n), output.keys, output.values, count);
      break;
    case Algorithm::unique: unique_into(input.keys, output.keys, count); break;
    case Algorithm::run_length_encode: run_length_encode_into(input.keys, output, count); break;
    case Algorithm::reduce_by_key: reduce_by_key_into(input, Op::sum, output, count); break;
    case Algorithm::sort:
      has_values ? sort_pairs_into(input, output) : sort_into(input.keys, output.keys);
      break;
    case Algorithm::histogram:
      histogram_into(input.keys, Buffer<Word>(output.keys),
                     {.range = is_float(one.keys.type) ? std::optional(BinRange{}) : std::nullopt});
      break;
    case Algorithm::scatter_add: scatter_add(output.keys, input.keys, input.values); break;
  }
}

class Algorithms final : public DeviceSide {
 public:
  using DeviceSide::DeviceSide;

  std::string name() const override { return "wavegrid"; }
  bool has(const Case& /*one*/) const override { return true; }

 private:
  Work prepare(const Case& one, const Buffers& buffers) const override {
    const AnyBuffer& from = buffers.input.keys;
    // A kernel shows the speed that kernels can reach, which a copy command need not.
    if (one.algorithm == Algorithm::copy && from.size() % 4 == 0) {
      return [&, kernel = device().load(Source::slang(copy_kernel))] {
        kernel(Threads{from.size() / 4}, {{"from", from}, {"to", buffers.output.keys}});
      };
    }
    return [&] { queue_algorithm(one, buffers); };
  }
};

class PlainAtomics final : public DeviceSide {
 public:
  using DeviceSide::DeviceSide;

  std::string name() const override { return "plain atomics"; }
  bool has(const Case& one) const override {
    return one.algorithm == Algorithm::scatter_add &&
           (!is_float(one.values.type) || device().info().has("shaderBufferFloat32AtomicAdd"));
  }

 private:
  Work prepare(const Case& one, const Buffers& buffers) const override {
    const KernelOptions options{.defines = {{"T", is_float(one.values.type) ? "float" : "uint"}}};
    return [&, kernel = device().load(Source::slang(scatter_kernel), options)] {
      kernel(Threads{buffers.input.keys.size()}, {{"indices", buffers.input.keys},
                                                  {"values", buffers.input.values},
                                                  {"target", buffers.output.keys}});
    };
  }
};

}  // namespace

DeviceSides open_sides(const Device& device, bool always_ahead) {
  const auto uploads = std::make_shared<Uploads>(Uploads{device, Stopwatch(device, always_ahead)});
  return {std::make_unique<Algorithms>(uploads), std::make_unique<PlainAtomics>(uploads)};
}

}  // namespace wavegrid::bench
