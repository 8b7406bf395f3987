// Usage: PROGRAM GRID_X GRID_Y GRID_Z GROUP_X GROUP_Y GROUP_Z [FILE...]
// It acts as dispatchThreads does. Each file is the buffer of that index, and is written back.
//
// Each thread is a fiber. A thread's path lists the calls and the turns of loops that it is in.
// Unoptimised code lies in the order of its source, so the lanes with the least path are those that
// the others wait for. The kernel must be built with -O0 -finstrument-functions.
#include "lanes.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <span>
#include <string>
#include <vector>

#include <ucontext.h>

namespace stand_in {
namespace {

enum class State { ready, meeting, at_barrier, done };

struct Thread {
  Attributes attributes{};
  State state = State::ready;
  std::vector<std::uintptr_t> path;
  std::string value;
  Meeting met{};
  ucontext_t context{};
  std::vector<char> stack = std::vector<char>(std::size_t{1} << 16);
};

ucontext_t scheduler;
Thread* current = nullptr;
std::vector<void*> buffers;

[[noreturn]] void stop(const char* reason) {
  std::fprintf(stderr, "%s\n", reason);
  std::abort();
}

void pause(State state) {
  current->state = state;
  swapcontext(&current->context, &scheduler);
}

void enter(const void* place) {
  current->path.push_back(reinterpret_cast<std::uintptr_t>(place));
}

/// Lets the earliest of the lanes that wait for each other go on. Returns whether there were any.
bool hold_meeting(std::span<Thread> wave) {
  const Thread* earliest = nullptr;
  for (const Thread& each : wave) {
    if (each.state == State::meeting && (earliest == nullptr || each.path < earliest->path))
      earliest = &each;
  }
  if (earliest == nullptr) return false;
  Meeting met{};
  std::memset(met.values, 0xcd, sizeof met.values);
  for (unsigned lane = 0; lane < wave.size(); ++lane) {
    if (wave[lane].state != State::meeting || wave[lane].path != earliest->path) continue;
    met.active |= 1U << lane;
    wave[lane].value.copy(met.values[lane], sizeof met.values[lane]);
  }
  for (met.lane = 0; met.lane < wave.size(); ++met.lane) {
    if ((met.active >> met.lane & 1) == 0) continue;
    wave[met.lane].met = met;
    wave[met.lane].state = State::ready;
  }
  return true;
}

void run_to_barrier(std::span<Thread> wave) {
  do {
    for (Thread& each : wave) {
      current = &each;
      if (each.state == State::ready) swapcontext(&scheduler, &each.context);
    }
  } while (hold_meeting(wave));
}

void run_group(std::vector<Thread>& threads) {
  for (Thread& each : threads) {
    getcontext(&each.context);
    each.context.uc_stack = {
        .ss_sp = each.stack.data(), .ss_flags = 0, .ss_size = each.stack.size()};
    makecontext(
        &each.context,
        [] {
          run_thread(current->attributes, buffers.data());
          pause(State::done);
        },
        0);
  }
  while (threads.front().state != State::done) {
    for (Thread& each : threads) each.state = State::ready;
    for (std::size_t first = 0; first < threads.size(); first += width)
      run_to_barrier(
          std::span(threads).subspan(first, std::min<std::size_t>(width, threads.size() - first)));
    for (const Thread& each : threads) {
      if (each.state != threads.front().state || each.path != threads.front().path)
        stop("not every thread has reached the barrier");
    }
  }
}

template <class Function>
Triple by_axis(const Function& axis) {
  return {axis(&Triple::x), axis(&Triple::y), axis(&Triple::z)};
}

unsigned volume(Triple size) {
  return size.x * size.y * size.z;
}

Triple position_of(unsigned index, Triple size) {
  return {index % size.x, index / size.x % size.y, index / size.x / size.y};
}

void dispatch(Triple grid, Triple full) {
  const Triple groups = by_axis([&](auto a) { return (grid.*a + full.*a - 1) / full.*a; });
  for (unsigned number = 0; number < volume(groups); ++number) {
    const Triple group = position_of(number, groups);
    const Triple size =
        by_axis([&](auto a) { return std::min(full.*a, grid.*a - group.*a * full.*a); });
    std::vector<Thread> threads(volume(size));
    const unsigned waves = (volume(size) + width - 1) / width;
    for (unsigned i = 0; i < threads.size(); ++i) {
      const Triple local = position_of(i, size);
      const Triple id = by_axis([&](auto a) { return group.*a * full.*a + local.*a; });
      threads[i].attributes = {id,   local, group,     grid,      groups, size,
                               full, i,     i % width, i / width, waves,  width};
    }
    run_group(threads);
  }
}

}  // namespace

Meeting meet(const void* value, std::size_t size) {
  current->value.assign(static_cast<const char*>(value), size);
  pause(State::meeting);
  return current->met;
}

void barrier() {
  pause(State::at_barrier);
}

unsigned lane() {
  return current->attributes.thread_index_in_simdgroup;
}

std::size_t within(std::size_t index, std::size_t count) {
  if (index >= count) stop("an index is out of bounds");
  return index;
}

Loop::Loop() {
  enter(__builtin_return_address(0));
  current->path.push_back(0);
}

Loop::~Loop() {
  current->path.resize(current->path.size() - 2);
}

void Loop::turn() {
  ++current->path.back();
}

}  // namespace stand_in

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the compiler's names
extern "C" void __cyg_profile_func_enter(void* /*function*/, void* call) {
  stand_in::enter(call);
}

extern "C" void __cyg_profile_func_exit(void* /*function*/, void* /*call*/) {
  stand_in::current->path.pop_back();
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

int main(int argc, char** argv) {
  const auto number = [&](int i) { return static_cast<unsigned>(std::stoul(argv[i])); };
  const std::vector<const char*> files(argv + 7, argv + argc);
  std::vector<std::vector<char>> contents;
  for (const char* path : files) {
    std::ifstream file(path, std::ios::binary);
    auto& bytes =
        contents.emplace_back(std::istreambuf_iterator(file), std::istreambuf_iterator<char>());
    stand_in::buffers.push_back(bytes.data());
  }
  stand_in::dispatch({number(1), number(2), number(3)}, {number(4), number(5), number(6)});
  for (std::size_t i = 0; i < files.size(); ++i) {
    std::ofstream(files[i], std::ios::binary)
        .write(contents[i].data(), static_cast<std::streamsize>(contents[i].size()));
  }
}
