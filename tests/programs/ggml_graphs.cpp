// wavegrid-ggml-graphs [--large] [--time] [PREFIX...]
//
// Runs graphs on ggml's first Vulkan device and on its CPU back end, and exits with 1 if they
// differ. It knows nothing of wavegrid. It prints a line for each graph whose name starts with a
// PREFIX: the name, `agrees` or `differs`, and the error. --time adds three times in milliseconds:
// the first run's, and of the later runs the least by the clock and the least of the driver's CPU.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <limits>
#include <random>
#include <stdexcept>
#include <string_view>

#include <ggml-cpp.h>
#include <ggml-cpu.h>
#include <ggml-vulkan.h>

#include "ggml_cases.hpp"

namespace ggml_graphs {
namespace {

using std::size_t;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Evenly spaced from -1 to 1, and shuffled. No two are equal, so a sort has one answer.
void fill(ggml_tensor* input, std::mt19937& random) {
  std::vector<float> values(static_cast<size_t>(ggml_nelements(input)));
  for (size_t at = 0; at < values.size(); ++at) {
    values[at] = 2 * static_cast<float>(at) / static_cast<float>(values.size()) - 1;
  }
  std::ranges::shuffle(values, random);
  std::vector<std::byte> stored(ggml_nbytes(input));
  ggml_quantize_chunk(input->type, values.data(), stored.data(), 0, ggml_nrows(input), input->ne[0],
                      nullptr);
  ggml_backend_tensor_set(input, stored.data(), 0, stored.size());
}

double milliseconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
}

struct Times {
  double elapsed = 0;
  double driver = 0;  ///< The CPU time of the other threads. This one spins while it waits.

  static Times now() {
    return {milliseconds(CLOCK_MONOTONIC),
            milliseconds(CLOCK_PROCESS_CPUTIME_ID) - milliseconds(CLOCK_THREAD_CPUTIME_ID)};
  }
};

/// A case on one back end, with its inputs filled.
class Graph {
 public:
  Graph(const Case& subject, ggml_backend_t backend)
      : backend_(backend),
        context_(ggml_init({.mem_size = 16 * ggml_tensor_overhead() + ggml_graph_overhead(),
                            .mem_buffer = nullptr,
                            .no_alloc = true})),
        result_(subject.build(context_.get())),
        graph_(ggml_new_graph(context_.get())),
        buffer_(ggml_backend_alloc_ctx_tensors(context_.get(), backend)) {
    if (!buffer_) throw std::runtime_error("no memory for " + subject.name);
    ggml_build_forward_expand(graph_, result_);
    std::mt19937 random;  // NOLINT(bugprone-random-generator-seed): both back ends get the same
    for (ggml_tensor* tensor = ggml_get_first_tensor(context_.get()); tensor != nullptr;
         tensor = ggml_get_next_tensor(context_.get(), tensor)) {
      if (tensor->op == GGML_OP_NONE) {
        fill(tensor, random);
      } else if (!ggml_backend_supports_op(backend, tensor)) {
        throw std::runtime_error(ggml_backend_name(backend) + (" cannot run " + subject.name));
      }
    }
  }

  /// What an earlier run left is spoilt first.
  Times run() {
    ggml_backend_tensor_memset(result_, 0xff, 0, ggml_nbytes(result_));
    const Times start = Times::now();
    if (ggml_backend_graph_compute(backend_, graph_) != GGML_STATUS_SUCCESS) {
      throw std::runtime_error("the graph failed");
    }
    const Times end = Times::now();
    return {end.elapsed - start.elapsed, end.driver - start.driver};
  }

  std::vector<double> result() const {
    return result_->type == GGML_TYPE_I32 ? result_as<std::int32_t>() : result_as<float>();
  }

 private:
  template <class T>
  std::vector<double> result_as() const {
    std::vector<T> values(static_cast<size_t>(ggml_nelements(result_)));
    ggml_backend_tensor_get(result_, values.data(), 0, ggml_nbytes(result_));
    return {values.begin(), values.end()};
  }

  ggml_backend_t backend_;
  ggml_context_ptr context_;
  ggml_tensor* result_;
  ggml_cgraph* graph_;
  ggml_backend_buffer_ptr buffer_;
};

/// In the unit of Case::tolerance.
double error_of(const std::vector<double>& actual, const std::vector<double>& expected) {
  double worst = 0;
  double squares = 0;
  for (size_t at = 0; at < expected.size(); ++at) {
    if (!std::isfinite(actual[at])) return infinity;
    worst = std::max(worst, std::abs(actual[at] - expected[at]));
    squares += expected[at] * expected[at];
  }
  return worst / std::sqrt(squares / static_cast<double>(expected.size()));
}

bool compare(const Case& subject, ggml_backend_t vulkan, ggml_backend_t cpu, bool is_timed) {
  Graph reference(subject, cpu);
  reference.run();
  const std::vector<double> expected = reference.result();

  Graph graph(subject, vulkan);
  const Times first = graph.run();
  double error = error_of(graph.result(), expected);
  Times least{infinity, infinity};
  for (int turn = 0; is_timed && turn < 3; ++turn) {
    const Times times = graph.run();
    least = {std::min(least.elapsed, times.elapsed), std::min(least.driver, times.driver)};
    error = std::max(error, error_of(graph.result(), expected));
  }

  const bool agrees = error <= subject.tolerance;
  std::printf("%-18s %-7s %8.1e", subject.name.c_str(), agrees ? "agrees" : "differs", error);
  if (is_timed) std::printf(" %10.3f %10.3f %10.3f", first.elapsed, least.elapsed, least.driver);
  std::printf("\n");
  std::fflush(stdout);
  return agrees;
}

bool compare_all(std::vector<std::string_view> words) {
  const bool is_large = std::erase(words, "--large") != 0;
  const bool is_timed = std::erase(words, "--time") != 0;
  const std::vector<Case> all = is_large ? large_cases() : small_cases();
  if (words.empty()) words.emplace_back();
  std::vector<Case> chosen;
  for (const std::string_view prefix : words) {
    const size_t before = chosen.size();
    std::ranges::copy_if(all, std::back_inserter(chosen),
                         [&](const Case& subject) { return subject.name.starts_with(prefix); });
    if (chosen.size() == before) {
      throw std::runtime_error("no graph's name starts with " + std::string(prefix));
    }
  }

  if (ggml_backend_vk_get_device_count() == 0) throw std::runtime_error("no Vulkan device");
  const ggml_backend_ptr vulkan(ggml_backend_vk_init(0));
  const ggml_backend_ptr cpu(ggml_backend_cpu_init());
  ggml_backend_cpu_set_n_threads(cpu.get(), 1);  // idle ones would spin while Vulkan is timed
  bool agrees = true;
  for (const Case& subject : chosen) agrees &= compare(subject, vulkan.get(), cpu.get(), is_timed);
  return agrees;
}

}  // namespace
}  // namespace ggml_graphs

int main(int count, char** words) {
  try {
    return ggml_graphs::compare_all({words + 1, words + count}) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
