"""The arguments of `wavegrid.kernel` and of its calls, and what its errors say."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import wavegrid

COPY = "uint i = thread_position_in_grid.x; out[i] = x[i];"


def call_with(x, **changes):
    return {
        "inputs": [x],
        "output_shapes": [x.shape],
        "output_dtypes": [x.dtype],
        "grid": (x.size, 1, 1),
        "threadgroup": (64, 1, 1),
        **changes,
    }


def one_thread(kernel, inputs, count, dtype=np.int64, **options):
    shapes = {"output_shapes": [(count,)], "output_dtypes": [dtype]}
    return kernel(inputs=inputs, grid=1, threadgroup=1, **shapes, **options)[0].tolist()


def test_every_dtype_goes_in_and_out_as_an_array_and_as_a_scalar():
    names = ["bool", "float16", "float32", "float64"]
    names += [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
    arrays = [np.array([0, 1, -3, 100]).astype(name) for name in names]
    count = range(len(names))
    kernel = wavegrid.kernel(
        "dtypes",
        [f"{kind}{n}" for kind in "xs" for n in count],
        [f"y{n}" for n in count],
        "uint i = thread_position_in_grid.x;"
        + "".join(f"y{n}[i] = x{n}[i]; if (i == 1) y{n}[i] += s{n};" for n in count),
    )
    results = kernel(
        inputs=arrays + [array[2] for array in arrays],
        output_shapes=[(4,)] * len(names),
        output_dtypes=names,
        grid=(4, 1, 1),
        threadgroup=(4, 1, 1),
    )
    for array, result in zip(arrays, results, strict=True):
        array[1:2] += array[2]
        np.testing.assert_array_equal(result, array, strict=True)


def test_numbers_and_0d_arrays_are_scalars():
    source = "out[0] = a * 4; out[1] = b; out[2] = c; out[3] = d + d_ndim; out[4] = e; out[5] = f;"
    kernel = wavegrid.kernel("scalars", list("abcdef"), ["out"], source)
    inputs = [0.75, -2, True, np.array(5, np.uint8), wavegrid.array(np.array(6, np.int32)), 1 << 40]
    assert np.asarray(
        kernel(inputs=inputs, output_shapes=[[6]], output_dtypes=[int], grid=[1], threadgroup=[1])
    ).tolist() == [[3, -2, 1, 5, 6, 1 << 40]]


def test_templates_tell_true_from_1():
    source = "out[0] = sizeof(N); out[1] = T(300.5); if (N) out[2] = N; else out[2] = x[0];"
    kernel = wavegrid.kernel("templates", ["x"], ["out"], source)
    x = [np.array([9], np.int32)]
    assert one_thread(kernel, x, 3, template=[("N", True), ("T", np.int16)]) == [1, 300, 1]
    assert one_thread(kernel, x, 3, template=[("N", 1), ("T", np.int16)]) == [4, 300, 1]
    assert one_thread(kernel, x, 3, template=[("N", np.int64(0)), ("T", bool)]) == [4, 1, 9]


@pytest.mark.parametrize(
    ("view", "contiguous", "strides"),
    [
        (lambda x: x.T, True, [4, 1]),
        (lambda x: x.T, False, [1, 6]),
        (lambda x: x[1::2, 1::3], False, [12, 3]),
        (lambda x: np.broadcast_to(x[1], (3, 6)), False, [0, 1]),
        (lambda x: x[::-1, ::-2], False, [3, 1]),
    ],
)
def test_shape_and_strides(view, contiguous, strides):
    source = """
        out[0] = x_ndim; out[1] = x_strides[0]; out[2] = x_strides[1];
        for (int i = 0; i < x_shape[0] * x_shape[1]; ++i)
          out[3 + i] = x[elem_to_loc(i, x_shape, x_strides, x_ndim)];
    """
    kernel = wavegrid.kernel("layout", ["x"], ["out"], source, ensure_row_contiguous=contiguous)
    x = view(np.arange(24, dtype=np.int32).reshape(4, 6))
    assert one_thread(kernel, [x], 3 + x.size) == [2, *strides, *x.ravel()]


def test_the_grid_is_exact_and_the_group_is_clamped_to_it():
    source = """
        uint3 at = thread_position_in_grid;
        out += (at.y * threads_per_grid.x + at.x) * 3;
        out[0] = threads_per_threadgroup.x * 10 + threads_per_threadgroup.y;
        out[1] = dispatch_threads_per_threadgroup.x * 10 + dispatch_threads_per_threadgroup.y;
        out[2] = dispatch_simdgroups_per_threadgroup == (12 - 1) / thread_execution_width + 1;
    """
    (out,) = wavegrid.kernel("edges", [], ["out"], source)(
        inputs=[],
        output_shapes=[(4, 5, 3)],
        output_dtypes=[np.int32],
        grid=(5, 3, 1),
        threadgroup=(4, 8, 1),
        init_value=-1,
    )
    assert out.tolist() == [[[43, 43, 1]] * 4 + [[13, 43, 1]]] * 3 + [[[-1] * 3] * 5]


def test_empty_arrays_and_device_arrays():
    kernel = wavegrid.kernel("copy", ["x"], ["out"], COPY)
    assert kernel(**call_with(np.zeros((0, 3), np.float32)))[0].shape == (0, 3)
    (out,) = kernel(**call_with(wavegrid.array(np.arange(5, dtype=np.float32))))
    assert isinstance(out, wavegrid.Array)
    assert out.numpy().tolist() == [0, 1, 2, 3, 4]


def test_shapes_scalars_and_grids_share_one_program():
    source = "uint i = thread_position_in_grid.x; out[i] = x[i] * k + x_shape[0];"
    kernel = wavegrid.kernel("scale", ["x", "k"], ["out"], source)
    for count in (3, 64, 200):
        x = np.arange(count, dtype=np.float32)
        (out,) = kernel(**call_with(x, inputs=[x, count / 2]))
        np.testing.assert_array_equal(out, x * count / 2 + count)
    assert len(kernel._variants) == 1


def test_32_bit_types_need_no_optional_feature():
    source = (
        "out[0] = x[elem_to_loc(1, x_shape, x_strides, x_ndim)] * (flag ? 2 : sizeof(int) > 2);"
    )
    kernel = wavegrid.kernel("plain", ["x", "flag"], ["out"], source, device="cpu:vulkan-minimum")
    assert one_thread(kernel, [np.array([1, 4], np.float32), True], 1, np.float32) == [8]


def test_it_pickles_as_its_text_and_threads_share_it():
    kernel = wavegrid.kernel("copy", ["x"], ["out"], COPY)
    before = pickle.dumps(kernel)
    arrays = [np.arange(1, n, dtype=np.float32) for n in range(2, 34)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda x: kernel(**call_with(x))[0], arrays))
    assert all(map(np.array_equal, results, arrays))
    assert pickle.dumps(kernel) == before
    assert pickle.loads(before)(**call_with(arrays[1]))[0].tolist() == [1, 2]


def test_verbose_prints_the_slang(capsys):
    wavegrid.kernel("copy", ["x"], ["out"], COPY)(**call_with(np.ones(2, np.float32), verbose=True))
    assert "RWStructuredBuffer<float> out;" in capsys.readouterr().out


def test_importing_wavegrid_leaves_the_adapter_out():
    code = "import sys, wavegrid; sys.exit('wavegrid._msl' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"name": 'a"b'}, ValueError, "name is"),
        ({"input_names": "x"}, TypeError, "input_names takes a list"),
        ({"input_names": ["x; y"]}, ValueError, "not an identifier"),
        ({"input_names": ["float"]}, ValueError, "keyword"),
        ({"output_names": ["x"]}, ValueError, "already in input_names"),
        ({"output_names": ["x_shape"]}, ValueError, "already the shape of 'x'"),
        ({"output_names": []}, ValueError, "needs an output"),
        ({"source": b""}, TypeError, "source takes a str"),
        ({"header": " " * 300000}, ValueError, "header has 300000 characters"),
        ({"width": "32"}, TypeError, "width"),
    ],
)
def test_bad_definitions(changes, error, words):
    good = {"name": "copy", "input_names": ["x"], "output_names": ["out"], "source": COPY}
    with pytest.raises(error, match=words):
        wavegrid.kernel(**good | changes)


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"inputs": []}, ValueError, "inputs has 0 items"),
        ({"inputs": np.ones((1, 4))}, TypeError, "inputs takes a list"),
        ({"inputs": [np.ones(4, complex)]}, TypeError, "'x' has the dtype complex128"),
        ({"inputs": [np.zeros(4, "f4,f4")]}, TypeError, "no records"),
        ({"inputs": [None]}, TypeError, "'x'"),
        ({"output_shapes": [(4,), (4,)]}, ValueError, "output_shapes has 2"),
        ({"output_shapes": [(-4,)]}, ValueError, "output_shapes"),
        ({"output_shapes": [(4.5,)]}, TypeError, "output_shapes"),
        ({"output_shapes": [(1 << 31,)]}, ValueError, "spans 2147483648 elements"),
        ({"output_dtypes": np.float32}, TypeError, "output_dtypes takes a list"),
        ({"output_dtypes": [str]}, TypeError, "'out' in output_dtypes"),
        ({"grid": (1, 1, 1, 1)}, ValueError, "grid takes"),
        ({"threadgroup": (0, 1, 1)}, ValueError, "threadgroup is"),
        ({"threadgroup": (4096, 1, 1)}, ValueError, "4096"),
        ({"template": {"T": 1}}, TypeError, "pairs"),
        ({"template": [("T", 1.0)]}, TypeError, "template 'T' takes"),
        ({"template": [("x", 1)]}, ValueError, "template has 'x'"),
        ({"init_value": "zero"}, ValueError, "init_value"),
    ],
)
def test_bad_calls(changes, error, words):
    kernel = wavegrid.kernel("copy", ["x"], ["out"], COPY)
    with pytest.raises(error, match=words):
        kernel(**call_with(np.ones(4, np.float32), **changes))


def test_slangs_errors_quote_the_users_line():
    header = "\n\nfloat f(float v) { return absent(v * 2); }"
    kernel = wavegrid.kernel("k", ["x"], ["out"], "\nout[0] = f(x[0]) + missing(1);", header)
    with pytest.raises(wavegrid.InputError) as caught:
        kernel(**call_with(np.ones(1, np.float32)))
    message = str(caught.value)
    assert (
        "'absent'.\n  --> k.header:3\n   3 | float f(float v) { return absent(v * 2); }" in message
    )
    assert "'missing'.\n  --> k.source:2\n   2 | out[0] = f(x[0]) + missing(1);" in message


def test_findings_and_profiles_name_the_users_line():
    source = "auto p = x + thread_position_in_grid.x;\n\nout[p - x] = static_cast<float>(p[1]);"
    kernel = wavegrid.kernel("k", ["x"], ["out"], source)
    call = call_with(np.ones(4, np.float32))
    with pytest.raises(wavegrid.CheckError) as caught:
        wavegrid.check(kernel, **call)
    for words in ("`x[4]`", "--> k.source:3", "out[p - x] = static_cast<float>(p[1]);"):
        assert words in str(caught.value)
    assert "static_cast<float>(p[1])" in repr(wavegrid.profile(kernel, **call))
