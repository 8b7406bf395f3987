import html
import pickle
import subprocess
import sys

import numpy as np
import pytest
import wavegrid as wg

ASSUMES_32 = """RWStructuredBuffer<uint> sums;
[numthreads(64, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  uint total = WaveActiveSum(i);
  if (i % 32 == 0) sums[i / 32] = total;
}"""

OPEN = """RWStructuredBuffer<float> y;
[SpecializationConstant] const uint size = 64;
[SpecializationConstant] const float step = 1;
[numthreads(size, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  if (i % 4 == 0)
    y[i] += step;  // <script>alert(1)</script>
}"""


def ones(count):
    return np.ones(count, np.float32)


def page_of(report):
    frame = report._repr_html_()
    assert frame.startswith("<iframe") and frame.count("<") == 2
    return html.unescape(frame.split('srcdoc="')[1].split('"')[0])


@pytest.mark.parametrize("place", [np.asarray, wg.array])
def test_a_clean_call_passes_and_changes_nothing(saxpy, place):
    y = place(ones(70))
    report = wg.check(saxpy, wg.Threads(70), x=ones(70), y=y, a=2)
    assert report.ok and report.findings == []
    assert report["coverage"]["compared"] == ["y"]
    assert y.tolist() == [1] * 70


@pytest.mark.parametrize("place", [np.asarray, wg.array])
def test_a_result_that_depends_on_the_width(kernel_from, place):
    kernel, sums = kernel_from(ASSUMES_32), place(np.zeros(2, np.uint32))
    with pytest.raises(wg.CheckError, match=r"error\[width-dependent\]") as raised:
        wg.check(kernel, wg.Groups(1), sums=sums)
    assert raised.value.report.findings[0]["line"] == 5
    assert "WaveActiveSum" in page_of(raised.value.report)
    assert wg.check(kernel, wg.Groups(1), sums=sums, profiles="apple").ok
    assert wg.check(kernel, wg.Groups(1), sums=sums, ignore="sums").ok


def test_an_output_that_lacks_its_init_value():
    kernel = wg.kernel(
        "adds", ["x"], ["out"], "uint i = thread_position_in_grid.x;\nout[i] += x[i];"
    )
    call = dict(
        inputs=[ones(64)], output_shapes=[(64,)], output_dtypes=["f4"], grid=64, threadgroup=32
    )
    with pytest.raises(
        wg.CheckError, match=r"(?s)error\[uninitialized\].*adds.source:2.*init_value"
    ):
        wg.check(kernel, **call)
    assert wg.check(kernel, **call, init_value=0).findings == []


def test_reports_and_their_errors_pickle(kernel_from, tmp_path):
    kernel, sums = kernel_from(ASSUMES_32), np.zeros(2, np.uint32)
    with pytest.raises(wg.CheckError) as raised:
        wg.check(kernel, wg.Groups(1), sums=sums)
    error = pickle.loads(pickle.dumps(raised.value))
    assert str(error) == str(raised.value) and not error.report.ok
    with pytest.raises(wg.InputError, match="where `check` ran"):
        error.report.save_baseline(tmp_path / "known.json")

    others = [each(kernel, wg.Groups(1), sums=sums) for each in (wg.plan, wg.profile)]
    for report in raised.value.report, *others:
        copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(report))))
        assert (type(copy), repr(copy), copy.data) == (type(report), repr(report), report.data)
        assert page_of(copy) == report.to_html()


def test_a_function_of_several_steps(kernel_from, saxpy):
    kernel, seen = kernel_from(ASSUMES_32), set()

    def steps(y):
        saxpy(wg.Threads(4), x=y, y=y, a=1)
        assert y.tolist() == [2] * 4
        sums = wg.zeros(2, "u4")
        seen.add(wg.device().info.width)
        kernel(wg.Groups(1), sums=sums)
        return wg.sort(sums)

    report = wg.check(steps, ones(4), widths=[16, 32], raises=False)
    assert [each["rule"] for each in report.findings] == ["width-dependent"]
    assert seen == {16, 32}


def test_allow_and_baseline(saxpy, tmp_path):
    def faulty():
        saxpy(wg.Groups(1), x=ones(3), y=ones(64), a=1)

    wg.check(faulty, widths=8, raises=False).save_baseline(tmp_path / "known.json")
    assert wg.check(faulty, widths=8, baseline=tmp_path / "known.json")["accepted"]
    assert wg.check(faulty, widths=8, allow=["out-of-bounds"]).ok
    with pytest.raises(ValueError, match="no-such-rule"):
        wg.check(faulty, allow="no-such-rule")


def test_what_the_function_raises_passes_through(saxpy):
    y = ones(2)

    def fails():
        saxpy(wg.Threads(2), x=y, y=y, a=1)
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        wg.check(fails)
    assert y.tolist() == [1, 1]
    with pytest.raises(TypeError, match="without calling it"):
        wg.check(None)
    with pytest.raises(ValueError, match="inside one another"):
        wg.check(wg.check, fails)


def test_pytest_shows_the_report(tmp_path):
    (tmp_path / "sums.slang").write_text(ASSUMES_32)
    (tmp_path / "test_it.py").write_text(
        "import numpy as np, wavegrid as wg\n"
        "def test_sums():\n"
        "    wg.check(wg.load('sums.slang'), wg.Groups(1), sums=np.zeros(1, 'u4'))\n"
    )
    run = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 1
    for words in ("error[out-of-bounds]", "sums.slang:5", "sums[i / 32] = total", "test_it.py:3"):
        assert words in run.stdout
    assert "_analysis.py" not in run.stdout


def test_plan(kernel_from):
    (row,) = wg.plan(wg.Threads(100, 100, group_size=(10, 10)), profiles="nvidia")["profiles"]
    assert (row["groups"], row["waves_per_group"], row["lane_use"]) == (100, 4, 100 / 128)
    kernel, y = kernel_from(OPEN), ones(4)
    report = wg.plan(kernel, wg.Threads(5000, group_size=2048), profiles=["apple"])
    assert "2048" in str(report) and report["profiles"][0]["limits_broken"]
    assert "<script>alert" not in page_of(report) and "alert(1)" in page_of(report)
    inside = wg.plan(lambda: kernel(wg.Threads(4, group_size=2), y=y), profiles="apple")
    assert inside["profiles"][0]["groups"] == 2 and y.tolist() == [1] * 4
    with pytest.raises(ValueError, match="launched no kernel"):
        wg.plan(wg.sort, y)


def test_profile(kernel_from):
    y = ones(256)
    report = wg.profile(kernel_from(OPEN), wg.Threads(256), y=y, profile="amd-gcn")
    lanes = {line["line"]: line["active_lanes"] for line in report["lines"]}
    assert (lanes[6], lanes[7]) == (1, 0.25)
    assert "alert(1)" in page_of(report) and (y == 1).all()


def test_tune(kernel_from, tmp_path, monkeypatch):
    monkeypatch.setenv("WAVEGRID_TUNING_DIR", str(tmp_path / "tunings"))
    kernel, y = kernel_from(OPEN), wg.array(ones(4096))
    report = wg.tune(
        kernel, wg.Threads(4096), y=y, group_sizes=[32, 128], constants={"step": [2.0]}
    )
    outcomes = {
        (v["group_size"][0], v["outcome"]) for v in report["variants"] if not v["constants"]
    }
    assert {(32, "timed"), (128, "timed")} <= outcomes
    assert {v["outcome"] for v in report["variants"] if v["constants"]} == {"differs"}
    assert (y.numpy() == 1).all() and report["saved_in"].startswith(str(tmp_path))
    assert page_of(report).count("<tr>") == 1 + len(report["variants"])


def test_a_finding_quotes_a_custom_kernels_header():
    header = "float past(const device float* p) {\n  return p[9];\n}"
    kernel = wg.kernel("reads", ["x"], ["y"], "y[0] = past(x);", header)
    call = {"output_shapes": [(1,)], "output_dtypes": ["f4"], "grid": 1, "threadgroup": 1}
    with pytest.raises(wg.CheckError, match=r"(?s)reads.header:2.*return p\[9\];"):
        wg.check(kernel, inputs=[ones(2)], **call)


def sizes_timed(body, **options):
    kernel = wg.kernel("tuned", ["x"], ["y"], f"uint i = thread_position_in_grid.x; {body}")
    call = {"output_shapes": [(256,)], "output_dtypes": ["f4"], "grid": 256, "threadgroup": 48}
    report = wg.tune(kernel, inputs=[ones(256)], **call, **options)
    return {v["group_size"][0] for v in report["variants"] if v["outcome"] == "timed"}


def test_tune_tries_other_threadgroups_of_a_custom_kernel():
    assert {32, 48, 64, 128} <= sizes_timed("y[i] = x[i] + i;")
    assert {16, 48} <= sizes_timed("y[i] = x[i] + i;", group_sizes=[16])


def test_tune_keeps_a_threadgroup_that_the_body_counts_on():
    assert sizes_timed("y[i] = x[i] + thread_position_in_threadgroup.x;") == {48}
