import pickle

import numpy as np
import pytest
import wavegrid as wg
from numpy.testing import assert_array_equal

DTYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(), (0,), (7,), (3, 0, 2), (2, 3, 5)])
def test_round_trip(dtype, shape):
    host = (np.random.default_rng(1).random(shape) * 100 * np.ones(shape)).astype(dtype)
    array = wg.array(host)
    assert (array.shape, array.dtype, array.nbytes) == (shape, np.dtype(dtype), host.nbytes)
    assert_array_equal(np.asarray(array), host, strict=True)


def test_takes_any_layout_and_byte_order():
    host = np.arange(24, dtype=">i4").reshape(2, 3, 4)
    for view in (host, host.T, host[:, ::-1, ::2], np.broadcast_to(host[0, 0], (5, 4))):
        assert_array_equal(wg.array(view).numpy(), view)


def test_is_a_copy():
    host = np.ones(3, np.float32)
    first = wg.array(host)
    second = wg.array(first)
    host[:] = 2
    first[...] = 3
    assert (first.tolist(), second.tolist()) == ([3] * 3, [1] * 3)


def test_rows_share_memory():
    array = wg.zeros((4, 3), np.int16)
    array[1] = [1, 2, 3]
    array[2:][-1] = 7
    array[:1] = array[1:2]
    assert array.tolist() == [[1, 2, 3], [1, 2, 3], [0, 0, 0], [7, 7, 7]]
    assert array.reshape(-1)[4].item() == 2
    assert array[3:1].shape == (0, 3)
    assert [int(each) for each in array[0]] == [1, 2, 3]
    assert wg.array([1.0], "f4").view("u1").tolist() == [0, 0, 128, 63]


def test_moves_between_devices_and_pickles():
    there = wg.array(wg.array([1, 2], "i4"), device="cpu:8")
    assert there.device is wg.device("cpu:8") and there.device.info.width == 8
    copy = pickle.loads(pickle.dumps(there))
    assert copy.device is there.device and copy.tolist() == [1, 2]


def test_two_names_give_one_device():
    assert wg.device() is wg.device(wg.device().info.id)
    assert wg.device("cpu:4") is not wg.device("cpu:8")
    assert "apple" in [profile.id for profile in wg.profiles()]
    assert any(info.id.startswith("cpu") for info in wg.devices())


@pytest.mark.parametrize(
    ("action", "error", "words"),
    [
        (lambda: wg.array(np.zeros(2, complex)), TypeError, "values has the dtype complex128"),
        (lambda: wg.array(["a"]), TypeError, "values has the dtype"),
        (lambda: wg.zeros(2, object), TypeError, "dtype"),
        (lambda: wg.zeros(-1), ValueError, "shape"),
        (lambda: wg.zeros(1.5), TypeError, "shape"),
        (lambda: wg.zeros((2**40, 2**40)), ValueError, "shape"),
        (lambda: wg.array(np.broadcast_to(np.float32(0), (2**44,))), wg.Error, "TiB|GiB|bytes"),
        (lambda: wg.zeros(4)[4], IndexError, "row 4"),
        (lambda: wg.zeros(4)[::2], TypeError, "no step"),
        (lambda: wg.zeros(4).reshape(3), ValueError, "shape"),
        (lambda: wg.zeros(4).__setitem__(..., [1, 2]), ValueError, "values"),
        (lambda: wg.zeros(4, "u1").__setitem__(..., 300), ValueError, "300"),
        (lambda: wg.device("gpu"), ValueError, "gpu"),
        (lambda: wg.zeros(1, device=0), TypeError, "device"),
    ],
)
def test_refusals(action, error, words):
    with pytest.raises(error, match=words):
        action()
