#include "ggml_cases.hpp"

#include <cmath>
#include <cstdint>

namespace ggml_graphs {
namespace {

using std::int64_t;

constexpr double another_order = 1e-4;  // of a sum of floats

constexpr auto weight_types = {GGML_TYPE_F32,  GGML_TYPE_F16,  GGML_TYPE_Q4_0,
                               GGML_TYPE_Q8_0, GGML_TYPE_Q4_K, GGML_TYPE_Q6_K};

/// About twice the error that lavapipe shows.
double tolerance_of_product(ggml_type type, int64_t depth, bool is_matrix) {
  // Vulkan rounds both matrices to halves, and unless the weights are floats, each partial sum too.
  if (is_matrix) return type == GGML_TYPE_F32 ? 3e-3 : 3e-3 * std::sqrt(static_cast<double>(depth));
  // The CPU rounds the vectors to bytes, or to halves.
  return ggml_is_quantized(type) ? 3e-2 : type == GGML_TYPE_F16 ? 1e-3 : another_order;
}

/// Weights of `rows` by `depth`, times `columns` vectors of floats.
Case product(ggml_type type, int64_t rows, int64_t depth, int64_t columns) {
  const bool is_matrix = columns > 8;  // up to there, ggml uses the kernels for vectors
  return {"product-" + std::to_string(columns) + "-" + ggml_type_name(type),
          [=](ggml_context* context) {
            ggml_tensor* const weights = ggml_new_tensor_2d(context, type, depth, rows);
            return ggml_mul_mat(context, weights,
                                ggml_new_tensor_2d(context, GGML_TYPE_F32, depth, columns));
          },
          tolerance_of_product(type, depth, is_matrix)};
}

using Operation = ggml_tensor* (*)(ggml_context*, ggml_tensor*);

Case along_rows(const std::string& name, Operation operation, int64_t length, int64_t rows) {
  return {name + "-" + std::to_string(length),
          [=](ggml_context* context) {
            return operation(context, ggml_new_tensor_2d(context, GGML_TYPE_F32, length, rows));
          },
          another_order};
}

ggml_tensor* norm(ggml_context* context, ggml_tensor* rows) {
  return ggml_norm(context, rows, 1e-5F);
}

ggml_tensor* rms_norm(ggml_context* context, ggml_tensor* rows) {
  return ggml_rms_norm(context, rows, 1e-5F);
}

/// Vulkan fuses the two: the addition leaves each wave's sum of squares for the norm.
ggml_tensor* add_rms_norm(ggml_context* context, ggml_tensor* row) {
  return rms_norm(context, ggml_add(context, row, ggml_dup_tensor(context, row)));
}

/// Of squares, since a sum whose terms cancel has no size to measure its error by.
ggml_tensor* sum(ggml_context* context, ggml_tensor* rows) {
  return ggml_sum(context, ggml_sqr(context, rows));
}

ggml_tensor* argsort(ggml_context* context, ggml_tensor* rows) {
  return ggml_argsort(context, rows, GGML_SORT_ORDER_ASC);
}

void add_row_cases(std::vector<Case>& cases, int64_t length, int64_t rows) {
  cases.push_back(along_rows("softmax", ggml_soft_max, length, rows));
  cases.push_back(along_rows("norm", norm, length, rows));
  cases.push_back(along_rows("rms_norm", rms_norm, length, rows));
  cases.push_back(along_rows("add_rms_norm", add_rms_norm, length, 1));
  cases.push_back(along_rows("sum", sum, length, rows));
  cases.push_back(along_rows("sum_rows", ggml_sum_rows, length, rows));
}

Case sorting(int64_t length, int64_t rows) {
  Case sorting = along_rows("argsort", argsort, length, rows);
  sorting.tolerance = 0;
  return sorting;
}

}  // namespace

std::vector<Case> small_cases() {
  std::vector<Case> cases;
  for (const ggml_type type : weight_types) {
    const int64_t depth = ggml_is_quantized(type) ? 512 : 203;
    // ggml has kernels for one vector and for several, and three sizes of tile.
    for (const int64_t columns : {1, 3, 20, 45, 70})
      cases.push_back(product(type, 77, depth, columns));
  }
  for (const int64_t length : {77, 1500}) {
    add_row_cases(cases, length, 5);
    cases.push_back(sorting(length, 3));
  }
  return cases;
}

std::vector<Case> large_cases() {
  std::vector<Case> cases;
  for (const ggml_type type : weight_types) {
    cases.push_back(product(type, 2048, 2048, 1));
    cases.push_back(product(type, 2048, 2048, 64));
  }
  add_row_cases(cases, 2048, 512);
  cases.push_back(sorting(1024, 64));
  return cases;
}

}  // namespace ggml_graphs
