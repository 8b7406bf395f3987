// The graphs that ggml_graphs.cpp runs.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <ggml.h>

namespace ggml_graphs {

struct Case {
  std::string name;
  /// Gives the result. Every tensor that no operation makes is an input.
  std::function<ggml_tensor*(ggml_context*)> build;
  /// How far an element may be from the CPU's, over the root mean square of the CPU's result.
  double tolerance = 0;
};

/// Ragged shapes, small enough to run with the checker watching.
std::vector<Case> small_cases();
/// The shapes of a language model of about a billion weights.
std::vector<Case> large_cases();

}  // namespace ggml_graphs
