#include "backend/cuda/function.hpp"

#include "support/fail.hpp"

namespace wavegrid::cuda {
namespace {

std::string cache_key(const Adapter& adapter, const port::cuda::Kernel& kernel,
                      const port::cuda::Form& form) {
  std::string key =
      text("cubin 1 {} {} {} {} {} {} {} {} {}\n", port::cuda::identity(), adapter.nvrtc.identity,
           adapter.sm, static_cast<int>(form.launch), form.robust, form.overlaps,
           to_string(kernel.group_size), kernel.max_group_threads, kernel.max_registers);
  return key.append(spirv::bytes_of(spirv::serialize(kernel.module)));
}

}  // namespace

Function::Function(Context& context, const port::cuda::Kernel& kernel, const port::cuda::Form& form)
    : parameters(port::cuda::parameters_of(kernel, form)), module_(nullptr, {&context}) {
  const Api& api = context.api;
  const Adapter& adapter = context.gpu.adapter;
  const char* const doing = "loading a kernel";
  const Current current(context.gpu);
  const std::string key = cache_key(adapter, kernel, form);
  const std::string entry = port::cuda::entry_of(kernel);
  const std::optional<std::string> kept = context.cache.load(key);
  if (kept && load(context, *kept, entry) == Status::success) {
    ++context.modules_cached;
  } else {
    const std::string image =
        adapter.nvrtc.compile(port::cuda::translate(kernel, form), adapter.sm);
    api.check(load(context, image, entry), doing);
    ++context.modules_compiled;
    context.cache.store(key, image);
  }

  const auto ask = [&](FunctionAttribute attribute) {
    int value = 0;
    api.check(api.cuFuncGetAttribute(&value, attribute, handle), doing);
    return static_cast<std::uint32_t>(value);
  };
  usage = {.registers = ask(FunctionAttribute::registers),
           .spilled_bytes = ask(FunctionAttribute::local_bytes),
           .shared_bytes = ask(FunctionAttribute::shared_bytes)};
  const std::uint64_t threads = kernel.group_size.volume();
  if (const std::uint32_t limit = ask(FunctionAttribute::max_block_threads); threads > limit) {
    fail(
        "a group of {} has {} threads, and with {} registers a thread this kernel's limit is {}; "
        "use a smaller group, or keep fewer values at once",
        to_string(kernel.group_size), threads, usage.registers, limit);
  }
  if (form.launch == port::cuda::Launch::indirect) {
    int blocks = 0;
    api.check(api.cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, handle,
                                                              static_cast<int>(threads), 0),
              doing);
    resident_blocks = static_cast<std::uint32_t>(blocks) * adapter.multiprocessors;
  }
}

Status Function::load(Context& context, const std::string& image, const std::string& entry) {
  CUmod_st* module = nullptr;
  const Status status = context.api.cuModuleLoadData(&module, image.c_str());
  if (status != Status::success) return status;
  module_.reset(module);
  return context.api.cuModuleGetFunction(&handle, module, entry.c_str());
}

}  // namespace wavegrid::cuda
