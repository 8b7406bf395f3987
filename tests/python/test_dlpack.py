"""DLPack with no other library. A stand-in for CUDA's driver is enough."""

import gc

import numpy as np
import pytest
import wavegrid as wg


class Foreign:
    """An array of which wavegrid can know only what DLPack says."""

    def __init__(self, array):
        self.array = array
        self.streams = []

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, **options):
        self.streams.append(options.get("stream"))
        return self.array.__dlpack__(**options)


class Old(Foreign):
    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)


@pytest.fixture
def cuda():
    if not any(info.id.startswith("cuda") for info in wg.devices()):
        pytest.skip("it needs CUDA")
    return wg.device("cuda")


def test_on_the_host():
    assert wg.sort(Foreign(np.int32([3, 1, 2]))).tolist() == [1, 2, 3]
    array = wg.array([[1, 2]], "i2", device="cpu")
    assert np.from_dlpack(array).tolist() == [[1, 2]]
    with pytest.raises(BufferError, match="without a copy"):
        array.__dlpack__(copy=False)


@pytest.mark.parametrize("kind", [Foreign, Old])
def test_cuda_memory_is_shared(cuda, saxpy, kind):
    x, y = wg.array([1, 2, 3], "f4", device=cuda), wg.zeros(5, device=cuda)
    saxpy(wg.Threads(3), x=x, y=y, a=1)
    before = cuda.statistics()["bytes_allocated"]
    saxpy(wg.Threads(3), x=kind(x), y=kind(y[2:]), a=10)
    assert cuda.statistics()["bytes_allocated"] == before
    assert y.tolist() == [1, 2, 13, 20, 30]


def test_the_lender_is_told_the_stream(cuda, saxpy):
    x = Foreign(wg.zeros(1, device=cuda))
    saxpy(wg.Threads(1), x=x, y=np.zeros(1, "f4"), a=1)
    assert set(x.streams) == {1}


def test_a_capsule_keeps_the_memory(cuda):
    capsule = wg.array([5, 6], "i4", device=cuda).__dlpack__()
    gc.collect()
    others = [wg.zeros(2, "i4", device=cuda) for _ in range(4)]

    class Once:
        def __dlpack_device__(self):
            return others[0].__dlpack_device__()

        def __dlpack__(self, **_):
            return capsule

    assert wg.array(Once()).tolist() == [5, 6]


def test_refusals_name_the_argument(cuda, saxpy):
    y = wg.zeros(1, device=cuda)
    with pytest.raises(TypeError, match="`x` holds int32"):
        saxpy(wg.Threads(1), x=Foreign(y.view("i4")), y=y, a=1)
    with pytest.raises(ValueError, match="keys is on cuda:0, and the call runs on cpu"):
        wg.sort(Foreign(y), device="cpu")


def test_check_takes_and_restores_cuda_arrays(cuda, saxpy):
    y = wg.array([1, 2], "f4", device=cuda)
    assert wg.check(saxpy, wg.Threads(2), x=Foreign(y), y=Foreign(y), a=1, widths=32).ok
    assert y.tolist() == [1, 2]
