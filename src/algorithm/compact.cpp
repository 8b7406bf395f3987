#include <wavegrid/algorithm.hpp>

#include "algorithm/key_range.hpp"
#include "algorithm/library.hpp"
#include "algorithm/tuning.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid {
namespace algorithm {
namespace {

// The scratch holds the count, the ticket counter, and from word 8 on a status for each tile.
constexpr std::uint32_t status_stride = 8;

void check_selector(const AnyBuffer& input, const Selector& keep) {
  if (!keep.by_flags) {
    const auto scalar = input.element_type().scalar;
    if (!scalar || size_of(*scalar) < 4) {
      fail("a comparison needs elements that are 32- or 64-bit integers or floats; use flags");
    }
    key_range(keep.comparison, *scalar);
    return;
  }
  const auto scalar = keep.flags.element_type().scalar;
  if (!scalar || is_float(*scalar) || (size_of(*scalar) != 1 && size_of(*scalar) != 4)) {
    fail("flags must be 8- or 32-bit integers, and these are {}",
         scalar ? name_of(*scalar) : "no numbers");
  }
  if (keep.flags.size() != input.size()) {
    fail("there are {} flags for {} elements; give one for each", keep.flags.size(), input.size());
  }
}

void check(const CompactJob& job) {
  const Device device = job.input.device();
  const ElementType& type = job.input.element_type();
  check_selector(job.input, job.keep);
  if (!job.indices && type.size % 4 != 0) {
    fail(
        "an element must be a multiple of 4 bytes, and these have {}; widen them, or compact their "
        "indices",
        type.size);
  }
  if (!job.indices && (job.output.element_type().size != type.size ||
                       job.output.element_type().scalar != type.scalar)) {
    fail("the output must have the input's element type");
  }
  if (job.count.empty()) fail("the count's buffer is empty; it needs one element");
  check_bindable("input", job.input, device);
  check_bindable("buffer of flags", job.keep.flags, device);
  check_bindable("output", job.output, device);
  const AnyBuffer count = job.count.slice(0, 1);
  check_bindable("count", count, device);
  // A group may read another's tile again, so even compacting in place is not safe.
  check_apart("the input and the output", job.input, job.output);
  check_apart("the flags and the output", job.keep.flags, job.output);
  check_apart("the input and the count", job.input, count);
  check_apart("the flags and the count", job.keep.flags, count);
  check_apart("the output and the count", job.output, count);
}

void check_and_run(const CompactJob& job) {
  with_context("compact", [&] {
    check(job);
    run_compact(job, compact_tuning(job.input.device().info(), job.input.size()));
  });
}

AnyBuffer compact_and_trim(const AnyBuffer& input, const Selector& keep, bool indices,
                           CompactOptions options) {
  const Device device = input.device();
  const AnyBuffer output =
      device.allocate(indices ? ElementType::of<std::uint32_t>() : input.element_type(),
                      input.size(), {.zeroed = false});
  const auto count = device.allocate<std::uint32_t>(1, {.zeroed = false});
  check_and_run({input, keep, output, count, indices, options.ordered});
  return output.slice(0, count.download().front());
}

}  // namespace

void run_compact(const CompactJob& job, const CompactTuning& tuning) {
  const Buffer<std::uint32_t> count = job.count.slice(0, 1);
  if (job.input.empty()) {
    count.fill(0);
    return;
  }
  const Device device = job.input.device();
  const bool by_flags = job.keep.by_flags;
  const ScalarType key_type =
      (by_flags ? job.keep.flags : job.input).element_type().scalar.value_or(ScalarType::uint32);
  std::vector<ConstantValue> constants{
      {"items", tuning.items},
      {"ordered", job.ordered},
      {"tickets", tuning.tickets},
      {"max_spins", tuning.max_spins},
      {"status_stride", status_stride},
      {"value_words", job.indices ? 0 : job.input.element_type().size / 4},
      {"key_bytes", size_of(key_type)},
      {"input_is_short", job.input.size() < tuning.tile_size()},
      {"output_is_short", job.output.size() < job.input.size()}};
  if (!by_flags) constants.emplace_back("float_keys", is_float(key_type));
  const Kernel kernel = library_kernel(device, by_flags ? "compact_flags.spv" : "compact.spv",
                                       tuning.threads, std::move(constants));

  const std::uint64_t tiles = divide_up(job.input.size(), tuning.tile_size());
  const bool needs_scratch = job.ordered || by_flags;
  const auto scratch =
      needs_scratch
          ? device.allocate<std::uint32_t>(status_stride * (1 + (job.ordered ? tiles : 0)))
          : count;
  if (!needs_scratch) count.fill(0);

  // A buffer that the kernel will not touch still needs a binding.
  const Extended values = extend_to_alignment(by_flags && job.indices ? scratch : job.input, 4);
  const Extended output = extend_to_alignment(job.output.empty() ? scratch : job.output, 4);
  Arguments arguments{{"values", values.bytes},       {"first_value", values.skip},
                      {"output", output.bytes},       {"first_output", output.skip},
                      {"scratch", scratch},           {"size", job.input.size()},
                      {"capacity", job.output.size()}};
  if (by_flags) {
    const Extended flags = extend_to_alignment(job.keep.flags, size_of(key_type));
    arguments.insert(arguments.end(), {{"flags", flags.bytes}, {"first_flag", flags.skip}});
  } else {
    const KeyRange range = key_range(job.keep.comparison, key_type);
    arguments.insert(arguments.end(), {{"total_kept", count},
                                       {"least", {range.least & max_uint32, range.least >> 32}},
                                       {"span", {range.span & max_uint32, range.span >> 32}},
                                       {"outside", range.outside}});
  }
  kernel(Groups{tiles}, arguments);
  if (by_flags) count.copy_from(scratch.slice(0, 1));
}

}  // namespace algorithm

void compact_into(const AnyBuffer& input, const Selector& keep, const AnyBuffer& output,
                  const Buffer<std::uint32_t>& count, CompactOptions options) {
  algorithm::check_and_run({input, keep, output, count, false, options.ordered});
}

void compact_indices_into(const AnyBuffer& input, const Selector& keep,
                          const Buffer<std::uint32_t>& output, const Buffer<std::uint32_t>& count,
                          CompactOptions options) {
  algorithm::check_and_run({input, keep, output, count, true, options.ordered});
}

AnyBuffer compact(const AnyBuffer& input, const Selector& keep, CompactOptions options) {
  return algorithm::compact_and_trim(input, keep, false, options);
}

Buffer<std::uint32_t> compact_indices(const AnyBuffer& input, const Selector& keep,
                                      CompactOptions options) {
  return Buffer<std::uint32_t>(algorithm::compact_and_trim(input, keep, true, options));
}

}  // namespace wavegrid
