"""Where Slang's meaning differs from C++'s or Metal's, an adapted kernel has theirs."""

import math

import numpy as np
import pytest
import wavegrid


def evaluate(cases, dtype, inputs, header=""):
    """Runs every case in one kernel, and returns those whose last expression is not as expected."""
    lines = []
    for index, (text, _) in enumerate(cases):
        steps, _, result = text.rpartition(";")
        lines.append(f"{{ {steps}; out[{index}] = {result}; }}")
    kernel = wavegrid.kernel("cases", list(inputs), ["out"], "\n".join(lines), header)
    (out,) = kernel(
        inputs=list(inputs.values()),
        output_shapes=[(len(cases),)],
        output_dtypes=[dtype],
        grid=(1, 1, 1),
        threadgroup=(1, 1, 1),
    )
    tolerance = {"float32": 1e-5, "float64": 1e-15}.get(dtype, 0)
    return [
        (text, got, wanted)
        for (text, wanted), got in zip(cases, out.tolist(), strict=True)
        if got != pytest.approx(wanted, rel=tolerance, abs=0, nan_ok=True)
    ]


def test_integers_are_promoted_and_converted_as_in_cpp():
    inputs = {
        "b": np.array([200, 100, 0], np.uint8),
        "c": np.array([-100, 3], np.int8),
        "s": np.array([60000, 2], np.uint16),
        "i": np.array([-7, 2], np.int32),
        "u": np.array([1, 4000000000], np.uint32),
        "big": np.array([1 << 40], np.int64),
        "f": np.array([0.5, -2.75], np.float32),
        "yes": np.array([True, False]),
    }
    cases = [
        ("b[0] + b[1]", 300),
        ("(b[2] & 3) - 1", -1),
        ("b[0] << 4", 3200),
        ("~b[0]", -201),
        ("-b[0]", -200),
        ("c[0] * c[1]", -300),
        ("c[0] < b[0]", 1),
        ("s[0] * s[1]", 120000),
        ("uint(c[0])", 2**32 - 100),
        ("ulong(i[0]) >> 60", 15),
        ("long(u[1])", 4000000000),
        ("i[0] >> u[0]", -4),
        ("i[0] < u[0]", 0),
        ("i[0] + u[0]", 2**32 - 6),
        ("i[0] * big[0]", -7 << 40),
        ("i[0] / i[1] * 10 + i[0] % i[1]", -31),
        ("-7 / 2 * 10 + -7 % 2", -31),
        ("yes[0] + yes[0] + yes[1]", 2),
        ("-yes[0]", -1),
        ("!f[0] + 2 * bool(f[0])", 2),
        ("yes[0] ? i[0] : u[0]", 2**32 - 7),
        ("yes[1] ? b[0] : c[0]", -100),
        ("uchar x = b[0]; x += b[1]; x", 44),
        ("uchar x = b[0]; x /= c[0]; x", 254),
        ("uchar x = b[0]; x >>= 9 - i[1]; x", 1),
        ("int x = 9; x *= f[0]; x", 4),
        ("int x = f[1]; x", -2),
        ("bool x = b[0]; x += 1; x", 1),
        ("auto x = b[0] + b[0]; x", 400),
        ("int n = 0; bool x = yes[1] && ++n; x = yes[0] || ++n; n", 0),
        ("int n = 0; int x = yes[0] ? n++ : n--; n", 1),
        ("int x, y; x = y = f[1]; x + y", -4),
        ("0xFFFFFFFF + u[0]", 0),
        ("4294967295 + u[0]", 2**32),
        ("010 + 0b11 + 1'000 + 'a'", 1108),
        ("ulong x = -1, y = 1; (x > y) + 2 * (ulong(i[0]) >= y) + 4 * (y < big[0])", 7),
        ("1ul << 40", 1 << 40),
        ("-2147483648 - u[0]", -(2**31) - 1),
        ("(unsigned char)i[0] + sizeof(short)", 251),
        ("numeric_limits<int>::min() + i[1]", 2 - 2**31),
        ("as_type<uint>(f[0])", 0x3F000000),
        ("as_type<uchar4>(u[1]).w", 4000000000 >> 24),
        ("popcount(c[0]) + 10 * clz(b[1]) + 100 * ctz(b[2])", 814),
        ("popcount(big[0] - 1)", 40),
        ("reverse_bits(b[1])", 0b00100110),
        ("ceildiv(i[1] + 5, 2u) + ceildiv(9, 3)", 7),
        ("select(1, 2, yes[0])", 2),
        (
            "int n = 0; switch (b[2]) { case 0: n++; case 1: n += 2; break; default: n = 9; }; n",
            3,
        ),
        ("int n = 0; for (int p = 0, q = 9; p < q; ++p, q -= 2) { if (!p) continue; n++; }; n", 2),
        ("int n = 0; do n += 3; while (n < i[1] * 4); n", 9),
    ]
    assert evaluate(cases, "int64", inputs) == []


def test_math_has_metals_meaning():
    inputs = {"x": np.array([2.5, -2.5, 0, -2, 1e-6], np.float32), "h": np.array([2048, 1], "f2")}
    cases = [
        ("round(x[0]) + 10 * round(x[1])", -27),
        ("rint(x[0])", 2),
        ("sign(x[1]) / 2", -0.5),
        ("pow(x[3], 3)", -8),
        ("metal::pow(x[3], 2.0f)", 4),
        ("pow(x[2], x[2])", 1),
        ("pow(x[3], x[0])", math.nan),
        ("fmod(x[1], 2.0f)", -0.5),
        ("fract(x[1] + 0.25)", 0.75),
        ("max(x[0], NAN) + fmin(NAN, x[0])", 5),
        ("copysign(x[0], x[3]) + signbit(x[3])", -1.5),
        ("mix(x[0], x[1], 0.25) + fdim(x[1], x[0])", 1.25),
        ("log1p(x[4])", math.log1p(1e-6)),
        ("log1p(x[0] / 10) + log1p(x[0])", math.log1p(0.25) + math.log1p(2.5)),
        ("expm1(x[4])", math.expm1(1e-6)),
        ("expm1(x[1] / 10) + expm1(x[0])", math.expm1(-0.25) + math.expm1(2.5)),
        ("metal::precise::exp(x[2] - INFINITY)", 0),
        ("fast::rsqrt(x[0] * 10) + exp10(x[3]) + fabs(x[3])", 2.21),
        ("sqrt(16) + clamp(x[0], 0, 1) + saturate(x[1]) + max3(x[0], x[1], x[2])", 7.5),
        ("isinf(x[0] * Limits<float>::min) + isnan(x[0])", 1),
        ("M_PI_F * x[3]", -2 * math.pi),
        ("h[0] + h[1]", 2048),
        ("h[0] + 1.0", 2049),
        ("h[0] + 1.0h", 2048),
        ("1 / 2 + 0x1.8p1f", 3),
        ("float4 v = x[0]; v.yz = float2(1, 2); dot(v, float4(v.xy, 0, 1))", 9.75),
        ("float2 v = {x[0]}; v = select(v, v + 1, v > 1) * 2; v[0] + v.y", 7),
        ("length(float2(3, x[3] * 2)) + round(float2(x[0], x[1])).y", 2),
    ]
    assert evaluate(cases, "float32", inputs) == []
    # In a kernel of its own, since NVIDIA's Vulkan driver loses infinities beside it.
    wide = [("ulong most = -1; most / float(ULONG_MAX) + float(size_t(x[0]) + 1)", 4)]
    assert evaluate(wide, "float32", inputs) == []


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_fmod_is_exact(dtype):
    random, most = np.random.default_rng(1), np.finfo(dtype).maxexp - 2
    # Not so small that a remainder is subnormal, which a GPU may flush.
    powers = random.integers(-most // 4, most, (2, 200))
    x, y = (random.uniform(1, 2, (2, 200)) * random.choice([-1, 1], (2, 200)) * 2.0**powers).astype(
        dtype
    )
    x[:6], y[:6] = [5, np.inf, np.nan, 5, 0, np.finfo(dtype).max], [0, 2, 2, np.inf, 3, 3]
    body = """uint i = 2 * thread_position_in_grid.x;
        auto pair = fmod(vec<T, 2>(x[i], x[i + 1]), vec<T, 2>(y[i], y[i + 1]));
        out[i] = pair.x;
        out[i + 1] = i % 4 ? pair.y : fmod(x[i + 1], y[i + 1]);"""
    (out,) = wavegrid.kernel("remainders", ["x", "y"], ["out"], body)(
        inputs=[x, y],
        template=[("T", np.dtype(dtype))],
        output_shapes=[x.shape],
        output_dtypes=[dtype],
        grid=(100, 1, 1),
        threadgroup=(64, 1, 1),
    )
    with np.errstate(invalid="ignore"):
        np.testing.assert_array_equal(out, np.fmod(x, y))


def test_a_literal_keeps_its_digits_beside_a_double():
    cases = [("x[0] * 0.1", 3 * 0.1), ("x[0] * -1e-3", -0.003), ("sqrt(x[0])", math.sqrt(3))]
    assert evaluate(cases, "float64", {"x": np.array([3.0])}) == []


HEADER = r"""
#include <metal_stdlib>
using namespace metal;
#define SQUARE(v) ((v) * \
                   (v))
#define JOIN(a, b) a##b
#define ALIAS SQUARE
#if defined(SQUARE) && !defined(ABSENT) && 2 > 1
constant int chosen = 1;
#elif 1
constant int chosen = 2;
#else
it isn't read
#endif
constant float weights[] = {1, 2, 4};
typedef float Real;
struct Pair { float sum; int seen[2]; };

template <typename T> inline T twice(T v) { return v + v; }
template <int N, typename T = int> T times(int v) { return T(v) / N; }
template <typename P> auto second(P p) { return p[1]; }
inline int kind(int) { return 1; }
inline int kind(float) { return 2; }
float abs(Pair p) { return abs(p.sum); }
void exchange(thread int& a, thread int& b) { int t = a; a = b; b = t; }
void bump(thread int& a, thread int& b) { a += 1; b += 1; }
void fill(thread int* p, int count, int with = 7) { while (count--) *p++ = with; }
int total(const device int* p, int count) { return count ? p[0] + second(p) : 0; }
Pair paired(float v) { return {v, {1, 2}}; }
"""


def test_pointers_functions_and_macros():
    cases = [
        ("auto p = x + 2; p += 3; p[1] + *p + p[-1]", 15),
        ("const device int *p = &x[4], *q = p++; (p - q) * 10 + *q", 14),
        ("int n = 0; for (auto p = x; p < x + 4; ++p) n += *p; n", 6),
        ("const device int* p; if (x[1]) p = x + 7; else p = x; *(x[0] ? x : p)", 7),
        ("int m[2][3] = {{1}, {4, 5}}; thread int* row = m[1]; row[1] * 10 + m[0][2]", 50),
        ("int m[2][3] = {}; auto& row = m[1]; row[2] = 3; m[1][2]", 3),
        ("int a[3] = {1, 2, 3}, at = 0; thread int& r = a[at]; at = 2; r = 9; a[0] + a[2]", 12),
        ("threadgroup int t[4]; threadgroup int* p = t + 1; p[2] = 6; t[3]", 6),
        ("auto p = x; { int x = 100; p += x / 50; }; *p", 2),
        ("auto p = reinterpret_cast<const device int4*>(x); p[1].y + (*p++).w + p->x", 12),
        ("auto p = (const device int2*)x; (p + 3 - p) * 10 + ((const device int*)(++p))[1]", 33),
        ("threadgroup int t[4]; auto p = (threadgroup int2*)t; p[1] = 2; p[1] *= 3; t[3]", 6),
        ("int m[3][2] = {{1}, {2}, {3}}; auto p = m; p++; (*p++)[0] * 10 + **p", 23),
        ("total(x + 3, 2)", 7),
        ("int a[4] = {}; fill(a + 1, 2); a[0] + a[1] + a[2] + a[3] + second(a)", 21),
        ("int a = 1, b = 2; exchange(a, b); a * 10 + b", 21),
        ("int a[2] = {1, 2}; exchange(a[0], a[x[1]]); a[0] * 10 + a[1]", 21),
        ("int a = 0; bump(a, a); a", 2),
        ("twice(x[3]) + twice(0.25f) * 2 + twice<int>(1.9f)", 9),
        ("times<2>(x[5]) + times<2, float>(x[5]) * 2", 7),
        ("kind(x[0]) * 100 + kind(1.0f) * 10 + kind(true)", 121),
        ("Pair p = paired(-3); p.seen[0] += 4; abs(p) + p.seen[0] + abs(-1)", 9),
        ("ALIAS(x[2] + 1) + JOIN(cho, sen) + weights[x[2]]", 14),
        ("using Wide = vec<Real, 2>; decltype(x[0]) n = Wide(1.5).y; n", 1),
        ("int n = 0; if constexpr (is_same_v<Real, int>) n = x.absent; else n = 4; n", 4),
        ("constexpr int N = (7 + 1) / 2; int a[N * 2]; static_assert(N == 4); sizeof(a)", 32),
        ("let a = x[2]; var b = 1; [ForceUnroll] for (int k = 0; k < 2; ++k) b *= a; b", 4),
        ("int(WaveActiveSum(x[3]) + wg::lane())", 3),
    ]
    assert evaluate(cases, "int32", {"x": np.arange(8, dtype=np.int32)}, HEADER) == []


def test_slangs_words_and_builtins_are_ordinary_names():
    words = (
        "in inout each expand let var func get set is as sample linear point line uniform shared "
        "precise indices vertices groupshared property module import interface extension main wg "
        "max exp select lerp normalize matrix array This __x gl_Position discard defer none"
    )
    cases = [(f"int {word} = each[1]; {word} += 1; {word} * in", 6) for word in words.split()[3:]]
    cases += [("int max = 1; metal::max(max, each[1])", 2), ("int inout = in; inout", 2)]
    assert evaluate(cases, "int32", {"in": 2, "each": np.array([0, 2], np.int32)}) == []


def test_select_takes_its_condition_where_metal_or_slang_has_it():
    cases = [
        ("select(x[2], x[3], x[1] > 0)", 3),
        ("select(x[2], x[3], x[1] < 0)", 2),
        ("select(x[1] > 0, x[2], x[3])", 2),
        ("select(x[1] < 0, x[2], x[3])", 3),
        ("select(x[1] < 0, 5, 0)", 0),
        ("select(float2(x[0], x[1]) > 0, 5.0, 7.0).x", 7),
        ("select(x[1] < 0, asfloat(0), x[3])", 3),
        ("select(asfloat(0), x[3], x[1] > 0)", 3),
    ]
    assert evaluate(cases, "float32", {"x": np.arange(4, dtype=np.float32)}) == []


def test_fract_stays_below_one():
    cases = [("fract(x[0]) < 1", 1), ("fract(half(x[0] * 1e6f)) < 1", 1), ("fract(x[1])", 0.75)]
    assert evaluate(cases, "float32", {"x": np.array([-1e-10, -2.25], np.float32)}) == []


SLANG_HEADER = """
groupshared float tile[4];
typealias Real = float;
struct Span { Real low; Real high; }
float2 turned(float2x2 m, float2 v) { return mul(m, v); }
"""


def test_plain_slang():
    cases = [
        ("sqrt(WaveActiveSum(x[4]))", 2),
        ("let top = WaveActiveMax(x[3]); exp(x[3] - top)", 1),
        ("round(lerp(x[2], x[3], 0.5))", 3),
        ("max(sqrt(asfloat(asuint(x[4]))), 1.0)", 2),
        ("simd_sum(asfloat(asuint(x[4]))) + simd_all(WaveIsFirstLane())", 5),
        ("simd_shuffle(x[3], wg::lane()) + min(wg::lane(), 2u)", 3),
        ("int n = 3; n *= asfloat(asuint(x[3] / 2)); n", 4),
        ("popcount(WaveActiveCountBits(true) + WaveGetLaneIndex())", 1),
        ("sign(int(-x[3])) / 2", 0),
        ("var sum: float = 1; let n: int = 2.5; var late: Real; late = sum / n; late", 0.5),
        ("tile[1] = x[2]; GroupMemoryBarrierWithGroupSync(); tile[1]", 2),
        ("Span span = Span(1, x[3]); span.high - span.low", 2),
        ("x[2].xxx.z", 2),
        ("float2x2 m = float2x2(1, 2, 3, x[4]); turned(m, float2(1, 10)).y", 43),
        ("float2x3 m = {{1, 2, 3}, {4, 5, 6}}; m[1].z += 1; m *= 2; transpose(m)[2][1]", 14),
        ("float2x2 m = {1, 2, 3, 4}, none = 0; determinant(2 * m + none)", -8),
    ]
    inputs = {"x": np.arange(8, dtype=np.float32)}
    assert evaluate(cases, "float32", inputs, SLANG_HEADER) == []
