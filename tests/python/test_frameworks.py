"""PyTorch and CuPy. Each test is skipped without its library, or without a GPU for it."""

import numpy as np
import pytest
import wavegrid as wg

CYCLES = 200_000_000  # about 0.1 s, so that work in a wrong stream would come first


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def cuda_torch(torch):
    if not torch.cuda.is_available():
        pytest.skip("it needs a CUDA GPU")
    return torch


@pytest.fixture
def cupy():
    cupy = pytest.importorskip("cupy")
    if not cupy.cuda.is_available():
        pytest.skip("it needs a CUDA GPU")
    return cupy


@pytest.fixture(params=["cpu", "cuda"])
def place(request):
    request.getfixturevalue("cuda_torch" if request.param == "cuda" else "torch")
    return request.param


@pytest.mark.parametrize("dtype", ["int32", "int64", "float32", "int16", "uint8"])
def test_algorithms_give_tensors(torch, place, dtype):
    x = torch.randint(0, 100, (10_007,), device=place).to(getattr(torch, dtype))[3:]

    def same(got, expected):
        torch.testing.assert_close(got, expected, rtol=0, atol=0)

    values, order = torch.sort(x, stable=True)
    same(wg.sort(x), values)
    same(wg.argsort(x), order)
    same(wg.scan(x).double(), x.double().cumsum(0))
    same(wg.reduce(x, "max"), x.max())
    for limit in (2, 90, 100):
        same(wg.compact(x, x > limit), x[x > limit])
    same(wg.compact(x[1:], (x > 50)[1:]), x[1:][x[1:] > 50])
    same(wg.sort(x[::3]), x[::3].sort().values)
    same(wg.sort(x[:0]), x[:0])
    if dtype != "float32":
        same(wg.histogram(x, 100), torch.bincount(x, minlength=100))


def test_tensors_are_written_in_place(torch, place, saxpy):
    x, whole = torch.rand(8, 5, device=place), torch.zeros(5, 8, device=place)
    saxpy(wg.Threads(40), x=x, y=whole.T, a=1)
    assert torch.equal(whole.T, x)
    assert wg.check(saxpy, wg.Threads(40), x=x, y=whole, a=1, widths=32).ok
    assert torch.equal(whole.T, x)
    with pytest.raises(TypeError, match="`x` has the dtype torch.bfloat16"):
        saxpy(wg.Threads(1), x=x.bfloat16(), y=whole, a=1)
    with pytest.raises(ValueError, match="`y` is read-only"):
        saxpy(wg.Threads(1), x=x, y=whole[0, 0].expand(4), a=1)


def test_a_gradient_is_not_lost_in_silence(torch, place, saxpy):
    class Twice(torch.autograd.Function):
        @staticmethod
        def forward(context, x):
            y = torch.zeros_like(x)
            saxpy(wg.Threads(len(x)), x=x, y=y, a=2)
            return y

        backward = forward

    x = torch.ones(3, device=place, requires_grad=True)
    with pytest.raises(ValueError, match="x requires a gradient"):
        wg.scan(x)
    Twice.apply(x).sum().backward()
    assert x.grad.tolist() == [2, 2, 2]


def test_torch_memory_is_shared(cuda_torch, saxpy):
    torch, device = cuda_torch, wg.device("cuda")
    x, y = torch.ones(1 << 20, device="cuda"), torch.zeros(1 << 20, device="cuda")
    before = (
        device.statistics()["bytes_allocated"],
        torch.cuda.memory_stats()["allocation.all.allocated"],
    )
    saxpy(wg.Threads(1 << 20), x=x, y=y, a=3)
    after = (
        device.statistics()["bytes_allocated"],
        torch.cuda.memory_stats()["allocation.all.allocated"],
    )
    assert after == before and y.sum() == 3 << 20
    array = wg.zeros(4, device=device)
    torch.from_dlpack(array).add_(5)
    assert array.tolist() == [5] * 4


@pytest.mark.parametrize("is_default", [True, False])
def test_work_joins_torchs_stream(cuda_torch, saxpy, is_default):
    torch = cuda_torch
    with torch.cuda.stream(torch.cuda.default_stream() if is_default else torch.cuda.Stream()):
        for delay in (0, CYCLES):  # the first round compiles
            x, y = torch.zeros(4096, device="cuda"), torch.zeros(4096, device="cuda")
            torch.cuda._sleep(delay)
            x.fill_(2)
            saxpy(wg.Threads(4096), x=x, y=y, a=3)
            total = wg.scan(y + 1)[-1] * 2
            has_waited = torch.cuda.current_stream().query()
            assert total.item() == 7 * 4096 * 2
        assert not has_waited


def test_a_lent_array_is_ready_in_the_consumers_stream(cuda_torch, saxpy):
    torch = cuda_torch
    x = wg.array(np.ones(64, "f4"), device="cuda")
    for delay in (0, CYCLES):
        y = wg.zeros(64, device="cuda")
        torch.cuda._sleep(delay)
        saxpy(wg.Threads(64), x=x, y=y, a=1)
        with torch.cuda.stream(torch.cuda.Stream()):
            assert torch.from_dlpack(y).sum().item() == 64


def test_custom_kernels_take_strided_tensors(torch, place):
    body = """uint i = thread_position_in_grid.x;
    out[i] = x[elem_to_loc(i, x_shape, x_strides, x_ndim)] * scale;"""
    kernel = wg.kernel("scaled", ["x", "scale"], ["out"], body, ensure_row_contiguous=False)
    x = torch.rand(6, 10, device=place).half()[1:, ::3].T
    (out,) = kernel(
        inputs=[x, torch.tensor(2.0, device=place)],
        output_shapes=[x.shape],
        output_dtypes=[x.dtype],
        grid=(x.numel(), 1, 1),
        threadgroup=(32, 1, 1),
    )
    assert torch.equal(out, 2 * x)


def test_cupy(cupy, saxpy):
    x = cupy.random.randint(0, 100, 5001, dtype="i4")
    for view in (x, x[::-2]):
        assert isinstance(wg.sort(view), cupy.ndarray)
        cupy.testing.assert_array_equal(wg.sort(view), cupy.sort(view))
    cupy.testing.assert_array_equal(wg.compact(x, x > 90), x[x > 90])
    cupy.testing.assert_array_equal(wg.histogram(x, 100), cupy.bincount(x, minlength=100))
    whole = cupy.zeros(8, "f4")
    saxpy(wg.Threads(4), x=cupy.arange(4, dtype="f4"), y=whole[::-2], a=1)
    assert whole.tolist() == [0, 3, 0, 2, 0, 1, 0, 0]
    assert cupy.from_dlpack(wg.array(whole)).tolist() == whole.tolist()


def test_two_libraries_in_two_streams(cupy, cuda_torch, saxpy):
    torch = cuda_torch
    late = cupy.RawKernel(
        """extern "C" __global__ void late(float* x, long long cycles) {
          for (long long start = clock64(); clock64() - start < cycles;) {}
          x[threadIdx.x] = 2;
        }""",
        "late",
    )
    with cupy.cuda.Stream(non_blocking=True), torch.cuda.stream(torch.cuda.Stream()):
        for delay in (0, CYCLES):
            x, y = cupy.zeros(64, "f4"), torch.zeros(64, device="cuda")
            late((1,), (64,), (x, np.int64(delay)))
            assert wg.reduce(x).item() == 128
            x[...] = 0
            late((1,), (64,), (x, np.int64(delay)))
            saxpy(wg.Threads(64), y=y, x=x, a=1)
            assert y.sum().item() == 128
            torch.cuda._sleep(delay)
            y.fill_(1)
            saxpy(wg.Threads(64), y=x, x=y, a=1)
            assert x.sum().item() == 192
