import pickle

import numpy as np
import pytest
import wavegrid as wg
from numpy.testing import assert_allclose, assert_array_equal


def floats(*shape):
    return np.random.default_rng(2).random(shape, np.float32)


def test_writes_host_arrays_in_place(saxpy):
    x, y = floats(100), np.ones(100, np.float32)
    assert saxpy(wg.Threads(70), x=x, y=y, a=2) is None
    assert_allclose(y, 1 + 2 * x * (np.arange(100) < 70), 1e-6)
    assert saxpy.parameters == {"x": "buffer of float32", "y": "buffer of float32", "a": "float32"}


def test_strided_and_read_only_arrays(saxpy):
    x, whole = floats(6, 4).T, np.zeros((4, 12), np.float32)
    x.flags.writeable = False
    saxpy(wg.Threads(24), x=x, y=whole[:, ::-2], a=np.float32(1))
    assert_array_equal(whole[:, ::-2], x)
    assert not whole[:, ::2].any()


def test_one_array_for_two_parameters(saxpy):
    y = np.ones(3, np.float32)
    saxpy(wg.Threads(3), x=y, y=y, a=2)
    saxpy(wg.Threads(3), x=[1, 2, 3], y=y, a=1)
    assert y.tolist() == [4, 5, 6]


def test_device_arrays_stay_there(saxpy):
    x, y = wg.array(floats(128)), wg.zeros(128)
    saxpy(wg.Groups(2), x=x, y=y, a=1)
    before = y.device.statistics()
    for _ in range(3):
        saxpy(wg.Groups(2), x=x, y=y, a=1)
    after = y.device.statistics()
    assert after["bytes_allocated"] == before["bytes_allocated"]
    assert after["dispatches"] == before["dispatches"] + 3
    assert_allclose(y, 4 * x.numpy(), 1e-6)


def test_indirect_groups(saxpy):
    y = np.zeros(192, np.float32)
    saxpy(wg.IndirectGroups(wg.array([2, 1, 1], "u4")), x=np.ones_like(y), y=y, a=1)
    assert y.sum() == 128


def test_runs_where_its_arrays_lie(saxpy):
    y = wg.zeros(2, device="cpu:4")
    saxpy(wg.Threads(2), x=[1, 2], y=y, a=1)
    assert y.tolist() == [1, 2]
    with pytest.raises(ValueError, match="`x` is on cpu:8, and the call runs on cpu:4"):
        saxpy(wg.Threads(2), y=y, x=wg.zeros(2, device="cpu:8"), a=1)


def test_a_pickle_has_the_text(kernel_from, tmp_path):
    code = "RWStructuredBuffer<int> y; [numthreads(1,1,1)] void main() { y[0] = N; }"
    saved = pickle.dumps(kernel_from(code, defines={"N": 7}, device="cpu:16"))
    (tmp_path / "kernel.slang").unlink()
    y = np.zeros(1, np.int32)
    pickle.loads(saved)(wg.Threads(1), y=y)
    assert y[0] == 7


def test_options(kernel_from, tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/base.h").write_text("#define BASE 100\n")
    code = """#include "base.h"
    RWStructuredBuffer<uint> y;
    [SpecializationConstant] const uint lanes = 0;
    [SpecializationConstant] const uint step = 0;
    [SpecializationConstant] const uint size = 1;
    [shader("compute")] [numthreads(1,1,1)] void other() {}
    [shader("compute")] [numthreads(size,1,1)] void fill(uint i : SV_DispatchThreadID) {
      y[i] = BASE + lanes + step;
    }"""
    kernel = kernel_from(
        code,
        entry="fill",
        include_paths=[tmp_path / "more"],
        constants={"lanes": "width", "step": np.int64(1)},
        width=8,
        device="cpu",
    )
    y = np.zeros(12, np.uint32)
    kernel(wg.Groups(2, group_size=5), y=y)
    assert y.tolist() == [109] * 10 + [0] * 2


def test_glsl(kernel_from):
    code = """#version 450
    layout(local_size_x = 4) in;
    layout(binding = 0) buffer Values { uint v[]; };
    layout(push_constant) uniform P { uint n; } pc;
    void main() { v[gl_GlobalInvocationID.x] = pc.n; }"""
    v = np.zeros(4, np.uint32)
    kernel_from(code, "fill.comp", device="cpu")(wg.Groups(1), v=v, pc={"n": 2**32 - 1})
    assert (v == 2**32 - 1).all()


PARTICLES = """
struct Body { float3 at; };
struct Particle { uint id; Body body; };
struct Step { float3 by; float2x2 turn; };
RWStructuredBuffer<Particle> particles;
RWStructuredBuffer<float3> points;
[numthreads(8, 1, 1)]
void main(uint i : SV_DispatchThreadID, uniform Step step) {
  particles[i].body.at += step.by * particles[i].id;
  points[i].xy = mul(step.turn, points[i].xy);
}"""
PARTICLE = np.dtype([("body", [("at", "f4", 3)]), ("id", "u4"), ("note", "u1")])
STEP = {"by": (1, 2, 3), "turn": np.array([[0, -1], [1, 0]])}


def test_host_arrays_are_put_in_the_kernels_layout(kernel_from):
    particles, points = np.zeros(3, PARTICLE), floats(3, 3)
    particles["id"], particles["note"] = [1, 2, 3], 9
    x, y, z = points.T.copy()
    kernel = kernel_from(PARTICLES)
    kernel(wg.Threads(3), particles=particles, points=points, step=STEP)
    assert_array_equal(particles["body"]["at"], np.outer([1, 2, 3], [1, 2, 3]))
    assert (particles["note"] == 9).all()
    assert_array_equal(points, np.stack([-y, x, z], 1))

    def call(**changed):
        given = {"particles": particles, "points": points, "step": STEP, **changed}
        kernel(wg.Threads(3), **given)

    with pytest.raises(ValueError, match=r"`points` has the shape \(3, 4\).*\(3,\)"):
        call(points=floats(3, 4))
    with pytest.raises(TypeError, match="`particles` has no field 'id'"):
        call(particles=floats(3, 8))
    with pytest.raises(TypeError, match="field 'id' of argument `particles` holds int64"):
        call(particles=np.zeros(3, [("id", "i8"), ("body", [("at", "f4", 3)])]))
    with pytest.raises(TypeError, match="`points` holds float32.*'V16'"):
        call(points=wg.array(points))

    def records(offsets):
        formats = ["u4", [("at", "f4", 3)]]
        shape = {"names": ["id", "body"], "formats": formats, "offsets": offsets, "itemsize": 32}
        return wg.array(np.ones(3, np.dtype(shape)))

    with pytest.raises(TypeError, match="`particles` has its fields at other offsets"):
        call(particles=records([0, 4]))
    call(particles=(there := records([0, 16])))
    assert there.numpy()["body"]["at"][2].tolist() == [2, 3, 4]


def test_pointers_bytes_and_arrays_of_buffers(kernel_from):
    code = """ByteAddressBuffer bytes; StructuredBuffer<uint> parts[2];
    [numthreads(1,1,1)] void main(uniform uint* total) {
      *total = bytes.Load(0) + parts[0][0] + parts[1][1];
    }"""
    total = np.zeros(1, np.uint32)
    parts = [np.uint32([10]), wg.array([0, 20], "u4")]
    kernel_from(code)(wg.Threads(1), bytes=np.uint8([1, 1, 0, 0]), parts=parts, total=total)
    assert total[0] == 287


def test_images(kernel_from, has_images):
    code = """Sampler2D<float4> picture; RWTexture2D<float> red;
    [numthreads(4,4,1)] void main(uint2 at : SV_DispatchThreadID) {
      red[at] = picture.SampleLevel(float2(at) + 0.5, 0).r;
    }"""
    picture = np.random.default_rng(3).integers(0, 256, (5, 7, 3), np.uint8)
    red = np.zeros((5, 7), np.float32)
    kernel, sampler = kernel_from(code), wg.Sampler("nearest", normalized=False)
    kernel(wg.Threads(7, 5), picture=(picture, sampler), red=red)
    assert_allclose(red, picture[..., 0] / 255, 1e-6)
    with pytest.raises(TypeError, match="`red` holds float64"):
        kernel(wg.Threads(7, 5), picture=picture, red=red.astype(float))
    with pytest.raises(ValueError, match=r"`red` has the shape \(35,\)"):
        kernel(wg.Threads(7, 5), picture=picture, red=red.ravel())


def test_two_written_views_may_not_overlap(kernel_from):
    code = "RWStructuredBuffer<int> a, b; [numthreads(1,1,1)] void main() { a[0] = 1; b[0] = 2; }"
    kernel, whole = kernel_from(code), np.zeros(4, np.int32)
    kernel(wg.Threads(1), a=whole[::2], b=whole[1::2])
    assert whole.tolist() == [1, 2, 0, 0]
    with pytest.raises(ValueError, match="`a` and argument `b` overlap"):
        kernel(wg.Threads(1), a=whole[:3], b=whole[2:])


def test_printf_goes_to_pythons_stdout(kernel_from, capsys):
    code = '[numthreads(1,1,1)] void main(uniform int n) { printf("n is %d\\n", n); }'
    kernel_from(code, device="cpu")(wg.Threads(1), n=-3)
    assert capsys.readouterr().out == "n is -3\n"


READ_ONLY = np.broadcast_to(np.float32(0), (4,))


@pytest.mark.parametrize(
    ("changed", "error", "words"),
    [
        ({"x": np.zeros(4)}, TypeError, "`x` holds float64, and the kernel declares float32"),
        ({"x": np.zeros(4, complex)}, TypeError, "`x` has the dtype complex128"),
        ({"x": 1.0}, TypeError, "`x` takes an array"),
        ({"x": None}, TypeError, "`x` takes an array"),
        ({"x": ["a"]}, TypeError, "`x` takes an array of float32"),
        ({"x": [[1], [2, 3]]}, ValueError, "`x` is no array"),
        ({"y": READ_ONLY}, ValueError, "`y` is read-only"),
        ({"y": [0.0] * 4}, TypeError, "`y` is a list, and the call writes it"),
        ({"a": [1, 2]}, ValueError, "`a`"),
        ({"a": "2"}, TypeError, "`a` takes numbers"),
        ({"a": 1e60}, ValueError, "`a`"),
        ({"a": 10**400}, ValueError, "`a`"),
        ({"b": 1}, ValueError, "`b`"),
    ],
)
def test_a_wrong_argument_is_named(saxpy, changed, error, words):
    y = np.zeros(4, np.float32)
    with pytest.raises(error, match=words):
        saxpy(wg.Threads(4), **{"x": y + 1, "y": y, "a": 1, **changed})
    assert not y.any()


def test_other_refusals(saxpy, kernel_from, tmp_path):
    with pytest.raises(ValueError, match="missing arguments: `y`.*`a`"):
        saxpy(wg.Threads(1), x=[1])
    for bare in ((4,), ()):
        with pytest.raises(TypeError, match=r"wavegrid.Threads\(...\)"):
            saxpy(*bare, x=[1])
    for counts in ((-1,), (2**32,), (1, 2, 3, 4), ()):
        with pytest.raises(ValueError, match="Threads takes one to three counts"):
            wg.Threads(*counts)
    with pytest.raises(TypeError, match="Groups takes"):
        wg.Groups(2.5)
    with pytest.raises(wg.InputError, match="absent.slang"):
        wg.load(tmp_path / "absent.slang")
    with pytest.raises(wg.InputError, match=r"(?s)nothing.*kernel.slang:2|kernel.slang.2.*nothing"):
        kernel_from("[numthreads(1,1,1)]\nvoid main() { nothing(); }")
