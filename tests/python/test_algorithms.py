import numpy as np
import pytest
import wavegrid as wg
from numpy.testing import assert_allclose, assert_array_equal

RANDOM = np.random.default_rng(4)
KEYS = RANDOM.integers(-50, 50, 3001)


def same(got, expected):
    assert isinstance(got, np.ndarray)
    assert_array_equal(got, expected, strict=True)


@pytest.mark.parametrize("dtype", ["i4", "i8", "f4", "f8", "i1", "u2", "f2", "?"])
def test_every_dtype(dtype):
    x = KEYS.astype(dtype)
    order = np.argsort(x, kind="stable")
    same(wg.sort(x), x[order])
    assert_array_equal(wg.argsort(x), order)
    same(wg.compact(x, KEYS > 7), x[KEYS > 7])
    same(wg.compact(x, wg.greater(0)), x[x > 0])
    assert_array_equal(wg.compact_indices(x), np.flatnonzero(x))
    same(wg.unique(x[order]), np.unique(x))
    wide = x.astype("f8")
    assert_array_equal(wg.scan(x), np.cumsum(wide))
    assert wg.reduce(x) == wide.sum()
    assert wg.reduce(x, "max") == x.max() and wg.reduce(x, "min").dtype == x.dtype
    assert wg.reduce(x, "argmin") == x.argmin()


def test_sums():
    x = KEYS.astype("i4")
    same(wg.scan(x, exclusive=True), np.cumsum(x, dtype="i4") - x)
    same(
        wg.scan(x[:3000].reshape(50, 60).T, "max"),
        np.maximum.accumulate(x[:3000].reshape(50, 60).T.ravel()),
    )
    assert isinstance(wg.reduce(x), np.int32)
    assert wg.reduce(np.uint32([3, 5, 7]), wg.CustomOp("a * b", "1")) == 105
    assert_allclose(wg.scan(x / 7, repeatable=True), np.cumsum(x / 7), atol=1e-9)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u4", "i8"])
def test_histogram_ignores_keys_outside(dtype):
    x = KEYS.astype(dtype)
    inside = x[(x >= 0) & (x < 30)].astype(int)
    same(wg.histogram(x, 30), np.bincount(inside, minlength=30))


def test_histogram_of_floats_and_scatter_add():
    x = KEYS + 0.5
    assert_array_equal(wg.histogram(x, 4, range=(-8, 8)), np.histogram(x, 4, (-8, 8))[0])
    whole = np.zeros(20, np.float32)
    indices = np.array([1, 1, 9, -1, 10, 2**32 + 2])
    wg.scatter_add(whole[::2], indices, np.float32([1, 2, 4, 8, 16, 32]))
    assert {i: x for i, x in enumerate(whole) if x} == {2: 3, 18: 4}
    for values in (1, np.float64(2), [4, 8.5]):
        wg.scatter_add(whole, [0, 0], values)
    assert whole[0] == 18.5


def test_selection():
    rows, flags = RANDOM.random((3001, 3), np.float32), KEYS % 3
    same(wg.compact(rows, flags), rows[flags != 0])
    same(wg.compact(rows, rows > 0.5), rows[rows > 0.5])
    same(np.sort(wg.compact(KEYS, flags, ordered=False)), np.sort(KEYS[flags != 0]))
    same(wg.compact(KEYS, wg.where("x > 40 && i % 2 == 0")), KEYS[::2][KEYS[::2] > 40])
    assert_array_equal(wg.compact_indices(KEYS, wg.equal(3)), np.flatnonzero(KEYS == 3))
    kept, rest = wg.partition(KEYS, wg.less_equal(-9))
    same(kept, KEYS[KEYS <= -9])
    same(rest, KEYS[KEYS > -9])


def test_pairs_and_runs():
    rows = RANDOM.random((3001, 2))
    order = np.argsort(-KEYS, kind="stable")
    keys, moved = wg.sort(KEYS, rows, descending=True)
    same(keys, KEYS[order])
    same(moved, rows[order])
    firsts, lengths = wg.run_length_encode([4, 4, 1, 4])
    assert (firsts.tolist(), lengths.tolist()) == ([4, 1, 4], [2, 1, 1])
    firsts, totals = wg.reduce_by_key([4, 4, 1], np.float32([1, 2, 5]))
    assert (firsts.tolist(), totals.tolist()) == ([4, 1], [3, 5])


def test_empty_arrays():
    none = np.zeros(0, np.int32)
    for result in (wg.sort(none), wg.scan(none), wg.compact(none, none), wg.unique(none)):
        same(result, none)
    assert wg.reduce(none) == 0 and wg.histogram(none, 2).tolist() == [0, 0]


def test_device_arrays_give_device_arrays():
    x = wg.array(KEYS, "i4", device="cpu:16")
    few, most = wg.compact(wg.sort(x), wg.greater(45)), wg.compact(x, wg.less(45))
    total = wg.reduce(few)
    assert all(each.device is x.device for each in (few, most, total))
    assert few.tolist() == sorted(KEYS[KEYS > 45]) and len(most) == (KEYS < 45).sum()
    assert int(total) == KEYS[KEYS > 45].sum()


def test_the_device_is_chosen_by_name():
    device = wg.device("cpu:mali-valhall")
    before = device.statistics()["dispatches"]
    assert wg.sort(np.float32([2, 1]), device="cpu:mali-valhall").tolist() == [1, 2]
    assert device.statistics()["dispatches"] > before


X = np.arange(6, dtype="i4")


@pytest.mark.parametrize(
    ("action", "error", "words"),
    [
        (lambda: wg.sort(X.reshape(2, 3)), ValueError, r"keys has the shape \(2, 3\)"),
        (lambda: wg.sort(X, X[:2]), ValueError, r"values has the shape \(2,\)"),
        (lambda: wg.sort(X.astype(complex)), TypeError, "keys has the dtype complex128"),
        (lambda: wg.sort(np.zeros(2, "i4,i4")), TypeError, "keys holds records"),
        (lambda: wg.sort(wg.array(X, "u1")), TypeError, "keys is a device array of uint8"),
        (lambda: wg.compact(X, X[:2]), ValueError, r"flags has the shape \(2,\)"),
        (lambda: wg.compact(X, X / 2), TypeError, "flags holds float64"),
        (lambda: wg.compact(X, wg.less(0.5)), ValueError, "0.5"),
        (lambda: wg.less("1"), TypeError, "less takes a number"),
        (lambda: wg.reduce(X, "mean"), ValueError, "op: .*mean"),
        (lambda: wg.reduce(X, max), TypeError, "op takes"),
        (lambda: wg.reduce(X[:0], "min"), ValueError, "x is empty"),
        (lambda: wg.scan(X, "argmax"), ValueError, "op is .argmax., which only reduce takes"),
        (lambda: wg.histogram(X / 2, 4), TypeError, "x holds float64.*range"),
        (lambda: wg.histogram(X, 0), ValueError, "bins"),
        (lambda: wg.histogram(X, 2.0), TypeError, "bins"),
        (lambda: wg.scatter_add(X.copy(), X, X / 2), TypeError, "values holds float64"),
        (
            lambda: wg.scatter_add(X.copy(), X, 0.5),
            ValueError,
            "values has numbers that do not fit",
        ),
        (lambda: wg.compact(X, wg.where("x >")), ValueError, r"predicate:1:4\n.*\n1 . x >"),
        (lambda: wg.scatter_add(X.copy(), X[:2], X), ValueError, "indices has the shape"),
    ],
)
def test_refusals(action, error, words):
    with pytest.raises(error, match=words):
        action()


def test_masked_elements_are_not_taken_for_data():
    with pytest.raises(TypeError, match="x has masked elements"):
        wg.reduce(np.ma.array([1, 2, 3], mask=[0, 1, 0]))
    assert wg.reduce(np.ma.array([1, 2, 3])) == 6
    assert wg.array(np.ma.array(np.ones(2, "i4,f4"))).shape == (2,)


def test_a_broadcast_array_is_not_written():
    target = np.lib.stride_tricks.as_strided(np.zeros(1, np.int32), (4,), (0,))
    with pytest.raises(ValueError, match="target is broadcast"):
        wg.scatter_add(target, np.arange(2), np.ones(2, np.int32))


@pytest.mark.parametrize("bounds", [3, (0,), (0, 1, 2), ("a", "b")])
def test_a_range_is_two_numbers(bounds):
    with pytest.raises(TypeError, match="range takes"):
        wg.histogram(np.ones(2), 2, range=bounds)
