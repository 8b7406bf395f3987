"""What is not adapted is refused by name, at the user's own line."""

import pytest
from wavegrid import _msl


def refusal(source, header=""):
    text = _msl.Text("k", source, header)
    inputs = [_msl.Input("x", "float32", 1), _msl.Input("y", "float32", 1)]
    with pytest.raises(_msl.Refusal) as caught:
        _msl.adapt(text, inputs, [_msl.Output("out", "float32")], {"T": "float16"})
    return _msl.describe(text, caught.value)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("simdgroup_float8x8 m;", "`simdgroup_float8x8` is not supported"),
        ("metal::simdgroup_matrix<T, 8, 8> m;", "`simdgroup_matrix` is not supported"),
        ("out[0] = bfloat16_t(1);", "`bfloat16_t` is not supported"),
        ("float4x4 m; m = m * m;", "`*` on a matrix"),
        ("float4x4 m; m *= m;", "`*` on a matrix"),
        ("float2x2 m; float2 v; v *= transpose(m + m);", "`*` on a matrix"),
        ("float4x4 m = float4x4(1.0);", "its diagonal"),
        ("out[0] = select(WaveIsFirstLane(), 1, 2);", "cast the condition"),
        ("out[0] = quad_sum(x[0]);", "`quad_sum` is not supported"),
        ("out[0] = metal::absent(x[0]);", "`metal::absent` is not supported"),
        ("out[0] = ldexp(x[0], 2);", "`ldexp` is not supported"),
        ("out[0] = absent;", "`absent` is not declared"),
        ("auto f = [&](int i) { return i; };", "lambdas"),
        ("goto end;", "`goto`"),
        ("for (auto v : x) {}", "range-based"),
        ("out[0] = (1, 2);", "comma operator"),
        ("auto p = (const device half4*)x;", "reading `float` through a `half4*`"),
        ("((device float4*)out)[0].x = 1;", "not a whole variable"),
        ("*(device float4*)x = 1;", "cannot be changed"),
        ("auto p = reinterpret_cast<const device uint*>(x);", "through a `uint*`"),
        ("auto p = x; p = y;", "in `x` or in `y`"),
        ("auto p = out[0] > 0 ? x : y;", "in `x` or in `y`"),
        ("device float** p;", "pointers to pointers|references to pointers"),
        ("device float* p; out[0] = *p;", "before it points anywhere"),
        ("float v; auto p = &v + 1;", "single variable"),
        ("float4 v[2]; auto p = &v[1].x;", "part of an array's element"),
        ("out[0] = x;", "where a value is needed"),
        ("out[x[0]] = 1;", "an index must be an integer"),
        ("x[0] = 1;", "cannot be changed"),
        ("const float c = x[0]; c += 1;", "cannot be changed"),
        ("int a[2], i = 0; a[i++] *= 0.5;", "left side has effects"),
        ("int n = x[0]; float a[n];", "known when compiling"),
        ("float a[2] = {1, 2, 3};", "too many values"),
        ("threadgroup float t = 0;", "cannot be initialized"),
        ("static int calls = 0;", "outlives a thread"),
        ("int a; float a;", "declared twice"),
        ("out[0] = (int2(1) * 0.5).x;", "do not mix"),
        ("out[0] = as_type<float>(T(1));", "equal sizes"),
        ("out[0] = exp(double(x[0]));", "not supported on `double`"),
        ("atomic_fetch_max_explicit(out, 1, memory_order_relaxed);", "not supported on `float`"),
        ("atomic_fetch_add_explicit(x, 1, memory_order_relaxed);", "an output"),
        ("atomic_store_explicit(out, 1, memory_order_seq_cst);", "`memory_order_seq_cst`"),
        ('static_assert(sizeof(T) == 4, "wide");', 'failed "wide"'),
        ("out[0] = 1.0bf;", "not a supported number"),
        ("out[0] = 99999999999999999999;", "too large"),
        ("out[0] = 1 out[1] = 2;", "expected `;`, and found `out`"),
        ("out[0] = 1; }", "found `}`"),
        ("/* open", "never closed"),
        ('#include "other.h"', "`#include` is not supported"),
        ("#line 7", "`#line` is not supported"),
        ("#if 1", "no `#endif`"),
        ("#define F(...) 1", "variadic"),
    ],
)
def test_in_the_source(line, words):
    before = "/* two\nlines */ int first = \\\n  1;  // a quad_sum in a comment\n"
    message, place, quoted = refusal(f"{before}  {line}\n").split("\n")
    assert any(option in message for option in words.split("|"))
    assert (place, quoted) == ("  --> k.source:4", f"   4 | {line}")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("namespace mine { }", "`namespace`"),
        ("enum Mode { A };", "`enum`"),
        ("struct S { int get() { return 1; } };", "only data"),
        ("template <typename T> struct S { T v; };", "template `struct`"),
        ("template <> float f<float>(float v) { return v; }", "specializations"),
        ("float2 operator+(float2 a, int b) { return a; }", "`operator`"),
        ("float counter = 0;", "outlives a thread"),
        ("float f(float v) { return f(v); }", "recursion"),
        ("float f(float v) { return quad_max(v); }", "`quad_max`"),
        ("device float* f(float v) { }", "returns a pointer"),
    ],
)
def test_in_the_header(line, words):
    message, place, quoted = refusal("out[0] = f(x[0]);", f"\n{line}").split("\n")
    assert words in message
    assert (place, quoted) == ("  --> k.header:2", f"   2 | {line}")


def test_calls_that_fit_no_function_or_several():
    header = "template <typename T> T f(T a, T b) { return a; } void g(int) {} void g(uint) {}"
    assert "no `f` in the header takes (float, int)" in refusal("f(x[0], 1);", header)
    assert "more than one `g`" in refusal("g(x[0]);", header)


def test_a_macro_is_refused_where_it_is_used():
    assert "k.source:2\n   2 | BAD;" in refusal("\nBAD;", "#define BAD quad_sum(1)")


def test_text_that_would_never_finish_is_refused():
    doubling = "\n".join(f"#define M{n + 1} M{n} M{n}" for n in range(40))
    assert "macros expand to over" in refusal("M40", doubling)
    assert "nested too deeply" in refusal(f"out[0] = {'(' * 5000}1{')' * 5000};")
