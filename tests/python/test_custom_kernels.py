"""Whole kernels in MLX's style: right at every width, and clean under the checker."""

import numpy as np
import pytest
import wavegrid

RANDOM = np.random.default_rng(8)


def elementwise():
    kernel = wavegrid.kernel(
        "swish",
        ["x", "gain"],
        ["out"],
        """
        uint i = thread_position_in_grid.x;
        out[i] = static_cast<T>(gain * swish(float(x[i])));
        """,
        header="template <typename U> inline U swish(U v) { return v / (1 + metal::exp(-v)); }",
    )
    x = RANDOM.normal(size=(7, 43)).astype(np.float32)
    call = dict(
        inputs=[x, 1.5],
        template=[("T", np.float32)],
        output_shapes=[x.shape],
        output_dtypes=[x.dtype],
        grid=(x.size, 1, 1),
        threadgroup=(128, 1, 1),
    )
    return kernel, call, 1.5 * x / (1 + np.exp(-x))


def strided():
    kernel = wavegrid.kernel(
        "gather",
        ["x"],
        ["out"],
        """
        uint i = thread_position_in_grid.x;
        out[i] = 2 * x[elem_to_loc(i, x_shape, x_strides, x_ndim)];
        """,
        ensure_row_contiguous=False,
    )
    x = RANDOM.normal(size=(6, 5, 8)).astype(np.float32)[::2, ::-1, 1:].transpose(2, 0, 1)
    call = dict(
        inputs=[x],
        output_shapes=[x.shape],
        output_dtypes=[x.dtype],
        grid=(x.size, 1, 1),
        threadgroup=(64, 1, 1),
    )
    return kernel, call, 2 * x


def softmax():
    kernel = wavegrid.kernel(
        "softmax",
        ["x"],
        ["out"],
        """
        threadgroup float partial[2][32];
        const int n = x_shape[1];
        const uint own = thread_position_in_threadgroup.x, step = threads_per_threadgroup.x;
        const device float* row = x + threadgroup_position_in_grid.y * n;
        out += threadgroup_position_in_grid.y * n;

        float top = -INFINITY, sum = 0;
        for (int i = own; i < n; i += step) top = max(top, row[i]);
        share(simd_max(top), partial[0]);
        for (uint w = 0; w < simdgroups_per_threadgroup; ++w) top = max(top, partial[0][w]);
        for (int i = own; i < n; i += step) sum += metal::precise::exp(row[i] - top);
        share(simd_sum(sum), partial[1]);
        sum = 0;
        for (uint w = 0; w < simdgroups_per_threadgroup; ++w) sum += partial[1][w];
        for (int i = own; i < n; i += step) out[i] = metal::precise::exp(row[i] - top) / sum;
        """,
        header="""
        inline void share(float value, threadgroup float* slots) {
          if (simd_is_first()) slots[simdgroup_index_in_threadgroup] = value;
          threadgroup_barrier(mem_flags::mem_threadgroup);
        }
        """,
    )
    x = RANDOM.normal(size=(3, 300)).astype(np.float32)
    call = dict(
        inputs=[x],
        output_shapes=[x.shape],
        output_dtypes=[x.dtype],
        grid=(128, 3, 1),
        threadgroup=(128, 1, 1),
    )
    return kernel, call, np.exp(x) / np.exp(x).sum(axis=1, keepdims=True)


def tiled_product():
    kernel = wavegrid.kernel(
        "product",
        ["a", "b"],
        ["c"],
        """
        threadgroup T left[TILE][TILE], right[TILE][TILE];
        const int rows = a_shape[0], depth = a_shape[1], columns = b_shape[1];
        auto at = thread_position_in_grid.xy;
        auto own = thread_position_in_threadgroup;
        T sum = T(0);
        for (int k = 0; k < depth; k += TILE) {
          left[own.y][own.x] = at.y < rows && k + own.x < depth ? a[at.y * depth + k + own.x] : 0;
          right[own.y][own.x] =
              at.x < columns && k + own.y < depth ? b[(k + own.y) * columns + at.x] : 0;
          threadgroup_barrier(mem_flags::mem_threadgroup);
          #pragma unroll
          for (int j = 0; j < TILE; ++j) sum += left[own.y][j] * right[j][own.x];
          threadgroup_barrier(mem_flags::mem_threadgroup);
        }
        if (at.y < rows && at.x < columns) c[at.y * columns + at.x] = sum;
        """,
    )
    a, b = (RANDOM.random(shape, np.float32) for shape in ((13, 21), (21, 10)))
    call = dict(
        inputs=[a, b],
        template=[("T", np.float32), ("TILE", 8)],
        output_shapes=[(13, 10)],
        output_dtypes=[np.float32],
        grid=(16, 16, 1),
        threadgroup=(8, 8, 1),
    )
    return kernel, call, a @ b


def atomic_scatter():
    kernel = wavegrid.kernel(
        "scatter",
        ["index", "value"],
        ["out"],
        """
        uint i = thread_position_in_grid.x;
        atomic_fetch_add_explicit(&out[index[i]], value[i], memory_order_relaxed);
        """,
        atomic_outputs=True,
    )
    index = RANDOM.integers(0, 9, 500, np.int32)
    value = RANDOM.integers(0, 64, 500).astype(np.float32) / 4
    call = dict(
        inputs=[index, value],
        output_shapes=[(10,)],
        output_dtypes=[np.float32],
        grid=(500, 1, 1),
        threadgroup=(128, 1, 1),
        init_value=1,
    )
    return kernel, call, 1 + np.bincount(index, value, 10)


@pytest.fixture(
    scope="module", params=[elementwise, strided, softmax, tiled_product, atomic_scatter]
)
def case(request):
    return request.param()


@pytest.mark.parametrize("device", [None, "cpu:4", "cpu:32", "cpu:128", "vulkan"])
def test_result(case, device):
    if device == "vulkan" and not any(d.id.startswith("vulkan") for d in wavegrid.devices()):
        pytest.skip("there is no Vulkan device")
    kernel, call, expected = case
    (out,) = kernel(**call, device=device)
    np.testing.assert_allclose(out, expected, rtol=2e-5, atol=1e-7)


def test_the_checker_finds_no_error(case):
    kernel, call, _ = case
    assert wavegrid.check(kernel, **call).ok


def test_every_atomic():
    source = """
        threadgroup atomic_int arrived;
        int i = thread_position_in_grid.x;
        if (i == 0) atomic_store_explicit(&arrived, 0, memory_order_relaxed);
        threadgroup_barrier(mem_flags::mem_threadgroup);
        int turn = atomic_fetch_add_explicit(&arrived, 1, memory_order_relaxed);
        atomic_fetch_sub_explicit(out, turn, memory_order_relaxed);
        atomic_fetch_min_explicit(out + 1, -i, memory_order_relaxed);
        atomic_fetch_max_explicit(out + 2, i, memory_order_relaxed);
        atomic_fetch_or_explicit(out + 3, 1 << i, memory_order_relaxed);
        atomic_fetch_xor_explicit(out + 4, 3 << i, memory_order_relaxed);
        atomic_fetch_and_explicit(out + 5, ~1, memory_order_relaxed);
        device atomic_int* doubled = (device atomic_int*)&out[6];
        int seen = atomic_load_explicit(doubled, memory_order_relaxed);
        while (!atomic_compare_exchange_weak_explicit(
            doubled, &seen, seen * 2, memory_order_relaxed, memory_order_relaxed)) {}
        atomic_exchange_explicit(out + 7, 5, memory_order_relaxed);
        atomic_fetch_sub_explicit(real, 0.5, memory_order_relaxed);
    """
    out, real = wavegrid.kernel("atomics", [], ["out", "real"], source, atomic_outputs=True)(
        inputs=[],
        output_shapes=[(8,), ()],
        output_dtypes=[np.int32, np.float32],
        grid=(8, 1, 1),
        threadgroup=(8, 1, 1),
        init_value=1,
    )
    assert out.tolist() == [1 - 28, -7, 7, 255, 256, 0, 256, 5]
    assert real == -3


def test_a_pinned_width_serves_a_body_that_counts_on_32_lanes():
    source = """
        uint i = thread_position_in_grid.x;
        uint odd = uint(simd_ballot(x[i] & 1));
        uchar sum = simd_sum(x[i]);
        if (thread_index_in_simdgroup == 0) out[i / 32] = sum + 1000 * popcount(odd);
    """
    kernel = wavegrid.kernel("rows", ["x"], ["out"], source, width=32)
    x = RANDOM.integers(0, 256, (4, 32), np.uint8)
    call = dict(
        inputs=[x],
        output_shapes=[(4,)],
        output_dtypes=[np.int32],
        grid=(128, 1, 1),
        threadgroup=(64, 1, 1),
    )
    (out,) = kernel(**call, device="cpu:amd-rdna")
    np.testing.assert_array_equal(out, x.sum(axis=1) % 256 + 1000 * (x & 1).sum(axis=1))
    with pytest.raises(wavegrid.Error, match="32"):
        kernel(**call, device="cpu:mali-valhall")
