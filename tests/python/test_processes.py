"""Kernels, devices and arrays cross to other processes, however those were started."""

import multiprocessing
import os
import pickle
from pathlib import Path

import numpy as np
import pytest
import wavegrid as wg

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

SCALE = Path(__file__).parents[2] / "examples" / "scale.slang"
COUNT = 100_000  # enough groups for the engine to start its threads
VALUES = np.arange(COUNT, dtype=np.float32)
PATIENCE = 120  # seconds


def scaled(kernel, values, factor):
    kernel(wg.Threads(values.size), values=values, factor=factor)
    return values


def describe(device):
    return os.getpid(), device is wg.device("cpu:8"), device.statistics()["dispatches"]


def doubled(kernel, x):
    return kernel(
        inputs=[x],
        output_shapes=[x.shape],
        output_dtypes=[x.dtype],
        grid=(x.size, 1, 1),
        threadgroup=(64, 1, 1),
    )[0]


def exit_code_of_fork(function):
    child = multiprocessing.get_context("fork").Process(target=function)
    child.start()
    child.join(PATIENCE)
    code = child.exitcode
    child.kill()
    return code


@pytest.fixture(scope="module")
def scale():
    """It has run here, so a fork inherits an engine whose threads are gone."""
    kernel = wg.load(SCALE, device="cpu:8")
    scaled(kernel, VALUES.copy(), 2)
    return kernel


@pytest.fixture(scope="module", params=["spawn", "fork"])
def in_child(request, scale):
    with multiprocessing.get_context(request.param).Pool(1) as pool:
        yield lambda function, *arguments: pool.apply_async(function, arguments).get(PATIENCE)


def test_a_device_is_opened_anew(in_child):
    device = wg.device("cpu:8")
    pid, is_the_childs_own, dispatches = in_child(describe, device)
    assert pid != os.getpid() and is_the_childs_own
    wg.sort(VALUES, device=device)
    assert in_child(describe, device)[2] == dispatches < device.statistics()["dispatches"]


def test_a_kernel_runs_in_both(in_child, scale):
    np.testing.assert_array_equal(in_child(scaled, scale, VALUES, 3), VALUES * 3)
    np.testing.assert_array_equal(scaled(scale, VALUES.copy(), 5), VALUES * 5)


def test_a_kernel_needs_no_file(in_child, tmp_path):
    path = tmp_path / "gone.slang"
    path.write_text(SCALE.read_text())
    kernel = wg.load(path, device="cpu:8")
    path.unlink()
    np.testing.assert_array_equal(in_child(scaled, kernel, VALUES, 4), VALUES * 4)


def test_a_kernel_from_a_body_crosses(in_child):
    body = "uint i = thread_position_in_grid.x; out[i] = 2 * x[i];"
    kernel = wg.kernel("twice", ["x"], ["out"], body)
    x = wg.array(VALUES, device="cpu:8")
    np.testing.assert_array_equal(doubled(kernel, x), VALUES * 2)
    np.testing.assert_array_equal(in_child(doubled, kernel, x), VALUES * 2)


def test_an_array_is_copied_there_and_back(in_child, scale):
    sent = wg.array(VALUES.reshape(100, -1), device="cpu:8")
    returned = in_child(scaled, scale, sent, 2)
    assert isinstance(returned, wg.Array) and returned.device is sent.device
    np.testing.assert_array_equal(returned.numpy(), VALUES.reshape(100, -1) * 2)
    np.testing.assert_array_equal(sent.numpy().ravel(), VALUES)


def test_an_error_comes_back_as_itself(in_child):
    with pytest.raises(wg.InputError, match="bins must be at least 1"):
        in_child(wg.histogram, np.zeros(4, np.uint32), 0)


def test_a_fork_uses_what_it_inherits_without_pickling():
    device = wg.device("cpu:8")
    kernel = wg.load(SCALE, device=device)
    array = scaled(kernel, wg.array(VALUES, device=device), 2)
    device.wait()

    def child():
        np.testing.assert_array_equal(scaled(kernel, VALUES.copy(), 3), VALUES * 3)
        np.testing.assert_array_equal(scaled(kernel, array, 2).numpy(), VALUES * 4)
        np.testing.assert_array_equal(pickle.loads(pickle.dumps(array)).numpy(), VALUES * 4)

    assert exit_code_of_fork(child) == 0
    np.testing.assert_array_equal(array.numpy(), VALUES * 2)
