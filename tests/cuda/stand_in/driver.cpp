#include "cuda/stand_in/driver.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <string_view>
#include <utility>

#include "cuda/emulator/build.hpp"

using namespace wavegrid::cuda;
using namespace wavegrid::test::stand_in;

// NOLINTBEGIN(readability-identifier-naming): they are CUDA's names
struct CUctx_st {
  int ordinal;
};
struct CUstream_st {
  CUctx_st* context;
  Clock clock;
};
struct CUevent_st {
  Clock clock;
};
struct CUmod_st {
  Clock last_launch;
  wavegrid::test::EmulatedKernel kernel = nullptr;
};
struct CUmemPoolHandle_st {};

#define DECLARE(name, suffix, ...) \
  extern "C" __attribute__((visibility("default"))) Status name##suffix(__VA_ARGS__);
WAVEGRID_CUDA_FUNCTIONS(DECLARE)
// NOLINTEND(readability-identifier-naming)

Driver& wavegrid::test::stand_in::driver() {
  static Driver* const state = [] {
    auto* const made = new Driver;  // never destroyed, since it is called as the process ends
    for (const auto& [name, value] :
         {std::pair{"WAVEGRID_TEST_CUDA_VERSION", &made->settings.version},
          {"WAVEGRID_TEST_CUDA_GPUS", &made->settings.gpus},
          {"WAVEGRID_TEST_CUDA_SM", &made->settings.sm}}) {
      if (const char* given = std::getenv(name)) *value = std::stoi(given);
    }
    return made;
  }();
  return *state;
}

namespace {

constexpr Status ok = Status::success;
constexpr auto invalid_image = static_cast<Status>(200);

Driver& state() {
  return wavegrid::test::stand_in::driver();
}

std::array<CUctx_st, 2> contexts{{{0}, {1}}};
thread_local std::array<CUctx_st*, 8> stack{};
thread_local std::size_t top = 0;

void require(bool condition, const char* what) {
  if (!condition) state().misuses.emplace_back(what);
}

/// A call that needs a context.
template <class Body>
Status call(const char* name, const Body& body) {
  const std::scoped_lock lock(state().mutex);
  ++state().calls[name];
  if (state().settings.status != ok) return state().settings.status;
  require(stack.at(top) != nullptr && state().retains > 0, "no context is current");
  if constexpr (std::is_void_v<decltype(body())>) {
    body();
    return ok;
  } else {
    return body();
  }
}

/// No address is used twice.
template <class T>
T* make(const char* kind, T value = {}) {
  static auto* const all = new std::deque<T>;
  state().handles[&all->emplace_back(std::move(value))] = kind;
  return &all->back();
}

template <class T>
T& live(T* handle) {
  require(state().handles.contains(handle), "a handle is used after its end");
  return *handle;
}

void destroy(const void* handle) {
  require(state().handles.erase(handle) == 1, "a handle is destroyed twice");
}

void merge(Clock& into, const Clock& from) {
  for (const auto& [stream, count] : from) into[stream] = std::max(into[stream], count);
}

bool is_finished(const Clock& clock) {
  return std::ranges::all_of(
      clock, [](const auto& entry) { return state().finished[entry.first] >= entry.second; });
}

Clock& clock_of(CUstream_st* stream) {
  static auto* const of_default_stream = new Clock;
  if (stream == nullptr) return *of_default_stream;
  require(stream->context == stack.at(top), "a stream is used in another context");
  return live(stream).clock;
}

void queue(const char* name, CUstream_st* stream) {
  Clock& clock = clock_of(stream);
  merge(clock, state().finished);
  ++clock[stream];
  state().commands.push_back({name, stream, clock});
}

auto region_around(Address address) {
  auto& regions = state().regions;
  auto found = regions.upper_bound(address);
  if (found == regions.begin()) return regions.end();
  --found;
  return address - found->first < found->second.bytes ? found : regions.end();
}

void* bytes_at(Address address, std::size_t bytes) {
  const auto region = region_around(address);
  require(region != state().regions.end() && region == region_around(address + bytes - 1),
          "a transfer leaves its allocation");
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

std::size_t free_bytes() {
  std::size_t left = state().settings.memory_bytes;
  for (const auto& [address, region] : state().regions) left -= region.bytes;
  return left;
}

Status allocate(Address* address, std::size_t bytes) {
  if (bytes > free_bytes()) return Status::out_of_memory;
  *address = reinterpret_cast<Address>(std::aligned_alloc(256, (bytes + 255) / 256 * 256));
  state().regions[*address] = {.bytes = bytes, .ordinal = stack.at(top)->ordinal};
  return ok;
}

void release(Address address) {
  std::free(bytes_at(address, 1));
  state().regions.erase(address);
}

template <class T, class Value>
Status answer(T* target, Value value) {
  *target = static_cast<T>(value);
  return ok;
}

}  // namespace

Status cuInit(unsigned /*flags*/) {
  return state().settings.gpus != 0 ? ok : Status::no_device;
}
Status cuDriverGetVersion(int* version) {
  return answer(version, state().settings.version);
}
Status cuGetErrorName(Status status, const char** name) {
  return answer(name, status == Status::illegal_address ? "CUDA_ERROR_ILLEGAL_ADDRESS" : nullptr);
}
Status cuDeviceGetCount(int* count) {
  return answer(count, state().settings.gpus);
}
Status cuDeviceGet(int* device, int ordinal) {
  return answer(device, ordinal);
}
Status cuDeviceGetName(char* name, int length, int /*device*/) {
  std::string_view("Stand-in GPU").copy(name, static_cast<std::size_t>(length));
  return ok;
}
Status cuDeviceGetAttribute(int* value, DeviceAttribute attribute, int /*device*/) {
  using enum DeviceAttribute;
  switch (attribute) {
    case max_block_threads:
    case max_block_x:
    case max_block_y: return answer(value, 1024);
    case max_block_z: return answer(value, 64);
    case max_grid_x: return answer(value, 0x7fffffff);
    case max_grid_y:
    case max_grid_z: return answer(value, 65535);
    case max_shared_bytes: return answer(value, 48 << 10);
    case multiprocessors: return answer(value, 10);
    case multiprocessor_threads: return answer(value, 1536);
    case multiprocessor_shared_bytes: return answer(value, 164 << 10);
    case multiprocessor_registers: return answer(value, 65536);
    case multiprocessor_blocks: return answer(value, 16);
    case reserved_shared_bytes: return answer(value, 1024);
    case capability_major: return answer(value, state().settings.sm / 10);
    case capability_minor: return answer(value, state().settings.sm % 10);
    case has_pools: return answer(value, state().settings.has_pools);
    default: return answer(value, 0);
  }
}
Status cuDeviceTotalMem_v2(std::size_t* bytes, int /*device*/) {
  return answer(bytes, state().settings.memory_bytes);
}

Status cuDevicePrimaryCtxRetain(CUctx_st** context, int device) {
  const std::scoped_lock lock(state().mutex);
  ++state().retains;
  return answer(context, &contexts.at(static_cast<std::size_t>(device)));
}
Status cuDevicePrimaryCtxRelease_v2(int /*device*/) {
  const std::scoped_lock lock(state().mutex);
  --state().retains;
  return ok;
}
Status cuCtxGetCurrent(CUctx_st** context) {
  return answer(context, stack.at(top));
}
Status cuCtxSetCurrent(CUctx_st* context) {
  return answer(&stack.at(top), context);
}
Status cuCtxPushCurrent_v2(CUctx_st* context) {
  return answer(&stack.at(++top), context);
}
Status cuCtxPopCurrent_v2(CUctx_st** context) {
  return answer(context, stack.at(top--));
}

Status cuMemGetInfo_v2(std::size_t* available, std::size_t* total) {
  *total = state().settings.memory_bytes;
  return call(__func__, [&] { *available = free_bytes(); });
}
Status cuMemAlloc_v2(Address* address, std::size_t bytes) {
  return call(__func__, [&] { return allocate(address, bytes); });
}
Status cuMemFree_v2(Address address) {
  return call(__func__, [&] { release(address); });
}
Status cuMemPoolCreate(CUmemPoolHandle_st** pool, const PoolProperties* /*properties*/) {
  return call(__func__, [&] { *pool = make<CUmemPoolHandle_st>("pool"); });
}
Status cuMemPoolDestroy(CUmemPoolHandle_st* pool) {
  return call(__func__, [&] { destroy(pool); });
}
Status cuMemPoolSetAttribute(CUmemPoolHandle_st* /*pool*/, PoolAttribute /*which*/, void* value) {
  return call(__func__, [&] { state().release_threshold = *static_cast<std::uint64_t*>(value); });
}
Status cuMemPoolTrimTo(CUmemPoolHandle_st* pool, std::size_t /*bytes*/) {
  return call(__func__, [&] { live(pool); });
}
Status cuMemAllocFromPoolAsync(Address* address, std::size_t bytes, CUmemPoolHandle_st* pool,
                               CUstream_st* stream) {
  return call(__func__, [&] {
    live(pool);
    queue("allocate", stream);
    return allocate(address, bytes);
  });
}
Status cuMemFreeAsync(Address address, CUstream_st* stream) {
  return call(__func__, [&] {
    queue("free", stream);
    release(address);
  });
}
Status cuMemcpyHtoDAsync_v2(Address to, const void* from, std::size_t bytes, CUstream_st* stream) {
  return call(__func__, [&] {
    queue("upload", stream);
    std::memcpy(bytes_at(to, bytes), from, bytes);
  });
}
Status cuMemcpyDtoHAsync_v2(void* to, Address from, std::size_t bytes, CUstream_st* stream) {
  return call(__func__, [&] {
    queue("download", stream);
    std::memcpy(to, bytes_at(from, bytes), bytes);
  });
}
Status cuMemcpyDtoDAsync_v2(Address to, Address from, std::size_t bytes, CUstream_st* stream) {
  return call(__func__, [&] {
    queue("copy", stream);
    std::memcpy(bytes_at(to, bytes), bytes_at(from, bytes), bytes);
  });
}
Status cuMemsetD32Async(Address to, unsigned word, std::size_t count, CUstream_st* stream) {
  return call(__func__, [&] {
    queue("fill", stream);
    std::fill_n(static_cast<unsigned*>(bytes_at(to, 4 * count)), count, word);
  });
}
Status cuPointerGetAttributes(unsigned count, PointerAttribute* which, void** answers,
                              Address address) {
  return call(__func__, [&] {
    const auto found = region_around(address);
    if (found == state().regions.end()) return;
    for (unsigned i = 0; i < count; ++i) {
      using enum PointerAttribute;
      const auto& [start, region] = *found;
      if (which[i] == memory_type) *static_cast<MemoryType*>(answers[i]) = region.type;
      if (which[i] == ordinal) *static_cast<int*>(answers[i]) = region.ordinal;
      if (which[i] == range_start) *static_cast<Address*>(answers[i]) = start;
      if (which[i] == range_size) *static_cast<std::size_t*>(answers[i]) = region.bytes;
    }
  });
}

Status cuStreamCreate(CUstream_st** stream, unsigned /*flags*/) {
  return call(__func__, [&] { *stream = make("stream", CUstream_st{stack.at(top), {}}); });
}
Status cuStreamDestroy_v2(CUstream_st* stream) {
  return call(__func__, [&] { destroy(stream); });
}
Status cuStreamGetCtx(CUstream_st* stream, CUctx_st** context) {
  return call(__func__, [&] { *context = stream != nullptr ? stream->context : stack.at(top); });
}
Status cuStreamSynchronize(CUstream_st* stream) {
  return call(__func__, [&] { merge(state().finished, clock_of(stream)); });
}
Status cuStreamWaitEvent(CUstream_st* stream, CUevent_st* event, unsigned /*flags*/) {
  return call(__func__, [&] { merge(clock_of(stream), live(event).clock); });
}
Status cuEventCreate(CUevent_st** event, unsigned /*flags*/) {
  return call(__func__, [&] { *event = make<CUevent_st>("event"); });
}
Status cuEventDestroy_v2(CUevent_st* event) {
  return call(__func__, [&] { destroy(event); });
}
Status cuEventRecord(CUevent_st* event, CUstream_st* stream) {
  return call(__func__, [&] {
    merge(clock_of(stream), state().finished);
    live(event).clock = clock_of(stream);
  });
}
Status cuEventQuery(CUevent_st* event) {
  return call(__func__, [&] { return is_finished(live(event).clock) ? ok : Status::not_ready; });
}
Status cuEventSynchronize(CUevent_st* event) {
  return call(__func__, [&] { merge(state().finished, live(event).clock); });
}
/// Each command between the two takes a millisecond.
Status cuEventElapsedTime(float* milliseconds, CUevent_st* start, CUevent_st* stop) {
  return call(__func__, [&] {
    *milliseconds = static_cast<float>(std::ranges::count_if(state().commands, [&](auto& command) {
      return Command{.clock = stop->clock}.follows(command) &&
             !Command{.clock = start->clock}.follows(command);
    }));
  });
}

Status cuModuleLoadData(CUmod_st** module, const void* image) {
  return call(__func__, [&] {
    if (std::exchange(state().settings.refuses_next_module, false)) return invalid_image;
    CUmod_st loaded;
    if (const char* const path = static_cast<const char*>(image); path[0] == '/') {
      loaded.kernel = wavegrid::test::take_emulated_kernel(path);
      if (loaded.kernel == nullptr) return invalid_image;
    }
    return answer(module, make("module", loaded));
  });
}
Status cuModuleUnload(CUmod_st* module) {
  return call(__func__, [&] {
    require(is_finished(module->last_launch), "a module is unloaded while it may be running");
    destroy(module);
  });
}
Status cuModuleGetFunction(CUfunc_st** function, CUmod_st* module, const char* /*name*/) {
  return call(__func__, [&] { *function = reinterpret_cast<CUfunc_st*>(&live(module)); });
}
Status cuFuncGetAttribute(int* value, FunctionAttribute attribute, CUfunc_st* /*function*/) {
  using enum FunctionAttribute;
  const Settings& settings = state().settings;
  return answer(value, attribute == max_block_threads ? settings.max_block_threads
                       : attribute == registers       ? settings.registers
                       : attribute == local_bytes     ? 40
                                                      : 512);
}
Status cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunc_st* /*function*/,
                                                   int threads, std::size_t /*shared*/) {
  return answer(blocks, 2048 / threads);
}
Status cuLaunchKernel(CUfunc_st* function, unsigned x, unsigned y, unsigned z, unsigned size_x,
                      unsigned size_y, unsigned size_z, unsigned /*shared*/, CUstream_st* stream,
                      void** parameters, void** /*extra*/) {
  return call(__func__, [&] {
    queue("launch", stream);
    CUmod_st& module = live(reinterpret_cast<CUmod_st*>(function));
    merge(module.last_launch, clock_of(stream));
    const KernelLaunch launch{{x, y, z}, {size_x, size_y, size_z}, parameters};
    if (state().settings.on_launch) state().settings.on_launch(launch);
    if (module.kernel == nullptr) return ok;
    return module.kernel(launch.blocks.data(), launch.threads.data(), parameters)
               ? ok
               : Status::illegal_address;
  });
}
