"""Runs a Vulkan program on the driver, on lavapipe, or under `wavegrid check`."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("WAVEGRID_BUILD", "build")
GRAPHS = BUILD / "bin/wavegrid-ggml-graphs"
FFMPEG = ROOT / ".deps/programs/bin/ffmpeg"
WIDTHS = (4, 32, 128)


def driver(device):
    manifest = BUILD / "lib/wavegrid/wavegrid_icd.json"
    return {"VK_DRIVER_FILES": str(manifest), "WAVEGRID_AS": str(device)}


def lavapipe():
    (manifest,) = ROOT.glob(".deps/build/share/vulkan/icd.d/lvp_icd.*.json")
    return {"VK_DRIVER_FILES": str(manifest)}


def run(command, environment=None, statuses=(0,), stdin=b""):
    """Gives the standard output."""
    words = [str(word) for word in command]
    result = subprocess.run(
        words,
        env={**os.environ, **(environment or {})},
        input=stdin,
        capture_output=True,
        timeout=600,
        check=False,
    )
    if result.returncode not in statuses:
        said = result.stderr.decode(errors="replace")
        raise AssertionError(f"{' '.join(words)} ended with {result.returncode}\n{said}")
    return result.stdout


def check(command, status, fails_at=()):
    """Gives what `wavegrid check` finds: files or kernels, severities, rules and widths."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        options = ["--width", ",".join(map(str, WIDTHS)), "--report", report]
        run([BUILD / "bin/wavegrid", "check", *options, "--", *command], statuses=[status])
        found = json.loads(report.read_text())
    runs = found["program"]["runs"]
    assert all(each["dispatches"] > 0 for each in runs), runs
    assert tuple(each["width"] for each in runs if each["failed"]) == fails_at, runs
    return {
        (Path(each["file"]).name, each["severity"], each["rule"], tuple(each["widths"]))
        for each in found["findings"]
    }
