// Runs a CUDA kernel's blocks on the host, one at a time, with a fiber for each thread.
//
// It promises as little as CUDA does. A thread runs alone until it must wait, so lanes are together
// only where a mask makes them so. A mask that lacks its own lane, or whose lanes never all come
// with that same mask, fails the launch.
#pragma once

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

struct uint3 { unsigned x, y, z; };
static uint3 threadIdx, blockIdx, gridDim;

namespace emulator {

enum Operation { running, ended, barrier, ballot, shuffle, match };

struct Thread {
  Operation waits;
  unsigned mask, source;
  unsigned long long value, answer;
  bool has_started;
  jmp_buf place;
};

constexpr size_t stack_bytes = 1 << 20;
static Thread threads[1024];
static unsigned count, current;
static jmp_buf scheduler;
static void (*body)();
static const char* fault;

static unsigned long long wait(Operation operation, unsigned mask = 0, unsigned long long value = 0,
                               unsigned source = 0) {
  Thread& self = threads[current];
  if (operation > barrier && (mask >> current % 32 & 1) == 0) fault = "a mask lacks its own lane";
  self.waits = operation;
  self.mask = mask;
  self.value = value;
  self.source = source % 32;
  if (_setjmp(self.place) == 0) _longjmp(scheduler, 1);
  return self.answer;
}

/// Ends the wave operation that a thread waits in, if all of its lanes have come.
static void meet(unsigned thread) {
  Thread* const wave = threads + thread / 32 * 32;
  const Operation operation = threads[thread].waits;
  const unsigned mask = threads[thread].mask;
  unsigned here = 0;
  for (unsigned lane = 0; lane < 32 && thread / 32 * 32 + lane < count; ++lane) {
    if ((mask >> lane & 1) == 0 || wave[lane].waits == ended) continue;
    if (wave[lane].waits != operation || wave[lane].mask != mask) return;
    here |= 1U << lane;
  }
  for (unsigned lanes = here; lanes != 0; lanes &= lanes - 1) {
    Thread& one = wave[__builtin_ctz(lanes)];
    one.waits = running;
    one.answer = 0;
    if (operation == shuffle) {
      one.answer = here >> one.source & 1 ? wave[one.source].value : 0xdeadbeefdeadbeef;
      continue;
    }
    for (unsigned others = here; others != 0; others &= others - 1) {
      const unsigned long long theirs = wave[__builtin_ctz(others)].value;
      if (operation == match ? theirs == one.value : theirs != 0) one.answer |= others & -others;
    }
  }
}

static void resume(unsigned thread, uint3 size, char* stacks) {
  current = thread;
  threadIdx = {thread % size.x, thread / size.x % size.y, thread / size.x / size.y};
  if (_setjmp(scheduler) != 0) return;
  if (threads[thread].has_started) _longjmp(threads[thread].place, 1);
  threads[thread].has_started = true;
  ucontext_t start;
  getcontext(&start);
  start.uc_stack = {.ss_sp = stacks + thread * stack_bytes, .ss_size = stack_bytes};
  makecontext(&start, [] { body(); wait(ended); }, 0);
  setcontext(&start);
}

static void run_block(uint3 size, char* stacks) {
  for (unsigned i = 0; i < count; ++i) threads[i].waits = running, threads[i].has_started = false;
  for (unsigned round = 0; fault == nullptr; ++round) {
    unsigned in[match + 1] = {};
    for (unsigned i = 0; i < count; ++i) {
      const unsigned thread = round % 2 == 0 ? count - 1 - i : i;
      if (threads[thread].waits == running) resume(thread, size, stacks);
    }
    for (unsigned i = 0; i < count; ++i) {
      if (threads[i].waits > barrier) meet(i);
    }
    for (unsigned i = 0; i < count; ++i) ++in[threads[i].waits];
    if (in[ended] == count) return;
    if (in[running] != 0) continue;
    if (in[ended] + in[barrier] != count) fault = "lanes wait for others that never come";
    for (unsigned i = 0; i < count; ++i) {
      if (threads[i].waits == barrier) threads[i].waits = running;
    }
  }
}

/// On a fault it says so, and is false.
template <class... Parameters>
static bool launch(void (*kernel)(Parameters...), uint3 blocks, uint3 size, void** parameters) {
  static void** given;
  static void (*function)(Parameters...);
  given = parameters;
  function = kernel;
  body = [] {
    struct Call {
      Call(Parameters... values) { function(values...); }
    };
    [[maybe_unused]] void** next = given;
    const auto take = [&](auto value) {
      __builtin_memcpy(&value, *next++, sizeof value);
      return value;
    };
    Call{Parameters(take(Parameters{}))...};  // braces keep the order
  };
  gridDim = blocks;
  count = size.x * size.y * size.z;
  fault = nullptr;
  char* const stacks = static_cast<char*>(malloc(count * stack_bytes));
  for (blockIdx.z = 0; blockIdx.z < blocks.z; ++blockIdx.z) {
    for (blockIdx.y = 0; blockIdx.y < blocks.y; ++blockIdx.y) {
      for (blockIdx.x = 0; blockIdx.x < blocks.x; ++blockIdx.x) run_block(size, stacks);
    }
  }
  free(stacks);
  if (fault != nullptr) fprintf(stderr, "emulator: %s\n", fault);
  return fault == nullptr;
}

}  // namespace emulator
